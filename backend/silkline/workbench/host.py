"""An editor host at the other end of a websocket, as the workspace's Editor."""

import asyncio
from contextlib import suppress
from itertools import count

from silkline.protocol.cells import Cell, is_cell, split_address
from silkline.protocol.errors import NotFound, Stale, Unavailable, Unwritable
from silkline.protocol.host import (
    BufferEdit,
    EditBuffers,
    EditorView,
    HostAnswer,
    HostState,
    OpenFile,
    ReadBuffers,
    ReadView,
    RunCell,
    RunInConsole,
    SaveBuffer,
)
from silkline.protocol.messages import ServerMessage
from silkline.workbench.board import Send
from silkline.workspace.notebooks.cells import cell_text
from silkline.workspace.notebooks.naming import remember_order

ANSWER_SECONDS = 15


class Host:
    def __init__(self, send: Send) -> None:
        self.state: HostState | None = None
        self._send = send
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[HostAnswer | None]] = {}
        self._closed = False

    async def read(self, paths: list[str] | None) -> dict[str, str]:
        answer = await self.opened(paths and list(dict.fromkeys(split_address(path)[0] for path in paths)))
        texts = {path: text for path, text in answer.buffers.items() if paths is None or path in paths}
        for address in filter(is_cell, paths or []):
            if (cells := answer.notebooks.get(split_address(address)[0])) is not None:
                with suppress(NotFound):
                    texts[address] = cell_text(cells, address)
        return texts

    async def notebooks(self, paths: list[str] | None) -> dict[str, list[Cell]]:
        return (await self.opened(paths)).notebooks

    async def opened(self, paths: list[str] | None) -> HostAnswer:
        answer = await self._request(ReadBuffers(id=next(self._numbers), paths=paths))
        for notebook, cells in answer.notebooks.items():
            remember_order(notebook, cells)
        return answer

    async def view(self) -> EditorView:
        view = (await self._request(ReadView(id=next(self._numbers)))).view or EditorView()
        if view.current and is_cell(view.current.path):
            await self.opened([split_address(view.current.path)[0]])  # for the number in its label
        return view

    async def edit(self, buffers: list[BufferEdit]) -> None:
        await self._request(EditBuffers(id=next(self._numbers), buffers=buffers))

    async def save(self, path: str) -> None:
        await self._request(SaveBuffer(id=next(self._numbers), path=split_address(path)[0]))

    async def run(self, console: str, code: str) -> None:
        await self._request(RunInConsole(id=next(self._numbers), console=console, code=code))

    async def run_cell(self, address: str) -> None:
        await self._request(RunCell(id=next(self._numbers), path=address))

    def open(self, path: str, line: int) -> None:
        self._send(OpenFile(path=path, line=line))

    def tell(self, message: ServerMessage) -> None:
        self._send(message)

    def receive(self, answer: HostAnswer) -> None:
        if (waiting := self._waiting.get(answer.id)) and not waiting.done():
            waiting.set_result(answer)

    def close(self) -> None:
        self._closed = True
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)

    async def _request(
        self, request: ReadBuffers | ReadView | EditBuffers | SaveBuffer | RunInConsole | RunCell
    ) -> HostAnswer:
        answer: HostAnswer | None = None
        if not self._closed:
            waiting = self._waiting[request.id] = asyncio.get_running_loop().create_future()
            self._send(request)
            try:
                await asyncio.wait([waiting], timeout=ANSWER_SECONDS)
            finally:
                del self._waiting[request.id]
            answer = waiting.result() if waiting.done() else None
        if answer is None:
            raise Unavailable("The editor does not answer.", "Try again.")
        if problem := answer.problem:
            error = {Stale.code: Stale, Unwritable.code: Unwritable}.get(problem.code, Unavailable)
            raise error(problem.message, problem.next_step)
        return answer
