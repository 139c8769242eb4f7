"""Small questions about Python source, which may be indented or broken."""

import ast
import re
from collections.abc import Iterator

from silkline.runtime.sources import without_magics

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_ASSIGNED_MAGIC = re.compile(r"= *[%!](?=\w)")


def syntax_error(text: str) -> str | None:
    try:
        ast.parse(text)
    except SyntaxError as error:
        return f"{error.msg} (line {error.lineno})"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or type(error).__name__
    return None


def as_python(text: str) -> str:
    """With a number in the place of each magic, if that is what it takes to parse it."""
    return text if syntax_error(text) is None else without_magics(_ASSIGNED_MAGIC.sub("= 0#", text))


def statements(text: str) -> list[ast.stmt] | None:
    """None if the text does not parse."""
    if syntax_error(python := as_python(text)) is None:
        return ast.parse(python).body
    wrapped = as_python(f"if 1:\n{text}")  # dedenting would change the strings in it
    if syntax_error(wrapped) is not None:
        return None
    block, *after = ast.increment_lineno(ast.parse(wrapped), -1).body
    assert isinstance(block, ast.If)
    return block.body + after


def nodes(body: list[ast.stmt] | None) -> Iterator[ast.AST]:
    return (node for statement in body or [] for node in ast.walk(statement))


def definitions(body: list[ast.stmt] | None) -> list[Definition]:
    return [node for node in nodes(body) if isinstance(node, Definition)]


def lines_of(node: ast.stmt) -> range:
    """From 0, with its decorators."""
    first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or first)
