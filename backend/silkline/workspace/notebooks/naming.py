"""Cells by the numbers that people see: all cells count, from 1, as in JupyterLab's status bar."""

import os
import re

from silkline.protocol.cells import Cell, cell_address, split_address, split_new_id

_LABEL = re.compile(
    r"(?P<notebook>.+\.ipynb),? (?P<is_new>new cell (?:below|after) )?(?:cell )?(?P<number>\d{1,9})(?: \(.*\))?"
)
_LONGEST_LABEL = 4096

# Each cell's number and kind, by notebook and id. Every read of a notebook brings it up to date,
# so a label needs no read of its own.
_seen: dict[str, dict[str, tuple[int, str]]] = {}


def remember_order(notebook: str, cells: list[Cell]) -> None:
    seen: dict[str, tuple[int, str]] = {cell.id: (number, cell.kind) for number, cell in enumerate(cells, 1)}
    _seen[notebook] = _seen[os.path.realpath(notebook)] = seen


def cell_number(address: str) -> int | None:
    """As it was when its notebook was last read."""
    return _as_seen(address)[0]


def holds_code(address: str) -> bool:
    return _as_seen(address)[1] == "code"


def cell_label(address: str, notebook_label: str | None = None) -> str:
    """Such as "analysis.ipynb, cell 3". A file's path gives only its name."""
    notebook, cell_id = split_address(address)
    name = notebook_label or os.path.basename(notebook)
    if cell_id is None:
        return name
    if number := cell_number(address):
        return numbered(name, number)
    if (below := split_new_id(cell_id)[1]) is not None:
        return f"{name}, new cell below cell {cell_number(cell_address(notebook, below)) or 0}"
    return f"{name}, a cell"


def numbered(notebook_label: str, number: int) -> str:
    return f"{notebook_label}, cell {number}"


def read_label(label: str) -> tuple[str, int, bool] | None:
    """The notebook, the cell's number, and whether a new cell below that one is meant."""
    found = _LABEL.fullmatch(label.strip()) if len(label) <= _LONGEST_LABEL else None
    return (found["notebook"], int(found["number"]), bool(found["is_new"])) if found else None


def _as_seen(address: str) -> tuple[int | None, str]:
    notebook, cell_id = split_address(address)
    own = split_new_id(cell_id or "")[0]
    by_place = int(own[1:]) if re.fullmatch(r"@\d{1,9}", own) else None
    return _seen.get(notebook, {}).get(own, (by_place, "code"))
