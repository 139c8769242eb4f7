"""The SQLite file of chats: its tables, and what is done when it is locked, damaged or too new."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import ValidationError

from silkline.protocol.errors import Refused, Unavailable
from silkline.store import chats, chats_copies, drafts

LOCK_SECONDS = 10
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
UNREADABLE = (ValidationError, UnicodeDecodeError, zlib.error)  # SQLite keeps no checksum of what a row holds

# Applied in order, each once. Add new ones at the end, and never change one that has been released.
MIGRATIONS = {
    "chats_and_exchanges": [
        """CREATE TABLE chats (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, info TEXT NOT NULL,
            title TEXT, project TEXT, updated REAL, pinned INTEGER, mode TEXT,
            exchanges INTEGER NOT NULL DEFAULT 0, opened REAL)""",
        """CREATE TABLE labels (
            chat TEXT REFERENCES chats (id) ON DELETE CASCADE, label TEXT, PRIMARY KEY (chat, label))""",
        """CREATE TABLE exchanges (
            chat TEXT REFERENCES chats (id) ON DELETE CASCADE, id TEXT, time REAL,
            body TEXT NOT NULL, proposal TEXT, PRIMARY KEY (chat, id))""",
        """CREATE TABLE sent (
            chat TEXT, exchange TEXT, body BLOB NOT NULL,
            FOREIGN KEY (chat, exchange) REFERENCES exchanges (chat, id) ON DELETE CASCADE)""",
        "CREATE INDEX sent_by_exchange ON sent (chat, exchange)",
        "CREATE INDEX open_chats ON chats (opened) WHERE opened IS NOT NULL",
    ],
    "full_text_search": [
        "CREATE VIRTUAL TABLE words USING fts5 (heading, text, prefix = '1 2')",
        "CREATE TRIGGER forget_words AFTER DELETE ON chats BEGIN DELETE FROM words WHERE rowid = old.number; END",
    ],
    "copies": [
        "CREATE TABLE uncopied (chat TEXT)",
        "INSERT INTO uncopied SELECT id FROM chats",
        """CREATE TRIGGER copy_indexed AFTER UPDATE OF exchanges, opened ON chats
            BEGIN INSERT INTO uncopied VALUES (new.id); END""",
        # An answer that is still streaming sets only `updated` anew, and is not copied each time.
        """CREATE TRIGGER copy_edited AFTER UPDATE OF info ON chats WHEN old.updated = new.updated
            BEGIN INSERT INTO uncopied VALUES (new.id); END""",
        "CREATE TRIGGER copy_deleted AFTER DELETE ON chats BEGIN INSERT INTO uncopied VALUES (old.id); END",
        "CREATE INDEX uncopied_by_chat ON uncopied (chat)",
    ],
    "drafts": [
        "CREATE TABLE drafts (box TEXT PRIMARY KEY, project TEXT, body TEXT NOT NULL)",
        "CREATE TRIGGER forget_draft AFTER DELETE ON chats BEGIN DELETE FROM drafts WHERE box = old.id; END",
    ],
}

T = TypeVar("T")


class Database:
    """Made to be shared over NFS: it has a rollback journal, since a write-ahead log needs shared memory,
    and is opened afresh for each transaction, since that is when NFS shows what others have written."""

    def __init__(self, home: Path, notify: Callable[[str], None]) -> None:
        self.path = home / "chats.sqlite"
        self._copies = home / "chats"
        self._notify = notify

    def transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            if not self.path.exists():
                self.path.touch(0o600)
            found = self.path.stat()
            try:
                return self._attempt(work)
            except (sqlite3.DatabaseError, *UNREADABLE) as error:
                if not self._is_damage(error):
                    raise
            self._set_aside(found)
            return self._attempt(work)
        except (sqlite3.Error, OSError) as error:
            raise Unavailable(f"The chats in {self.path} cannot be read or saved: {error}.") from error

    def _is_damage(self, error: Exception) -> bool:
        if isinstance(error, UNREADABLE):  # it may be the fault of what was being written, and not of the file
            try:
                self._attempt(_read_every_row)
            except UNREADABLE:
                return True
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with closing(sqlite3.connect(self.path, timeout=LOCK_SECONDS, isolation_level=None)) as connection:
            connection.text_factory = bytes.decode  # sqlite3's own error for this has no code to know it by
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            # A transaction that began by reading could not wait its turn to write.
            connection.execute("BEGIN IMMEDIATE")
            restored = chats_copies.restore(connection, self._copies) if self._migrate(connection) else ""
            result = work(connection)
            chats_copies.update(connection, self._copies)
            connection.execute("COMMIT")
        if restored:
            self._notify(restored)
        return result

    def _migrate(self, connection: sqlite3.Connection) -> bool:
        """Returns whether the database is a new one."""
        connection.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        done = {name for (name,) in connection.execute("SELECT name FROM migrations")}
        if done - MIGRATIONS.keys():
            raise Refused(f"{self.path} was written by a newer Silkline.", "Upgrade Silkline to use its chats.")
        for name, statements in MIGRATIONS.items():
            if name not in done:
                for statement in statements:
                    connection.execute(statement)
                connection.execute("INSERT INTO migrations VALUES (?)", [name])
        return not done

    def _set_aside(self, damaged: os.stat_result) -> None:
        with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS):
            if not os.path.samestat(damaged, self.path.stat()):
                return  # another backend came first
            copy = self.path.with_name(f"chats.damaged-{time.time_ns()}.sqlite")
            with suppress(FileNotFoundError):
                os.rename(f"{self.path}-journal", f"{copy}-journal")
            self.path.rename(copy)
            self.path.touch(0o600)
        self._notify(f"The history of chats was damaged, and is kept as {copy}. Your chats stay in it too.")


def _read_every_row(db: sqlite3.Connection) -> None:
    for (chat,) in db.execute("SELECT id FROM chats").fetchall():
        for exchange in chats.load(db, chat).exchanges:
            chats.load_sent(db, chat, exchange.id)
    for (project,) in db.execute("SELECT DISTINCT project FROM drafts").fetchall():
        drafts.load(db, project)
    for _ in db.execute("SELECT heading, text FROM words UNION ALL SELECT chat, label FROM labels"):
        pass  # fetching a row decodes it
