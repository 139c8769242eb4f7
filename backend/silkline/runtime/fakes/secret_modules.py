"""Stands in for a module such as `secrets.py`, which the sandbox hides, so that its importers can still run."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ..privacy import is_secret_file
from ..sandboxed.hooks import find_elsewhere, is_installed
from .log import Log


class SecretModules:
    def __init__(self, log: Log, fake: Callable[[str, str], Any]) -> None:
        """`fake` takes an expression and a name."""
        self._log, self._fake = log, fake

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = find_elsewhere(self, name, path) if is_secret_file(name.rpartition(".")[2] + ".py") else None
        if spec and spec.origin and is_secret_file(spec.origin) and not is_installed(spec.origin):
            return ModuleSpec(name, self, origin=spec.origin)  # type: ignore[arg-type]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        expression = f"__import__({module.__name__!r})"

        @functools.cache
        def member(name: str) -> Any:
            if name == "__all__" and module.__spec__:  # only the file has the names for `import *`: the guard says so
                open(str(module.__spec__.origin)).close()
            if name.startswith("__"):
                raise AttributeError(name)
            return self._fake(f"{expression}.{name}", name)

        self._log.note_call(expression, "")
        vars(module)["__getattr__"] = member
