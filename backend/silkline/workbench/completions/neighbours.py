"""The code beyond an editor's own: the cells above it, and the definitions in the other open files."""

import asyncio
import time
from pathlib import Path

from silkline.assist.completion.asking import BEFORE
from silkline.assist.completion.background import Definition, definitions_in
from silkline.assist.tools.context import ToolContext
from silkline.protocol.cells import split_address
from silkline.protocol.completions import Complete
from silkline.workbench.parts import Parts
from silkline.workspace.notebooks.cells import find_cell

FRESH_SECONDS = 30
MOST_FILES = 20
MOST_CHARACTERS = 200_000  # of each


class Neighbours:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._read_for: object = None
        self._definitions: list[Definition] = []

    async def cells_above(self, path: str) -> str:
        """Whole cells, since part of a secret would not be recognised. Nothing for a file."""
        notebook, cell_id = split_address(path)
        cells = await self._parts.workspace.cells(notebook) if cell_id else []
        above = ""
        for cell in reversed(cells[: find_cell(cells, cell_id or "") or 0]):
            if len(above) >= BEFORE or len(cell.text) > MOST_CHARACTERS:
                break
            if cell.kind == "code" and cell.text.strip():
                above = f"{cell.text.rstrip()}\n\n{above}"
        return above

    async def definitions(self, request: Complete, context: ToolContext) -> list[Definition]:
        """They are read again when the user turns to another file, or after a while."""
        policy, host = context.policy, self._parts.host
        others = [path for path in request.open_files if path != request.path and path.endswith(".py")]
        wanted = others, policy, time.monotonic() // FRESH_SECONDS
        if wanted != self._read_for:
            allowed = await asyncio.to_thread(lambda: list(filter(policy.can_read, others))[:MOST_FILES])
            texts = await host.read(allowed) if host and allowed else {}
            self._definitions = await asyncio.to_thread(_index, texts, context)
            self._read_for = wanted
        return self._definitions


def _index(texts: dict[str, str], context: ToolContext) -> list[Definition]:
    hidden = {path: context.redact(text[:MOST_CHARACTERS]) for path, text in texts.items()}
    return [one for path, text in hidden.items() for one in definitions_in(Path(path).name, text)]
