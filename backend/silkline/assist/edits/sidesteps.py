"""Edits that get past an error by changing or skipping data. Only the user knows whether that is right."""

import ast
from collections import Counter

from silkline.assist.edits.syntax import nodes, statements
from silkline.protocol.patches import Change

_FILLS = "puts a made-up value in the place of missing ones, which changes the result."
_DROPS = "leaves out data that has missing values, which changes the result."
_FALLS_BACK = "uses another value where the key is missing."
_CALLS = {
    **dict.fromkeys(("fillna", "nan_to_num", "ffill", "bfill", "interpolate", "SimpleImputer"), _FILLS),
    "dropna": _DROPS,
    "get": _FALLS_BACK,
}
_LEAVES = (ast.Continue, ast.Break, ast.Return)


def how_it_may_hide(changes: list[Change], failing: list[tuple[str, str]]) -> str:
    """A sentence, or nothing. `failing` has the source and code of the user's frames."""
    added: Counter[str] = Counter()
    for change in changes:
        code = {code.strip() for source, code in failing if source == change.source}
        added.update(_sidesteps(change.after, code))
        added.subtract(_sidesteps(change.before, code))
    return next(iter(+added), "")


def _sidesteps(text: str, failing: set[str]) -> list[str]:
    tree = list(nodes(statements(text)))
    lines = {number for number, line in enumerate(text.split("\n"), 1) if line.strip() in failing}
    stored = {_read(one.value) for one in tree if isinstance(one, ast.Subscript) and isinstance(one.ctx, ast.Store)}
    found = []
    for node in tree:
        match node:
            case ast.Call(ast.Attribute(table, "get"), given) if len(given) != 2 or _read(table) in stored:
                pass  # a request, or a count
            case ast.Call(ast.Attribute(_, name) | ast.Name(name)) if name in _CALLS:
                found.append(f"`{name}` {_CALLS[name]}")
        if any(_skips(node, line) for line in lines):
            found.append("An `if` now skips the failing line in some cases, and the cause of those is still there.")
    return found


def _read(node: ast.expr) -> object:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _skips(node: ast.AST, line: int) -> bool:
    """Whether it is an `if` around the line, or a block in which an `if` leaves before it."""
    if not isinstance(node, ast.stmt) or not node.lineno <= line <= (node.end_lineno or 0):
        return False
    return isinstance(node, ast.If) or any(
        isinstance(one, ast.If) and one.lineno < line and isinstance(one.body[-1], _LEAVES)
        for one in getattr(node, "body", ())
    )
