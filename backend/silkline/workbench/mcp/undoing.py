"""The agents' latest edits. The editor's own undo does not reach a file that was not open."""

import secrets
from collections.abc import Callable

from silkline.protocol.errors import NotFound
from silkline.protocol.mcp import McpEdit
from silkline.protocol.patches import Change
from silkline.workbench.parts import Parts
from silkline.workspace.workspace import Applied

MOST_KEPT = 20


class Edits:
    def __init__(self, parts: Parts, show: Callable[[], None]) -> None:
        self.kept: list[tuple[McpEdit, Applied]] = []  # newest first
        self._parts = parts
        self._show = show

    async def make(self, client: str, changes: list[Change], label: str) -> None:
        applied = await self._parts.workspace.apply(changes)
        self.kept = [(McpEdit(id=secrets.token_hex(6), client=client, label=label), applied), *self.kept][:MOST_KEPT]
        self._parts.board.note(f"{client} edited `{label}`")
        self._show()

    async def undo(self, edit_id: str) -> None:
        edit, applied = next((one for one in self.kept if one[0].id == edit_id), (None, None))
        if not (edit and applied):
            raise NotFound("That edit can no longer be undone here.")
        await self._parts.workspace.undo(applied)
        self.kept = [one for one in self.kept if one[0] is not edit]
        self._parts.board.note(f"Undone: {edit.client}'s edit of `{edit.label}`")
        self._show()
