"""Pythons with nothing installed, which stand for the user's in tests."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from tools import ROOT
from tools.environment import python_of

OLDEST = "3.9"
NEWEST = "3.14"

_STORE = ROOT / ".pythons"
_CONDA = shutil.which("micromamba") or shutil.which("conda")


def bare_python(version: str) -> Path:
    """An empty virtual environment of this version, made on first use."""
    _STORE.mkdir(exist_ok=True)
    python = python_of(_STORE / version)
    with FileLock(_STORE / f"{version}.lock"):
        if not _works(python, version):
            base = next((found for found in _candidates(version) if _works(found, version)), None)
            if base is None:
                raise RuntimeError(f"The tests need Python {version}. Put python{version} or micromamba on PATH.")
            subprocess.run([base, "-m", "venv", "--clear", "--without-pip", _STORE / version], check=True)
    return python


def conda_python(prefix: Path, version: str, *packages: str) -> Path:
    """Makes an environment from conda-forge."""
    if _CONDA is None:
        raise RuntimeError("Put micromamba or conda on PATH.")
    options = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix", str(prefix)]
    subprocess.run([_CONDA, "create", *options, f"python={version}", *packages], stdout=subprocess.DEVNULL)
    return prefix / ("python.exe" if os.name == "nt" else "bin/python")


def _candidates(version: str) -> Iterator[Path]:
    """Those that are here already, and only then downloaded ones."""
    if on_path := shutil.which(f"python{version}"):
        yield Path(on_path)
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from pyenv.glob(f"versions/{version}.*/bin/python")
    if _CONDA:
        yield conda_python(_STORE / f"conda-{version}", version)
    else:
        folder = _STORE / f"uv-{version}"
        subprocess.run([sys.executable, "-m", "uv", "python", "install", "--no-bin", "-i", folder, version])
        yield from folder.glob("*/python.exe" if os.name == "nt" else "*/bin/python")


def _works(python: Path, version: str) -> bool:
    if not python.exists():
        return False
    answer = subprocess.run([python, "--version"], capture_output=True, text=True)
    return answer.stdout.startswith(f"Python {version}.")
