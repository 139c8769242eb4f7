"""Real kernels for tests, driven the way a front end drives them."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager, KernelManager

from silkline.kernels.watch import Failure, KernelWatch
from tests.processes import kernel_ports

IPYKERNEL, SPYDER = "ipykernel_launcher", "spyder_kernels.console"
# Point this at another environment to test its Python, ipykernel and spyder-kernels.
KERNEL_PYTHON = os.environ.get("SILKLINE_TEST_KERNEL_PYTHON", sys.executable)
PATIENCE = 60


class Console:
    def __init__(self, manager: AsyncKernelManager) -> None:
        self.manager = manager
        self.file = Path(manager.connection_file)
        self.client = manager.client()
        self.heard: list[dict[str, Any]] = []  # all of iopub, whoever asked

    async def connect(self) -> None:
        self.client.stop_channels()
        self.client = self.manager.client()
        self.client.start_channels(hb=False)
        await self.client.wait_for_ready(PATIENCE)

    async def run(self, code: str, **options: Any) -> str:
        """Run it, and return what the console shows."""
        return await self.shown(self.client.execute(code, **options))

    async def shown(self, request: str) -> str:
        text = ""
        while True:
            message = await self.client.get_iopub_msg(timeout=PATIENCE)
            self.heard.append(message)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if content.get("execution_state") == "idle":
                return text
            text += content.get("text", "") + "\n".join(content.get("traceback", []))


@asynccontextmanager
async def started(module: str, folder: Path, argv: list[str] | None = None, **env: str) -> AsyncIterator[Console]:
    manager = AsyncKernelManager(connection_file=str(folder / "connection.json"), **kernel_ports())
    manager._kernel_spec = KernelSpec(argv=argv or [KERNEL_PYTHON, "-m", module, "-f", "{connection_file}"])
    await manager.start_kernel(cwd=str(folder), env=os.environ | {"IPYTHONDIR": str(folder / "ipython")} | env)
    console = Console(manager)
    try:
        await console.connect()
        yield console
    finally:
        console.client.stop_channels()
        await manager.shutdown_kernel(now=True)


def start_blocking_kernel(folder: Path) -> tuple[KernelManager, BlockingKernelClient]:
    manager = KernelManager(kernel_name="python3", **kernel_ports())
    manager.start_kernel(cwd=str(folder))
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(PATIENCE)
    except RuntimeError:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        raise
    return manager, client


class Watched:
    def __init__(self, file: Path) -> None:
        self.failures: asyncio.Queue[Failure] = asyncio.Queue()
        self.states: list[str] = []
        self.watch = KernelWatch(file, self._note, self.states.append)

    def _note(self, failure: Failure) -> None:
        self.failures.put_nowait(failure)
        self.watch.settle(failure)

    async def next(self) -> Failure:
        return await asyncio.wait_for(self.failures.get(), PATIENCE)

    async def reaches(self, state: str) -> None:
        await until(lambda: self.states[-1:] == [state])

    async def messages_from(self, console: Console) -> list[str]:
        """The messages of all failures so far. One more error shows that no other is on its way."""
        await console.run("raise RuntimeError('last')")
        messages = []
        while (message := (await self.next()).evidence.error.message) != "last":
            messages.append(message)
        return messages


@asynccontextmanager
async def watching(file: Path, state: str = "idle") -> AsyncIterator[Watched]:
    watched = Watched(file)
    watched.watch.start()
    try:
        await watched.reaches(state)
        yield watched
    finally:
        await watched.watch.close()


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)
