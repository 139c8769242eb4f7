"""A notebook's cells. Each is read and edited like a file, under an address that stands in for a path."""

from typing import Literal

from silkline.protocol.base import Model

_SEPARATOR = ".ipynb#cell="


class Cell(Model):
    id: str
    kind: Literal["code", "markdown", "raw"] = "code"
    text: str
    execution_count: int | None = None


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


def cell_address(notebook: str, cell_id: str) -> str:
    return f"{notebook}#cell={cell_id}"


def split_address(address: str) -> tuple[str, str | None]:
    """The file's path, and the cell's id if this is a cell."""
    stem, separator, cell_id = address.rpartition(_SEPARATOR)
    return (f"{stem}.ipynb", cell_id) if separator else (address, None)


def is_cell(address: str) -> bool:
    return _SEPARATOR in address


def new_cell_address(notebook: str, new_id: str, below: str) -> str:
    """A code cell that exists only while it has text, below the cell with the id `below`, or with "" at the top."""
    return cell_address(notebook, f"{new_id}+{below}")


def split_new_id(cell_id: str) -> tuple[str, str | None]:
    """The cell's own id, and for a new cell that of the cell above it."""
    own, plus, below = cell_id.partition("+")
    return own, below if plus else None
