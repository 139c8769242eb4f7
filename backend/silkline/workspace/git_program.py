"""Starts Git with everything turned off that could run a command or reach the network."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from silkline.protocol.errors import BadInput, NotFound, Unavailable

SECONDS = 20
MOST_BYTES = 32 * 2**20
WITHOUT_GIT = "Read the files themselves instead."
_OPTIONS = ("--no-pager", "--no-optional-locks", "--literal-pathspecs")
_SETTINGS = (
    "core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.quotePath=false", "color.ui=false",
    "log.showSignature=false", "log.follow=false", "i18n.logOutputEncoding=utf-8", "diff.autoRefreshIndex=false",
)  # fmt: skip
# A partial clone would fetch what it lacks, through a command of its own choosing.
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}


class Git:
    def __init__(self) -> None:
        program = shutil.which("git")
        if program is None or not os.path.isabs(program):  # Windows looks in the working folder first
            raise Unavailable("Git is not installed.", WITHOUT_GIT)
        self.program = program
        self._variables = {name: text for name, text in os.environ.items() if not name.startswith("GIT_")} | _VARIABLES

    async def run(self, folder: Path, settings: tuple[str, ...], *arguments: str) -> bytes:
        command = [*_OPTIONS, *(part for setting in (*_SETTINGS, *settings) for part in ("-c", setting)), *arguments]
        with tempfile.TemporaryFile() as complaints:  # a second pipe would need a second reader
            try:
                process = subprocess.Popen(
                    [self.program, *command],
                    cwd=folder,
                    env=self._variables,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=complaints,
                )
            except OSError as error:
                raise Unavailable(f"Git cannot be started: {error.strerror}.", WITHOUT_GIT) from error
            try:
                async with asyncio.timeout(SECONDS):
                    output = await asyncio.to_thread(_output, process)
            except TimeoutError:
                raise Unavailable(f"Git did not answer within {SECONDS} seconds.", "Name one file as `path`.") from None
            finally:
                process.kill()
            if len(output) > MOST_BYTES:
                raise BadInput(f"Git's answer is larger than {MOST_BYTES // 2**20} MB.", "Name one file as `path`.")
            if process.returncode == 0:
                return output
            complaints.seek(0)
            complaint = complaints.read(2**16).decode(errors="replace").strip()
        if "not a git repository" in complaint.lower():
            raise NotFound("This project is not in a Git repository.", WITHOUT_GIT)
        raise Unavailable(f"Git failed: {complaint[:500]}", f"Tell the user. {WITHOUT_GIT}")


def _output(process: "subprocess.Popen[bytes]") -> bytes:
    """Past MOST_BYTES, the process is ended."""
    with process:
        assert process.stdout
        output = process.stdout.read(MOST_BYTES + 1)
        if len(output) > MOST_BYTES:
            process.kill()
    return output
