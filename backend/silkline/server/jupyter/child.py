"""Jupyter's hold on the process in which the workbench runs. That process ends by itself when its input closes."""

import asyncio
import json
import subprocess
import sys
import time
from io import RawIOBase
from logging import Logger
from typing import cast

from silkline.server.jupyter.tunnel import Tunnel

STEADY_SECONDS = 60  # one that has lived this long starts again at once
LONGEST_PAUSE_SECONDS = 60


class Child:
    def __init__(self, folder: str, environment: dict[str, str], secrets: list[str], log: Logger) -> None:
        self._environment = environment
        self._greeting = json.dumps({"folder": folder, "secrets": secrets}).encode() + b"\n"
        self._log = log
        self._turn = asyncio.Lock()
        self._tunnel: Tunnel | None = None
        self._watching: asyncio.Task[None] | None = None
        self._pause = 0

    async def tunnel(self) -> Tunnel | None:
        """Starts the process if need be. None in the pause after it has died."""
        async with self._turn:
            if self._watching is None or self._watching.done():
                process = await asyncio.to_thread(self._start)
                self._tunnel = Tunnel(cast(RawIOBase, process.stdout), cast(RawIOBase, process.stdin))
                self._watching = asyncio.create_task(self._watch(process, self._tunnel))
        return self._tunnel

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "silkline.server.jupyter.backend"],  # -P: a user's random.py shadows nothing
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=self._environment,
            # Ctrl+C in Jupyter's terminal only asks whether to stop, so it must not reach the child.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin
        process.stdin.write(self._greeting)
        return process

    async def _watch(self, process: subprocess.Popen[bytes], tunnel: Tunnel) -> None:
        started = time.monotonic()
        await tunnel.ended.wait()
        self._tunnel = None
        status = await asyncio.to_thread(process.wait)
        if time.monotonic() - started > STEADY_SECONDS:
            self._pause = 0
        self._log.warning("Silkline ended with status %s. It can start again in %s s.", status, self._pause)
        await asyncio.sleep(self._pause)
        self._pause = min(2 * self._pause or 2, LONGEST_PAUSE_SECONDS)
