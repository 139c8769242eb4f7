"""Names whose assignment exists but had not run."""

import ast
from collections.abc import Iterator

from silkline.diagnose.bindings import Binding
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.respelling import nearest
from silkline.diagnose.rules.names.uses import heading, missing, owner_scope, starts
from silkline.diagnose.spelling import is_clear, near_misses
from silkline.diagnose.wording import code, listing, shown
from silkline.text.syntax import names_in


def place_in_own_scope(case: Case, use: ast.Name) -> ast.AST:
    """Where the name's own scope stands: at the use, or at the call that led to it."""
    scope = owner_scope(case, use, use.id)
    nodes = [node for frame in reversed(case.user_frames) if (node := case.node_of(frame))]
    return next((node for node in (use, *nodes) if case.program.scope(node) is scope), use)


def _guards(case: Case, binding: Binding, place: ast.AST) -> list[ast.AST]:
    """The blocks that the binding is in and the use is not, outermost first."""
    shared = set(case.program.ancestors(place))
    blocks = (ast.If, ast.For, ast.While, ast.Try, ast.Match)
    holders = (binding.target, *case.program.ancestors(binding.target))
    found = [one for one in holders if isinstance(one, blocks) and one not in shared]
    forks = [
        one
        for one in holders
        if isinstance(one, ast.If | ast.Try) and one in shared and position(binding.target) < position(place)
    ]
    return [*found[::-1], *forks[:1]]


def _skipped(case: Case) -> tuple[ast.Name, list[Binding], list[ast.AST]] | None:
    """The missing name, its earlier bindings, and the blocks around the first of them."""
    use = missing(case)
    if use is None or deletion(case, use):
        return None
    place = place_in_own_scope(case, use)
    earlier = [one for one in starts(case, use) if position(one.target) < position(place) and not is_error_name(one)]
    guards = _guards(case, earlier[0], place) if earlier else []
    return (use, earlier, guards) if guards else None


def is_error_name(binding: Binding) -> bool:
    return isinstance(binding.target, ast.ExceptHandler)


def deletion(case: Case, use: ast.Name) -> Binding | None:
    return next((one for one in case.bindings.reaching(use) if one.how == "deleted"), None)


def _tests(fork: ast.AST) -> Iterator[ast.expr]:
    if isinstance(fork, ast.Match):
        yield fork.subject
    while isinstance(fork, ast.If | ast.While):
        yield fork.test
        fork = fork.orelse[0] if len(fork.orelse) == 1 else ast.Pass()


def _facts(case: Case, nodes: list[ast.expr]) -> str:
    """ "`unit` is `'mm'`", for the variables in some conditions."""
    found: dict[str, str] = {}
    waiting: list[ast.AST] = list(nodes)
    for node in waiting:
        value = case.value(node) if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) else None
        if value is None:
            waiting += ast.iter_child_nodes(node)
        elif value.kind not in ("module", "function", "class", "object"):
            found[case.quote(node)] = code(value.summary)
    return listing([f"{name} is {summary}" for name, summary in found.items()], most=3)


def _is_empty(case: Case, loop: ast.AST) -> bool:
    items = case.value(loop.iter) if isinstance(loop, ast.For) else None
    if isinstance(loop, ast.For) and items is None:
        return all(case.value(name) is None for name in names_in(loop.target))
    return bool(
        items
        and isinstance(loop, ast.For)
        and (items.length == 0 or (case.value(ast.unparse(loop.target)) is None and items.length is None))
    )


@rule("NameError")
def loop_never_ran(case: Case) -> Finding | None:
    """A variable that is set only in a loop with no passes."""
    if not (found := _skipped(case)):
        return None
    use, earlier, guards = found
    loop = next((one for one in guards if _is_empty(case, one)), guards[0] if len(guards) == 1 else None)
    if not isinstance(loop, ast.For | ast.While):
        return None
    if isinstance(loop, ast.While):
        why = "its condition was false from the start" + (f" ({facts})" if (facts := _facts(case, [loop.test])) else "")
    elif _is_empty(case, loop):
        maker = case.origins.maker(loop.iter)
        made = f" It comes from {case.quote(maker)} on {case.where(maker)}." if maker is not loop.iter else ""
        facts = _facts(case, [loop.iter] if isinstance(loop.iter, ast.Call) else [maker] * (maker is not loop.iter))
        why = f"{case.quote(loop.iter)} is empty{f' ({facts})' if facts else ''}.{made}".removesuffix(".")
    else:
        why = "every pass left before that line, by `continue` or `break`"
    return Finding(
        f"The loop that sets {code(use.id)} never ran",
        f"{code(use.id)} is assigned only inside the loop on {case.where(loop)}, and {why}. Check why there was "
        f"nothing to loop over, or give {code(use.id)} a value before the loop.",
        origin=earlier[0].target,
    )


