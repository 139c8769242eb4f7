"""Watches one life of one kernel, from connecting to it until it dies or restarts."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ValidationError

from silkline.kernels.client import KernelClient
from silkline.kernels.hooks import CallingHook, Hook, MailboxHook, Report
from silkline.kernels.known import KnownCells
from silkline.kernels.transcript import Transcript
from silkline.kernels.transports import Message
from silkline.protocol.channel import result_of
from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Evidence
from silkline.protocol.remote import mark_remote
from silkline.runtime.environment import identity

log = logging.getLogger(__name__)

State = Literal["connecting", "idle", "busy", "lost"]
NOT_FAILURES = ("KeyboardInterrupt", "SystemExit", "BdbQuit")
BUSY_AFTER_SECONDS = 1.0


@dataclass(frozen=True)
class Failure:
    """An error in a kernel. Where there is no evidence, `text` is its traceback."""

    evidence: Evidence | None
    text: str = ""
    request: str | None = None  # the one that ran the code. Evidence may follow a traceback with the same one
    is_remote: bool = False
    serial: tuple[str, int] | None = None  # the kernel's life and the error's number in it, if the hook gave it


@dataclass(frozen=True)
class _Shown:
    """An error as iopub showed it."""

    type: str
    text: str
    request: str


class Link:
    """Errors come from our hook in the kernel, or from iopub for as long as the hook is not in place."""

    def __init__(
        self,
        client: KernelClient,
        name: str,
        is_remote: bool,
        on_failure: Callable[[Failure], None],
        on_state: Callable[[State], None],
    ) -> None:
        self.client = client
        self.hook: Hook | None = None
        self.is_remote = is_remote
        self.is_python = True
        self._hooks: list[Hook] = [CallingHook(client), MailboxHook(client, name)]
        self._on_failure = on_failure
        self._on_state = on_state
        self._known = KnownCells()
        self._attaching = True
        self._running: set[str] = set()  # others' requests; subshells run several at once
        self._silent: set[str] = set()  # those of them that have shown no input
        self._began: dict[str, tuple[str, float]] = {}  # those from ahead of the hook: each one's cell and start
        self._waiting: list[_Shown] = []  # errors that may yet get evidence
        self._last: _Shown | None = None  # the last one from before the hook
        self._last_was_silent = False

    async def run(self, transcript: Transcript) -> None:
        """Returns, or raises, when the kernel has gone."""
        with self.client.listening(self._hear), self.client.listening(lambda kind, _, it: transcript.add(kind, it)):
            tasks = [asyncio.create_task(job) for job in (self.client.run(), self._follow_hook())]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                self._release_waiting()
                done.pop().result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _follow_hook(self) -> None:
        async with AsyncExitStack() as opened:
            # A kernel that is running code says nothing until it is done.
            slow = asyncio.get_running_loop().call_later(BUSY_AFTER_SECONDS, self._on_state, "busy")
            try:
                info = await self.client.info()
            finally:
                slow.cancel()
            self.is_python = info.get("language_info", {}).get("name") == "python"
            if self.is_python and info.get("implementation") == "ipython":
                await self._attach(opened)
            self._attaching = False
            self._release_waiting()
            self._tell_state()
            while self.hook:
                self._on_failure(self._failure(await self.hook.next_report()))
                await asyncio.sleep(0)  # a flood must not starve the loop
            await asyncio.Future()  # iopub is all there is, for as long as the kernel lives

    async def _attach(self, opened: AsyncExitStack) -> None:
        problems = []
        for hook in list(self._hooks):
            try:
                greeting = await hook.attach(opened)
            except (Unavailable, OSError) as problem:
                problems.append(problem)
                self._hooks.remove(hook)
                self.is_remote = True
                continue
            is_same_python = all(identity(path) == found for path, found in greeting["landmarks"].items())
            self.hook, self.is_remote = hook, not (hook.can_share_files and is_same_python)
            self._tell_earlier_errors(greeting["existing"], greeting.get("missed", []))
            return
        if not self.client.has_ended:
            log.warning("Only tracebacks can be read from this kernel, not values: %s", problems[-1])

    def _tell_earlier_errors(self, existing: Report, missed: list[Report]) -> None:
        reports = {report["number"]: report for report in (existing, *missed) if report}
        failures = [self._failure(reports[number]) for number in sorted(reports)]
        if failures and failures[0].request is None:
            failures[:1] = self._from_before_the_hook(failures[0])
        told = {failure.request for failure in failures}
        self._waiting = [shown for shown in self._waiting if shown.request not in told]
        self._release_waiting()
        for failure in failures:
            self._on_failure(failure)

    def _from_before_the_hook(self, failure: Failure) -> list[Failure]:
        evidence, last = failure.evidence, self._last
        if self._last_was_silent:
            return []
        if last and evidence and evidence.error.type == last.type:
            return [replace(failure, text=last.text, request=last.request)]
        # With no run, none of the user's code was involved: a front end's own question failed.
        return [] if evidence and evidence.run is None else [failure]

    def _failure(self, report: Report) -> Failure:
        failure = Failure(None, report["text"], report["request"], self.is_remote, (report["life"], report["number"]))
        try:
            evidence = self._known.evidence(result_of(report))
        except (Unavailable, ValidationError) as error:
            log.warning("The kernel gave no evidence of its error: %s", error)
            return failure
        if evidence.run:
            evidence.run.seconds = report["seconds"]
        if self.is_remote:
            mark_remote(evidence)
        return replace(failure, evidence=evidence)

    def _hear(self, kind: str, request: str | None, content: Message) -> None:
        if request is None:
            return
        is_hooked = any(hook.is_in_place for hook in self._hooks)
        match kind:
            case "status" if content["execution_state"] == "busy":
                self._running.add(request)
                self._silent.add(request)
                self._tell_state()
            case "status":
                if began := self._began.pop(request, None):
                    self._known.seconds[began[0]] = time.monotonic() - began[1]
                self._running.discard(request)
                self._silent.discard(request)
                self._tell_state()
            case "execute_input":
                self._silent.discard(request)
                if self._attaching:  # as after "Restart and Run All", whose cells all queue ahead of the hook
                    self._began[request] = f"<cell {content.get('execution_count')}>", time.monotonic()
                if not is_hooked:
                    self._release_waiting()  # this code may run for long
            case "error" if self.hook is None:
                self._note_error(_Shown(content["ename"], "\n".join(content["traceback"]), request), is_hooked)

    def _note_error(self, shown: _Shown, is_hooked: bool) -> None:
        is_silent = shown.request in self._silent
        if not is_hooked:
            self._last, self._last_was_silent = shown, is_silent
        # A hook that calls back has reported it. One with a mailbox has yet to show that it can be heard.
        if is_silent or shown.type in NOT_FAILURES or (is_hooked and self._hooks[0].can_share_files):
            return
        self._waiting.append(shown)
        if not self._attaching:
            self._release_waiting()

    def _release_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for shown in waiting if self.is_python else []:
            self._on_failure(Failure(None, shown.text, shown.request, self.is_remote))

    def _tell_state(self) -> None:
        if self._running:
            self._on_state("busy")
        elif not self._attaching:
            self._on_state("idle")
