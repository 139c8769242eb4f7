"""The little of Jupyter's protocol that Silkline needs, for one life of one kernel, over any transport."""

import asyncio
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from typing import Any

from silkline.kernels.transports import ChannelName, Message, Transport
from silkline.protocol.errors import Unavailable

Listener = Callable[[str, str | None, Message], None]  # a message's type, the id of its request, its content
ASK_AGAIN_SECONDS = 2.0


class KernelClient:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._session = uuid.uuid4().hex
        self._quiet = f"silkline-{self._session}-quiet"
        self._numbers = count()
        self._replies: dict[str, asyncio.Future[Message | None]] = {}
        self._listeners: list[Listener] = []
        self._kernels_session: str | None = None
        self.has_ended = False

    async def run(self) -> None:
        """Hands out what arrives. Returns, or raises Unavailable, when the kernel has gone or restarted."""
        try:
            while not self._ends_life(message := await self._transport.receive()):
                self._hand_out(message)
                await asyncio.sleep(0)  # a flood must not starve the loop
        finally:
            self.has_ended = True
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """To what the kernel publishes about requests to run code, other than those of `evaluate`."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def request(self, kind: str, channel: ChannelName = "shell", **content: Any) -> Message:
        """The content of the reply. On the shell channel, it comes once the kernel is free."""
        request = f"{self._quiet}-{next(self._numbers)}"
        waiting = self._replies[request] = asyncio.get_running_loop().create_future()
        try:
            await self._send(request, kind, channel, content)
            reply: Message | None = await waiting
        finally:
            del self._replies[request]
        if reply is None:
            raise _gone()
        return reply

    async def info(self) -> Message:
        """Asks again, ever more seldom, since a request that is sent during a restart can be lost."""
        asked: list[asyncio.Task[Message]] = []
        try:
            while True:
                asked.append(asyncio.create_task(self.request("kernel_info_request")))
                patience = ASK_AGAIN_SECONDS * len(asked) ** 2
                done, _ = await asyncio.wait(asked, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                if done:
                    return done.pop().result()
        finally:
            for task in asked:
                task.cancel()
            await asyncio.gather(*asked, return_exceptions=True)

    async def evaluate(self, expression: str) -> Message:
        """Evaluate it without any input, output, history or count."""
        while True:
            content = _running("", silent=True, store_history=False, user_expressions={"value": expression})
            reply = await self.request("execute_request", **content)
            if reply["status"] not in ("aborted", "abort"):  # as are all requests that wait behind an error
                value: Message = reply.get("user_expressions", {}).get("value", reply)
                return value
            await asyncio.sleep(0.05)

    async def execute(self, code: str, history: bool) -> None:
        """Sends it off, for all to see."""
        content = _running(code, silent=False, store_history=history, user_expressions={})
        await self._send(f"silkline-{self._session}-{next(self._numbers)}", "execute_request", "shell", content)

    async def _send(self, request: str, kind: str, channel: ChannelName, content: Message) -> None:
        if self.has_ended:
            raise _gone()
        sender = {"session": self._session, "username": "silkline", "version": "5.3"}
        header = {"msg_id": request, "msg_type": kind, "date": datetime.now(UTC).isoformat(), **sender}
        await self._transport.send(
            {"channel": channel, "header": header, "parent_header": {}, "metadata": {}, "content": content}
        )

    def _hand_out(self, message: Message) -> None:
        request, content = message["parent_header"].get("msg_id"), message["content"]
        if message["channel"] != "iopub":
            if (reply := self._replies.get(request)) and not reply.done():
                reply.set_result(content)
        elif not str(request).startswith(self._quiet):
            is_of_code = message["parent_header"].get("msg_type") == "execute_request"
            for listener in list(self._listeners):
                listener(message["header"]["msg_type"], request if is_of_code else None, content)

    def _ends_life(self, message: Message) -> bool:
        """A server keeps its websocket open through a restart, and does not always tell of one."""
        kind, session = message["header"].get("msg_type"), message["header"].get("session")
        if kind == "shutdown_reply" or message["content"].get("execution_state") in ("restarting", "dead"):
            return True
        # Some kernels have no session of their own, and repeat the asker's.
        if kind not in ("status", "kernel_info_reply") or session == message["parent_header"].get("session", ""):
            return False
        self._kernels_session = self._kernels_session or session
        return bool(session != self._kernels_session)


def _running(code: str, **options: Any) -> Message:
    return {"code": code, "allow_stdin": False, "stop_on_error": False, **options}


def _gone() -> Unavailable:
    return Unavailable("The kernel has gone.")
