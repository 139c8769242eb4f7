"""The checks that changes to the cells of one notebook must pass."""

import os

from silkline.protocol.cells import Cell, cell_address, new_cell_address, split_address, split_new_id
from silkline.protocol.errors import BadInput, Stale
from silkline.protocol.patches import Change
from silkline.workspace.disk import Rewrite, changed_since
from silkline.workspace.notebooks.cells import find_cell
from silkline.workspace.notebooks.document import parse, read_notebook
from silkline.workspace.notebooks.naming import remember_order
from silkline.workspace.notebooks.patching import patch


def as_open(changes: list[Change], notebook: str, cells: list[Cell]) -> list[Change]:
    """The same changes, under the name and ids that these cells have. Raises unless each starts from their text."""
    named = [change.model_copy(update={"source": _address(change, notebook, cells)}) for change in changes]
    if len({change.source for change in named}) < len(named):
        raise BadInput("This edit changes the same cell twice.")
    return named


def rewrite_notebook(path: str, changes: list[Change], undone: Rewrite | None) -> Rewrite:
    """Only these cells must be as they were, so an edit can be made or undone after outputs were saved."""
    data = read_notebook(path)
    if undone and data == undone.after:
        return Rewrite(undone.path, data, undone.before)
    document = parse(data, path)
    remember_order(path, document.cells)
    return Rewrite(os.path.realpath(path), data, patch(document, as_open(changes, path, document.cells), path))


def _address(change: Change, notebook: str, cells: list[Cell]) -> str:
    own, below = split_new_id(split_address(change.source)[1] or "")
    index, above = find_cell(cells, own), find_cell(cells, below or "")
    if index is None and (below is None or (below and above is None)):
        raise Stale(
            f"A cell that this edit needs is no longer in {os.path.basename(notebook)}.", "Nothing was written."
        )
    if ("" if index is None else cells[index].text) != change.before or (
        index is not None and below is not None and not change.before
    ):
        raise changed_since(change.source)
    if below is None and index is not None:
        return cell_address(notebook, cells[index].id)
    return new_cell_address(notebook, own, "" if above is None else cells[above].id)
