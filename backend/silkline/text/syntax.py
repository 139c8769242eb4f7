"""Python's syntax trees."""

import ast

# All that `ast.parse` raises for bad code. A MemoryError is how the parser says that its own stack is full.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Definition = FunctionNode | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def first_line(statement: ast.stmt) -> int:
    """With its decorators."""
    return min(one.lineno for one in (statement, *getattr(statement, "decorator_list", ())))


def names_in(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
