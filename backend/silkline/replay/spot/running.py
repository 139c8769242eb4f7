"""Runs one function, recorded."""

import ast
import asyncio
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from silkline.protocol.evidence import Environment
from silkline.protocol.probe import Probe
from silkline.protocol.runs import FunctionCall, RunResult
from silkline.replay.captures import Capture
from silkline.replay.libraries import imported_libraries, worth_preloading
from silkline.replay.spot.calls import Argument, arguments_for, call_text, callee
from silkline.replay.spot.cell_runs import reason_for, sliced, steps_for
from silkline.replay.spot.layout import Layout, lay_out
from silkline.replay.spot.live import Live
from silkline.replay.spot.recorded import MOST_REPEATS, PRELOADED, RecordedRun, record
from silkline.replay.spot.slicing import Slice, slice_for
from silkline.replay.spot.targets import Target
from silkline.sandbox.job import Job
from silkline.sandbox.sandbox import Sandbox

_MISSING_NAME = re.compile(r"(?:^name|import name|module .* has no attribute) '(\w+)'")
_IMPORTED_INLINE = re.compile(r"__import__\('(\w+)'\)")


@asynccontextmanager
async def run_function(
    sandbox: Sandbox,
    environment: Environment,
    target: Target,
    inputs: dict[str, str],
    values: dict[str, str] | None = None,
    texts: dict[str, str] | None = None,
    *,
    live: Live | None = None,
    kernel: Probe | None = None,
    project: Path | None = None,
    extra_paths: Iterable[str] = (),
    seconds: float = 30,
    memory_mb: int = 4096,
) -> AsyncIterator[RecordedRun]:
    """`values` overrides what fakes would invent. `texts` are unsaved buffers, by path. `kernel` is a notebook's."""
    copied, notebook = live.variables if live else {}, target.notebook
    arguments = arguments_for(target, inputs | copied)
    needed = [one.expression for one in arguments if one.name not in copied] + list((values or {}).values())
    for repeats_left in reversed(range(MOST_REPEATS)):
        async with sliced(target, needed, live, kernel) as (part, capture):
            layout, libraries = await asyncio.to_thread(
                _survey, target, part, environment, project, extra_paths, needed, capture
            )
            job = Job(
                layout.environment,
                pieces=[],
                texts={**(texts or {}), **target.texts},
                argv=[""] if notebook else [target.path],
                state=capture.path if capture else None,
                imports=libraries,
                interactive=bool(notebook),
                seconds=seconds,
                memory_mb=memory_mb,
            )
            function = {**describe_call(target, layout, arguments, copied), "kept": part.kept}
            function["cells"] = steps_for(notebook, part) if notebook else None
            request = {"function": function, "folders": layout.folders, "fakes": True, "values": values or {}}
            async with record(sandbox, job, request) as run:
                result, missed = run.result, _missed_names(run.result) & part.unbound
                if not (missed and repeats_left):
                    result.call = FunctionCall(
                        path=target.path,
                        qualname=target.qualname,
                        kind=run.account.get("kind", target.kind),
                        module=layout.module,
                        import_paths=layout.folders,
                        inputs=inputs | copied,
                        expression=call_text(target, arguments),
                        live=list(copied),
                        skipped_lines=[] if notebook else part.skipped_lines,
                    )
                    if notebook:
                        result.reason = reason_for(notebook, part, result)
                    yield run
                    return
        needed += missed


def describe_call(target: Target, layout: Layout, arguments: list[Argument], copied: dict[str, str]) -> dict[str, Any]:
    """For the runtime, which makes it."""
    return {
        "module": layout.module,
        "path": target.path,
        "callee": callee(target),
        "kind": target.kind,
        "arguments": [{**vars(one), "is_live": one.name in copied} for one in arguments],
    }


async def warm_up(
    sandbox: Sandbox,
    environment: Environment,
    target: Target,
    project: Path | None = None,
    inputs: dict[str, str] | None = None,
) -> None:
    """Start the warm process that a run of this function will use. It runs none of the project's code."""
    needed = [*(inputs or {}).values()]
    part = await asyncio.to_thread(slice_for, target, needed) if target.notebook else None
    layout, libraries = await asyncio.to_thread(_survey, target, part, environment, project, (), needed, None)
    await sandbox.warm(layout.environment, [*libraries, PRELOADED])


def _survey(
    target: Target,
    part: Slice | None,
    environment: Environment,
    project: Path | None,
    extra_paths: Iterable[str],
    expressions: list[str],
    capture: Capture | None,
) -> tuple[Layout, list[str]]:
    layout = lay_out(target, environment, project, extra_paths)
    texts = map(ast.unparse, part.nodes) if part and target.notebook else [target.text, f"import {layout.module}"]
    found = imported_libraries(layout.environment, texts)
    others = {*_IMPORTED_INLINE.findall(" ".join(expressions)), *(capture.modules if capture else ())}
    others -= {"numpy"} if "pandas" in found else set()
    return layout, worth_preloading(sorted({*found, *others}))


def _missed_names(result: RunResult) -> set[str]:
    """Another module, or `eval`, can want a name that the function's text does not show."""
    return set(_MISSING_NAME.findall(result.error.message if result.error else ""))
