"""Tells a backend that an earlier one ended without closing.

Each holds a lock, which the system frees when it dies, and has a mark beside it, which only it removes.
"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

RESTARTED = (
    "Silkline stopped unexpectedly, and has started again. Your chats are kept. "
    "Each running console's last error comes back; for anything earlier, or a replay, run your code again."
)


@contextmanager
def life(home: Path) -> Iterator[bool]:
    """Gives whether a backend has crashed since the last one started."""
    folder = home / "lives"
    mark = folder / f"{secrets.token_hex(8)}.mark"
    has_crashed = any([_clear(other) for other in folder.glob("*.mark")])  # noqa: C419 (all are to be cleared)
    with ExitStack() as held:
        with suppress(OSError):  # with no room for a mark, only the telling is lost
            folder.mkdir(mode=0o700, exist_ok=True)
            held.enter_context(_lock_of(mark))
            mark.touch()
        yield has_crashed
        with suppress(OSError):
            mark.unlink()
    _clear(mark)


def _clear(mark: Path) -> bool:
    """Whether it was a dead backend's."""
    try:
        with _lock_of(mark):
            was_there = mark.exists()
            mark.unlink(missing_ok=True)
        mark.with_suffix(".lock").unlink(missing_ok=True)
    except OSError:  # its backend lives: a lock's Timeout is one of these
        return False
    return was_there


def _lock_of(mark: Path) -> FileLock:
    return FileLock(mark.with_suffix(".lock"), timeout=0)
