"""Cells by the numbers that people see: all cells count, from 1, as in JupyterLab's status bar."""

import os
import re

from silkline.protocol.cells import Cell, cell_address, split_address, split_new_id

_LABEL = re.compile(r"(?P<notebook>.+\.ipynb),? (?P<is_new>new cell (?:below|after) )?(?:cell )?(?P<number>\d{1,9})")

# By notebook and id. Every read of a notebook brings it up to date, so a label needs no read of its own.
_numbers: dict[str, dict[str, int]] = {}


def remember_order(notebook: str, cells: list[Cell]) -> None:
    numbers = {cell.id: number for number, cell in enumerate(cells, 1)}
    _numbers[notebook] = _numbers[os.path.realpath(notebook)] = numbers


def cell_number(address: str) -> int | None:
    """As it was when its notebook was last read."""
    notebook, cell_id = split_address(address)
    return _numbers.get(notebook, {}).get(split_new_id(cell_id or "")[0])


def cell_label(address: str, notebook_label: str | None = None) -> str:
    """Such as "analysis.ipynb, cell 3". A file's path gives only its name."""
    notebook, cell_id = split_address(address)
    name = notebook_label or os.path.basename(notebook)
    if cell_id is None:
        return name
    if number := cell_number(address):
        return f"{name}, cell {number}"
    if (below := split_new_id(cell_id)[1]) is not None:
        return f"{name}, new cell below cell {cell_number(cell_address(notebook, below)) or 0}"
    return f"{name}, a cell"


def read_label(label: str) -> tuple[str, int, bool] | None:
    """The notebook, the cell's number, and whether a new cell below that one is meant."""
    found = _LABEL.fullmatch(label.strip())
    return (found["notebook"], int(found["number"]), bool(found["is_new"])) if found else None
