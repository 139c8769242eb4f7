"""The commands of the history browser."""

import asyncio
from collections.abc import Callable
from typing import assert_never

from silkline.protocol import chat as c
from silkline.protocol.errors import BadInput
from silkline.store import chats
from silkline.store.chats import StoredChat
from silkline.store.chats_search import search
from silkline.workbench.chat.archive import Archive
from silkline.workbench.chat.tabs import Tabs
from silkline.workbench.parts import Parts

LONGEST_NAME = 200


class History:
    def __init__(self, parts: Parts, tabs: Tabs, archive: Archive) -> None:
        self._parts, self._tabs, self._archive = parts, tabs, archive

    async def carry_out(self, command: c.HistoryCommand) -> c.ChatReply:
        match command:
            case c.SearchHistory():
                mode = self._parts.settings.current.chat.mode
                return c.ChatReply(history=await self._archive.run(search, command, self._tabs.project or "", mode))
            case c.ReopenChat():
                await self._tabs.reopen(command.chat)
                return c.ChatReply(chat=command.chat)
            case c.EditChats():
                await self._edit(command)
            case c.DuplicateChats():
                await self._archive.run(chats.duplicate, command.chats)
            case c.DeleteChats():
                await self._tabs.put_away(command.chats)
                self._archive.forget(command.chats)
                await self._archive.run(chats.delete, command.chats)
            case c.ImportChats():
                found = await self._peer_chats(lambda text: self._parts.board.note(text, failed=True))
                return c.ChatReply(imported=await self._archive.run(chats.add, found))
            case _:
                assert_never(command)
        return c.ChatReply()

    async def importable(self) -> int:
        found = await self._peer_chats(lambda _: None)
        return await self._archive.run(chats.count_missing, [chat.info.id for chat in found]) if found else 0

    async def _edit(self, command: c.EditChats) -> None:
        if any(len(name) > LONGEST_NAME for name in [command.title or "", *command.add_labels]):
            raise BadInput(f"A title or label can have {LONGEST_NAME} characters at most.")
        if command.scope == "project" and self._tabs.project is None:
            raise BadInput("No project is open.", "Open the project that these chats belong to.")
        fields = command.model_dump(include={"title", "pinned"}, exclude_none=True)
        if command.scope:
            fields["project"] = self._tabs.project if command.scope == "project" else None

        def change(info: c.ChatInfo) -> c.ChatInfo:
            labels = {*info.labels, *map(str.strip, command.add_labels)} - {"", *command.remove_labels}
            return info.model_copy(update=fields | {"labels": sorted(labels)})

        for tab in filter(None, map(self._tabs.open.get, command.chats)):
            tab.info = change(tab.info)
            self._tabs.show(tab)
        await self._archive.run(chats.edit, command.chats, change)

    async def _peer_chats(self, complain: Callable[[str], None]) -> list[StoredChat]:
        from silkline.store.chats_import import read_peer_chats

        found, complaints = await asyncio.to_thread(read_peer_chats, self._tabs.project)
        for complaint in complaints:
            complain(complaint)
        return found
