"""Follows which Python kernels a Jupyter Server has."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from pathlib import PurePosixPath

from tornado.websocket import WebSocketClientConnection

from silkline.kernels.jupyter_server import JupyterServer
from silkline.protocol.errors import SilklineError, Unavailable

POLL_SECONDS = 2.0  # for a server that tells of no events, or is away
# The lists lag behind an event, and no event tells of a renamed session. So it looks again, ever more seldom.
SOON_SECONDS = 0.3
CALM_SECONDS = 60.0


class ServerKernels:
    """`on_kernels` gets their labels by their ids. `on_problem` gets each new problem, and None when it is over."""

    def __init__(
        self,
        server: JupyterServer,
        on_kernels: Callable[[dict[str, str]], None],
        on_problem: Callable[[SilklineError | None], None],
    ) -> None:
        self._server = server
        self._on_kernels = on_kernels
        self._on_problem = on_problem
        self._languages: dict[str, str] = {}  # by the name of the kernel's spec
        self._trouble: str | None = None

    async def follow(self) -> None:
        while True:
            try:
                await self._follow_while_there()
            except SilklineError as problem:
                if problem.code != self._trouble:
                    self._trouble = problem.code
                    self._on_problem(problem)
            await asyncio.sleep(POLL_SECONDS)

    async def _follow_while_there(self) -> None:
        await self._look()
        async with AsyncExitStack() as opened:
            events = None
            with suppress(Unavailable):  # an older server has none, and a token may not allow them
                events = await opened.enter_async_context(self._server.socket("api/events/subscribe"))
            patience = SOON_SECONDS
            while True:
                await self._look()
                if events is None:
                    await asyncio.sleep(POLL_SECONDS)
                    continue
                try:
                    async with asyncio.timeout(patience):
                        has_news = await _next_news(events)
                    if not has_news:
                        return
                    patience = SOON_SECONDS
                except TimeoutError:
                    patience = min(3 * patience, CALM_SECONDS)

    async def _look(self) -> None:
        kernels = await self._server.get("api/kernels", list)
        sessions = await self._server.get("api/sessions", list)
        if unknown := {kernel["name"] for kernel in kernels} - self._languages.keys():
            specs = (await self._server.get("api/kernelspecs", dict))["kernelspecs"]
            for name in unknown:  # one whose spec has gone will say for itself what it runs
                self._languages[name] = specs[name]["spec"]["language"].lower() if name in specs else "python"
        if self._trouble:
            self._trouble = None
            self._on_problem(None)
        names = {one["kernel"]["id"]: PurePosixPath(one["path"]).name for one in sessions if one.get("kernel")}
        self._on_kernels(
            {
                kernel["id"]: f"{names.get(kernel['id']) or 'Kernel ' + kernel['id'][:8]} on {self._server.host}"
                for kernel in kernels
                if self._languages[kernel["name"]].startswith("python")
            }
        )


async def _next_news(events: WebSocketClientConnection) -> bool:
    """False once the connection has closed."""
    while (event := await events.read_message()) is not None:
        if "kernel_actions" in str(event):
            return True
    return False
