"""The store of chats as the event loop uses it: one thread does the work, in the order that it was asked for."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from sqlite3 import Connection
from typing import Concatenate, ParamSpec, TypeVar

from silkline.store.chats_database import Database
from silkline.workbench.background import problem_of
from silkline.workbench.parts import Parts

P = ParamSpec("P")
T = TypeVar("T")
Key = tuple[str, str]  # a chat, and a part of it
Write = Callable[[Connection], None]

SOON_SECONDS = 0.5
RETRY_SECONDS = 2.0
SETTLE_SECONDS = 2.0


class Archive:
    def __init__(self, parts: Parts) -> None:
        self._board = parts.board
        self._notices: list[str] = []
        self._database = Database(parts.home, self._notices.append)
        self._thread = ThreadPoolExecutor(1, "chats")
        self._is_failing = False
        self._unsaved: dict[Key, Write] = {}
        self._catching_up: asyncio.Task[None] | None = None

    def run(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs) -> asyncio.Future[T]:
        doing = asyncio.wrap_future(self._thread.submit(self._database.transact, lambda db: work(db, *args, **named)))
        doing.add_done_callback(self._pass_on_notices)
        return doing

    def save(
        self, work: Callable[Concatenate[Connection, P], None], *args: P.args, **named: P.kwargs
    ) -> asyncio.Future[None]:
        """For a write that nobody waits for. A chat goes on when it cannot be saved, and says so once."""
        saving = self.run(work, *args, **named)
        saving.add_done_callback(self._report)
        return saving

    def keep(self, key: Key, write: Write) -> asyncio.Future[None]:
        """As `save`, but the latest write under each key is tried again until it succeeds."""

        def note_success(saving: asyncio.Future[None]) -> None:
            if not saving.exception() and self._unsaved.get(key) is write:
                del self._unsaved[key]

        self.keep_soon(key, write)
        saving = self.run(write)
        saving.add_done_callback(note_success)
        saving.add_done_callback(self._report)
        return saving

    def keep_soon(self, key: Key, write: Write) -> None:
        self._unsaved[key] = write
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._catch_up())

    def forget(self, chats: list[str], part: str | None = None) -> None:
        """Call it before deleting, or a write that is tried again would bring them back."""
        self._unsaved = {
            key: write for key, write in self._unsaved.items() if not (key[0] in chats and part in (None, key[1]))
        }

    async def settle(self) -> None:
        """Waits for the writes so far, but not long: a stuck disk must not stop a chat."""
        await asyncio.wait([asyncio.wrap_future(self._thread.submit(lambda: None))], timeout=SETTLE_SECONDS)

    async def close(self) -> None:
        for write in self._unsaved.values():
            self.save(write)
        if self._catching_up:
            self._catching_up.cancel()
        await asyncio.to_thread(self._thread.shutdown)

    async def _catch_up(self) -> None:
        while self._unsaved:
            await asyncio.sleep(RETRY_SECONDS if self._is_failing else SOON_SECONDS)
            if self._unsaved:
                await asyncio.wait([self.keep(key, write) for key, write in list(self._unsaved.items())])

    def _pass_on_notices(self, _: object) -> None:
        if notices := [self._notices.pop(0) for _ in range(len(self._notices))]:
            self._board.note(" ".join(notices), failed=True)

    def _report(self, saving: asyncio.Future[None]) -> None:
        error = saving.exception()
        if isinstance(error, Exception) and not self._is_failing:
            self._is_failing = True
            advice = "They are saved as soon as that is mended, as long as Silkline is still running."
            self._board.note(f"Chats are not being saved. {problem_of(error).message} {advice}", failed=True)
        elif not error and self._is_failing and not self._unsaved:
            self._is_failing = False
            self._board.note("Chats are being saved again.")
