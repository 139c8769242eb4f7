"""Names that are used too early or too late."""

import ast
from itertools import takewhile

from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.rules.names.flow import deletion, is_error_name, place_in_own_scope
from silkline.diagnose.rules.names.uses import heading, missing, owner_scope, starts, whole_lines
from silkline.diagnose.wording import code
from silkline.text.syntax import names_in


@rule("NameError")
def used_before_defined(case: Case) -> Finding | None:
    """A variable or function that is used above the line that defines it."""
    use = missing(case)
    later = starts(case, use) if use else []
    if use is None or not later or later[0].how == "parameter":
        return None
    place = place_in_own_scope(case, use)
    definition, user = case.program.statement(later[0].target), case.program.statement(place)
    module = case.program.tree(case.program.source_of(use).name)
    hides_global = owner_scope(case, use, use.id) is not module and case.bindings.in_scope(module, use.id)
    if position(later[0].target) < position(place) or hides_global:
        return None
    parent = case.program.parent(definition)
    holder = next((one for one in (user, *case.program.ancestors(user)) if case.program.parent(one) is parent), None)
    what = f"defined by {heading(case, definition)}" if later[0].how != "imported" else "imported"
    through = "" if place is use else f", reached from {case.where(place)},"
    in_loop = isinstance(parent, ast.For | ast.While) or holder is None or holder is definition
    remedy = "Move the definition above its first use."
    if in_loop and case.program.enclosing(use, ast.For, ast.While):
        remedy = "On the first pass it has no value yet. Give it one before the loop, or move the assignment up."
    return Finding(
        f"{code(use.id)} is used before it is defined",
        f"Python runs from top to bottom: {case.where(use)}{through} needs {code(use.id)}, but it is only {what} "
        f"later, on {case.where(definition)}. {remedy}",
        _reorderings(case, holder, definition, in_loop)
        if isinstance(holder, ast.stmt) and holder is not definition
        else [],
        origin=later[0].target,
    )


def _reorderings(case: Case, user: ast.stmt, definition: ast.stmt, in_loop: bool) -> list[Repair]:
    siblings = [one for one in ast.iter_child_nodes(case.program.parent(user) or user) if isinstance(one, ast.stmt)]
    between = siblings[siblings.index(user) : siblings.index(definition)]
    is_inert = isinstance(definition, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
    variables = {one.id for one in ast.walk(definition) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)}
    touched = {name for one in between for name in _changed(one)}
    choice = "If the value of the previous pass was meant, start it before the loop instead." if in_loop else ""
    if isinstance(definition, ast.FunctionDef) and isinstance(user, ast.Expr | ast.If) and not _changed(user):
        # The function may need those that are defined around it.
        later = takewhile(
            lambda one: isinstance(one, ast.FunctionDef | ast.ClassDef), siblings[siblings.index(user) + 1 :]
        )
        if definition in (block := list(later)):
            edits = case.edit.remove_statement(user), case.edit.insert_after(block[-1], "\n" + whole_lines(case, user))
            return [Repair("Move the call below the definitions", *edits)]
    if is_inert or not variables & touched:
        edits = (
            case.edit.insert_before(user, whole_lines(case, definition) + "\n" * is_inert),
            case.edit.remove_statement(definition),
        )
        return [Repair("Move the definition up", *edits, choice=choice)]
    if _changed(user) & {name for one in between[1:] for name in names_in(one)}:
        return []
    edits = case.edit.remove_statement(user), case.edit.insert_after(definition, whole_lines(case, user))
    return [Repair("Move the use below the definition", *edits, choice=choice)]


def _changed(statement: ast.stmt) -> set[str]:
    """The variables that a statement sets, or may change in place."""
    found = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found.add(name)
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))) | ast.Subscript(value=owner, ctx=ast.Store())
            ):
                found |= names_in(owner)
    return found


@rule("NameError")
def variable_was_deleted(case: Case) -> Finding | None:
    """A variable that is used after `del`."""
    use = missing(case)
    deleted = use and deletion(case, use)
    if use is None or not deleted:
        return None
    statement, last = case.program.statement(deleted.target), case.program.statement(use)
    source = case.program.source_of(use).name
    repairs = []
    if case.program.source_of(statement).name == source and statement is not last:
        uses = [one for one in case.program.nodes(source, ast.Name) if one.id == use.id and one is not deleted.target]
        holders = [
            one
            for one in case.program.ancestors(uses[-1])
            if case.program.parent(one) is case.program.parent(statement)
        ]
        if holders and position(holders[0]) > position(statement):
            edits = (
                case.edit.remove_statement(statement),
                case.edit.insert_after(holders[0], case.program.text(statement)),
            )
            repairs = [Repair("Move `del` below the last use", *edits)]
    return Finding(
        f"{code(use.id)} was deleted",
        f"{case.quote(statement)} on {case.where(statement)} removed it, and {case.where(use)} still needs it. "
        "Move the `del` after its last use, or remove it.",
        repairs,
        origin=statement,
    )


@rule("NameError")
def error_name_gone_after_except(case: Case) -> Finding | None:
    """The `e` of `except … as e`, used after its block."""
    use = missing(case)
    handler = next((one.target for one in starts(case, use) if is_error_name(one)), None) if use else None
    if use is None or not isinstance(handler, ast.ExceptHandler) or position(handler) > position(use):
        return None
    return Finding(
        f"{code(use.id)} exists only inside its `except` block",
        f"Python deletes {code(use.id)} when the `except` block on {case.where(handler)} ends, and never sets it "
        "if there was "
        f"no error. To use it later, save it under another name inside the block: {code('saved = ' + use.id)}.",
        origin=handler,
    )
