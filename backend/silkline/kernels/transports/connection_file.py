"""ZMQ, by a connection file. The libraries are slow to import, so they wait for first use."""

import asyncio
import importlib
import warnings
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silkline.kernels.transports import Message, Transport
from silkline.protocol.errors import Unavailable

REREAD_SECONDS = 2.0  # a restart may bring new ports in the same file
# ipykernel sends states, inputs and errors under the first. Plots and variables have topics that are not here.
TOPICS = (b"kernel.", b"stream", b"execute_result")
LARGE_MESSAGE_BYTES = 2**20

# On Windows pyzmq copes with the default event loop, and advises another, which could start no subprocess.
warnings.filterwarnings("ignore", "Proactor event loop does not implement add_reader", RuntimeWarning)


@dataclass(frozen=True)
class ByFile:
    path: Path
    is_local = True

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Transport]:
        await asyncio.to_thread(importlib.import_module, "jupyter_client.asynchronous.client")
        with ExitStack() as opened:
            sockets = _Sockets(self.path, opened)
            async with asyncio.timeout(REREAD_SECONDS):  # Python 3.11's wait_for can swallow a cancellation
                await sockets.connected()
            yield sockets


class _Sockets:
    def __init__(self, connection_file: Path, opened: ExitStack) -> None:
        import zmq.asyncio
        from jupyter_client.asynchronous.client import AsyncKernelClient

        jupyter = AsyncKernelClient(context=zmq.asyncio.Context.instance())
        jupyter.load_connection_file(str(connection_file))
        self._session = jupyter.session
        self._session.digest_history_size = 0  # else it keeps a signature for each message
        self._poller = zmq.asyncio.Poller()
        self._sockets: dict[str, Any] = {}
        for channel in ("control", "shell", "iopub"):  # in the order in which they are read
            socket = self._sockets[channel] = getattr(jupyter, f"connect_{channel}")()
            opened.callback(socket.close, linger=0)
            self._poller.register(socket, zmq.POLLIN)
        iopub, shell = self._sockets["iopub"], self._sockets["shell"]
        for topic in TOPICS:
            iopub.subscribe(topic)
        iopub.unsubscribe(b"")
        # The monitor sees only what happens after it starts, so connect afresh.
        endpoint = shell.getsockopt_string(zmq.LAST_ENDPOINT)
        shell.disconnect(endpoint)
        self._monitor = shell.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
        opened.callback(self._monitor.close, linger=0)
        opened.callback(shell.disable_monitor)
        self._poller.register(self._monitor, zmq.POLLIN)
        shell.connect(endpoint)

    async def connected(self) -> None:
        while not await self._next_event_is_connecting():
            pass

    async def send(self, message: Message) -> None:
        await self._sockets[message["channel"]].send_multipart(self._session.serialize(message))

    async def receive(self) -> Message:
        while True:
            ready = dict(await self._poller.poll())
            for channel, socket in self._sockets.items():
                if socket in ready:
                    return await self._read(channel, await socket.recv_multipart())
            if not await self._next_event_is_connecting():
                raise Unavailable("The kernel has gone.")

    async def _read(self, channel: str, frames: list[bytes]) -> Message:
        parts = self._session.feed_identities(frames)[1]
        is_large = sum(map(len, parts)) > LARGE_MESSAGE_BYTES
        read = self._session.deserialize
        message = await asyncio.to_thread(read, parts) if is_large else read(parts)
        if message["msg_type"] == "kernel_info_reply" and message["content"].get("implementation") != "ipython":
            self._sockets["iopub"].subscribe(b"")
        return {**message, "channel": channel}

    async def _next_event_is_connecting(self) -> bool:
        import zmq
        from zmq.utils.monitor import parse_monitor_message

        return parse_monitor_message(await self._monitor.recv_multipart())["event"] != zmq.EVENT_DISCONNECTED
