"""A second copy of each chat, in a file of its own, from which a damaged database is made anew."""

import hashlib
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from pydantic import ValidationError

from silkline.protocol.base import Model
from silkline.protocol.errors import NotFound
from silkline.store import chats
from silkline.store.chats import StoredChat


class Copy(Model):
    chat: StoredChat
    opened: float | None


def update(db: Connection, folder: Path) -> None:
    """Triggers have listed the chats that changed. One whose copy cannot be written stays on that list."""
    for (chat,) in db.execute("SELECT DISTINCT chat FROM uncopied").fetchall():
        with suppress(OSError):
            _write(db, chat, folder / f"{hashlib.sha256(chat.encode()).hexdigest()[:32]}.json")
            db.execute("DELETE FROM uncopied WHERE chat = ?", [chat])


def restore(db: Connection, folder: Path) -> str:
    """Fills a new database. Returns a sentence for the user, where there were any copies."""
    files, restored = list(folder.glob("*.json")), 0
    for file in files:
        with suppress(OSError, ValidationError):
            copy = Copy.model_validate_json(file.read_bytes())
            restored += chats.add(db, [copy.chat])
            db.execute("UPDATE chats SET opened = ? WHERE id = ?", [copy.opened, copy.chat.info.id])
    db.execute("DELETE FROM uncopied")
    return f"Chats were brought back from the copies in {folder}: {restored} of {len(files)}." if files else ""


def _write(db: Connection, chat: str, file: Path) -> None:
    new = file.with_suffix(".new")  # the database's lock keeps other backends from it
    try:
        stored = chats.load(db, chat)
        (opened,) = db.execute("SELECT opened FROM chats WHERE id = ?", [chat]).fetchone()
        file.parent.mkdir(mode=0o700, exist_ok=True)
        new.write_bytes(Copy(chat=stored, opened=opened).model_dump_json().encode())
        new.replace(file)
    except NotFound:
        file.unlink(missing_ok=True)
    finally:
        new.unlink(missing_ok=True)
