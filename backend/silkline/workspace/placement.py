"""Finds the place for a fix that was made for text other than a file's current text. It never guesses."""

import ast
import asyncio
from itertools import islice

from silkline.protocol.cells import is_cell
from silkline.protocol.patches import Change
from silkline.text.syntax import PARSE_ERRORS
from silkline.workspace.carry import carry_over
from silkline.workspace.selection import Selection, code_lines, edit_selection, find_selections
from silkline.workspace.workspace import Workspace


async def place(workspace: Workspace, change: Change) -> Change | None:
    """The same edit as a change to a file's current text, or None if it has no one sure place."""
    if is_cell(change.source):
        return None  # a cell runs as a whole, so one that has changed since is another program
    if change.source.startswith("<"):
        found = await _only_selection(workspace, change.before)
        if found is None:
            return None
        path, text, selection = found
        after = await asyncio.to_thread(edit_selection, text, selection, change.before, change.after)
    else:
        path, text = change.source, await workspace.read(change.source)
        if text == change.before:
            return change
        after = await asyncio.to_thread(carry_over, change, text)
    if after is None or after == text or await asyncio.to_thread(_breaks_syntax, text, after):
        return None
    return Change(source=path, before=text, after=after)


async def locate(workspace: Workspace, cell_text: str) -> tuple[str, int] | None:
    """The open file that a cell was selected from. Line n of `cell_text` is its line `first_line + n - 1`."""
    found = await _only_selection(workspace, cell_text)
    if found is None:
        return None
    path, _, selection = found
    blank, _ = code_lines(cell_text)
    return path, selection.start + 1 - blank


async def _only_selection(workspace: Workspace, cell: str) -> tuple[str, str, Selection] | None:
    buffers = await workspace.editor.read(None) if workspace.editor else {}
    everywhere = ((path, text, found) for path, text in buffers.items() for found in find_selections(text, cell))
    places = await asyncio.to_thread(lambda: list(islice(everywhere, 2)))
    return places[0] if len(places) == 1 else None


def _breaks_syntax(before: str, after: str) -> bool:
    return not _parses(after) and _parses(before)


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except PARSE_ERRORS:
        return False
    return True
