"""Searches, filters and sorts the history of chats."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from sqlite3 import Connection
from typing import Any

from silkline.protocol.agent import Mode
from silkline.protocol.chat import ChatInfo, HistoryPage, HistoryRow, SearchHistory
from silkline.protocol.errors import BadInput

MOST_WORDS = 50
EXCERPT, LEAD_IN = 160, 40
_AROUND = 2 * EXCERPT
_WORD = re.compile(r"[^\W_]+")
ORDERS = {"newest": "updated DESC", "oldest": "updated", "title": "title", "longest": "exchanges DESC"}
PLACES = {"project": "project = :project", "global": "project IS NULL", "all": "1"}


def search(db: Connection, wanted: SearchHistory, project: str, default_mode: Mode) -> HistoryPage:
    # Only letters and digits are indexed, so nothing else that was typed can be taken for FTS5's syntax.
    if next(islice(_WORD.finditer(wanted.words), MOST_WORDS, None), None):
        raise BadInput(f"A search can have {MOST_WORDS} words at most.")
    phrases = [parts for word in wanted.words.split() if (parts := _WORD.findall(word))]
    values = wanted.model_dump() | {
        "project": project,
        "default_mode": default_mode,
        "match": " ".join(f'"{" ".join(parts)}"*' for parts in phrases),
    }
    filters = [
        (wanted.pinned_only, "pinned"),
        (wanted.mode, "coalesce(mode, :default_mode) = :mode"),
        (wanted.label, "id IN (SELECT chat FROM labels WHERE label = :label)"),
        (phrases, "number IN (SELECT rowid FROM words WHERE words MATCH :match)"),
    ]
    where = " AND ".join([PLACES[wanted.where], *(condition for used, condition in filters if used)])
    query = f"SELECT number FROM chats WHERE {where} ORDER BY pinned DESC, {ORDERS[wanted.order]}, number DESC"
    found = db.execute(query, values).fetchall()
    return HistoryPage(
        rows=[_row(db, number, phrases) for (number,) in found[wanted.offset : wanted.offset + wanted.limit]],
        total=len(found),
        labels=[label for (label,) in db.execute("SELECT DISTINCT label FROM labels ORDER BY label")],
    )


def _row(db: Connection, number: int, phrases: list[list[str]]) -> HistoryRow:
    info, exchanges, markdown = db.execute(
        "SELECT info, exchanges, text FROM chats JOIN words ON words.rowid = number WHERE number = ?", [number]
    ).fetchone()
    pattern = "|".join(r"[\W_]+".join(parts) for parts in phrases)
    wanted = re.compile(rf"(?<![^\W_])(?:{pattern})", re.IGNORECASE)
    hit = wanted.search(markdown)
    at = hit.start() if hit else 0
    first = max(0, at - _AROUND)  # a long chat is not parsed whole
    text = _plain(markdown[first : at + _AROUND])
    hit = wanted.search(text)
    start = max(0, hit.start() - LEAD_IN) if hit else 0
    goes_on = len(text) > start + EXCERPT or len(markdown) > at + _AROUND
    excerpt = "…" * (first + start > 0) + text[start : start + EXCERPT].strip() + "…" * goes_on
    return HistoryRow(info=ChatInfo.model_validate_json(info), exchanges=exchanges, excerpt=excerpt)


def _plain(markdown: str) -> str:
    """On one line, and without its marks."""
    pieces = []
    for block in _parser()(markdown):
        pieces += [" ", *(" " if one.type.endswith("break") else one.content for one in block.children or [block])]
    return " ".join("".join(pieces).split())


@cache
def _parser() -> Callable[[str], list[Any]]:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default").parse
