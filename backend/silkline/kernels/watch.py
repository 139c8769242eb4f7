"""Watches a kernel through restarts and lost connections, and reports its errors."""

import asyncio
import logging
import os
import time
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from silkline.kernels.client import KernelClient
from silkline.kernels.link import Failure, Link, State
from silkline.kernels.transcript import Transcript
from silkline.kernels.transports import Route
from silkline.kernels.transports.connection_file import ByFile
from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Evidence, Source
from silkline.protocol.remote import ELSEWHERE, mark_remote_source

__all__ = ["Failure", "KernelWatch", "State"]

log = logging.getLogger(__name__)

START_SECONDS = 30.0  # a kernel that has not appeared by then counts as lost
QUICK_SECONDS = 10.0  # for this long, it is looked for often
RETRY_SECONDS = 0.25
SLOW_RETRY_SECONDS = 2.0
# Their answers are for running code on this computer. "description" is "environment", asked only to be shown.
ONLY_HERE = ("environment", "capture")


class KernelWatch:
    """A Probe for the kernel's last error. The callbacks run on the event loop."""

    def __init__(
        self,
        route: Route | str | os.PathLike[str],
        on_failure: Callable[[Failure], None],
        on_state: Callable[[State], None],
        told: deque[tuple[str, int]] | None = None,
    ) -> None:
        """A path is that of a connection file. Watches that share `told` report each error once between them."""
        self.state: State | None = None
        self.route = ByFile(Path(route)) if isinstance(route, str | os.PathLike) else route
        self._on_failure = on_failure
        self._on_state = on_state
        self._told = deque(maxlen=100) if told is None else told
        self._name = uuid.uuid4().hex
        self._transcript = Transcript()
        self._link: Link | None = None
        self._task: asyncio.Task[None] | None = None
        self._settling: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        self._task = asyncio.create_task(self._watch())

    async def close(self) -> None:
        try:
            if self._link and self._link.hook:
                await self._link.hook.leave()
        finally:
            if self._task:
                self._task.cancel()
                await asyncio.wait([self._task, *self._settling])

    @property
    def client(self) -> KernelClient:
        if self._link is None:
            raise Unavailable("The console's kernel has gone.", "Restart it.")
        if not self._link.is_python:
            raise Unavailable("This console does not run Python.", "Choose another console.")
        return self._link.client

    async def ask(self, op: str, **arguments: Any) -> Any:
        link = self._link
        if link is None or link.hook is None:
            raise Unavailable("Silkline cannot reach the values in this console.")
        if link.is_remote and op in ONLY_HERE:
            raise Unavailable(ELSEWHERE, "Use a console on this computer for that.")
        answer = await link.hook.ask("environment" if op == "description" else op, **arguments)
        if link.is_remote and answer and op == "inspect" and arguments["name"] == "module_source":
            return mark_remote_source(Source.model_validate(answer)).model_dump()
        return answer

    def settle(self, failure: Failure) -> None:
        """Call it after the diagnosis. Until then, a remote kernel holds back its next cell for a few seconds."""
        if failure.serial and self._link and self._link.hook:
            task = asyncio.create_task(self._link.hook.settle(failure.serial[1]))
            self._settling.add(task)
            task.add_done_callback(self._settling.discard)

    def output(self) -> tuple[int, str]:
        """How many characters of the console's output have been dropped, and the text since then."""
        return self._transcript.read()

    async def _watch(self) -> None:
        self._tell_state("connecting")
        await asyncio.to_thread(Evidence.model_rebuild)  # so that the first error does not wait for it
        since = time.monotonic()
        while True:
            try:
                await self._watch_one_life()
            except (OSError, ValueError, Unavailable) as error:
                log.debug("No kernel at %s: %r", self.route, error)
            except Exception:
                log.exception("Watching the kernel at %s failed", self.route)
                await asyncio.sleep(SLOW_RETRY_SECONDS)
            if self._link:
                self._link, since = None, time.monotonic()
                self._tell_state("lost")
            if (missing := time.monotonic() - since) > START_SECONDS:
                self._tell_state("lost")
            await asyncio.sleep(RETRY_SECONDS if missing < QUICK_SECONDS else SLOW_RETRY_SECONDS)

    async def _watch_one_life(self) -> None:
        async with self.route.open() as transport:
            self._tell_state("connecting")
            client, is_remote = KernelClient(transport), not self.route.is_local
            self._link = Link(client, self._name, is_remote, self._tell_failure, self._tell_state)
            await self._link.run(self._transcript)

    def _tell_failure(self, failure: Failure) -> None:
        if failure.serial in self._told:
            self.settle(failure)
            return
        if failure.serial:
            self._told.append(failure.serial)
        # Called by the loop, so that a fault in the caller's code is logged there and ends no watching.
        asyncio.get_running_loop().call_soon(self._on_failure, failure)

    def _tell_state(self, state: State) -> None:
        if state != self.state:
            self.state = state
            asyncio.get_running_loop().call_soon(self._on_state, state)
