"""Asks another Python about itself. Always in a subprocess, since some answers are a crash."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pydantic import ValidationError

from silkline.protocol.base import Model
from silkline.protocol.errors import BadInput, NotFound, Unavailable

HOW_TO_FIND = (
    "To see which Python runs Spyder, open its “Internal console” pane (not an IPython console) "
    "and enter: import sys; sys.executable"
)
PATIENCE_SECONDS = 120

_FACTS = """
import contextlib, importlib.metadata as metadata, json, os, sys

packages = {}
for name in ("spyder", "spyder-kernels", "ipykernel", "ipython", "pyqt5", "silkline", "pip"):
    with contextlib.suppress(metadata.PackageNotFoundError):
        packages[name] = metadata.version(name)
print("\\nfacts", json.dumps({
    "path": sys.executable,
    "prefix": sys.prefix,
    "version": sys.version_info[:2],
    "packages": packages,
    "standalone": "spyder-runtime" in sys.prefix and os.path.exists(sys.prefix + "/Menu/conda-based-app"),
}))
"""


class Python(Model):
    path: Path
    prefix: Path
    version: tuple[int, int]
    packages: dict[str, str]  # versions of the few that matter here
    standalone: bool  # it came with Spyder's own installer

    def failure_of(self, code: str) -> str | None:
        """How this code fails in this Python, or None if it does not."""
        result = _run(self.path, code)
        return _failure(result) if result.returncode else None


def examine(given: str) -> Python:
    path = _executable(given)
    result = _run(path, _FACTS)
    # Start-up and exit hooks may print too.
    answer = result.stdout.rpartition("\nfacts ")[2].partition("\n")[0]
    try:
        return Python.model_validate_json(answer)
    except ValidationError as error:
        detail = f" ({_failure(result)})" if result.returncode else ""
        raise BadInput(f"{path} does not answer as a recent Python 3 would{detail}.", HOW_TO_FIND) from error


def clean_environment() -> dict[str, str]:
    """Spyder ignores PYTHONPATH, so what is found only there does not count."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def _executable(given: str) -> Path:
    """Takes a Python, the folder of its environment or Spyder's launcher, as people paste them."""
    name = os.path.expanduser(given.strip().strip("'\""))
    path = Path(shutil.which(name) or name).absolute()  # not resolved: that would leave a virtual environment
    if path.is_file() and not path.name.lower().startswith("spyder"):
        return path
    if name and path.exists():
        folder = path if path.is_dir() else path.resolve().parent
        # Conda on Windows keeps launchers in a folder below its Python.
        places = [folder, folder / "bin", folder / "Scripts", *([folder.parent] if path.is_file() else [])]
        for place in places:
            # On Windows, Python 3.11 takes only text here.
            if found := shutil.which(str(place / ("python.exe" if os.name == "nt" else "python3"))):
                return Path(found)
    raise NotFound(f"There is no Python at “{name}”.", HOW_TO_FIND)


def _run(python: Path, code: str) -> subprocess.CompletedProcess[str]:
    # The empty folder keeps the user's modules from being imported, and Spyder's settings from being touched.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        settings = {"SPYDER_CONFDIR": folder, "QT_QPA_PLATFORM": "offscreen", "PYTHONIOENCODING": "utf-8"}
        try:
            return subprocess.run(
                [python, "-c", code],
                cwd=folder,
                env=clean_environment() | settings,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_SECONDS,
            )
        except OSError as error:
            raise BadInput(f"{python} cannot be run: {error.strerror}.", HOW_TO_FIND) from error
        except subprocess.TimeoutExpired as error:
            raise Unavailable(f"{python} did not answer within {PATIENCE_SECONDS} seconds.") from error


def _failure(result: subprocess.CompletedProcess[str]) -> str:
    lines = result.stderr.strip().splitlines()
    if result.returncode < 0 or not lines:
        return f"Python stopped with code {result.returncode}"
    return lines[-1][:300]
