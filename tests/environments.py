"""Environments with packages that .venv does not have. Each is made in .pythons/ on first use."""

import importlib.metadata
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from filelock import FileLock

from tools import ROOT
from tools.environment import python_of


def environment_with(name: str, *requirements: str) -> Path:
    """Gives its Python."""
    folder, uv = ROOT / ".pythons" / name, [sys.executable, "-m", "uv", "--quiet"]
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python_of(folder), *requirements], cwd=ROOT, check=True)
    return python_of(folder)


def environment_with_silkline(name: str, *requirements: str) -> Path:
    """The editable install is copied from here, since making one may rebuild the panel under other tests."""
    python = environment_with(name, "--requirements=pyproject.toml", "--extra=spyder", *requirements)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": python.parents[1]}))
    for file in importlib.metadata.files("silkline"):
        if ".." not in file.parts:
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), packages / file)
    return python
