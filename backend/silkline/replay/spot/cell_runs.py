"""What a run of a cell's function needs of its notebook: statements to run, and copies of what was slow to make."""

import ast
import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from silkline.protocol.errors import Unavailable
from silkline.protocol.probe import Probe
from silkline.protocol.runs import RunResult
from silkline.replay.captures import Capture, Captures
from silkline.replay.spot.live import COPY_SECONDS, Live
from silkline.replay.spot.slicing import Slice, slice_for
from silkline.replay.spot.targets import Notebook, Target
from silkline.runtime.spot.top_level import top_level_statements

MOST_NAMED = 5


@asynccontextmanager
async def sliced(
    target: Target, needed: list[str], live: Live | None, kernel: Probe | None
) -> AsyncIterator[tuple[Slice, Capture | None]]:
    """With the one copy that the sandbox is given. What cannot be copied is made by running its statements."""
    if kernel is None or target.notebook is None:
        yield await asyncio.to_thread(slice_for, target, needed), live.capture if live else None
        return
    captures, inputs = Captures(kernel, COPY_SECONDS), set(live.variables.values() if live else ())
    try:
        try:
            at_hand = (await captures.of(set())).defined
            while (part := await asyncio.to_thread(slice_for, target, needed, at_hand)).copied:
                capture = await captures.of(part.copied | inputs)
                if part.copied <= capture.saved:
                    break
                at_hand = at_hand - (part.copied - capture.saved)
        except TimeoutError:
            raise Unavailable("The kernel did not hand over its values in time.", "Try when it is idle.") from None
        yield part, capture if part.copied else live.capture if live else None
    finally:
        await captures.remove()


def steps_for(notebook: Notebook, part: Slice) -> list[dict[str, Any]]:
    """For the runtime. The copies come as late as they can, so that their classes are defined by then."""
    cells = notebook.cell_of.items()
    homes = {node: cell for outer, cell in cells for node, _ in top_level_statements(ast.Module([outer], []))}
    steps: list[dict[str, Any]] = [
        {"cell": homes[node], "line": node.lineno, "column": node.col_offset, "is_needed": is_needed}
        for node, is_needed in part.nodes.items()
    ]
    if part.copied:
        steps.insert([*part.nodes, None].index(part.copy_before), {"copy": sorted(part.copied)})
    return steps


def reason_for(notebook: Notebook, part: Slice, result: RunResult) -> str:
    """The run's own, with cells by their labels, and what else the user should know."""
    reason = result.reason
    for address in sorted(notebook.sources, key=len, reverse=True):
        reason = reason.replace(os.path.basename(address), notebook.sources[address].label)
    remarks = [reason] if reason else []
    if result.outcome == "timeout" and not result.steps:
        remarks.append("Values that the notebook's kernel has already made are copied, so run their cells first.")
    if result.error and result.error.type == "NameError" and notebook.broken:
        remarks.append(
            f"Left out for a syntax error: {_few([notebook.sources[one].label for one in notebook.broken])}."
        )
    if part.copied:
        remarks.append(f"Copied from the kernel, not made again: {_few([f'`{one}`' for one in sorted(part.copied)])}.")
    return " ".join(remarks)


def _few(names: list[str]) -> str:
    return "; ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
