"""Reads and writes chats. Each function is one transaction: pass it to `Database.transact`.

An exchange is a row of its own, so two backends that add to one chat both keep what they added.
"""

import secrets
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection

from silkline.protocol.agent import Proposal
from silkline.protocol.chat import ChatInfo, Exchange, SentPrompt
from silkline.protocol.errors import NotFound


@dataclass
class StoredChat:
    info: ChatInfo
    exchanges: list[Exchange] = field(default_factory=list)
    proposals: dict[str, Proposal] = field(default_factory=dict)  # by the id of their exchange


def new_id() -> str:
    return secrets.token_hex(8)


def load(db: Connection, chat: str) -> StoredChat:
    info = _info(db, chat)
    if info is None:
        raise NotFound("That chat is no longer in the history.")
    stored = StoredChat(info)
    for key, body, proposal in db.execute(
        "SELECT id, body, proposal FROM exchanges WHERE chat = ? ORDER BY time, rowid", [chat]
    ):
        stored.exchanges.append(Exchange.model_validate_json(body))
        if proposal:
            stored.proposals[key] = Proposal.model_validate_json(proposal)
    return stored


def load_open(db: Connection, project: str) -> list[StoredChat]:
    """The tabs that were left open, of this project and global."""
    query = "SELECT id FROM chats WHERE opened IS NOT NULL AND (project = ? OR project IS NULL) ORDER BY opened"
    return [load(db, chat) for (chat,) in db.execute(query, [project]).fetchall()]


def index_again(db: Connection, chat: str) -> None:
    """For one with an answer that never ended. It is no part of loading, which must work on a full disk."""
    if _info(db, chat):
        _index(db, chat)


def set_open(db: Connection, chat: str, is_open: bool) -> None:
    db.execute("UPDATE chats SET opened = ? WHERE id = ?", [time.time() if is_open else None, chat])


def add(db: Connection, chats: Iterable[StoredChat]) -> int:
    """Adds those whose ids are new, and counts them."""
    added = 0
    for chat in chats:
        if _info(db, chat.info.id) is None:
            _write_info(db, chat.info)
            for exchange in chat.exchanges:
                _write_exchange(db, chat.info.id, exchange, chat.proposals.get(exchange.id))
            _index(db, chat.info.id)
            added += 1
    return added


def count_missing(db: Connection, chats: list[str]) -> int:
    return sum(_info(db, chat) is None for chat in chats)


def save_exchange(db: Connection, info: ChatInfo, exchange: Exchange, proposal: Proposal | None) -> None:
    """`info` is for a chat that is not there yet, or no longer. An answer is indexed once it has ended."""
    known = _info(db, info.id)
    is_new = not db.execute("SELECT 1 FROM exchanges WHERE chat = ? AND id = ?", [info.id, exchange.id]).fetchone()
    _write_info(db, (known or info).model_copy(update={"updated": info.updated}))
    if known is None:
        set_open(db, info.id, True)
    _write_exchange(db, info.id, exchange, proposal)
    if is_new or exchange.status != "answering":
        _index(db, info.id)


def delete_exchange(db: Connection, chat: str, exchange: str) -> None:
    if db.execute("DELETE FROM exchanges WHERE chat = ? AND id = ?", [chat, exchange]).rowcount:
        _index(db, chat)
    _leave_no_trace(db, [chat])


def add_sent(db: Connection, chat: str, exchange: str, sent: SentPrompt) -> None:
    db.execute(
        "INSERT INTO sent SELECT chat, id, ? FROM exchanges WHERE chat = ? AND id = ?",
        [zlib.compress(sent.model_dump_json().encode()), chat, exchange],
    )


def load_sent(db: Connection, chat: str, exchange: str) -> list[SentPrompt]:
    rows = db.execute("SELECT body FROM sent WHERE chat = ? AND exchange = ? ORDER BY rowid", [chat, exchange])
    return [SentPrompt.model_validate_json(zlib.decompress(body)) for (body,) in rows]


def edit(db: Connection, chats: list[str], change: Callable[[ChatInfo], ChatInfo]) -> None:
    for info in filter(None, (_info(db, chat) for chat in chats)):
        changed = change(info)
        _write_info(db, changed)
        if _heading(changed) != _heading(info):
            _index(db, info.id)


def duplicate(db: Connection, chats: list[str]) -> None:
    for chat in chats:
        copy, now = load(db, chat), time.time()
        title = f"{copy.info.title} (copy)"
        copy.info = copy.info.model_copy(update={"id": new_id(), "title": title, "created": now, "updated": now})
        add(db, [copy])
        db.execute("INSERT INTO sent SELECT ?, exchange, body FROM sent WHERE chat = ?", [copy.info.id, chat])


def delete(db: Connection, chats: list[str]) -> None:
    db.executemany("DELETE FROM chats WHERE id = ?", [(chat,) for chat in chats])
    _leave_no_trace(db, chats)


def _leave_no_trace(db: Connection, chats: list[str]) -> None:
    # A copy is written before the commit, so it can hold what the database never did.
    db.executemany("INSERT INTO uncopied VALUES (?)", [(chat,) for chat in chats])
    # The search index only marks words as deleted, until its parts are merged.
    db.execute("INSERT INTO words (words) VALUES ('optimize')")


def _info(db: Connection, chat: str) -> ChatInfo | None:
    row = db.execute("SELECT info FROM chats WHERE id = ?", [chat]).fetchone()
    return ChatInfo.model_validate_json(row[0]) if row else None


def _write_info(db: Connection, info: ChatInfo) -> None:
    """The columns beside `info` repeat the parts of it that the history is filtered and sorted by."""
    db.execute(
        """INSERT INTO chats (id, info, title, project, updated, pinned, mode) VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET (info, title, project, updated, pinned, mode) =
        (excluded.info, excluded.title, excluded.project, excluded.updated, excluded.pinned, excluded.mode)""",
        [
            *(info.id, info.model_dump_json(), info.title.casefold()),
            *(info.project, info.updated, info.pinned, info.options.mode),
        ],
    )
    db.execute("DELETE FROM labels WHERE chat = ?", [info.id])
    db.executemany("INSERT INTO labels VALUES (?, ?)", [(info.id, label) for label in info.labels])


def _write_exchange(db: Connection, chat: str, exchange: Exchange, proposal: Proposal | None) -> None:
    if exchange.status == "answering":  # kept as it should be read if this write turns out to be the last
        tools = [tool for tool in exchange.tools if tool.state != "running"]
        exchange = exchange.model_copy(update={"status": "interrupted", "tools": tools})
    db.execute(
        """INSERT INTO exchanges VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (chat, id) DO UPDATE SET body = excluded.body, proposal = excluded.proposal""",
        [
            chat,
            exchange.id,
            exchange.time,
            exchange.model_dump_json(),
            proposal.model_dump_json() if proposal else None,
        ],
    )


def _index(db: Connection, chat: str) -> None:
    stored = load(db, chat)
    text = "\n".join(f"{exchange.question}\n{exchange.answer}" for exchange in stored.exchanges)
    db.execute("UPDATE chats SET exchanges = ? WHERE id = ?", [len(stored.exchanges), chat])
    (number,) = db.execute("SELECT number FROM chats WHERE id = ?", [chat]).fetchone()
    db.execute("REPLACE INTO words (rowid, heading, text) VALUES (?, ?, ?)", [number, _heading(stored.info), text])


def _heading(info: ChatInfo) -> str:
    return "\n".join([info.title, *info.labels])
