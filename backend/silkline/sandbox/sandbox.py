"""Runs jobs in warm, isolated processes. docs/safety.md says what each layer stops."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from silkline.protocol.cards import Layer
from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Environment
from silkline.sandbox.job import Job, Outcome
from silkline.sandbox.layers import best_layer
from silkline.sandbox.pool import Pool
from silkline.sandbox.run import Overridden, SandboxRun, supervise
from silkline.sandbox.secrets import hidden_paths
from silkline.sandbox.warm import Site
from silkline.sandbox.worker import Worker

__all__ = ["Sandbox", "SandboxRun"]


class Sandbox:
    """`home` is Silkline's own folder: jobs cannot see it, and the sandbox keeps its files there."""

    def __init__(self, home: Path, layer: Layer | None = None, *, spares: bool = False) -> None:
        self._home = home
        self._chosen_layer = layer
        self._spares = spares  # makes the guard work as on Windows, with no fork
        self._pool: Pool | None = None
        self._workers: list[Worker] = []
        self._closed = False

    @cached_property
    def layer(self) -> Layer:
        return self._chosen_layer or best_layer()

    async def warm(self, environment: Environment, imports: list[str]) -> None:
        """Get a process ready for jobs with these imports. If it cannot start, a run says why."""
        with suppress(Unavailable), (await self._open_pool()).lease(environment, imports) as process:
            await process.ready()

    @asynccontextmanager
    async def run(self, job: Job) -> AsyncIterator[SandboxRun]:
        """Leaving the block, or being cancelled, kills all that the job started and discards its writes."""
        async with AsyncExitStack() as cleanup:
            try:
                try:
                    run = await self._attempt(job, job.imports, cleanup)
                except (Overridden, Unavailable):  # also when a library brought the warm process down
                    await cleanup.aclose()
                    run = await self._attempt(job, [], cleanup)
            except Unavailable as error:
                run = SandboxRun(Outcome(status="crashed", reason=str(error), layer=self.layer))
            yield run

    async def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.kill()
        if self._pool:
            await self._pool.close()

    @cached_property
    def _site(self) -> Site:
        forks = self.layer in ("bubblewrap", "landlock") or (sys.platform == "linux" and not self._spares)
        return Site(self._home.resolve(), self.layer, forks)

    async def _open_pool(self) -> Pool:
        if self._pool is None:
            site = await asyncio.to_thread(lambda: self._site)  # finding the layer starts a process
            self._pool = self._pool or Pool(site)
        if self._closed:
            raise Unavailable("The sandbox was closed.")
        return self._pool

    async def _attempt(self, job: Job, imports: list[str], cleanup: AsyncExitStack) -> SandboxRun:
        pool = await self._open_pool()
        process = cleanup.enter_context(pool.lease(job.environment, imports, for_job=True))
        worker = await process.worker()
        scratch = self._site.new_folder() if self._site.forks else process.folder / "job"
        cleanup.callback(lambda: pool.in_background(asyncio.to_thread(_discard, scratch)))
        cleanup.callback(worker.close)
        self._workers.append(worker)
        cleanup.callback(self._workers.remove, worker)
        try:
            scratch.mkdir(mode=0o700)
            places = await asyncio.to_thread(self._prepare, job, scratch)
        except OSError as error:
            raise Unavailable(f"The sandbox could not be set up: {error}.") from error
        return SandboxRun(await supervise(worker, job, self.layer, scratch, places), worker)

    def _prepare(self, job: Job, scratch: Path) -> dict[str, Any]:
        site, state = self._site, job.state
        if state and site.layer == "sandbox-exec":  # its profile was fixed before this job was known
            copy = shutil.copytree if state.is_dir() else shutil.copy
            state = Path(copy(state, scratch / state.name))
        needed = [site.bytecode, *([state] if state else [])]
        if site.layer != "bubblewrap":  # which keeps a job's files in memory
            needed.append(scratch)
        return {
            "state": state and str(state),
            "bytecode": str(site.bytecode),
            "hidden": hidden_paths(job.environment, site.home, needed),
        }


def _discard(scratch: Path) -> None:
    """A killed process can still be writing for a moment, and a job may have locked its own folders."""
    for _ in range(20):
        shutil.rmtree(scratch, ignore_errors=True)
        if not scratch.exists():
            return
        for folder, names, files in os.walk(scratch):
            for path in (Path(folder, name) for name in names + files):
                with suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(0o700)
        time.sleep(0.05)
