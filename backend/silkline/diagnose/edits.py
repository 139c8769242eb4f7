"""The small edits from which fixes are built. Each leaves all other text as the user wrote it."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import indent

from silkline.diagnose.program import Program, end_position, parse, position
from silkline.protocol.patches import Change
from silkline.text.lines import leading_space
from silkline.text.syntax import first_line

# From the loosest binding to the tightest. Anything else is an atom.
_PRECEDENCE: list[tuple[type, ...]] = [
    (ast.NamedExpr, ast.Lambda, ast.IfExp), (ast.Or,), (ast.And,), (ast.Not,), (ast.Compare,), (ast.BitOr,),
    (ast.BitXor,), (ast.BitAnd,), (ast.LShift, ast.RShift), (ast.Add, ast.Sub),
    (ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult), (ast.USub, ast.UAdd, ast.Invert), (ast.Pow,), (ast.Await,),
]  # fmt: skip
_ATOM = len(_PRECEDENCE)
COMPARISON_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}


@dataclass(frozen=True, order=True)
class Edit:
    source: str
    start: int
    end: int
    text: str


def precedence(node: ast.AST) -> int:
    operator = getattr(node, "op", node)
    return next((level for level, kinds in enumerate(_PRECEDENCE) if isinstance(operator, kinds)), _ATOM)


class Edits:
    def __init__(self, program: Program) -> None:
        self._program = program

    def replace(self, node: ast.AST, code: str) -> Edit:
        """Puts code in the node's place, in brackets if it would otherwise bind wrongly."""
        source, start, end = self._program.extent(node)
        text = self._program.sources[source].text
        is_bracketed = text[start - 1 : start] == "(" and text[end : end + 1] == ")"
        if isinstance(node, ast.expr) and not is_bracketed and _level(code) < self._level_needed(node):
            code = f"({code})"
        if isinstance(node, ast.stmt):
            code = code.replace("\n", "\n" + self._indentation(node)) if "\n" not in text[start:end] else code
        return Edit(source, start, end, code)

    def operand(self, node: ast.expr) -> str:
        """The node's text, in brackets unless it can take `.name` or `[...]` as it is."""
        text = self._program.text(node)
        is_bare_tuple = isinstance(node, ast.Tuple) and not text.startswith("(")
        is_number = isinstance(node, ast.Constant) and isinstance(node.value, int)
        return f"({text})" if precedence(node) < _ATOM or is_bare_tuple or is_number else text

    def append(self, node: ast.expr, suffix: str) -> Edit:
        """`x` becomes `x.long()` or `x[:, None]`."""
        return self.replace(node, self.operand(node) + suffix)

    def wrap(self, node: ast.expr, function: str, *more_arguments: str) -> Edit:
        """`x` becomes `str(x)`."""
        return self.replace(node, f"{function}({', '.join([self._program.text(node), *more_arguments])})")

    def rename(self, node: ast.Attribute | ast.keyword | ast.Name, name: str) -> Edit:
        """Changes only the attribute's, keyword's or variable's name."""
        source, start, end = self._program.extent(node)
        if isinstance(node, ast.Attribute):
            return Edit(source, end - len(node.attr), end, name)
        return Edit(source, start, start + len(node.arg or "") if isinstance(node, ast.keyword) else end, name)

    def literal(self, value: object, like: ast.AST) -> str:
        """Source text for a value, with the quotes of the string `like`, or else those that its source uses."""
        text = repr(value)
        sample = self._program.text(like) if isinstance(like, ast.Constant) else self._program.source_of(like).text
        double = sample.count('"') >= sample.count("'")
        if outer := self._program.enclosing(like, ast.JoinedStr):
            double = self._program.text(outer).endswith("'")  # before 3.12 it cannot repeat its own quotes
        plain = '"' not in text and "\\'" not in text
        return text.replace("'", '"') if double and plain else text

    def set_value(self, node: ast.expr, value: object) -> Edit:
        return self.replace(node, self.literal(value, node))

    def set_operator(self, node: ast.BinOp | ast.AugAssign, sign: str) -> Edit:
        """`/` becomes `//`; the caller makes sure that both bind alike."""
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        source, _, start = self._program.extent(left)
        between = self._program.sources[source].text[start : self._program.extent(right)[1]]
        found = re.search(r"[-+*/%@&|^<>]+", re.sub(r"#.*", lambda comment: " " * len(comment[0]), between))
        assert found
        return Edit(source, start + found.start(), start + found.end(), sign)

    def set_keyword(self, call: ast.Call, name: str, code: str) -> Edit:
        given = next((keyword.value for keyword in call.keywords if keyword.arg == name), None)
        return self.replace(given, code) if given else self.add_argument(call, f"{name}={code}")

    def add_argument(self, call: ast.Call, code: str) -> Edit:
        """Adds it after all others."""
        source, _, end = self._program.extent(call)
        parts = self._argument_extents(call)
        if not parts:
            return Edit(source, end - 1, end - 1, code)
        if parts[-1][1] == end:  # a lone generator shares the call's brackets
            return Edit(source, parts[-1][0], end, f"({self._program.text(call.args[0])}, {code})")
        return Edit(source, parts[-1][1], parts[-1][1], f", {code}")

    def remove_argument(self, call: ast.Call, part: ast.expr | ast.keyword) -> Edit:
        source, start, end = self._program.extent(part)
        parts = self._argument_extents(call)
        index = next(i for i, (left, right) in enumerate(parts) if left <= start and end <= right)
        if index:
            return Edit(source, parts[index - 1][1], parts[index][1], "")
        return Edit(source, parts[0][0], parts[1][0] if len(parts) > 1 else self._program.extent(call)[2] - 1, "")

    def insert_before(self, node: ast.AST, code: str) -> Edit:
        """New lines above the statement that holds the node, at its indentation."""
        statement = self._program.statement(node)
        first = first_line(statement)
        return self._insert(self._program.source_of(node).name, first, indent(code, self._indentation(statement)))

    def insert_after(self, node: ast.AST, code: str) -> Edit:
        statement = self._program.statement(node)
        line = end_position(statement)[0] + 1
        return self._insert(self._program.source_of(node).name, line, indent(code, self._indentation(statement)))

    def remove_statement(self, node: ast.AST) -> Edit:
        """Takes out its whole lines. This is for moving a statement: deleting one is not a fix."""
        statement, source = self._program.statement(node), self._program.source_of(node).name
        first = first_line(statement)
        return Edit(
            source,
            self._program.offset(source, first),
            self._program.offset(source, end_position(statement)[0] + 1),
            "",
        )

    def add_import(self, use: ast.AST, code: str) -> Edit:
        """Adds an import after those at the top of the source that holds `use`."""
        body = self._program.tree(self._program.source_of(use).name).body
        previous = None
        for statement in body:
            is_docstring = previous is None and isinstance(getattr(statement, "value", None), ast.Constant)
            is_heading = isinstance(statement, ast.Import | ast.ImportFrom) or (
                is_docstring and isinstance(statement, ast.Expr)
            )
            if not is_heading or end_position(statement)[0] >= position(use)[0]:
                break
            previous = statement
        return self.insert_after(previous, code) if previous else self.insert_before(body[0], code)

    def replace_line(self, source: str, number: int, code: str) -> Edit:
        """For sources that do not parse. `code` has its own indentation."""
        start = self._program.offset(source, number)
        return Edit(source, start, start + len(self._program.line(source, number)), code)

    def changes(self, edits: Iterable[Edit]) -> list[Change]:
        """What the edits do to each source. They must not overlap."""
        texts: dict[str, str] = {}
        limits: dict[str, int] = {}
        # Last first, so that positions hold; insertions at one place keep their given order.
        for edit in sorted(dict.fromkeys(edits), key=lambda one: (one.start, one.end))[::-1]:
            text = texts.get(edit.source, self._program.sources[edit.source].text)
            if edit.end > limits.get(edit.source, edit.end):
                raise ValueError(f"Edits overlap at {edit}")
            texts[edit.source], limits[edit.source] = text[: edit.start] + edit.text + text[edit.end :], edit.start
        return [
            Change(source=name, before=self._program.sources[name].text, after=text) for name, text in texts.items()
        ]

    def _insert(self, source: str, line: int, code: str) -> Edit:
        at = self._program.offset(source, line)
        starts_a_line = at == 0 or self._program.sources[source].text[at - 1] == "\n"
        return Edit(source, at, at, f"{code}\n" if starts_a_line else f"\n{code}")

    def _indentation(self, statement: ast.stmt) -> str:
        return leading_space(self._program.line(self._program.source_of(statement).name, statement.lineno))

    def _argument_extents(self, call: ast.Call) -> list[tuple[int, int]]:
        """Where each argument starts and ends, with any brackets of its own."""
        source, _, call_end = self._program.extent(call)
        text = self._program.sources[source].text
        extents = []
        for _, start, end in sorted(self._program.extent(part) for part in (*call.args, *call.keywords)):
            while (closing := re.compile(r"\s*\)").match(text, end)) and closing.end() < call_end:
                start, end = text.rindex("(", 0, start), closing.end()
            extents.append((start, end))
        return extents

    def _level_needed(self, node: ast.expr) -> int:
        match parent := self._program.parent(node):
            case ast.Attribute() | ast.Await():
                return _ATOM
            case ast.Subscript(value=first) | ast.Call(func=first) if first is node:
                return _ATOM
            case ast.BinOp(left=left, op=operator):
                groups_first = (left is node) != isinstance(operator, ast.Pow)
                return precedence(parent) + (not groups_first)
            case ast.UnaryOp() | ast.BoolOp():
                return precedence(parent)
            case ast.Compare() | ast.IfExp():
                return precedence(parent) + 1
        return 0


def _level(code: str) -> int:
    # With an attribute after it, an atom or anything already in brackets parses as one attribute access.
    match parse(f"({code} .x)"), parse(f"({code})"):
        case ast.Module(body=[ast.Expr(value=ast.Attribute())]), _:
            return _ATOM
        case _, ast.Module(body=[ast.Expr(value=value)]):
            return precedence(value)
    return _ATOM
