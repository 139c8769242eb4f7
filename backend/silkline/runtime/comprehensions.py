"""Finds the variables of a comprehension that failed.

From Python 3.12 on a comprehension has no frame of its own, and its variables are gone by the time that the
error is seen. So its loops are gone through again, harmlessly, up to the pass that fails in the same way.
"""

from __future__ import annotations

import ast
import dis
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from types import TracebackType
from typing import Any

from .evaluate import Absent, Evaluator, Unknown
from .kinds import DATA_KINDS, kind_of
from .purity import is_inert
from .shell import Shell

SEARCH_SECONDS = 0.15
_SETS_ASIDE = dis.opmap.get("LOAD_FAST_AND_CLEAR")  # starts each such comprehension
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_VIEWS: list[type] = [type({}.keys()), type({}.values()), type({}.items())]
_COLLECTIONS = (list, tuple, range, str, bytes, set, dict, *_VIEWS)


def evaluator_at(entry: TracebackType, error: BaseException) -> Evaluator:
    """One that sees the names as the code did where it failed."""
    path = _path_to_failure(entry)
    return _InComprehension(entry, error, path) if path else Evaluator(entry.tb_frame)


def _path_to_failure(entry: TracebackType) -> list[Any]:
    """The nodes from the outermost frameless comprehension down to the one that was running."""
    code: Any = entry.tb_frame.f_code
    operations = code.co_code[: entry.tb_lasti + 2 : 2]
    if _SETS_ASIDE is None or _SETS_ASIDE not in operations:
        return []
    spans = list(islice(code.co_positions(), len(operations)))
    starts = (span for operation, span in zip(operations, spans) if operation == _SETS_ASIDE)
    outer = next((span for span in starts if _holds(span, spans[-1])), None)
    if outer is None:
        return []
    first, last, start, end = outer
    lines = Shell(entry).source(code.co_filename)["text"].encode(errors="replace").split(b"\n")[first - 1 : last]
    try:  # only this piece, in its own place: the file may be long
        lines[-1] = lines[-1][:end]
        lines[0] = b" " * start + lines[0][start:]
        tree = ast.increment_lineno(ast.parse(b"\n".join([b"(", *lines, b")"]).decode(), mode="eval"), first - 2)
    except (IndexError, SyntaxError, ValueError):  # the file has been edited since
        return []
    path = [node for node in ast.walk(tree.body) if isinstance(node, ast.expr) and _holds(_span(node), spans[-1])]
    return path if path and isinstance(path[0], _COMPREHENSIONS) else []


def _span(node: ast.expr) -> tuple[Any, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _holds(outer: tuple[Any, ...], inner: tuple[Any, ...]) -> bool:
    return None not in (*outer, *inner) and outer[::2] <= inner[::2] and inner[1::2] <= outer[1::2]


class _InComprehension(Evaluator):
    def __init__(self, entry: TracebackType, error: BaseException, path: list[Any]) -> None:
        super().__init__(entry.tb_frame)
        self._frame, self._error, self._path = entry.tb_frame, error, path
        # The first iterable is evaluated outside its comprehension.
        around = [one for one in path[:-1] if isinstance(one, _COMPREHENSIONS) and one.generators[0].iter not in path]
        targets = [part for one in around for loop in one.generators for part in ast.walk(loop.target)]
        self._names = {part.id for part in targets if isinstance(part, ast.Name)}

    def _Name(self, node: ast.Name) -> Any:
        """A variable outside may have the same name, and must not stand in."""
        return self._variables[node.id] if node.id in self._names else super()._Name(node)

    @cached_property
    def _variables(self) -> dict[str, Any]:
        self._deadline = time.monotonic() + SEARCH_SECONDS
        with suppress(Unknown):
            return next(self._failing_passes(self._path, {}), {})
        return {}

    def _failing_passes(self, path: list[Any], variables: dict[str, Any]) -> Iterator[dict[str, Any]]:
        node, *below = path
        if not below:
            if self._fails(node, variables):
                yield variables
        elif isinstance(node, _COMPREHENSIONS):
            for one in self._passes(node.generators, below[0], variables):
                yield from self._failing_passes(below, one)
        elif all(self._is_true(test, variables) is wanted for test, wanted in _conditions(node, below[0])):
            yield from self._failing_passes(below, variables)

    def _passes(self, loops: list[Any], goal: ast.expr, variables: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The variables each time that the loops come to the goal."""
        if not loops or loops[0].iter is goal:
            yield variables
            return
        loop, *inner = loops
        tests = loop.ifs[: loop.ifs.index(goal)] if goal in loop.ifs else loop.ifs
        for item in self._items(loop.iter, variables):
            if time.monotonic() > self._deadline:
                raise Unknown
            bound = {**variables, **_unpack(loop.target, item)}
            if all(self._is_true(test, bound) for test in tests):
                yield from self._passes([] if goal in loop.ifs else inner, goal, bound)

    def _items(self, node: ast.expr, variables: dict[str, Any]) -> Any:
        evaluator = Evaluator(self._frame, variables)
        if isinstance(node, ast.Call) and not node.keywords:
            function = evaluator.of(node.func)
            if function is zip:
                return zip(*[self._items(one, variables) for one in node.args])
            if function is enumerate:
                start = evaluator.of(node.args[1]) if node.args[1:] else 0
                if type(start) is not int:  # its `__index__` could be the user's
                    raise Unknown
                return enumerate(self._items(node.args[0], variables), start)
        return _collection(evaluator.of(node))

    def _is_true(self, test: ast.expr, variables: dict[str, Any]) -> bool:
        value = Evaluator(self._frame, variables).of(test)
        if not is_inert(value) or kind_of(value) in DATA_KINDS:
            raise Unknown
        return bool(value)

    def _fails(self, node: ast.expr, variables: dict[str, Any]) -> bool:
        """Raises Unknown where it cannot be told, since a later pass that fails would be the wrong one."""
        evaluator = Evaluator(self._frame, variables)
        with suppress(Unknown):
            evaluator.of(node)
            return False
        raised, real = evaluator.failures[node], type(self._error)
        if isinstance(raised, Absent):
            is_same = real is (AttributeError if isinstance(node, ast.Attribute) else KeyError)
        else:
            is_same = type(raised) is real and str(raised) == str(self._error)
        if not is_same:
            raise Unknown
        return True


def _conditions(node: ast.expr, part: ast.expr) -> list[tuple[ast.expr, bool]]:
    """What must be true or false for a node to evaluate this part of itself."""
    if isinstance(node, ast.IfExp) and part is not node.test:
        return [(node.test, part is node.body)]
    if isinstance(node, ast.BoolOp):
        return [(one, isinstance(node.op, ast.And)) for one in node.values[: node.values.index(part)]]
    return []


def _collection(value: Any) -> Any:
    if type(value) not in _COLLECTIONS and not (kind_of(value) in DATA_KINDS and is_inert(value) and value.ndim):
        raise Unknown
    return value


def _unpack(target: ast.expr, item: Any) -> dict[str, Any]:
    if isinstance(target, ast.Name):
        return {target.id: item}
    if not isinstance(target, (ast.Tuple, ast.List)) or len(_collection(item)) != len(target.elts):
        raise Unknown
    return {name: value for pair in zip(target.elts, item) for name, value in _unpack(*pair).items()}
