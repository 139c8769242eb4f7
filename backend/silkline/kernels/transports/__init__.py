"""The ways to a kernel: its connection file, a Jupyter Server's websocket, or the editor's own connection."""

from contextlib import AbstractAsyncContextManager
from typing import Any, Literal, Protocol

Message = dict[str, Any]  # of Jupyter's protocol: channel, header, parent_header, metadata and content
ChannelName = Literal["shell", "control"]


class Transport(Protocol):
    """An open connection. Both methods raise Unavailable once it has ended."""

    async def send(self, message: Message) -> None: ...

    async def receive(self) -> Message:
        """The next message on iopub, or the next reply."""


class Route(Protocol):
    @property
    def is_local(self) -> bool:
        """Whether the kernel is taken to be on this computer, until it has shown where it is."""

    def open(self) -> AbstractAsyncContextManager[Transport]:
        """Raises Unavailable, OSError or ValueError while the kernel is not there."""
