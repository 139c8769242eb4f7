"""Puts our hook into an IPython kernel, and talks to it. `runtime.kernel` and `runtime.mailbox` are the other ends."""

import asyncio
import json
from collections import deque
from contextlib import AsyncExitStack, closing, suppress
from typing import Any, Protocol

from silkline.kernels.client import KernelClient
from silkline.kernels.parcel import parcel_expression
from silkline.kernels.rendezvous import Rendezvous
from silkline.protocol.channel import ANSWER_SECONDS, ChannelProbe, result_of
from silkline.protocol.errors import Unavailable
from silkline.runtime.boot import loader_expression

Report = dict[str, Any]
LEAVE_SECONDS = 0.5


class Hook(Protocol):
    can_share_files: bool  # whether the kernel can be on this computer

    @property
    def is_in_place(self) -> bool:
        """True from before the first error that it will report."""

    async def attach(self, opened: AsyncExitStack) -> Report:
        """Gives the kernel's greeting. Raises Unavailable if this kind of hook cannot work there."""

    async def next_report(self) -> Report: ...

    async def ask(self, op: str, **arguments: Any) -> Any: ...

    async def settle(self, number: int) -> None:
        """There will be no more questions about that error, for now."""

    async def leave(self) -> None: ...


class CallingHook:
    """Loaded from our files, it calls back. That needs a kernel on this computer."""

    can_share_files = True

    def __init__(self, client: KernelClient) -> None:
        self._client = client
        self._rendezvous: Rendezvous | None = None

    @property
    def is_in_place(self) -> bool:
        return self._rendezvous is not None and self._rendezvous.was_called

    async def attach(self, opened: AsyncExitStack) -> Report:
        rendezvous = self._rendezvous = Rendezvous()
        async with rendezvous.callers() as next_caller:
            # Elsewhere, other files may have our paths. So nothing is loaded unless this new folder is there.
            look = f"__import__('os').listdir({rendezvous.folder!a})"
            await _run(self._client, f"{look}; {loader_expression()}('kernel').attach({rendezvous.invitation!a})")
            self._reports = opened.enter_context(closing(await next_caller()))
            self._probe = ChannelProbe(opened.enter_context(closing(await next_caller())))
        return await self._reports.receive()

    async def next_report(self) -> Report:
        return await self._reports.receive()

    async def ask(self, op: str, **arguments: Any) -> Any:
        return await self._probe.ask(op, **arguments)

    async def settle(self, number: int) -> None:
        """The kernel does not wait for it."""

    async def leave(self) -> None:
        """The kernel sees the connections close."""


class MailboxHook:
    """Sent as text, it answers on the control channel. `name` stays the same when we connect again."""

    can_share_files = False

    def __init__(self, client: KernelClient, name: str) -> None:
        self.is_in_place = False
        self._client = client
        self._name = name
        self._unread: deque[Report] = deque()
        self._last_number = -1

    async def attach(self, opened: AsyncExitStack) -> Report:
        load = await asyncio.to_thread(parcel_expression)
        await _run(self._client, f"{load}('mailbox').attach({self._name!a})")
        self.is_in_place = True
        greeting = await self._in_time({"op": "greeting"})
        self._last_number = max((report["number"] for report in greeting["missed"]), default=-1)
        return greeting

    async def next_report(self) -> Report:
        if not self._unread:  # the reply comes with the next error, however long that takes
            self._unread += (await self._request({"op": "reports", "after": self._last_number}))["reports"]
            self._last_number = self._unread[-1]["number"]
        return self._unread.popleft()

    async def ask(self, op: str, **arguments: Any) -> Any:
        return result_of(await self._in_time({"op": op, **arguments}))

    async def settle(self, number: int) -> None:
        with suppress(Unavailable):  # it does not wait for long
            await self._in_time({"op": "settled", "number": number})

    async def leave(self) -> None:
        with suppress(Unavailable):  # it gives up on us by itself, later
            await self._in_time({"op": "leave"}, LEAVE_SECONDS)

    async def _in_time(self, request: dict[str, Any], seconds: float = ANSWER_SECONDS) -> Report:
        try:
            async with asyncio.timeout(seconds):
                return await self._request(request)
        except TimeoutError:
            raise Unavailable(f"Python did not answer within {seconds:g} seconds.") from None

    async def _request(self, request: dict[str, Any]) -> Report:
        pieces = [await self._piece(request)]
        while rest := pieces[-1].get("rest"):
            pieces.append(await self._piece({"op": "rest", "of": rest}))
        body: Report = json.loads("".join(piece["json"] for piece in pieces))
        return body

    async def _piece(self, request: dict[str, Any]) -> dict[str, str]:
        return await self._client.request("silkline_request", "control", name=self._name, json=json.dumps(request))


async def _run(client: KernelClient, statements: str) -> None:
    """They must not raise in the kernel, as that would replace its last error."""
    code = f"try:\n    {statements}\nexcept BaseException as error:\n    problem = repr(error)"
    expression = f"(lambda scope: exec({code!a}, scope) or scope.get('problem'))({{}})"
    value = await client.evaluate(f"__import__('builtins').eval({expression!a}, {{}})")
    if (outcome := value.get("data", {}).get("text/plain", value)) != "None":
        raise Unavailable(str(outcome))
