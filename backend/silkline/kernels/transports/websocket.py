"""A Jupyter Server's websocket to one of its kernels."""

import json
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import quote

from tornado.websocket import WebSocketClientConnection, WebSocketClosedError

from silkline.kernels.jupyter_server import JupyterServer
from silkline.kernels.transports import Message, Transport
from silkline.protocol.errors import Unavailable


@dataclass(frozen=True)
class ByServer:
    server: JupyterServer
    kernel_id: str
    is_local = False

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Transport]:
        path = f"api/kernels/{quote(self.kernel_id, safe='')}/channels"
        async with self.server.socket(path, session_id=uuid.uuid4().hex) as socket:
            yield _Socket(socket)


@dataclass(frozen=True)
class _Socket:
    socket: WebSocketClientConnection

    async def send(self, message: Message) -> None:
        try:
            await self.socket.write_message(json.dumps(message))
        except WebSocketClosedError as error:
            raise _closed() from error

    async def receive(self) -> Message:
        while (frame := await self.socket.read_message()) is not None:
            if isinstance(frame, str):  # only a widget's messages come as bytes
                message: Message = json.loads(frame)
                return message
        raise _closed()


def _closed() -> Unavailable:
    return Unavailable("The connection to the Jupyter Server was lost.")
