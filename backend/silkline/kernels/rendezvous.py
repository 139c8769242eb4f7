"""An owner-only socket at which the user's Python calls back, with `runtime.channel.dial`. Windows gets a port.

Opening one imports next to nothing, so that `silkline run` can start its script first.
"""

from __future__ import annotations

import os
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from silkline.protocol.channel import Channel

GREETING_SECONDS = 10.0
LONGEST_TEMP_FOLDER = 75  # a socket's whole path must fit in 104 bytes


class Rendezvous:
    def __init__(self) -> None:
        is_short = sys.platform == "win32" or len(os.fsencode(tempfile.gettempdir())) <= LONGEST_TEMP_FOLDER
        self._folder = tempfile.TemporaryDirectory(prefix="silkline-", dir=None if is_short else "/tmp")
        self.folder = self._folder.name  # a process that cannot see it is not on this computer
        if sys.platform == "win32":
            self._socket = socket.create_server(("127.0.0.1", 0))
            place = self._socket.getsockname()[1]
        else:
            place = os.path.join(self.folder, "call")
            self._socket = socket.create_server(place, family=socket.AF_UNIX)
        self._greeting, self._password = os.urandom(16).hex(), os.urandom(16).hex()
        self.invitation = f"{place} {self._greeting} {self._password}"
        self.was_called = False

    @asynccontextmanager
    async def callers(self) -> AsyncIterator[Callable[[], Awaitable[Channel]]]:
        """Gives a function that waits for the next caller who has the invitation. The socket closes after."""
        import asyncio
        import hmac

        from silkline.protocol.channel import Channel

        invited: asyncio.Queue[Channel] = asyncio.Queue()

        async def greet(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            try:
                greeting = await asyncio.wait_for(reader.readexactly(len(self._greeting)), GREETING_SECONDS)
            except (asyncio.IncompleteReadError, OSError):
                greeting = b""
            if server.is_serving() and hmac.compare_digest(greeting, self._greeting.encode()):
                self.was_called = True
                writer.write(f"{self._password}\n".encode())
                invited.put_nowait(Channel(reader, writer))
            else:
                writer.close()

        server = await asyncio.start_server(greet, sock=self._socket, start_serving=False)
        try:
            await server.start_serving()
            yield invited.get
        finally:
            server.close()
            self.close()
            while not invited.empty():
                invited.get_nowait().close()

    def close(self) -> None:
        self._socket.close()
        self._folder.cleanup()
