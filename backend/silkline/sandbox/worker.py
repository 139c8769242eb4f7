"""The backend's hold on the process that runs one job: its pipes, its memory and its end."""

import asyncio
import os
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from silkline.protocol.channel import Channel
from silkline.protocol.errors import Unavailable

_CREDENTIALS = struct.Struct("iII")


@dataclass
class Worker:
    pid: int
    channel: Channel
    output: asyncio.StreamReader
    release: Callable[[], None]  # closes what else was opened for it
    killed: bool = False

    def kill(self) -> None:
        """A job and all that it starts are one process group. On Windows it can start nothing."""
        if self.killed:
            return
        self.killed = True
        with suppress(OSError):  # it has ended, which each system reports in its own way
            if sys.platform == "win32":
                os.kill(self.pid, signal.SIGTERM)
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self.channel.close()
        self.release()

    def memory(self) -> int:
        """What the job's own process holds. Mapped files do not count."""
        try:
            memory = psutil.Process(self.pid).memory_info()
        except psutil.Error:  # Windows and macOS deny access to one that is ending
            return 0
        return int(memory.rss - getattr(memory, "shared", 0))

    def bytes_in_use(self, scratch: Path) -> int | None:
        """The memory that the tree really holds, plus the files that it wrote. None once the job has died."""
        try:
            process = psutil.Process(self.pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                return None
            children = process.children(recursive=True)
        except psutil.NoSuchProcess:
            return None
        total = self.memory()
        for child in children:
            with suppress(psutil.Error):
                total += child.memory_full_info().uss  # a fork shares most of its pages
        for folder, _, names in os.walk(scratch):
            for name in names:
                with suppress(OSError):
                    total += os.lstat(os.path.join(folder, name)).st_size
        return total


async def fork(requests: socket.socket) -> Worker:
    """Ask a warm process for a copy of itself."""
    if sys.platform != "linux":
        raise NotImplementedError
    with ExitStack() as on_failure:
        control, their_control = socket.socketpair()
        on_failure.enter_context(control)
        reading, writing = os.pipe()
        pipe = on_failure.enter_context(open(reading, "rb", buffering=0))
        control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        try:
            socket.send_fds(requests, [b"!"], [their_control.fileno(), writing])
        except OSError as error:
            raise Unavailable("The sandbox's Python has ended.") from error
        finally:
            their_control.close()
            os.close(writing)
        pid = await _sender_of_next_byte(control)
        output = asyncio.StreamReader()
        loop = asyncio.get_running_loop()
        transport, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(output), pipe)
        on_failure.callback(transport.close)
        worker = Worker(pid, await Channel.over_socket(control), output, release=transport.close)
        on_failure.pop_all()
    return worker


async def _sender_of_next_byte(connection: socket.socket) -> int:
    """Inside bubblewrap a process has another id than out here, so the kernel is asked."""
    if sys.platform != "linux":
        raise NotImplementedError
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(connection)
    data, attached, _, _ = connection.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
    if not data:
        raise Unavailable("The sandbox's Python has ended.")
    pid: int = _CREDENTIALS.unpack(attached[0][2])[0]
    return pid
