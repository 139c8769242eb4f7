"""Runs code in a live kernel and gathers what it shows. Unlike watching, this changes the kernel."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from silkline.kernels.client import KernelClient
from silkline.kernels.transcript import Transcript
from silkline.kernels.transports import Message
from silkline.protocol.errors import Unavailable

READY_SECONDS = 5


class Execution:
    def __init__(self, code: str) -> None:
        self.status: Literal["ok", "error", "running"] = "running"
        self.shown = Transcript()
        self.ended = asyncio.Event()
        self._code = code.strip()
        self._request: str | None = None
        self._has_failed = False

    def hear(self, kind: str, request: str | None, content: Message) -> None:
        if self._request is None:
            self._request = request if kind == "execute_input" and content["code"].strip() == self._code else None
        elif request == self._request:
            self._has_failed |= kind == "error"
            self.shown.add(kind, content)
            if kind == "status" and content["execution_state"] == "idle":
                self.status = "error" if self._has_failed else "ok"
                self.ended.set()


async def execute(
    client: KernelClient,
    code: str,
    seconds: float,
    history: bool,
    type_in: Callable[[], Awaitable[None]] | None = None,
) -> Execution:
    """With `type_in`, a front end sends the code, so that its window shows it. The code runs on after `seconds`."""
    try:  # code that waited behind a long run would take effect when nobody expects it
        await asyncio.wait_for(client.request("kernel_info_request"), READY_SECONDS)
    except TimeoutError as error:
        raise Unavailable("The console is busy, so nothing was run.", "Try when it is idle.") from error
    execution = Execution(code)
    with client.listening(execution.hear):
        await (type_in() if type_in else client.execute(code, history))
        with suppress(TimeoutError):
            await asyncio.wait_for(execution.ended.wait(), seconds)
    return execution
