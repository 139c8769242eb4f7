"""The editor host's own connection to a kernel, by `RelayKernel` and `KernelMessage`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from silkline.kernels.transports import Message, Transport
from silkline.kernels.transports.connection_file import ByFile
from silkline.protocol.errors import Unavailable
from silkline.protocol.host import KernelMessage, RelayKernel

Send = Callable[[KernelMessage | RelayKernel], None]


class Relay:
    """One console's messages to and from the host."""

    def __init__(self, console: str) -> None:
        self._console = console
        self._send: Send | None = None
        self._is_on = False
        self._is_dead = False
        self._inbox: asyncio.Queue[Message | None] | None = None

    def use(self, send: Send | None) -> None:
        """The host has come, or with None gone."""
        if send != self._send:
            if send:
                self.stop()  # the earlier host may still be there, as another browser tab
            self._send, self._is_on, self._is_dead = send, False, False
            if self._inbox:
                self._inbox.put_nowait(None)

    def take(self, message: KernelMessage) -> None:
        self._is_dead = message.content.get("execution_state") == "dead"
        if self._inbox:
            self._inbox.put_nowait(dict(message))

    def stop(self) -> None:
        if self._send and self._is_on:
            self._send(RelayKernel(console=self._console, on=False))
        self.use(None)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Transport]:
        """The host goes on relaying after this ends, so that it can say when a dead kernel is back."""
        if self._send is None or self._is_dead:
            raise _broken()
        self._inbox = asyncio.Queue()
        if not self._is_on:
            self._is_on = True
            self._send(RelayKernel(console=self._console))
        try:
            yield self
        finally:
            self._inbox = None

    async def send(self, message: Message) -> None:
        if self._send is None or self._inbox is None:
            raise _broken()
        self._send(KernelMessage(console=self._console, **message))

    async def receive(self) -> Message:
        if self._inbox is None or (message := await self._inbox.get()) is None:
            raise _broken()
        return message


@dataclass(frozen=True)
class ByHost:
    """A Jupyter Server keeps a connection file for each of its kernels, unless a gateway runs them."""

    relay: Relay
    connection_file: Path | None = None

    @property
    def is_local(self) -> bool:
        return self.connection_file is not None and self.connection_file.exists()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Transport]:
        way = ByFile(self.connection_file) if self.connection_file and self.is_local else self.relay
        async with way.open() as transport:
            yield transport


def _broken() -> Unavailable:
    return Unavailable("The editor has no connection to the kernel.")
