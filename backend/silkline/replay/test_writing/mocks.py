"""Rebuilds, from the expressions in a run's log, what the fakes were, and writes that as mocks."""

import ast
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from silkline.protocol.runs import RunResult
from silkline.replay.spot.targets import last_name
from silkline.replay.test_writing.document import bracketed
from silkline.runtime.fakes.defaults import BYTES


def _parts() -> "defaultdict[str, Part]":
    return defaultdict(Part)


@dataclass(eq=False)
class Part:
    members: "defaultdict[str, Part]" = field(default_factory=_parts)
    items: "defaultdict[str, Part]" = field(default_factory=_parts)  # by the source of the key
    results: "defaultdict[str, Part]" = field(default_factory=_parts)  # by the source of the call
    answers: list["Part"] = field(default_factory=list)  # the results, in the order of the calls
    is_awaited: bool = False
    parsed: "Part | None" = None  # what `json.loads` made of it
    is_bytes: bool = False
    value: str | None = None
    length: str | None = None
    truth: str | None = None
    holds: dict[str, str] = field(default_factory=dict)  # what `in` said of each key

    def source(self) -> str:
        if self.value is not None:
            return self.value
        if self.parsed:
            return f"json.dumps({self.parsed.source()})" + ".encode()" * self.is_bytes
        data = self._data()
        members = [f"{name}={part.source()}" for name, part in self.members.items()]
        if data and not (members or self.results or self.truth == "False"):
            return data
        special: dict[str, str | None] = {"__bool__.return_value": self.truth} if self.truth == "False" else {}
        if data:
            special["__getitem__.side_effect"] = f"{data}.__getitem__"
            special["__contains__.side_effect"] = f"{data}.__contains__" if self.holds else None
        if self.length:
            special |= {"__iter__.return_value": data, "__aiter__.return_value": data}
            special |= {"__len__.return_value": self.length}
        entries = [f"{name!r}: {value}" for name, value in special.items() if value]
        members += [*self._answers(), *([bracketed("**{", entries, "}")] if entries else [])]
        return bracketed("mock.AsyncMock(" if self.is_awaited else "stand_in(", members, ")")

    def _data(self) -> str | None:
        present = {key: Part() for key, answer in self.holds.items() if answer == "True"}
        items = {**present, **self.items}
        count = int(self.length) if self.length and self.length.isdigit() else None
        if count is not None and all(key.isdigit() for key in items):
            count = max([count, *(int(key) + 1 for key in items)])
            return bracketed("[", [items.get(str(index), Part()).source() for index in range(count)], "]")
        entries = [f"{key}: {part.source()}" for key, part in items.items()]
        return bracketed("{", entries, "}") if entries or self.holds else None

    def _answers(self) -> list[str]:
        answers = self.answers or list(self.results.values())
        written = {part: part.source() for part in dict.fromkeys(answers)}
        first = next(iter(written.values()), None)
        if first is None:
            return []
        if len(written) == 1 or (len(set(written.values())) == 1 and "side_effect=" not in first):
            return [f"return_value={first}"]
        return [bracketed("side_effect=[", [written[part] for part in answers], "]")]


@dataclass
class Patch:
    name: str  # as the library spells it
    part: Part
    targets: list[str] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)


class Mocks:
    def __init__(self, run: RunResult, rewrite: Callable[[str], str]) -> None:
        """`rewrite` turns the source of a value into source for the test."""
        self.patches: dict[str, Patch] = {}
        self.variables: dict[str, str] = {}  # of the environment
        self.modules: dict[str, Part] = {}  # secret ones, by the source of their names
        self._top = Part()
        for call in run.intercepted:
            self._add_call(_parse(call.call), call.target)
        for one in run.invented:
            self._add_value(_parse(one.expression), rewrite(one.value))

    def part(self, node: ast.expr) -> Part:
        match node:
            case ast.Call(ast.Attribute(ast.Name("json"), "loads"), [inner]):
                text = self.part(inner)
                text.parsed, text.is_bytes = text.parsed or Part(), bool(BYTES.fullmatch(last_name(inner)))
                return text.parsed
            case ast.Call(inner):
                return self.part(inner).results[ast.unparse(node)]
            case ast.Attribute(inner, name):
                return self.part(inner).members[name]
            case ast.Subscript(inner, key):
                return self.part(inner).items[ast.unparse(key)]
        return self._top.members[ast.unparse(node)]

    def _add_call(self, node: ast.expr, target: str) -> None:
        call = node.value if isinstance(node, ast.Await) else node
        if not isinstance(call, ast.Call):
            return
        if ast.unparse(call.func) == "__import__":
            self.modules[ast.unparse(call.args[0])] = self.part(call)
            return
        called = self.part(call.func)
        called.answers.append(self.part(call))
        called.is_awaited |= call is not node
        if target and "(" not in (name := ast.unparse(call.func)):
            patch = self.patches.setdefault(name, Patch(name, called))
            patch.calls.append(call)
            patch.targets += [target] * (target not in patch.targets)

    def _add_value(self, node: ast.expr, value: str) -> None:
        match node:
            case ast.Subscript(ast.Attribute(ast.Name("os"), "environ"), ast.Constant(str(name))):
                self.variables[name] = value
            case ast.Call(ast.Name("len"), [inner]):
                self.part(inner).length = value
            case ast.Call(ast.Name("bool"), [inner]):
                self.part(inner).truth = value
            case ast.Compare(key, _, [inner]):
                self.part(inner).holds[ast.unparse(key)] = value
            case _:
                self.part(node).value = value


def _parse(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body
