from __future__ import annotations

import os
import sys
from typing import Any

from .privacy import harmless_variables


def describe() -> dict[str, Any]:
    """This interpreter, as protocol.evidence.Environment."""
    names = [name for name in list(sys.modules) if "." not in name]
    packages = {name: _version(name) for name in names if "-packages" in _text(name, "__file__")}
    variables = harmless_variables(os.environ)
    return {
        "executable": sys.executable,
        "version": ".".join(map(str, sys.version_info[:3])),
        "cwd": os.getcwd(),
        "sys_path": [entry for entry in sys.path if isinstance(entry, str)],
        "packages": packages,
        "variables": variables,
        "withheld": sorted(os.environ.keys() - variables.keys()),
    }


def landmarks() -> dict[str, list[int]]:
    """Files that make this Python what it is. A container can share our folders and yet have others."""
    return {path: identity(path) for path in (sys.executable, os.path.dirname(os.__file__), sys.prefix)}


def identity(path: str) -> list[int]:
    try:
        found = os.stat(path)
    except OSError:
        return []
    return [found.st_dev, found.st_ino]


def _version(package: str) -> str:
    """Empty where it has none. Matplotlib's `__version__` is made only on demand."""
    return _text(package, "__version__") or _text(f"{package}._version", "version")


def _text(module: str, name: str) -> str:
    found = sys.modules.get(module)
    if not issubclass(type(found), type(sys)):
        return ""
    value = object.__getattribute__(found, "__dict__").get(name)  # a lazy module would load on any other access
    return str.__str__(value) if issubclass(type(value), str) else ""
