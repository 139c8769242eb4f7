"""Runs a real failure again, recorded, by the plans that check a fix."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Evidence
from silkline.protocol.probe import Probe
from silkline.protocol.runs import RunResult
from silkline.replay.captures import Captures
from silkline.replay.comparison import places
from silkline.replay.jobs import Jobs
from silkline.replay.libraries import imported_libraries
from silkline.replay.plans import Planner
from silkline.replay.spot.recorded import RecordedRun, record
from silkline.replay.versions import Versions
from silkline.sandbox.sandbox import Sandbox


@asynccontextmanager
async def run_failure(
    sandbox: Sandbox,
    evidence: Evidence,
    probe: Probe | None,
    values: dict[str, str] | None = None,
    *,
    seconds: float = 30,
    memory_mb: int = 4096,
) -> AsyncIterator[RecordedRun]:
    """Fakes could change what fails, so they come in only once the code has been blocked without them."""
    run, environment = evidence.run, evidence.environment
    if run is None or environment is None or run.passage.source not in evidence.sources:
        raise Unavailable("The code that failed is not at hand, so it cannot be replayed.", "Run it again first.")
    # Copied functions must be on their cells' own lines before they are rewritten, which a piece is too late for.
    shifts = {name: source.shifts for name, source in evidence.sources.items() if source.shifts}
    unshifted = {name: source.model_copy(update={"shifts": []}) for name, source in evidence.sources.items()}
    versions = Versions(evidence.model_copy(update={"sources": unshifted}), [])
    texts = [source.text for source in evidence.sources.values()]
    libraries = await asyncio.to_thread(imported_libraries, environment, texts)
    files = [source.path for source in evidence.sources.values() if source.path]
    folders = [environment.cwd, *(str(Path(file).parent) for file in files)]
    async with AsyncExitStack() as lifetime:
        captures = Captures(probe, seconds) if probe else None
        if captures:
            lifetime.push_async_callback(captures.remove)
        attempt = await lifetime.enter_async_context(AsyncExitStack())
        planner, recorded = Planner(evidence, run, environment, versions, captures), None
        async for plan in planner.plans(seconds):
            job = Jobs(run, environment, seconds, memory_mb).make(plan, "before", versions, libraries)
            for fakes in False, True:
                await attempt.aclose()
                request = {
                    "function": None,
                    "folders": folders,
                    "fakes": fakes,
                    "values": values or {},
                    "shifts": shifts,
                }
                recorded = await attempt.enter_async_context(record(sandbox, job, request))
                if recorded.result.outcome != "blocked":
                    break
            assert recorded
            if _is_the_same(evidence, recorded.result):
                recorded.result.reason = f"This is a re-run of {plan.scope}."
                break
            if recorded.result.outcome in ("returned", "raised"):
                recorded.result.reason = f"In this re-run of {plan.scope}, the error did not happen as before."
            elif not plan.whole_script:
                break  # every later plan runs this code too
        if recorded is None:
            raise Unavailable("The error cannot be replayed.", next(iter(planner.obstacles), ""))
        yield recorded


def _is_the_same(evidence: Evidence, result: RunResult) -> bool:
    if result.error is None or result.error.type != evidence.error.type:
        return False
    place = [(one.source, one.line) for one in places(evidence.error)][-1:]
    return evidence.error.type == "RecursionError" or place == [(result.error.source, result.error.line)]