@rule("NameError")
def assignment_failed_in_try(case: Case) -> Finding | None:
    """A variable whose assignment raised an error that `except` then hid."""
    found = _skipped(case)
    block = next((one for one in found[2] if isinstance(one, ast.Try)), None) if found else None
    if not found or block is None or not set(block.body) & set(case.program.ancestors(found[1][0].target)):
        return None
    use, (binding, *_), guards = found
    if guards[-1] is not block and isinstance(guards[-1], ast.If):
        return None
    first = next((one for one in case.evidence.related if one.relation == "context"), None)
    what = f"{first.type} ({code(first.message)})" if first else "an error"
    if not first and len(block.handlers) == 1 and block.handlers[0].type:
        what = case.quote(block.handlers[0].type)
    calls = [one for statement in block.body for one in ast.walk(statement) if isinstance(one, ast.Call)]
    facts = _facts(
        case, [one for call in calls if call.lineno <= case.program.location(binding.target).line for one in call.args]
    )
    is_hidden = block.handlers and not first
    handler = "`except` caught it and let the code go on" if is_hidden else "the clean-up code still uses the name"
    return Finding(
        f"The `try` block failed before it set {code(use.id)}",
        f"{heading(case, binding.target)} on {case.where(binding.target)} was never completed: the `try` block "
        f"raised {what}, and "
        f"{handler}.{f' There, {facts}.' if facts else ''} Mend that first error, or in `except` stop, skip or "
        f"assign {code(use.id)}.",
        origin=binding.target,
    )


@rule("NameError")
def branch_not_taken(case: Case) -> Finding | None:
    """A variable that is set only in `if` branches that did not run."""
    if not (found := _skipped(case)):
        return None
    use, earlier, guards = found
    forks = [one for one in guards if isinstance(one, ast.If | ast.Match)]
    if not forks or any(_is_empty(case, one) for one in guards):
        return None
    tests = list(
        dict.fromkeys(
            test
            for one in earlier
            for fork in _guards(case, one, place_in_own_scope(case, use))
            for test in _tests(fork)
        )
    )
    lines = listing([case.where(one.target) for one in earlier], most=3)
    loop = next((one for one in guards if isinstance(one, ast.For)), None)
    conditions = listing([case.quote(test) for test in tests], most=3, last="or")
    remedy = f"Add an `else` that sets it or raises a clear error, or give {code(use.id)} a default before the `if`."
    if "__name__" in names_in(tests[0]):
        why, remedy = "That block does not run when the file is imported.", "Move the assignment out of it."
    elif loop:
        sought = [
            name
            for test in tests
            for name in ast.walk(test)
            if isinstance(name, ast.Name) and name.id not in names_in(loop.target)
        ]
        why = f"No item matched {conditions}, so it was never assigned" + (
            f": {facts}." if (facts := _facts(case, [*sought, loop.iter])) else "."
        )
        remedy = f"Set {code(use.id + ' = None')} before the loop, and handle the case of no match."
    elif other := _misspelt_in_branch(case, forks[0], use):
        return Finding(
            f"One branch misspells {code(use.id)}",
            f"{code(use.id)} is assigned on {lines}, but the branch that ran sets {code(other.id)} instead, on "
            f"{case.where(other)}. Correct the spelling there.",
            [Repair(f"Use {code(use.id)}", case.edit.rename(other, use.id))],
            origin=other,
        )
    else:
        facts = _facts(case, tests)
        outcome = "none of its branches ran" if len(earlier) > 1 or len(tests) > 1 else "that branch did not run"
        why = f"{f'Here {facts}, so' if facts else 'Here'} {outcome} and it was never assigned (tested: {conditions})."
    hint, repairs = _nearly_matched(case, tests)
    return Finding(
        f"No branch assigned {code(use.id)}",
        f"{code(use.id)} is set only under a condition, on {lines}. {why} {hint or remedy}",
        repairs,
        origin=earlier[0].target,
    )


def _misspelt_in_branch(case: Case, fork: ast.AST, use: ast.Name) -> ast.Name | None:
    """Where a branch did run, but sets a name that is nearly the same."""
    stored = {one.id: one for one in ast.walk(fork) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
    misses = near_misses(use.id, [name for name in stored if case.value(name)])
    return stored[misses[0].name] if is_clear(misses) else None


def _nearly_matched(case: Case, tests: list[ast.expr]) -> tuple[str, list[Repair]]:
    """Text that differs from a tested one only in its capitals or spaces."""
    for test in tests:
        match test:
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[ast.Constant(value=str(wanted))]):
                given = case.constant(left)
                if (
                    isinstance(given, str)
                    and is_clear(misses := near_misses(given, [wanted]))
                    and misses[0].closeness == "same"
                ):
                    hint = (
                        f"{nearest('The tested text', given, misses)} Make {shown(given)} match it, and add an `else`."
                    )
                    typed = case.origins.maker(left)
                    edits = [case.edit.set_value(typed, wanted)] if isinstance(typed, ast.Constant) else []
                    return hint, [
                        Repair(f"Use {shown(wanted)}", edit, choice="This changes the value.") for edit in edits
                    ]
    return "", []
