"""Environments with packages that .venv does not have. Each is made in .pythons/ on first use."""

import subprocess
import sys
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
