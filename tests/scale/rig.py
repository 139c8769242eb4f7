"""`silkline serve` and a kernel, each in a process of its own, and a meter for what they use. Linux only."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from silkline.protocol import chat as c
from silkline.protocol.host import HostConsole, HostState
from tests.faults.backend import Line
from tests.faults.window import Panel
from tests.kernels.consoles import IPYKERNEL, started, until
from tests.models.scripted import ScriptedServer, call
from tests.workbench.desk import Editor

MB = 2**20


@dataclass
class Used:
    seconds: float  # of CPU, with those of the processes that it started
    peak_mb: float  # of the largest of these processes


class Meter:
    def __init__(self, pid, from_its_start=False):
        self._process = psutil.Process(pid)
        for one in [] if from_its_start else self._family():
            with suppress(OSError):
                Path(f"/proc/{one.pid}/clear_refs").write_text("5")  # forgets its peak so far
        self._peak, self._start = 0, 0 if from_its_start else self._seconds()

    def look(self):
        for one in self._family():
            with suppress(OSError, IndexError):
                kilobytes = Path(f"/proc/{one.pid}/status").read_text().split("VmHWM:")[1].split()[0]
                self._peak = max(self._peak, int(kilobytes) / 1024)

    def read(self):
        self.look()
        return Used(self._seconds() - self._start, self._peak)

    def _seconds(self):
        total = 0.0
        for one in self._family():
            with suppress(psutil.Error):
                total += sum(one.cpu_times()[:4])
        return total

    def _family(self):
        return [self._process, *self._process.children(recursive=True)]


class Rig:
    def __init__(self, folder, backend, url, console, model):
        self.folder, self.url, self.console, self.model = folder, url, console, model
        self.pids = {"backend": backend.pid, "kernel": console.manager.provisioner.pid}
        self.panel, self.editor = Panel(self), Editor(self)

    def connect(self, send, host=False):
        return Line(self.url.replace("http", "ws", 1).replace("?", "ws?role=host&" if host else "ws?"), send)

    async def attach(self, **state):
        await self.panel.do(c.SearchHistory(limit=1))
        about = HostConsole(id="1", label="Console 1/A", connection_file=str(self.console.file))
        self.editor.client.receive(HostState(name="Editor", project=str(self.folder), consoles=[about], **state))
        await until(lambda: [one.state for one in self.panel.status.consoles] == ["idle"])

    async def run(self, code):
        await self.console.run(code)
        self.console.heard.clear()

    async def fail(self, code):
        before = max((card.time for card in self.panel.cards.values()), default=0)
        await self.run(code)
        await until(lambda: self.panel.cards and self.panel.card.time > before)
        return self.panel.card

    async def tool(self, tool, /, **arguments):
        """What the model is told when it calls this tool."""
        self.model.say(call(tool, **arguments), "Done.")
        await self.panel.ask("Have a look.")
        return self.model.prompts[-1]["messages"][-1]["content"]

    async def rest(self):
        """Waits until the backend has nothing left to do."""
        meter = Meter(self.pids["backend"], from_its_start=True)
        while True:
            before = meter.read().seconds
            await asyncio.sleep(0.5)
            if meter.read().seconds - before < 0.015:
                return

    async def measure(self, work):
        """What the backend and the kernel use for it, and for all that follows from it."""
        meters = [Meter(pid) for pid in self.pids.values()]
        working = asyncio.ensure_future(work)
        while not working.done():
            await asyncio.wait([working], timeout=0.25)
            meters[0].look()  # a sandboxed job's peak ends with it
        working.result()
        await self.rest()
        return [meter.read() for meter in meters]

    def memory_mb(self):
        return {name: psutil.Process(pid).memory_info().rss / MB for name, pid in self.pids.items()}


@asynccontextmanager
async def open_rig(folder, home):
    command = [sys.executable, "-m", "silkline", "serve", str(folder), "--port", "0", "--no-browser", "--hosted"]
    variables = os.environ | {"SILKLINE_HOME": str(home), "SILKLINE_FIND_OLLAMA": "0"}
    pipe = asyncio.subprocess.PIPE
    with ScriptedServer() as model:
        model.install(home)
        backend = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=variables)
        try:
            async with started(IPYKERNEL, folder) as console:
                rig = Rig(folder, backend, (await backend.stdout.readline()).decode().strip(), console, model)
                try:
                    yield rig
                finally:
                    rig.panel.client.close()
                    rig.editor.client.close()
        finally:
            backend.stdin.close()
            await backend.wait()
