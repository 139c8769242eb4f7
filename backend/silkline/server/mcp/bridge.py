"""Carries the calls of `silkline mcp` to whichever backend serves its folder at that moment."""

import asyncio
import importlib
import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import WebSocketClientConnection, WebSocketError, websocket_connect

from silkline.assist.tools.tool import LONGEST_ARGUMENTS
from silkline.protocol.errors import SilklineError, Unavailable
from silkline.protocol.mcp import McpPower
from silkline.server.address import LOOPBACK
from silkline.server.mcp.announcement import Backend, find_backend
from silkline.server.mcp.outcome import Outcome, failure
from silkline.server.mcp.private import SocketResolver

if TYPE_CHECKING:
    from silkline.server.mcp.alone import Alone

CONNECT_SECONDS = 15
LONGEST_ANSWER_BYTES = 256_000_000
LONGEST_NAME = 200


class Link:
    def __init__(self, backend: Backend, socket: WebSocketClientConnection) -> None:
        self.token = backend.token
        self._socket = socket
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Outcome]] = {}
        self.reading = asyncio.create_task(self._read())

    async def call(self, name: str, arguments: str) -> Outcome:
        number = next(self._numbers)
        answer = self._waiting[number] = asyncio.Future[Any]()
        try:
            self._send(id=number, name=name, arguments=arguments)
            await asyncio.wait([answer, self.reading], return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._waiting[number]
            if not answer.done():
                self._send(id=number)
        if not answer.done():  # it is not sent again, since it may have taken effect
            raise Unavailable("Silkline stopped during this call.", "See whether it took effect, then call again.")
        outcome: Outcome = answer.result()
        return outcome

    def close(self) -> None:
        self._socket.close()

    def _send(self, **message: object) -> None:
        text = json.dumps(message, ensure_ascii=False)  # escapes could pass the websocket's limit
        with suppress(WebSocketError):  # the reading ends too
            self._socket.write_message(text).add_done_callback(lambda sent: sent.exception())

    async def _read(self) -> None:
        while (text := await self._socket.read_message()) is not None:
            message = json.loads(text)
            if answer := self._waiting.get(message["id"]):
                answer.set_result(Outcome(text=message["text"], data=message["data"]))


class Bridge:
    def __init__(self, home: Path, folder: Path, python: str, allowed: Sequence[McpPower]) -> None:
        self._home = home
        self._folder = folder
        self._python = python
        self._allowed = allowed
        self._link: Link | None = None
        self._alone: Alone | None = None
        self._turn = asyncio.Lock()
        self._greeting: asyncio.Task[None] | None = None

    def greet(self, client: str) -> None:
        """Joins early, so that the panel shows the client before its first call."""

        async def join() -> None:
            with suppress(Unavailable):  # the first call will say so
                await self._joined(client)

        self._greeting = self._greeting or asyncio.create_task(join())

    async def call(self, client: str, name: str, arguments: dict[str, Any]) -> Outcome:
        text = json.dumps(arguments, ensure_ascii=False)[: LONGEST_ARGUMENTS + 1]  # enough for it to be refused
        try:
            serving = await self._joined(client) or await self._by_itself(client)
            return await serving.call(name[:LONGEST_NAME], text)
        except SilklineError as error:
            return failure(error)

    async def close(self) -> None:
        if self._link:
            self._link.close()
        if self._alone:
            await self._alone.close()

    async def _joined(self, client: str) -> Link | None:
        async with self._turn:
            backend = find_backend(self._home, self._folder)
            if self._link and (self._link.reading.done() or not backend or backend.token != self._link.token):
                self._link.close()
                self._link = None
            if backend and not self._link:
                self._link = Link(backend, await self._connect(backend, client))
            return self._link

    async def _connect(self, backend: Backend, client: str) -> WebSocketClientConnection:
        about = {"name": client[:LONGEST_NAME], "allow": self._allowed, "folder": self._folder}
        query = urlencode(about, doseq=True, errors="replace")
        resolver = SocketResolver(path=backend.port) if isinstance(backend.port, str) else None
        request = HTTPRequest(
            f"ws://{LOOPBACK}:{80 if resolver else backend.port}/mcp/link?{query}",
            headers={"Authorization": f"Bearer {backend.token}"},
            request_timeout=CONNECT_SECONDS,
        )
        try:
            socket = await websocket_connect(request, max_message_size=LONGEST_ANSWER_BYTES, resolver=resolver)
        except (OSError, HTTPClientError, WebSocketError) as error:
            raise Unavailable("The Silkline that serves this folder does not answer.", "Call again.") from error
        assert socket.protocol
        socket.protocol.set_nodelay(True)
        return socket

    async def _by_itself(self, client: str) -> "Alone":
        if self._alone is None:
            module = await asyncio.to_thread(importlib.import_module, "silkline.server.mcp.alone")
            self._alone = self._alone or module.Alone(self._home, self._folder, self._python, client, self._allowed)
        return self._alone
