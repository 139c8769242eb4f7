"""Finds the user's own live kernels on this computer, without sending anything to them."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from jupyter_core.paths import jupyter_runtime_dir

from silkline.protocol.messages import RunningKernel

FILE_OPTION = re.compile(r"--?f|--[\w.]*connection[-_]file")
MAX_FILE_BYTES = 65_536


@dataclass(frozen=True)
class FoundKernel:
    kernel: RunningKernel
    connection_file: Path


def running_kernels() -> list[FoundKernel]:
    """Newest first. A kernel keeps its id when it restarts in place."""
    found: dict[Path, FoundKernel] = {}
    # Oldest first, since a kernel's forked workers have its command line and its ports too.
    for process in sorted(_own_pythons(), key=psutil.Process.create_time):
        with suppress(psutil.Error, OSError):  # it has just ended, or may not be looked at
            for file in _connection_files(process):
                if file not in found and _listens_at(process, file) and _is_for_us(process):
                    found[file] = FoundKernel(_describe(process, file), file)
    return list(reversed(found.values()))


def _own_pythons() -> Iterator[psutil.Process]:
    user = psutil.Process().username()
    for process in psutil.process_iter(["username", "exe", "create_time"]):
        if process.info["username"] == user and "python" in Path(process.info["exe"] or "").name.lower():
            yield process


def _connection_files(process: psutil.Process) -> Iterator[Path]:
    runtime_folder = Path(jupyter_runtime_dir())
    yield runtime_folder / f"kernel-{process.pid}.json"  # where a kernel that is given no file puts it
    arguments = process.cmdline()
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option, _, value = argument.partition("=")
        if FILE_OPTION.fullmatch(option):
            name = (value or following).strip('"')
            yield Path(process.cwd(), name)
            yield runtime_folder / name


def _listens_at(process: psutil.Process, file: Path) -> bool:
    """False for a stale file, and for a launcher or client that only names the file."""
    try:
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            return False
        info = json.loads(file.read_bytes())
        port = info["shell_port"]
    except (ValueError, KeyError, TypeError):
        return False
    if info.get("transport") == "ipc":
        return any(str(end.laddr) == f"{info.get('ip')}-{port}" for end in process.net_connections("unix"))
    ends = process.net_connections("tcp")
    return any(end.status == psutil.CONN_LISTEN and end.laddr and end.laddr.port == port for end in ends)


def _is_for_us(process: psutil.Process) -> bool:
    """The users of a Hub may share one account."""
    hub_user = os.environ.get("JUPYTERHUB_USER")
    is_anothers = hub_user and process.environ().get("JUPYTERHUB_USER") != hub_user
    return not (is_anothers or _is_spyders_spare(process))


def _is_spyders_spare(process: psutil.Process) -> bool:
    """Spyder starts a kernel ahead for its next console. A kernel opens a crash log once it has a console."""
    started_by_spyder = _is_spyders(process) and "SPY_EXTERNAL_INTERPRETER" in process.environ()
    return started_by_spyder and not any(file.path.endswith(".fault") for file in process.open_files())


def _is_spyders(process: psutil.Process) -> bool:
    return "spyder_kernels.console" in process.cmdline()


def _describe(process: psutil.Process, file: Path) -> RunningKernel:
    command = Path(process.cmdline()[0])  # unlike exe(), this stays inside a virtual environment
    return RunningKernel(
        id=hashlib.sha256(bytes(file)).hexdigest()[:12],
        label="Spyder console" if _is_spyders(process) else "Jupyter kernel",
        folder=process.cwd(),
        executable=str(command) if command.is_absolute() else process.exe(),
        started=process.create_time(),
    )
