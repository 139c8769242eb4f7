"""Serves backends that cannot be called back, over the kernel's control channel.

A reply there goes only to the client that asked, and its thread runs while a cell does. Our requests are taken
out before the kernel sees them. Else it would publish "busy" and "idle", and a server would take a working
kernel for an idle one.
"""

from __future__ import annotations

import asyncio
import functools
import json
import threading
import time
from collections.abc import Callable
from typing import Any

from .kernel import UNSENT_LIMIT, Watcher, in_background, the_watcher

REQUEST, REPLY = "silkline_request", "silkline_reply"
ABANDONED_SECONDS = 3600.0
PIECE_CHARACTERS = 2_000_000  # a longer reply is fetched in pieces, since relays limit the size of a message
# The next cell could change or replace the values in question. So it waits until the backend is done with the
# error, or has not asked for QUIET_SECONDS, and never longer than HOLD_SECONDS.
QUIET_SECONDS = 1.0
HOLD_SECONDS = 5.0
Reply = Callable[[dict[str, Any]], None]


def attach(name: str) -> None:
    """A backend that comes back under its name finds the errors that it missed."""
    _counter().mailbox(name).greet()


@functools.cache
def _counter() -> Counter:
    return Counter(the_watcher())


class Counter:
    """Takes our requests from the control channel, and hands each to its sender's mailbox."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._kernel = watcher.shell.kernel
        self._process = self._kernel.process_control
        self._kernel.process_control = self._intercept

    def mailbox(self, name: str) -> Mailbox:
        for backend in list(self._watcher.backends):
            if isinstance(backend, Mailbox) and backend.name == name:
                return backend
        mailbox = Mailbox(name, self._watcher)
        self._watcher.backends.append(mailbox)
        return mailbox

    async def _intercept(self, frames: list[Any]) -> None:
        if (found := self._our_request(frames)) is None:
            await self._process(frames)
            return
        sender, request = found
        loop, kernel = asyncio.get_running_loop(), self._kernel
        content = request["content"]
        mailbox, asked = self.mailbox(content["name"]), json.loads(content["json"])

        def send(text: str, start: int = 0) -> None:
            end, key = start + PIECE_CHARACTERS, request["header"]["msg_id"]
            piece = {"json": text[start:end]}
            if end < len(text):
                mailbox.unfetched[key], piece["rest"] = (text, end), key
            kernel.session.send(kernel.control_stream, REPLY, piece, request, sender)

        def reply(body: dict[str, Any]) -> None:
            loop.call_soon_threadsafe(send, json.dumps(body))  # as text, which no relay on the way will alter

        if asked["op"] == "rest":
            send(*mailbox.unfetched.pop(asked["of"]))
        else:
            mailbox.receive(asked, reply)

    def _our_request(self, frames: list[Any]) -> tuple[Any, dict[str, Any]] | None:
        session = self._kernel.session
        try:
            sender, parts = session.feed_identities(frames, copy=False)
            if session.unpack(parts[1].bytes)["msg_type"] == REQUEST:
                return sender, session.deserialize(parts, copy=False)  # which checks the signature
        except (LookupError, TypeError, ValueError):
            pass  # the kernel turns it down in its own way
        return None


class Mailbox:
    """One backend's reports. Each stays until the backend says that it has it, so a lost reply loses none."""

    def __init__(self, name: str, watcher: Watcher) -> None:
        self.name = name
        self.unfetched: dict[str, tuple[str, int]] = {}  # long replies, and how much of each has been sent
        self._watcher = watcher
        self._changed = threading.Condition()
        self._reports: list[dict[str, Any]] = []
        self._first_unread = 0.0
        self._waiting: Reply | None = None  # a request for reports, from when there were none
        self._unsettled: set[int] = set()  # the errors that the backend is working on
        self._asking = 0
        self._greeting: dict[str, Any] = {}

    def greet(self) -> None:
        self.unfetched.clear()
        with self._changed:
            self._waiting, self._greeting = None, self._watcher.greeting()
            self._expect_questions([*self._reports, self._greeting["existing"]])

    def tell(self, report: dict[str, Any]) -> None:
        with self._changed:
            if not self._reports:
                self._first_unread = time.monotonic()
            elif time.monotonic() - self._first_unread > ABANDONED_SECONDS:
                self._watcher.forget(self)
            if self._waiting or self._unsettled:
                self._expect_questions([report])
            self._reports = [*self._reports, report][-UNSENT_LIMIT:]
            self._deliver()

    def hold(self) -> None:
        deadline = time.monotonic() + HOLD_SECONDS
        with self._changed:
            while self._unsettled and (left := deadline - time.monotonic()) > 0:
                if not self._changed.wait(min(left, QUIET_SECONDS)) and not self._asking:
                    break
            self._unsettled.clear()

    def disown(self) -> None:
        """A forked child has nothing of it to close."""

    def receive(self, request: dict[str, Any], reply: Reply) -> None:
        with self._changed:
            if request["op"] == "greeting":
                reply({**self._greeting, "missed": list(self._reports)})
            elif request["op"] == "reports":
                self._greeting = {}
                self._reports = [one for one in self._reports if one["number"] > request["after"]]
                self._waiting = reply
                self._deliver()
            elif request["op"] == "settled":
                self._unsettled.discard(request["number"])
                reply({})
            elif request["op"] == "leave":
                self._unsettled.clear()
                self._watcher.forget(self)
                reply({})
            else:
                self._asking += 1
                in_background(functools.partial(self._answer, request, reply))  # interrupts come this way too
            self._changed.notify_all()

    def _answer(self, request: dict[str, Any], reply: Reply) -> None:
        try:
            reply(self._watcher.answer(request))
        finally:
            with self._changed:
                self._asking -= 1
                self._changed.notify_all()

    def _expect_questions(self, reports: list[dict[str, Any]]) -> None:
        self._unsettled.update(report["number"] for report in reports if report)

    def _deliver(self) -> None:
        if self._waiting and self._reports:
            reply, self._waiting = self._waiting, None
            reply({"reports": list(self._reports)})
