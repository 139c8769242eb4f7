"""Reads a model's block of assignments as expressions that each stand by themselves."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator

from silkline.assist.edits.reading import read_edits, without_reasoning
from silkline.protocol.errors import BadInput
from silkline.text.syntax import PARSE_ERRORS, names_in

LONGEST_EXPRESSION, LONGEST_TITLE = 20_000, 80
_TITLE = re.compile(r"#+\s*(?:(?:edge )?(?:case )?\d*[.:)]\s*)?(.+)", re.IGNORECASE)


def code_of(reply: str) -> str:
    return "\n".join(textwrap.dedent(edit.new) for edit in read_edits(reply, plain_code=True))


def words_of(reply: str) -> str:
    return without_reasoning(reply).partition("```")[0].strip()


def read_assignments(code: str, names: Collection[str]) -> dict[str, str]:
    return {name: expression for _, name, expression in _assignments(code, names)}


def read_cases(code: str, names: Collection[str]) -> list[tuple[str, dict[str, str]]]:
    """A comment on a line of its own starts a case."""
    titles = {n: found[1] for n, line in enumerate(code.split("\n"), 1) if (found := _TITLE.fullmatch(line))}
    cases: dict[int, dict[str, str]] = {}
    for line, name, expression in _assignments(code, names):
        if start := max((n for n in titles if n < line), default=0):
            cases.setdefault(start, {})[name] = expression
    return [(titles[start].strip()[:LONGEST_TITLE], assigned) for start, assigned in cases.items()]


def _assignments(code: str, names: Collection[str]) -> Iterator[tuple[int, str, str]]:
    """The block's own imports and helper variables are written into the expressions that use them."""
    try:
        statements = ast.parse(code).body
    except PARSE_ERRORS as error:
        raise BadInput(f"The block is not valid Python: {error}.") from None
    known: dict[str, str] = {}
    for statement in statements:
        match statement:
            case ast.Import(aliases):
                known |= {one.asname or one.name.partition(".")[0]: _module(one) for one in aliases}
            case ast.ImportFrom(module, aliases, 0) if module:
                imported = _module(ast.alias(module, module))
                known |= {one.asname or one.name: f"{imported}.{one.name}" for one in aliases if one.name != "*"}
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                known[name] = ast.unparse(_Inlining(known).visit(value))
                if len(known[name]) > LONGEST_EXPRESSION:
                    raise BadInput(f"The value of {name} is too long.")
                if name in names and known[name] != "...":
                    yield statement.lineno, name, known[name]


def _module(alias: ast.alias) -> str:
    _, dot, rest = alias.name.partition(".")
    return f"__import__({alias.name!r})" + (dot + rest if alias.asname else "")


class _Inlining(ast.NodeTransformer):
    def __init__(self, known: dict[str, str]) -> None:
        self._known = known
        self._bound: set[str] = set()  # by a comprehension or lambda

    def visit(self, node: ast.AST) -> ast.AST:
        for loop in getattr(node, "generators", ()):
            self._bound |= names_in(loop.target)
        if isinstance(node, ast.arg):
            self._bound.add(node.arg)
        if isinstance(node, ast.Name) and node.id in self._known and node.id not in self._bound:
            return ast.parse(self._known[node.id], mode="eval").body
        return self.generic_visit(node)
