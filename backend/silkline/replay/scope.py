"""Carries what the user's functions do over to the statements that call them."""

import ast
import re

from silkline.replay.effects import Effects, Function, Reader
from silkline.replay.statements import Statement, statements_in
from silkline.text.syntax import FunctionNode, functions_in, parameter_names


class Scope:
    """What is known of the code around the statements. It must be asked about them in the order they ran."""

    def __init__(self, code: list[ast.stmt], other_modules: list[ast.stmt], libraries: set[str]) -> None:
        self._libraries = libraries
        self._functions = _Functions(code, other_modules, libraries)
        self._aliases: dict[str, set[str]] = {}

    def effects(self, statement: Statement, *, failed: bool = False) -> Effects:
        """With `failed`, leave out the statement's last act, which it cannot have got to."""
        if statement.nodes is None:
            return Effects(reads=set(re.findall(r"[^\W\d]\w*", statement.text)))
        reader = Reader(self._functions, self._libraries, self._aliases)
        match statement.nodes:
            case [ast.Expr(value) | ast.Assign([ast.Name()], value)] if failed:
                reader.unfinished_call = value
                reader.visit(value)
            case [ast.Assign([_], value) | ast.AugAssign(value=value) | ast.AnnAssign(value=value)] if failed:
                reader.read([value] if value else [])
            case nodes:
                reader.read(nodes)
        return reader.effects


class _Functions:
    """Reads a function when it is first asked for, and again whenever more is learnt of one that it uses."""

    def __init__(self, code: list[ast.stmt], other_modules: list[ast.stmt], libraries: set[str]) -> None:
        self._libraries = libraries
        self._definitions: dict[str, list[tuple[FunctionNode, bool, bool]]] = {}
        self._methods: dict[str, list[str]] = {}
        for statements, shares_globals in (code, True), (other_modules, False):
            for node, classes in functions_in(statements):
                self._definitions.setdefault(node.name, []).append((node, bool(classes), shares_globals))
                if classes:
                    self._methods.setdefault(classes[-1].name, []).append(node.name)
        self._known: dict[str, Function] = {}
        self._users: dict[str, dict[str, None]] = {}
        self._unread: list[str] = []
        self._reading: str | None = None

    def __contains__(self, name: str) -> bool:
        return name in self._definitions or name in self._methods

    def get(self, name: str) -> Function | None:
        if name not in self:
            return None
        if name not in self._known:
            self._known[name], self._users[name] = Function(), {}
            self._unread.append(name)
        if self._reading:
            self._users[name][self._reading] = None
        else:
            self._settle()
        return self._known[name]

    def _settle(self) -> None:
        """All are read once before any is read again, the last found first, so that a chain needs two passes."""
        stale: dict[str, None] = {}  # a set that keeps its order
        try:
            while self._unread or stale:
                self._reading = self._unread.pop() if self._unread else stale.popitem()[0]
                if self._learn(self._reading):
                    stale |= self._users[self._reading]
        finally:
            self._reading = None

    def _learn(self, name: str) -> bool:
        """Whether anything was new."""
        function = self._known[name]
        known = len(function.reads) + len(function.changes) + len(function.changed_arguments)
        for definition in self._definitions.get(name, ()):
            self._read(function, *definition)
        for method in filter(None, map(self.get, self._methods.get(name, ()))):
            function.reads |= method.reads
        return known != len(function.reads) + len(function.changes) + len(function.changed_arguments)

    def _read(self, function: Function, node: FunctionNode, is_method: bool, shares_globals: bool) -> None:
        reader = Reader(self, self._libraries, {})
        reader.read(node.body)
        found = reader.effects
        parameters = parameter_names(node.args)
        own = (found.binds | set(parameters)) - declared_global(node)
        for position, name in enumerate(parameters, start=-1 if is_method else 0):
            if name in found.changes:
                function.changed_arguments |= {position, name}
        if shares_globals:
            function.reads |= found.reads - own
            function.changes |= found.writes - own


def declared_global(code: ast.AST) -> set[str]:
    return {name for node in statements_in(code) if isinstance(node, ast.Global) for name in node.names}
