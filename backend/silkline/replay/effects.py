"""Which global names a statement reads, binds and changes, as far as its text shows."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Protocol

from silkline.replay.statements import parse
from silkline.text.syntax import parameter_names

_CHANGING_METHODS = re.compile(
    r"append(left)?|extend(left)?|insert|pop(left|item)?|remove|discard|clear|add|update|setdefault|sort"
    r"|reverse|rotate|put|get_nowait|fill|resize|(partial_)?fit(_transform|_predict)?|step|backward"
    r"|load_state_dict|[a-z]\w*[a-z]_"  # the last is PyTorch's sign of working in place
)
_CHANGING_FUNCTIONS = {"next", "setattr", "delattr", "shuffle", "heappop", "heappush", "heapify", "copyto"}
_SETTINGS = re.compile(r"(manual_)?seed|set_\w+|seterr|filterwarnings|simplefilter|use")
_ONLY_SHOWING = {"print", "display", "head", "tail", "info", "describe", "summary", "plot", "hist", "show"}
_PASSING_ITEMS_ON = {"enumerate", "zip", "reversed", "sorted", "list", "items", "values", "get"}
_CODE_MAGICS = {"time", "capture", "prun"}


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)  # before the statement itself has bound them
    binds: set[str] = field(default_factory=set)  # on some path through it
    always_binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # in place, in a way that we know
    touches: set[str] = field(default_factory=set)  # kept in another value, or given to a call for its effect

    @property
    def writes(self) -> set[str]:
        return self.binds | self.changes


@dataclass
class Function:
    """What a call does, for all of the user's functions and methods that have one name."""

    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    changed_arguments: set[int | str] = field(default_factory=set)  # positions and keywords; `self` is -1


class Functions(Protocol):
    def __contains__(self, name: str) -> bool: ...

    def get(self, name: str) -> Function | None: ...


