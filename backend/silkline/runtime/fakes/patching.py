"""Puts a fake in the way of one function or class of a library."""

from __future__ import annotations

import functools
import inspect
import sys
from types import FrameType, ModuleType
from typing import Any

from . import callers, defaults, lazy
from .calls import call
from .libraries import FOR_ANY_CALLER, Condition
from .log import Log
from .node import Node

_PLAIN_SPELLINGS = {"builtins.input": "input"}


class Entry:
    def __init__(self, log: Log, module: ModuleType, path: str, applies: Condition) -> None:
        """`path` is the dotted name within the module."""
        self.dotted = f"{module.__name__}.{path}"
        self._module, self._path, self._applies = module, path, applies
        self._name = path.rpartition(".")[2]
        self.node = Node(log, _PLAIN_SPELLINGS.get(self.dotted, self.dotted), self._name)

    def install(self) -> None:
        owner: Any = functools.reduce(_member, self._path.split(".")[:-1], self._module)
        original = _member(owner, self._name)
        if isinstance(original, type):
            self._patch_class(original)
        elif original and isinstance(owner, type):
            self._patch_method(owner)
        elif original:
            self._patch_function(original)

    def _patch_class(self, original: Any) -> None:
        """The class stays, for annotations, `isinstance` and subclasses."""
        create = original.__new__

        def new(cls: type, /, *arguments: Any, **options: Any) -> Any:
            if (
                cls is original
                and callers.is_users(sys._getframe(1))
                and self._applies([*arguments, *options.values()])
            ):
                return self._answer(original, arguments, options)
            return create(cls) if create is object.__new__ else create(cls, *arguments, **options)

        vars(new)["__wrapped__"] = original.__init__  # for `inspect.signature`
        original.__new__ = staticmethod(new)

    def _patch_method(self, owner: type) -> None:
        member = inspect.getattr_static(owner, self._name)
        if isinstance(member, (classmethod, staticmethod)):
            stand_in = type(member)(self._wrap(member.__func__, int(isinstance(member, classmethod))))
        else:
            stand_in = self._wrap(member, 1)
        setattr(owner, self._name, stand_in)

    def _patch_function(self, original: Any) -> None:
        """Also in the packages on the way down to where it is defined, as for `requests.api.get`."""
        stand_in, package = self._wrap(original, 0), self._module.__name__.partition(".")[0]
        setattr(self._module, self._name, stand_in)
        name = getattr(original, "__module__", None) or ""
        while name.startswith(f"{package}."):
            if _member(sys.modules.get(name), self._name) is original:
                setattr(sys.modules[name], self._name, stand_in)
            name = name.rpartition(".")[0]

    def _wrap(self, original: Any, bound: int) -> Any:
        @functools.wraps(original)
        def stand_in(*arguments: Any, **options: Any) -> Any:
            if self._is_for_the_user(sys._getframe(1)) and self._applies([*arguments[bound:], *options.values()]):
                return self._answer(stand_in, arguments[bound:], options)
            return original(*arguments, **options)

        return stand_in

    def _is_for_the_user(self, frame: FrameType) -> bool:
        """A library that was handed the function, as a pool of threads is, calls it under another name.

        One that calls it by its own name would choke on a fake. It is stopped, and then faked as a whole.
        """
        is_handed_over = self._name not in frame.f_code.co_names
        return callers.is_users(frame) or is_handed_over or self.dotted.startswith(FOR_ANY_CALLER)

    def _answer(self, called: object, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        self.node.target = callers.patch_target(called, self.dotted)
        result = call(self.node, arguments, options)
        result.kind = called if isinstance(called, type) else None
        if self.dotted.startswith("pandas.") and not result.has_value:
            query = str(arguments[0]) if arguments and self._name.startswith("read_sql") else ""
            if columns := options.get("columns") or options.get("usecols") or defaults.selected_columns(query):
                result.take_source("as a table", defaults.table([*map(str, columns)]))
        return lazy.answer(result)


def _member(owner: object, name: str) -> Any:
    """None where this version of the library has no such thing."""
    return getattr(owner, name, None)
