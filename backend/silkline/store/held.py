"""Files that stand for a living backend. It holds a lock beside each, which the system frees when it dies."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


def lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def clear_if_dead(file: Path) -> bool:
    """Whether the file was there, with no backend behind it."""
    try:
        with lock_of(file):
            was_there = file.exists()
            file.unlink(missing_ok=True)
    except Timeout:
        return False
    remove(file)
    return was_there


def remove(file: Path) -> None:
    for path in (file, file.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()
