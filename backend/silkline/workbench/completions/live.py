"""The variables of a notebook's kernel, or of the active console. It is asked once after each run, not for each key."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from silkline.kernels.watch import KernelWatch
from silkline.protocol.cells import is_cell
from silkline.protocol.errors import NotFound, SilklineError
from silkline.protocol.messages import Console
from silkline.protocol.values import Value
from silkline.workbench.background import Background
from silkline.workbench.own_kernel import kernel_of, require_console
from silkline.workbench.parts import Parts

MOST_VARIABLES = 500
PATIENCE_SECONDS = 0.5  # a late answer serves the next key
ALL = ""


class Live:
    def __init__(self, parts: Parts, work: Background) -> None:
        self._parts, self._work = parts, work
        self._consoles: list[Console] = []
        self._watch: KernelWatch | None = None
        self._seen: object = None  # how far the console had got
        self._asked: dict[str, asyncio.Task[dict[str, Value]]] = {}

    def notice(self, consoles: list[Console]) -> None:
        if consoles != self._consoles:
            self._consoles, self._seen = consoles, None

    async def variables(self, path: str) -> dict[str, Value]:
        async def ask(watch: KernelWatch) -> dict[str, Value]:
            listing = await watch.ask("variables", offset=0, limit=MOST_VARIABLES)
            return {one["name"]: Value.model_validate(one["value"]) for one in listing["variables"]}

        return await self._once(path, ALL, ask)

    async def value(self, path: str, expression: str) -> Value | None:
        """With all its keys. The kernel runs none of the user's code to find it."""

        async def ask(watch: KernelWatch) -> dict[str, Value]:
            found = await watch.ask("variable", expression=expression)
            return {expression: Value.model_validate(found)} if found else {}

        listed = (await self.variables(path)).get(expression)
        return listed if listed and not listed.cut else (await self._once(path, expression, ask)).get(expression)

    async def _once(
        self, path: str, key: str, ask: Callable[[KernelWatch], Awaitable[dict[str, Value]]]
    ) -> dict[str, Value]:
        try:
            watch = kernel_of(self._parts, path) if is_cell(path) else require_console(self._parts, path)
        except NotFound:
            watch = None
        if watch is None:
            return {}
        # A run can be over before it is seen as busy, but it always adds to the output.
        dropped, output = watch.output()
        seen = watch.state, dropped + len(output)
        if watch is not self._watch or (seen != self._seen and watch.state != "busy"):
            self._watch, self._seen, self._asked = watch, seen, {}

        async def or_nothing() -> dict[str, Value]:
            with suppress(SilklineError):  # suggestions do without
                return await ask(watch)
            return {}

        if key not in self._asked:
            self._asked[key] = self._work.start(or_nothing())
        if not (asking := self._asked[key]).done():
            await asyncio.wait([asking], timeout=PATIENCE_SECONDS)
        return asking.result() if asking.done() else {}
