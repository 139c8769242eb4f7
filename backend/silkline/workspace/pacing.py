"""Long work leaves the event loop. For short work, the way to a thread and back would take longer than it does."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

SHORT = 20_000  # characters, which take about half a millisecond to redact
LOOKUP = 2_000  # asking the policy about a path takes as long as so many characters

Result = TypeVar("Result")
Given = TypeVarTuple("Given")


async def by_size(characters: int, work: Callable[[*Given], Result], *given: *Given) -> Result:
    return work(*given) if characters <= SHORT else await asyncio.to_thread(work, *given)
