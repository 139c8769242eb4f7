"""The workbench as one request's tools see it."""

import asyncio
import os
from pathlib import Path
from typing import Any

from silkline.assist.tools.context import Failure, LiveConsole, Recording, ToolContext
from silkline.protocol.cells import Cell, is_cell, is_notebook, split_address
from silkline.protocol.errors import BadInput, NotFound, Refused
from silkline.protocol.host import EditorView
from silkline.protocol.messages import Console
from silkline.runtime.privacy import secrets_in_files
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.access import readable_folder
from silkline.workspace.notebooks.cells import address_by_number, cell_text, read_cells
from silkline.workspace.notebooks.naming import read_label
from silkline.workspace.policy import Policy
from silkline.workspace.redaction import Redactor, remember_secrets
from silkline.workspace.tree import read_text

# One for all requests: code from an earlier answer can be applied later.
_redactor = Redactor()


def make_context(parts: Parts, console: str | None, may_see_values: bool, card: str | None = None) -> ToolContext:
    """`console` is the pinned console's id, and `card` that of the error which the request is about."""
    return Context(parts, console, may_see_values, card)


class Context:
    def __init__(self, parts: Parts, console: str | None, may_see_values: bool, card: str | None) -> None:
        self.may_see_values = may_see_values
        self.files_read: dict[str, str] = {}
        self._parts = parts
        self._pinned = console
        self._card = card
        _, root = readable_folder(parts)  # it stays put if the user turns to another file meanwhile
        self._root = Path(os.path.realpath(root)) if root else None
        self._private = (Path(os.path.realpath(parts.home)),)
        remember_secrets(secrets_in_files(str(self._root or parts.project)))

    @property
    def policy(self) -> Policy:
        """The switch takes effect at once, also in the middle of a request."""
        return Policy(self._root, self._parts.settings.current.tools.file_access, self.may_see_values, self._private)

    async def read(self, path: str) -> tuple[str, str]:
        if is_notebook(path):
            raise BadInput(f"{path} is a notebook, which is edited by cells.", f'Name one, as in "{path}, cell 3".')
        if is_cell(path) or read_label(path):
            return await self._read_cell(path)
        real = str(self.policy.readable(path))
        text = (await self._parts.host.read([real])).get(real) if self._parts.host else None
        self.files_read[real] = await asyncio.to_thread(read_text, real) if text is None else text
        return real, self.files_read[real]

    async def cells(self, path: str) -> tuple[str, list[Cell]]:
        real = str(self.policy.notebook(path))
        return real, await read_cells(self._parts.host, real)

    async def _read_cell(self, name: str) -> tuple[str, str]:
        label = read_label(name)
        notebook, cells = await self.cells(label[0] if label else split_address(name)[0])
        address = address_by_number(notebook, cells, *label[1:]) if label else str(self.policy.readable(name))
        self.files_read[address] = cell_text(cells, address)
        return address, self.files_read[address]

    async def opened(self, paths: list[str] | None = None) -> tuple[dict[str, str], dict[str, list[Cell]]]:
        answer = await self._parts.host.opened(paths) if self._parts.host else None
        return (answer.buffers, answer.notebooks) if answer else ({}, {})

    async def buffers(self) -> dict[str, str]:
        return await self._parts.host.read(None) if self._parts.host else {}

    async def editor(self) -> EditorView | None:
        return await self._parts.host.view() if self._parts.host else None

    def consoles(self) -> list[Console]:
        return self._parts.board.status.consoles

    def console(self, shell_id: str | None = None) -> LiveConsole:
        return self._parts.consoles.probe(self._parts.consoles.pick(shell_id or self._pinned))

    def failure(self, card: str | None = None, shell_id: str | None = None) -> Failure:
        board = self._parts.board
        if chosen := card or (None if shell_id else self._card):
            entry = board.entry(chosen)
            return Failure(entry.card, entry.evidence)
        entries = list(board.entries.values())
        if console := shell_id or self._pinned:
            watch = self.console(console)
            label = next(one.label for one in self.consoles() if one.id == console)
            entries = [one for one in entries if one.probe is watch or (not one.probe and one.card.console == label)]
        if not (entries or self.consoles()):
            raise NotFound("No error has been seen, and no console is connected.", "Ask the user to connect one.")
        if not entries:
            raise NotFound("No error has been seen there.", "Ask the user to run the code.")
        return Failure(entries[-1].card, entries[-1].evidence)

    def recording(self) -> Recording:
        if self._parts.recording is None:
            raise NotFound("No run has been recorded.", "Ask the user to press Replay, or to run the function.")
        return self._parts.recording

    async def act(self, name: str, given: Any) -> Any:
        raise Refused(f"{name} is only for outside agents.", "Propose a change instead.")

    def redact(self, text: str) -> str:
        return _redactor.redact(text)

    def restore(self, text: str) -> str:
        return _redactor.restore(text)
