"""Calls as text: the one that a run makes, and those that the project already has."""

import ast
import os
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from silkline.protocol.errors import BadInput
from silkline.replay.spot.targets import Target, last_name
from silkline.replay.statements import parse

MOST_CALLS, MOST_FOLDERS, LARGEST_TEST = 3, 500, 500_000
_GETTERS = {"property": "fget", "cached_property": "func"}
_PREFIXES = {"position": "", "star": "*", "double_star": "**"}


@dataclass(frozen=True)
class Argument:
    name: str
    expression: str
    passing: Literal["position", "keyword", "star", "double_star"]


def arguments_for(target: Target, inputs: dict[str, str]) -> list[Argument]:
    """Raises BadInput for an input that is no expression, or has no parameter, and for one that is missing."""
    names = [parameter.name for parameter in target.parameters]
    for name, text in inputs.items():
        if name not in names:
            known = f"Its parameters are {', '.join(names)}." if names else "It takes none."
            raise BadInput(f"{target.qualname} has no parameter {name}.", known)
        check_expression(text, f"The input for {name}")
    # A value that can only go by position needs all before it to go so too.
    by_position = [
        n for n, one in enumerate(target.parameters) if one.kind in ("positional", "star") and one.name in inputs
    ]
    arguments, has_gap = [], False
    for number, one in enumerate(target.parameters):
        expression = inputs.get(one.name, one.default if number < max(by_position, default=0) else None)
        if expression is None and one.default is None and "star" not in one.kind:
            raise BadInput(f"{target.qualname} needs an input for {one.name}.")
        if expression is None:
            has_gap = True
        elif one.kind == "star" or one.kind == "double_star":
            arguments.append(Argument(one.name, expression.strip(), one.kind))
        else:
            by_name = has_gap or one.kind == "keyword"
            arguments.append(Argument(one.name, expression.strip(), "keyword" if by_name else "position"))
    return arguments


def check_expression(text: str, what: str) -> None:
    try:
        ast.parse(text.strip(), "<replayed>", mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise BadInput(f"{what} is not a Python expression: {text[:200]!r}.", "Put text in quotes.") from None


def callee(target: Target) -> str:
    """An expression for what is called. A method takes its `self` as the first argument."""
    if target.is_constructor or not target.classes:
        return target.owner or target.qualname
    accessor = [_GETTERS[name] for name in target.decorators if name in _GETTERS] or target.qualname.split(".")[
        len(target.classes) + 1 :
    ]
    return ".".join([target.owner, _attribute(target), *accessor])


def call_text(target: Target, arguments: list[Argument]) -> str:
    """As a person would write it."""
    parts = [_PREFIXES.get(one.passing, f"{one.name}=") + _operand(one.expression) for one in arguments]
    if not (target.takes_self and arguments and arguments[0].passing == "position") or _is_setter(target):
        return f"{callee(target)}({', '.join(parts)})"
    member = ast.unparse(ast.Attribute(ast.parse(arguments[0].expression, mode="eval").body, _attribute(target)))
    return member if _GETTERS.keys() & target.decorators else f"{member}({', '.join(parts[1:])})"


def calls_in(tree: ast.AST, target: Target) -> Iterator[ast.Call]:
    name = target.classes[-1].name if target.is_constructor else target.node.name
    own = set(ast.walk(target.node))
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node) == name and node not in own:
            yield node


def calls_in_tests(target: Target, project: Path) -> list[str]:
    """Up to three calls, from the tests that mention the function's module. This reads the disk."""
    return list(islice(_calls_in_tests(target, project), MOST_CALLS))


def _calls_in_tests(target: Target, project: Path) -> Iterator[str]:
    path = target.file
    module = path.parent.name if path.stem == "__init__" else path.stem
    for file in _test_files(project):
        with suppress(OSError, SyntaxError, ValueError), tokenize.open(file) as stream:
            text = stream.read(LARGEST_TEST)
            if target.node.name in text and module in text + file.name:
                yield from dict.fromkeys(map(ast.unparse, calls_in(parse(text), target)))


def _test_files(project: Path) -> Iterator[Path]:
    for folder, folders, files in islice(os.walk(project), MOST_FOLDERS):
        wanted = [] if "pyvenv.cfg" in files else [n for n in folders if n[0] not in "._" and n != "node_modules"]
        folders[:] = sorted(wanted, key=lambda name: (not name.startswith("test"), name))
        for name in sorted(files):
            if name.endswith("_test.py") or (name.startswith("test") and name.endswith(".py")):
                yield Path(folder, name)


def _is_setter(target: Target) -> bool:
    return not target.qualname.endswith(f".{target.node.name}")


def _attribute(target: Target) -> str:
    name = target.node.name
    is_private = name.startswith("__") and not name.endswith("__")
    return f"_{target.classes[-1].name.lstrip('_')}{name}" if is_private else name


def _operand(expression: str) -> str:
    """With no comment, and with brackets around a bare tuple."""
    return ast.unparse(ast.parse(expression, "<replayed>", mode="eval"))
