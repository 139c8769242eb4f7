"""Files on disk. They are rewritten in place, which alone keeps hard links, owner, ACLs and attributes."""

import os
import stat
from dataclasses import dataclass

from silkline.protocol.cells import is_cell
from silkline.protocol.errors import BadInput, NotFound, Stale, Unavailable, Unwritable
from silkline.workspace.notebooks.naming import cell_label

LARGEST_EDITED = 128 * 2**20


@dataclass(frozen=True)
class Rewrite:
    path: str
    before: bytes
    after: bytes

    def is_half_done(self, data: bytes) -> bool:
        """Whether `overwrite` could have left this, if stopped on its way to `after` or back."""
        from rapidfuzz.distance import Prefix

        size = max(len(self.before), len(self.after))
        if len(data) != size:
            return data.endswith(b"\0") and data.rstrip(b"\0") in (self.before, self.after)
        before, after = self.before.ljust(size, b"\0"), self.after.ljust(size, b"\0")
        start = Prefix.similarity(data, before)
        end = start + Prefix.similarity(data[start:], after[start:])
        return data[end:] == before[end:]


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise BadInput(f"{path} is not an ordinary file.")
        if status.st_size > LARGEST_EDITED:
            raise BadInput(f"{path} is larger than {LARGEST_EDITED // 2**20} MB.", "Edit it by hand.")
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise NotFound(f"{path} does not exist.", "It may have been moved or deleted.") from error
    except OSError as error:
        raise Unavailable(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise BadInput(f"{path!r} is not a file name.") from error


def identity(path: str) -> tuple[int, int] | str:
    """Equal for all names of one file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def require_writable(path: str) -> None:
    """A file that is not there passes: a buffer may never have been saved."""
    # Root may write anything, so the owner's bit is asked too: it shows what the user meant.
    if os.path.exists(path) and not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise Unwritable(f"{path} is read-only.", "Make it writable, or edit a copy.")


def shown_name(path: str) -> str:
    return cell_label(path) if is_cell(path) else path


def changed_since(path: str) -> Stale:
    return Stale(
        f"{shown_name(path)} has changed since this edit was made.",
        "Nothing was written, so that your changes are kept.",
    )


def overwrite(path: str, expected: bytes, data: bytes) -> None:
    with open(path, "r+b") as file:
        if file.read() != expected:
            raise changed_since(path)
        mode = os.fstat(file.fileno()).st_mode
        # Claim the room first, so that a full disk shows before any text is overwritten.
        file.write(bytes(max(0, len(data) - len(expected))))
        file.flush()
        file.seek(0)
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
        if os.fstat(file.fileno()).st_mode != mode:  # a write clears the set-user-ID bit
            os.chmod(path, stat.S_IMODE(mode))
