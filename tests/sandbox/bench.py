"""A project folder and a sandbox to run its code in."""

import asyncio
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from silkline.protocol.evidence import Environment
from silkline.runtime.sources import is_user_file
from silkline.sandbox.job import Code, Job, Outcome
from silkline.sandbox.sandbox import Sandbox

LIBRARY_PATH = [entry for entry in sys.path if entry and not is_user_file(f"{entry}/x.py")]


@dataclass
class Bench:
    sandbox: Sandbox
    project: Path
    user_home: Path

    def environment(self, **changes) -> Environment:
        fields = {
            "executable": sys.executable,
            "version": "3",
            "cwd": str(self.project),
            "sys_path": [str(self.project), *LIBRARY_PATH],
            "variables": {"HOME": str(self.user_home), "KERAS_BACKEND": "torch"},
        }
        return Environment(**{**fields, **changes})

    def job(self, text: str, **options) -> Job:
        main = str(self.project / "main.py")
        defaults = {"environment": self.environment(), "pieces": [Code(main, textwrap.dedent(text))]}
        return Job(**{**defaults, "main_file": main, "seconds": 120, **options})

    async def run(self, text: str, **options) -> Outcome:
        async with self.sandbox.run(self.job(text, **options)) as run:
            return run.outcome

    async def output(self, text: str, **options) -> str:
        outcome = await self.run(text, **options)
        assert outcome.status == "finished", outcome
        return outcome.output


def snapshot(folder: Path) -> dict:
    return {
        path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


def processes_in(folder: Path) -> list[psutil.Process]:
    """Our own living descendants that work in this folder."""
    found = []
    for process in psutil.Process().children(recursive=True):
        try:
            if process.status() != psutil.STATUS_ZOMBIE and Path(process.cwd()).is_relative_to(folder):
                found.append(process)
        except psutil.Error:
            continue
    return found


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)
