"""One job in one worker: hands it over, holds it to its limits, and gives the outcome."""

import asyncio
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from silkline.protocol.cards import Layer
from silkline.protocol.channel import ChannelProbe
from silkline.protocol.errors import Unavailable
from silkline.runtime.privacy import is_secret_file
from silkline.sandbox.job import Job, Outcome, RaisedThere
from silkline.sandbox.output import Output
from silkline.sandbox.worker import Worker

_WATCH_SECONDS = 0.05
_LAST_OUTPUT_SECONDS = 1.0
_CRASHED = {"status": "crashed", "reason": "Python itself ended before the code did."}


class SandboxRun:
    """A job that has ended. With an error or a driver's result it is a Probe, until its `async with` block ends."""

    def __init__(self, outcome: Outcome, worker: Worker | None = None) -> None:
        self.outcome = outcome
        stays = outcome.status == "raised" or outcome.result is not None
        self._probe = ChannelProbe(worker.channel) if worker and stays else None

    async def ask(self, op: str, **arguments: Any) -> Any:
        if self._probe is None:
            raise Unavailable("This run holds no error to ask about.")
        return await self._probe.ask(op, **arguments)


class Overridden(Exception):
    """The project has a module of its own in place of one that the warm process has loaded."""


async def supervise(worker: Worker, job: Job, layer: Layer, scratch: Path, places: dict[str, Any]) -> Outcome:
    output, started = Output(), time.monotonic()
    message = {**_as_message(job), **places, "scratch": str(scratch), "end_mark": output.end_mark}
    reading = asyncio.create_task(output.read(worker.output))
    endings = [
        asyncio.create_task(_report(worker, message)),
        asyncio.create_task(_watch(worker, job, scratch, worker.memory())),
    ]
    try:
        await asyncio.wait(endings, timeout=job.seconds, return_when=asyncio.FIRST_COMPLETED)
        seconds = time.monotonic() - started
        timeout = {"status": "timeout", "reason": f"The code ran for over {job.seconds:g} seconds."}
        ending: dict[str, Any] = next((task.result() for task in endings if task.done()), timeout)
        if ending["status"] != "raised" and "result" not in ending:
            worker.kill()
        await asyncio.wait([reading], timeout=_LAST_OUTPUT_SECONDS)
    finally:
        for task in reading, *endings:
            task.cancel()
    if ending["status"] == "overridden":
        raise Overridden
    error = ending.get("error")
    return Outcome(
        status=ending["status"],
        output=output.text,
        output_cut=output.is_cut,
        error=error and RaisedThere(error["type"], error["message"], [tuple(at) for at in error["frames"]]),
        reason=ending.get("reason", ""),
        result=ending.get("result"),
        seconds=seconds,
        layer=layer,
    )


def _as_message(job: Job) -> dict[str, Any]:
    return {
        "cwd": job.environment.cwd,
        "sys_path": job.environment.sys_path,
        "withheld": job.environment.withheld,
        "pieces": [asdict(piece) for piece in job.pieces],
        "texts": {str(path): text for path, text in job.texts.items() if not is_secret_file(str(path))},
        "argv": job.argv,
        "main_file": job.main_file,
        "interactive": job.interactive,
        "memory_mb": job.memory_mb,
        "driver": job.driver and vars(job.driver),
    }


async def _report(worker: Worker, message: dict[str, Any]) -> dict[str, Any]:
    with suppress(Unavailable):
        await worker.channel.send(message)
        return await worker.channel.receive()
    return _CRASHED


async def _watch(worker: Worker, job: Job, scratch: Path, at_start: int) -> dict[str, Any]:
    """A limit on address space would be simpler, but torch and OpenBLAS reserve far more than they use."""
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        used = await asyncio.to_thread(worker.bytes_in_use, scratch)
        if used is None:
            await asyncio.sleep(_LAST_OUTPUT_SECONDS)  # its report may be on the way
            return _CRASHED
        if used - at_start > job.memory_mb * 2**20:
            reason = f"The code needed over {job.memory_mb} MB, counting its memory and the files it wrote."
            return {"status": "memory", "reason": reason}
