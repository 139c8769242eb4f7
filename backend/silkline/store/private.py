"""Files that only their owner can read."""

import tempfile
from pathlib import Path


def write_private(file: Path, text: str, draft_suffix: str = "") -> None:
    """Replaces the file in one step, making its folder if need be. A write that fails leaves no draft behind."""
    file.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(draft_suffix, dir=file.parent)
    try:
        with open(descriptor, "wb") as draft:
            draft.write(text.encode())
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
