"""Which statement gave a name, an attribute or an item its value."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from silkline.diagnose.program import COMPREHENSIONS, FUNCTIONS, Program, end_position, position

How = Literal["assigned", "unpacked", "updated", "looped", "entered", "parameter", "imported", "defined", "deleted"]
_BINDERS = {
    ast.Name, ast.Attribute, ast.Subscript, ast.arg, ast.alias, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef,
    ast.ExceptHandler, ast.MatchAs,
}  # fmt: skip
_BINDING_WORD = re.compile(r"\b(for|as|import|def|class|del|global|lambda|case)\b")


@dataclass(frozen=True)
class Binding:
    how: How
    target: ast.AST  # the name, attribute, item, parameter, import alias or definition
    value: ast.expr | None  # what was assigned, unpacked, added, looped over or entered


def may_bind(text: str, name: str) -> bool:
    """No only if the name stands nowhere but on the right of `=` or in a call, in plain statements of one line."""
    at = text.find(name)
    while 0 <= at < len(text):
        end = at + len(name)
        if not ((text[end : end + 1] and f"a{text[end]}".isidentifier()) or text[at - 1 : at].isidentifier()):
            stop = text.find("\n", end)
            before, after = text[text.rfind("\n", 0, at) + 1 : at], text[end : stop if stop >= 0 else None]
            line = before + after
            is_whole = line.count("(") == line.count(")") and not after.rstrip().endswith((",", "\\"))
            if "=" in after or not (is_whole and ("=" in before or "(" in line)) or _BINDING_WORD.search(before):
                return True
        at = text.find(name, at + 1)
    return False


class Bindings:
    def __init__(self, program: Program, history: list[str], running: list[ast.AST]) -> None:
        """`history` names the sources that share the console's namespace, oldest first; `running` is the stack."""
        self._program = program
        self._history = history
        self._running = running
        self._indexes: dict[str, dict[tuple[ast.AST, str], list[Binding]]] = {}
        self._binders: dict[tuple[str, int], set[str]] = {}

    def in_scope(self, scope: ast.AST, target: str) -> list[Binding]:
        """Every binding of `target` (`x`, `self.x`, `df['x']`) directly in this scope, in the order of the text."""
        return self._index(self._program.source_of(scope).name).get((scope, target), [])

    def anywhere(self, target: str) -> list[Binding]:
        """Every binding of `target` in any scope of any known source."""
        binders = self._may_bind(target)
        indexes = [self._index(source) for source in list(self._program.sources) if source in binders]
        return [one for index in indexes for (_, name), found in index.items() if name == target for one in found]

    def names_before(self, use: ast.AST) -> list[str]:
        """The variables that the code binds in or around this place, for where there are no live ones to list."""
        scopes = set(self._program.ancestors(use))
        index = self._index(self._program.source_of(use).name)
        return [name for scope, name in index if scope in scopes and name.isidentifier()]

    def reaching(self, use: ast.AST, target: str | None = None) -> list[Binding]:
        """The bindings that can have set `target`, by default the node itself, as it is at `use`. Likeliest first."""
        target = target or ast.unparse(use)
        scope, place = self._program.scope(use), use
        while not isinstance(scope, ast.Module):
            found = self.in_scope(scope, target)
            if found and (not isinstance(scope, ast.ClassDef) or scope is self._program.scope(use)):
                return self._before(found, place)
            place = scope if isinstance(scope, COMPREHENSIONS) else self._running_in(self._program.scope(scope))
            scope = self._program.scope(scope)
        found = self.in_scope(scope, target)
        return self._before(found, place) or self._in_earlier_cells(scope, target)

    def _running_in(self, scope: ast.AST) -> ast.AST:
        """Where this scope was when it called further in. The scope itself stands for its end."""
        return next((node for node in reversed(self._running) if self._program.scope(node) is scope), scope)

    def _before(self, found: list[Binding], place: ast.AST) -> list[Binding]:
        at_end = isinstance(place, (ast.Module, *FUNCTIONS))
        around = set(self._program.ancestors(place))
        earlier = []
        for binding in reversed(found):
            if at_end or (self._done_at(binding) <= position(place) and not self._in_other_branch(binding, place)):
                earlier.append(binding)
                if self._program.parent(self._program.statement(binding.target)) in around:
                    break  # it ran on every way here, so nothing before it counts
        loops = {outer for outer in around if isinstance(outer, ast.For | ast.While)}
        carried = [one for one in found if one not in earlier and loops & set(self._program.ancestors(one.target))]
        return earlier + carried[::-1]

    def _done_at(self, binding: Binding) -> tuple[int, int]:
        """In `x = f(x)` the name is bound after the right side has run."""
        if self._program.enclosing(binding.target, ast.comprehension):
            return 0, 0
        return max(end_position(binding.value), position(binding.target)) if binding.value else position(binding.target)

    def _in_other_branch(self, binding: Binding, place: ast.AST) -> bool:
        ours, theirs = (
            {place, *self._program.ancestors(place)},
            {binding.target, *self._program.ancestors(binding.target)},
        )
        return any(
            isinstance(fork, ast.If) and not theirs.isdisjoint(fork.body) and not ours.isdisjoint(fork.orelse)
            for fork in ours & theirs
        )

    def _in_earlier_cells(self, module: ast.Module, target: str) -> list[Binding]:
        source = self._program.source_of(module).name
        if source not in self._history:
            return []
        running_here = self._running_in(module) is not module
        index = len(self._history) - 1 - self._history[::-1].index(source)
        # A function from an old cell sees the globals of now; a finished cell saw those of its time.
        is_called = any(self._program.source_of(node).name == source for node in self._running)
        binders = self._may_bind(target)
        for earlier in reversed(self._history if is_called and not running_here else self._history[:index]):
            if earlier != source and earlier in binders:
                tree = self._program.tree(earlier)
                if found := self.in_scope(tree, target):
                    return self._before(found, tree)
        return []

    def _may_bind(self, target: str) -> set[str]:
        """Spares parsing the many cells that only read the name, or never use it."""
        name, sources = target.partition("[")[0].partition(".")[0], self._program.sources
        key = name, len(sources)  # a module joins them when it is first asked for
        if key not in self._binders:
            self._binders[key] = {
                source for source, one in sources.items() if name in one.text and may_bind(one.text, name)
            }
        return self._binders[key]

    def _index(self, source: str) -> dict[tuple[ast.AST, str], list[Binding]]:
        if source not in self._indexes:
            index = defaultdict(list)
            declared = self._program.nodes(source, ast.Global)
            globals_ = {(self._program.scope(node), name) for node in declared for name in node.names}
            for node in self._program.nodes(source, ast.AST):
                if type(node) not in _BINDERS or type(getattr(node, "ctx", None)) is ast.Load:
                    continue  # far quicker than matching each of a long source's nodes
                for name, binding in self._bindings_of(node):
                    scope = self._program.scope(node)
                    index[self._program.tree(source) if (scope, name) in globals_ else scope, name].append(binding)
            self._indexes[source] = dict(index)
        return self._indexes[source]

    def _bindings_of(self, node: ast.AST) -> Iterator[tuple[str, Binding]]:
        match node:
            case ast.Name(ctx=ast.Del()) | ast.Attribute(ctx=ast.Del()) | ast.Subscript(ctx=ast.Del()):
                yield ast.unparse(node), Binding("deleted", node, None)
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                if binding := self._stored(node):
                    yield ast.unparse(node), binding
            case ast.arg(arg=name):
                yield name, Binding("parameter", node, None)
            case ast.alias(name=name, asname=alias):
                yield alias or name.partition(".")[0], Binding("imported", node, None)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, Binding("defined", node, None)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                yield name, Binding("entered", node, None)

    def _stored(self, target: ast.expr) -> Binding | None:
        parent = self._program.parent(target)
        holder = next(
            one for one in self._program.ancestors(target) if not isinstance(one, ast.Tuple | ast.List | ast.Starred)
        )
        match holder:
            case ast.For(iter=items) | ast.AsyncFor(iter=items) | ast.comprehension(iter=items):
                return Binding("looped", target, items)
            case ast.withitem(context_expr=manager):
                return Binding("entered", target, manager)
            case ast.AugAssign(value=value):
                return Binding("updated", target, value)
            case ast.Assign(value=ast.Tuple(elts=values)) if isinstance(parent, ast.Tuple) and len(parent.elts) == len(
                values
            ):
                return Binding("assigned", target, values[parent.elts.index(target)])
            case ast.Assign(value=value) | ast.NamedExpr(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return Binding("assigned" if parent is holder else "unpacked", target, value)
        return None
