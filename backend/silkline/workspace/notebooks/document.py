"""An .ipynb file as its cells, and where the text of each stands in the JSON."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from silkline.protocol.cells import Cell
from silkline.protocol.errors import BadInput
from silkline.workspace import disk

LARGEST_NOTEBOOK = 128 * 2**20
NEW_ID_PREFIX = "silkline-"
_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_SPACE = re.compile(r"[ \t\r\n]*")
_decoder = json.JSONDecoder()


class Placed(NamedTuple):
    value: Any
    start: int
    end: int


@dataclass(frozen=True)
class Stored:
    cell: Cell
    whole: Placed
    source: Placed


@dataclass(frozen=True)
class Document:
    json: str  # with its BOM and its own line ends
    array: Placed  # of the cells
    stored: list[Stored]
    has_ids: bool  # whether its format allows them

    @property
    def cells(self) -> list[Cell]:
        return [one.cell for one in self.stored]


def read_notebook(path: str) -> bytes:
    with suppress(OSError, ValueError):  # reading says what is wrong
        if os.path.getsize(path) > LARGEST_NOTEBOOK:
            raise BadInput(f"{path} is larger than {LARGEST_NOTEBOOK // 2**20} MB.", "Clear its outputs and save it.")
    return disk.read_bytes(path)


def parse(data: bytes, path: str) -> Document:
    """A cell with no id of its own, as before nbformat 4.5, goes by its place: "@3"."""
    try:
        return _parse(data.decode())
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} cannot be read as a notebook: {error}.", "Open it in Jupyter and save it.") from error


def _parse(text: str) -> Document:
    def value(at: int) -> Placed:
        found, end = _decoder.raw_decode(text, at)
        return Placed(found, at, end)

    def cell(at: int) -> Placed:
        return _container(text, at, "{}", lambda _, start: value(start))

    def member(key: object, at: int) -> Placed:
        return _container(text, at, "[]", lambda _, start: cell(start)) if key == "cells" else value(at)

    top = _container(text, _skip(text, int(text.startswith("\ufeff"))), "{}", member)
    if _skip(text, top.end) < len(text):
        raise json.JSONDecodeError("Extra data", text, top.end)
    if "cells" not in top.value:
        raise ValueError("its format is older than version 4" if "worksheets" in top.value else "it has no cells")
    array: Placed = top.value["cells"]
    ids = [_own_id(one.value) for one in array.value.values()]
    uses = Counter(ids)
    stored = [
        _stored(one, number, own if own and uses[own] == 1 else f"@{number}")
        for number, (one, own) in enumerate(zip(array.value.values(), ids, strict=True), 1)
    ]
    minor = _field(top.value, "nbformat_minor")
    return Document(text, array, stored, isinstance(minor, int) and minor >= 5)


def _container(text: str, start: int, brackets: str, read: Callable[[object, int], Placed]) -> Placed:
    """An object's members by key, or an array's by index. The library reads all that is deeper."""
    members: dict[object, Placed] = {}
    at = _after(text, start, brackets[0])
    while not text.startswith(brackets[1], at):
        at = _after(text, at, ",") if members else at
        key: object = len(members)
        if brackets == "{}":
            _after(text, at, '"')
            key, at = _decoder.raw_decode(text, at)
            at = _after(text, _skip(text, at), ":")
        members[key] = read(key, at)
        at = _skip(text, members[key].end)
    return Placed(members, start, at + 1)


def _skip(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at


def _after(text: str, at: int, sign: str) -> int:
    if not text.startswith(sign, at):
        raise json.JSONDecodeError(f"Expecting {sign!r}", text, at)
    return _skip(text, at + 1)


def _field(members: dict[object, Placed], key: str) -> Any:
    return members[key].value if key in members else None


def _own_id(members: dict[object, Placed]) -> str | None:
    own, metadata = _field(members, "id"), _field(members, "metadata")
    if own is None and isinstance(metadata, dict) and str(metadata.get("id")).startswith(NEW_ID_PREFIX):
        own = metadata["id"]
    return own if isinstance(own, str) and _ID.fullmatch(own) else None


def _stored(whole: Placed, number: int, cell_id: str) -> Stored:
    source, kind, count = (_field(whole.value, key) for key in ("source", "cell_type", "execution_count"))
    parts = source if isinstance(source, list) else [source]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(f"cell {number} has no text")
    cell = Cell.model_construct(  # validation would refuse the half of a character that JSON can hold
        id=cell_id,
        kind=kind if kind in ("code", "markdown") else "raw",
        text="".join(parts).replace("\r\n", "\n").replace("\r", "\n"),
        execution_count=count if type(count) is int else None,
    )
    return Stored(cell, whole, whole.value["source"])
