"""Reads a notebook's cells from the editor if it is open there, else from the disk."""

import asyncio
import os
import secrets

from silkline.protocol.cells import Cell, cell_address, new_cell_address, split_address, split_new_id
from silkline.protocol.errors import NotFound
from silkline.workspace.disk import identity
from silkline.workspace.editor import Editor
from silkline.workspace.notebooks.document import NEW_ID_PREFIX, parse, read_notebook
from silkline.workspace.notebooks.naming import remember_order


async def read_cells(editor: Editor | None, notebook: str) -> list[Cell]:
    if editor is None:
        return await asyncio.to_thread(stored_cells, notebook)
    # It may be open through a link, under a name that only we can resolve.
    for name, cells in (await editor.notebooks([notebook]) or await editor.notebooks(None)).items():
        if identity(name) == identity(notebook):
            remember_order(notebook, cells)
            return cells
    return await asyncio.to_thread(stored_cells, notebook, (await editor.read([notebook])).get(notebook))


def stored_cells(notebook: str, as_text: str | None = None) -> list[Cell]:
    """`as_text` is the JSON in a text editor, which stands in for the file."""
    data = read_notebook(notebook) if as_text is None else as_text.encode(errors="replace")
    cells = parse(data, notebook).cells
    remember_order(notebook, cells)
    return cells


def find_cell(cells: list[Cell], cell_id: str) -> int | None:
    """Its index. A place such as "@3" still holds once an editor has opened the file and made up ids."""
    own = split_new_id(cell_id)[0]
    if own.startswith("@") and own[1:].isdecimal() and len(own) < 10:
        return int(own[1:]) - 1 if 0 < int(own[1:]) <= len(cells) else None
    return next((index for index, cell in enumerate(cells) if cell.id == own), None)


def address_by_number(notebook: str, cells: list[Cell], number: int, is_new: bool) -> str:
    """Of that cell, or of a new one below it. Below cell 0 is the top."""
    if number > len(cells) or not (number or is_new):
        raise NotFound(f"{os.path.basename(notebook)} has no cell {number}.", f"It has cells 1 to {len(cells)}.")
    cell_id = cells[number - 1].id if number else ""
    return new_cell_below(notebook, cell_id) if is_new else cell_address(notebook, cell_id)


def new_cell_below(notebook: str, cell_id: str) -> str:
    return new_cell_address(notebook, NEW_ID_PREFIX + secrets.token_hex(6), cell_id)


def cell_text(cells: list[Cell], address: str) -> str:
    """A new cell is empty until it is written."""
    notebook, cell_id = split_address(address)
    if (index := find_cell(cells, cell_id or "")) is not None:
        return cells[index].text
    if split_new_id(cell_id or "")[1] is not None:
        return ""
    raise NotFound(f"That cell is no longer in {os.path.basename(notebook)}.", "It may have been deleted.")
