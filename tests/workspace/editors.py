"""An editor host that keeps its buffers in memory and follows protocol/host.py."""

import hashlib
import re

from silkline.protocol.cells import Cell, cell_address, split_address
from silkline.protocol.errors import Stale
from silkline.protocol.host import BufferEdit


class MemoryEditor:
    def __init__(self, buffers: dict, open_notebooks: dict | None = None) -> None:
        self.open_notebooks = {str(path): cells for path, cells in (open_notebooks or {}).items()}
        self.buffers = {str(path): text for path, text in buffers.items()}
        self.requests: list[list[BufferEdit]] = []

    async def read(self, paths: list[str] | None) -> dict[str, str]:
        return {path: text for path, text in self.buffers.items() if paths is None or path in paths}

    async def notebooks(self, paths: list[str] | None) -> dict[str, list[Cell]]:
        return {path: list(cells) for path, cells in self.open_notebooks.items() if paths is None or path in paths}

    async def edit(self, buffers: list[BufferEdit]) -> None:
        self.requests.append(buffers)
        edited = {}
        cells = {cell_address(path, c.id): c.text for path, all_ in self.open_notebooks.items() for c in all_}
        for buffer in buffers:
            text = (self.buffers | cells)[buffer.path] if buffer.new_below is None else ""
            if hashlib.sha256(text.encode()).hexdigest() != buffer.sha256:
                raise Stale(f"{buffer.path} has changed.")
            lines = re.findall(r"[^\n]*\n|[^\n]+", text)
            for edit in reversed(buffer.edits):
                lines[edit.start : edit.end] = [edit.text]
            edited[buffer.path] = "".join(lines)
        for buffer in buffers:
            path, cell_id = split_address(buffer.path)
            if cell_id is None:
                self.buffers[path] = edited[path]
            else:
                _edit_cell(self.open_notebooks[path], cell_id, buffer, edited[buffer.path])


def _edit_cell(cells: list[Cell], cell_id: str, buffer: BufferEdit, text: str) -> None:
    ids = [cell.id for cell in cells]
    if buffer.new_below is not None:
        cells.insert(["", *ids].index(buffer.new_below), Cell(id=cell_id, text=text))
    elif buffer.remove:
        del cells[ids.index(cell_id)]
    else:
        cells[ids.index(cell_id)] = cells[ids.index(cell_id)].model_copy(update={"text": text})
