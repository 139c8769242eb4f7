"""One warm process: a Python with libraries loaded, which forks for each job or, as a spare, runs one."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from silkline.protocol.cards import Layer
from silkline.protocol.channel import Channel
from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Environment
from silkline.runtime.boot import loader_expression
from silkline.sandbox import layers
from silkline.sandbox.secrets import hidden_paths, variables_for
from silkline.sandbox.worker import Worker, fork

START_SECONDS = 120
# The cache and the redirection come first, so that they hold for all that is imported afterwards.
# Collecting would slow the imports and find next to nothing. `serve` turns it on again.
_PROGRAM = """\
import sys
at_start = set(sys.modules)
import gc
gc.disable()
load = {loader}
load("sandboxed.bytecode").use_cache({bytecode!a})
load("sandboxed.redirect").install()
load("sandboxed.main").serve(at_start)
"""


@dataclass(frozen=True)
class Site:
    """What all the warm processes of one sandbox have in common."""

    home: Path
    layer: Layer
    forks: bool

    @property
    def bytecode(self) -> Path:
        return self.home / "sandbox" / "bytecode"

    @property
    def scratch(self) -> Path:
        return self.home / "sandbox" / "scratch"

    def new_folder(self) -> Path:
        """Its name says whose it is, so that a later backend can clear it away after a crash."""
        return self.scratch / f"{os.getpid()}-{os.urandom(6).hex()}"


class WarmProcess:
    def __init__(self, site: Site, environment: Environment, imports: list[str]) -> None:
        self.folder = site.new_folder()
        self._site = site
        self._process: Process | None = None
        self._requests: socket.socket | None = None
        self._stamps: dict[str, int] = {}
        self._has_died = False
        self._starting = asyncio.create_task(self._start(environment, imports))

    async def ready(self) -> None:
        """Raises Unavailable if the process did not start. Cancelling this leaves it starting."""
        await asyncio.wait([self._starting])
        if self._starting.cancelled():
            raise Unavailable("The sandbox was closed.")
        self._starting.result()

    def is_usable(self) -> bool:
        """False once it has died, or a package has been installed or removed."""
        if not self._starting.done():
            return True
        if self._has_died or self._starting.cancelled() or self._starting.exception():
            return False
        try:
            unchanged = all(os.stat(folder).st_mtime_ns == stamp for folder, stamp in self._stamps.items())
        except OSError:
            return False
        return unchanged and self._process is not None and self._process.returncode is None

    async def worker(self) -> Worker:
        await self.ready()
        if self._requests:
            try:
                return await fork(self._requests)
            except Unavailable:
                self._has_died = True
                raise
        assert self._process and self._process.stderr
        return Worker(self._pid, self._channel, self._process.stderr, release=lambda: None)

    async def close(self) -> None:
        self._starting.cancel()
        await asyncio.gather(self._starting, return_exceptions=True)
        if self._requests:
            self._requests.close()
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    self._process.kill()
                elif self._process.returncode is None:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._channel.close()
            with suppress(RuntimeError):  # a job's reader is draining the output already
                await self._process.communicate()
            await self._process.wait()
        await asyncio.to_thread(shutil.rmtree, self.folder, ignore_errors=True)

    async def _start(self, environment: Environment, imports: list[str]) -> None:
        site = self._site
        try:
            for made in site.bytecode.parent, site.bytecode, site.scratch, self.folder:
                made.mkdir(mode=0o700, parents=True, exist_ok=True)
            command, folder, bytecode = await asyncio.to_thread(self._prepare, environment)
            requests = await self._spawn(command, environment)
        except OSError as error:
            raise Unavailable(f"{environment.executable} could not be started: {error}.") from error
        setup = {"layer": self._site.layer, "imports": imports, "sys_path": environment.sys_path}
        try:
            async with asyncio.timeout(START_SECONDS):
                await self._channel.send({**setup, "requests": requests, "folder": folder, "bytecode": bytecode})
                greeting = await self._channel.receive()
        except TimeoutError:
            raise Unavailable(f"Python took over {START_SECONDS} seconds to start in the sandbox.") from None
        except Unavailable:
            assert self._process and self._process.stderr
            last_words = (await self._process.stderr.read()).decode(errors="replace").strip().splitlines()[-1:]
            raise Unavailable(" ".join(["Python did not start in the sandbox.", *last_words])) from None
        self._pid, self._stamps = greeting["pid"], greeting["stamps"]

    def _prepare(self, environment: Environment) -> tuple[list[str], str, str]:
        """The command, and our two folders as the process will see them."""
        site = self._site
        prefix, folder, bytecode = [], str(self.folder), str(site.bytecode)
        if site.layer == "bubblewrap":
            folder, bytecode = layers.BUBBLEWRAP_FOLDER, layers.BUBBLEWRAP_BYTECODE
            prefix = layers.bubblewrap({folder: self.folder, bytecode: site.bytecode})
        elif site.layer == "sandbox-exec":
            writable = [self.folder, site.bytecode]
            prefix = layers.sandbox_exec(writable, hidden_paths(environment, site.home, writable))
        program = _PROGRAM.format(loader=loader_expression(), bytecode=bytecode)
        return [*prefix, environment.executable, "-c", program], folder, bytecode

    async def _spawn(self, command: list[str], environment: Environment) -> int | None:
        """Returns the descriptor on which the process is asked to fork."""
        passed = []
        if self._site.forks:
            self._requests, theirs = socket.socketpair()
            passed = [theirs.detach()]
        try:
            self._process = await asyncio.create_subprocess_exec(
                *command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=self.folder,
                env=variables_for(environment),
                pass_fds=passed,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        finally:
            for descriptor in passed:
                os.close(descriptor)
        assert self._process.stdout and self._process.stdin
        self._channel = Channel(self._process.stdout, self._process.stdin)
        return passed[0] if passed else None