class Reader(ast.NodeVisitor):
    """Walks code in the order in which it runs."""

    def __init__(self, functions: Functions, libraries: set[str], aliases: dict[str, set[str]]) -> None:
        self.effects = Effects()
        self.unfinished_call: ast.expr | None = None
        self._functions = functions
        self._libraries = libraries  # the names that library modules go by
        self._aliases = aliases

    def read(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._bind(name)
            case ast.Name(name, context):
                self._use(name)
                if isinstance(context, ast.Del):
                    self.effects.changes.add(name)
            case ast.Attribute() | ast.Subscript():
                self._visit_part(node)
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, annotation, value):
                self.visit(annotation)
                if value:
                    self._assign([target], value)
            case ast.NamedExpr(target, value):
                self._assign([target], value)
            case ast.AugAssign(target, _, value):
                self.read([value, ast.Name(target.id, ast.Load()) if isinstance(target, ast.Name) else target])
                self._change(target)
            case ast.Import(names) | ast.ImportFrom(names=names):
                for alias in names:
                    self._bind(alias.asname or alias.name.partition(".")[0])
            case ast.Call():
                self._visit_call(node)
            case ast.Expr(ast.Call(function, arguments) as call):
                self.visit(call)
                if _last_name(function) not in _ONLY_SHOWING:
                    given = [function.value] if isinstance(function, ast.Attribute) else arguments
                    self.effects.touches |= {n for part in given for n in _roots(part)} - self._libraries
            case ast.Constant(str(text)):
                self.effects.reads.update(re.findall(r"(?<!\w)@(\w+)", text))  # as in DataFrame.query
            case _:
                self._visit_block(node)

    visit_Constant = generic_visit

    def _visit_block(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.read([*node.decorator_list, node.args, node.returns])
                self._bind(node.name)
                if node.name not in self._functions:  # nested, so it runs as part of this code
                    self._visit_inner(parameter_names(node.args), node.body)
            case ast.ClassDef():
                self.read([*node.decorator_list, *node.bases, *node.keywords])
                self._visit_inner([], node.body)
                self._bind(node.name)
            case ast.Lambda(arguments, body):
                self.visit(arguments)
                self._visit_inner(parameter_names(arguments), [body])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._visit_inner([], [*node.generators, node.elt])
            case ast.DictComp():
                self._visit_inner([], [*node.generators, node.key, node.value])
            case ast.comprehension(target, items, conditions):
                self._assign([target], items)
                self.read(conditions)
            case ast.For() | ast.AsyncFor():
                with self._perhaps():
                    self._assign([node.target], node.iter)
                    self.read([*node.body, *node.orelse])
            case ast.If() | ast.While():
                self.visit(node.test)
                self._visit_branches([node.body, node.orelse])
            case ast.Try() | ast.TryStar():
                self._visit_branches([node.body + node.orelse, *([handler] for handler in node.handlers)])
                self.read(node.finalbody)
            case ast.Match(subject, cases):
                self.visit(subject)
                self._visit_branches([[], *([case] for case in cases)])
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                self._bind(name)
                super().generic_visit(node)
            case _:
                super().generic_visit(node)

    @contextmanager
    def _perhaps(self) -> Iterator[None]:
        bound = set(self.effects.always_binds)
        yield
        self.effects.always_binds = bound

    def _visit_branches(self, branches: Iterable[Iterable[ast.AST]]) -> None:
        bound = []
        for branch in branches:
            with self._perhaps():
                self.read(branch)
                bound.append(self.effects.always_binds)
        self.effects.always_binds = set.intersection(*bound)

    def _visit_inner(self, own: list[str], nodes: Iterable[ast.AST]) -> None:
        inner = Reader(self._functions, self._libraries, dict(self._aliases))
        for name in own:
            inner._bind(name)
        inner.read(nodes)
        self.effects.reads |= inner.effects.reads - self.effects.always_binds
        self.effects.changes |= inner.effects.changes - inner.effects.binds

    def _visit_part(self, node: ast.Attribute | ast.Subscript) -> None:
        super().generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            self._change(node)
        elif isinstance(node, ast.Attribute):
            self._use_function(node.attr)

    def _visit_call(self, call: ast.Call) -> None:
        super().generic_visit(call)
        name = _last_name(call.func)
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        given: dict[object, ast.expr | None] = dict(enumerate([receiver, *call.args], start=-1))
        given.update((keyword.arg, keyword.value) for keyword in call.keywords)
        changed = set((self._functions.get(name) or Function()).changed_arguments)
        if receiver and _roots(receiver) & self._libraries:
            changed = set()
            if _SETTINGS.fullmatch(name) or name == "update":
                self.effects.changes |= _roots(receiver)
        elif call is not self.unfinished_call and (_CHANGING_METHODS.fullmatch(name) or "inplace" in given):
            changed.add(-1)
        if call is not self.unfinished_call:
            changed |= {"out", 0} if name in _CHANGING_FUNCTIONS else {"out"}
        for key in changed:
            if argument := given.get(key):
                self._change(argument)
        match call.args:
            case [ast.Constant(str(magic)), *_, ast.Constant(str(code))] if name.endswith("_magic"):
                with suppress(SyntaxError):
                    self.read(parse(code).body if magic in _CODE_MAGICS else [])

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        self.visit(value)
        held = self._with_aliases(self._held(value))
        self.effects.touches |= held  # if they are made again, their new holder must be too
        shared = held | self._with_aliases(_roots(value)) - self._libraries
        for target in targets:
            self.visit(target)
            for part in ast.walk(target):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    self._aliases[part.id] = shared
                    for name in held:
                        self._aliases[name] = {*self._aliases.get(name, ()), part.id}

    def _held(self, node: ast.expr) -> set[str]:
        """The variables whose whole objects this value is or holds. A change to either shows in both."""
        match node:
            case ast.Name(name):
                return {name} - self._libraries
            case ast.Tuple(parts) | ast.List(parts) | ast.Dict(values=parts):
                return {name for part in parts for name in self._held(part)}
            case ast.Call(ast.Name(name), parts, keywords) if name[0].isupper() and name in self._functions:
                return self._held(ast.List([*parts, *(keyword.value for keyword in keywords)], ast.Load()))
        return set()

    def _bind(self, name: str) -> None:
        self.effects.binds.add(name)
        self.effects.always_binds.add(name)
        self._aliases.pop(name, None)

    def _use(self, name: str) -> None:
        if name not in self.effects.always_binds:
            self.effects.reads.add(name)
        self._use_function(name)

    def _use_function(self, name: str) -> None:
        if function := self._functions.get(name):
            self.effects.reads |= function.reads - self.effects.always_binds
            self.effects.changes |= function.changes

    def _change(self, node: ast.expr) -> None:
        self.effects.changes |= self._with_aliases(_roots(node))

    def _with_aliases(self, names: set[str]) -> set[str]:
        return names.union(*(self._aliases.get(name, ()) for name in names))


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _roots(node: ast.expr) -> set[str]:
    """The variables whose objects this expression may be, or be a part of."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Subscript(slice=ast.Compare() | ast.BinOp(op=ast.BitAnd() | ast.BitOr()), ctx=ast.Load()):
            return set()  # a mask gives a copy
        case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
            return _roots(value)
        case ast.Tuple(parts) | ast.List(parts):
            return {name for part in parts for name in _roots(part)}
        case ast.Call(function, arguments) if _last_name(function) in _PASSING_ITEMS_ON:
            parts = [function.value] if isinstance(function, ast.Attribute) else arguments
            return {name for part in parts for name in _roots(part)}
    return set()
