"""`silkline serve --hosted` in a process of its own, and real websockets to it.

Each is forked from a process that has done the imports, since those take longer than a whole run.
"""

import asyncio
import itertools
import multiprocessing
import os
import signal
import socket
import sys
from pathlib import Path

from pydantic import TypeAdapter
from tornado.websocket import WebSocketClosedError, websocket_connect

from silkline.protocol.messages import ServerMessage
from tests.kernels.consoles import until

STARTER = multiprocessing.get_context("forkserver")
STARTER.set_forkserver_preload(["tests.faults.preloaded"])
WRITING_CALLS = ("flush", "truncate", "fsync", "rename", "mkdir", "open")
_MESSAGES = TypeAdapter(ServerMessage)


class Backend:
    def __init__(self, project: Path, variables: dict[str, str]) -> None:
        self._fuse = STARTER.RawValue("i", -1)
        self._stdio, theirs = socket.socketpair()
        with theirs:
            self.process = STARTER.Process(target=_serve, args=(project, variables, theirs, self._fuse))
            self.process.start()

    async def started(self) -> "Backend":
        with self._stdio.makefile() as output:
            self.url = (await asyncio.to_thread(output.readline)).strip()
        return self

    def connect(self, send, host=False) -> "Line":
        """As `Workbench.connect`, so that the tests' usual panel and editor can be used."""
        return Line(self.url.replace("http", "ws", 1).replace("?", "ws?role=host&" if host else "ws?"), send)

    def die_in_next_edit(self, step: int) -> None:
        """SIGKILL comes just after that many calls that touch the disk."""
        self._fuse.value = step

    def kill(self) -> None:
        self.process.kill()

    async def stop(self) -> None:
        """As Spyder does on exit."""
        self._stdio.close()
        await until(lambda: not self.process.is_alive())
        assert self.process.exitcode in (0, -signal.SIGKILL), "The backend could not close"


class Line:
    def __init__(self, url, hear) -> None:
        self._opening = asyncio.ensure_future(websocket_connect(url, max_message_size=2**28))
        self._tasks = [asyncio.create_task(self._listen(hear))]

    @property
    def is_closed(self) -> bool:
        listening = self._tasks[0]
        return listening.done() and (listening.cancelled() or listening.result() is None)

    def receive(self, message) -> None:
        self._tasks.append(asyncio.create_task(self._write(message.model_dump_json())))

    def close(self) -> None:
        """With no goodbye, as when a network fails."""
        if self._opening.done() and not self._opening.exception():
            self._opening.result().stream.close()
        for task in self._tasks:
            task.cancel()

    async def _listen(self, hear) -> None:
        line = await self._opening
        while (text := await line.read_message()) is not None:
            hear(_MESSAGES.validate_json(text))

    async def _write(self, text: str) -> None:
        try:
            await (await self._opening).write_message(text)
        except WebSocketClosedError:
            self.close()


def _serve(project, variables, stdio, fuse) -> None:
    from silkline.cli.main import app

    os.environ.update(variables)
    for descriptor in 0, 1:
        os.dup2(stdio.fileno(), descriptor)
    sys.stdout = os.fdopen(1, "w")
    steps = itertools.count()

    def count(frame, event, function):
        if event == "c_return" and function.__name__ in WRITING_CALLS and next(steps) == fuse.value:
            os.kill(os.getpid(), signal.SIGKILL)

    def notice_writing(event, arguments):
        writes = event in ("os.mkdir", "os.rename") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and fuse.value >= 0 and str(arguments[0]).startswith((str(project), f"{project.parent}/home/edits/")):
            sys.setprofile(count)

    sys.addaudithook(notice_writing)
    app(["serve", str(project), "--port", "0", "--no-browser", "--hosted"])
