"""Calling backward on a graph that an earlier call has used up."""

import ast
import re

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import end_position, position
from silkline.diagnose.rules.torch.tensors import (
    subject,
)
from silkline.diagnose.wording import code

TWICE = "backward through the graph a second time"
FREED = "`backward()` frees the graph that it runs through"


def differentiated(case: Case) -> ast.expr | None:
    """`loss` in `loss.backward()` and `torch.autograd.grad(loss, x)`."""
    return subject(case) if is_call_to(case.call, "backward", "grad") else None


def _has_graph(case: Case, node: ast.expr) -> bool:
    value = case.value(node)
    first = f"{ast.unparse(node)}{'[0]' if value and value.kind == 'tuple' else ''}"
    leaf = case.value(f"{first}.is_leaf")
    return leaf is not None and leaf.python is False


def _loop(case: Case) -> tuple[ast.expr, ast.For | ast.While] | None:
    loss = differentiated(case) if case.match(TWICE) else None
    loop = case.program.enclosing(loss, ast.For, ast.While) if loss else None
    return (loss, loop) if loss and isinstance(loop, ast.For | ast.While) else None


def _earlier_backward(case: Case) -> ast.Call | None:
    """The last one before the failing call in the same pass."""
    if case.call is None:
        return None
    loop, scope = case.program.enclosing(case.call, ast.For, ast.While), case.program.scope(case.call)
    earlier = [
        one
        for one in case.program.calls_to("backward", "grad")
        if case.program.scope(one) is scope
        and position(one) < position(case.call)
        and case.program.enclosing(one, ast.For, ast.While) is loop
        and not argument(one, None, "retain_graph", "create_graph")
    ]
    return earlier[-1] if earlier else None


@rule("RuntimeError", library="torch")
def two_backward_passes(case: Case) -> Finding | None:
    """Two calls to `backward` through one computation."""
    loss = differentiated(case) if case.match(TWICE) else None
    first = _earlier_backward(case) if loss else None
    if loss is None or first is None:
        return None
    other = (receiver(first) if called_name(first) == "backward" else argument(first, 0)) or first
    ours = {one.id for one in case.origins.upstream(loss) if isinstance(one, ast.Name)}
    shared = next(
        (
            one
            for one in case.origins.upstream(other)
            if isinstance(one, ast.Name) and one.id in ours and _has_graph(case, one)
        ),
        None,
    )
    steps = [one for one in case.program.calls_to("step") if position(first) < position(one) < position(loss)]
    is_same = ast.unparse(other) == ast.unparse(loss)
    if shared and steps and not is_same:
        remedy = (
            f"If the first loss should not train what made it, use {code(shared.id + '.detach()')} on "
            f"{case.where(shared)}."
        )
        repair = Repair("Detach it for the first loss", case.edit.append(shared, ".detach()"))
    else:
        remedy = "Give that first call `retain_graph=True`, or " + (
            "compute the value again." if is_same else "add the losses and call `backward()` once."
        )
        doubt = "The two gradients will add up." * (is_same and is_call_to(first, "backward"))
        repair = Repair("Keep the graph", case.edit.set_keyword(first, "retain_graph", "True"), choice=doubt)
    both = f" Both go through {case.quote(shared)}." if shared and not is_same else ""
    return Finding(
        f"{case.quote(first)} on {case.where(first)} has already used this graph",
        f"{FREED}.{both} {remedy}",
        [repair],
        origin=first,
    )


@rule("RuntimeError", library="torch")
def state_carries_old_graph(case: Case) -> Finding | None:
    """A tensor carried from one pass of a loop to the next with its graph attached."""
    if (found := _loop(case)) is None:
        return None
    loss, loop = found
    for node in case.origins.upstream(loss):
        if not isinstance(node, ast.Name) or loop not in case.program.ancestors(node):
            continue
        inside = [
            one
            for one in case.bindings.in_scope(case.program.scope(node), node.id)
            if loop in case.program.ancestors(one.target)
        ]
        if not inside or inside[0].value is None or inside[0].how == "looped" or not _has_graph(case, node):
            continue
        is_total = inside[0].how == "updated" or bool(re.search("loss|total", node.id))
        if inside[0].how != "updated" and position(node) > end_position(inside[0].value):
            continue
        value = case.value(node)
        cut = (
            f"tuple(part.detach() for part in {node.id})" if value and value.kind == "tuple" else f"{node.id}.detach()"
        )
        line = f"{node.id} = {cut}"
        return Finding(
            f"{case.quote(node)} is carried into the next pass with its old graph attached",
            f"On {case.where(inside[0].target)} it is computed from its value in the previous pass, and {FREED}. Add "
            f"{code(line)} after `backward()`"
            + (
                ", or call `backward()` once, after the loop."
                if is_total
                else ". This keeps the value and drops its history."
            ),
            [
                Repair(
                    "Detach it after each pass",
                    case.edit.insert_after(loss, line),
                    choice="It may be meant to start afresh in each pass." * is_total,
                )
            ],
            origin=inside[0].target,
        )
    return None


@rule("RuntimeError", library="torch")
def computed_once_before_loop(case: Case) -> Finding | None:
    """Part of the forward pass computed once, above the training loop."""
    if (found := _loop(case)) is None:
        return None
    loss, loop = found
    stale: dict[ast.stmt, ast.Name] = {}
    for node in case.origins.upstream(loss):
        binding = case.origins.binding(node) if isinstance(node, ast.Name) else None
        if (
            binding
            and isinstance(node, ast.Name)
            and binding.how == "assigned"
            and loop not in case.program.ancestors(binding.target)
            and _has_graph(case, node)
        ):
            stale.setdefault(case.program.statement(binding.target), node)
    if not stale:
        return None
    statement, name = next(iter(stale.items()))
    moved = sorted(stale, key=position)
    edits = [
        case.edit.insert_before(loop.body[0], "\n".join(map(case.program.text, moved))),
        *map(case.edit.remove_statement, moved),
    ]
    is_random = any("rand" in called_name(one) for line in moved for one in ast.walk(line))
    movable = all(case.program.scope(one) is case.program.scope(loop) for one in moved) and not is_random
    return Finding(
        f"{case.quote(name)} is computed once, outside the loop",
        f"It is made on {case.where(statement)}, and {FREED}, so the second pass finds it gone. Compute it inside the "
        "loop, or use `.detach()` if it is fixed data.",
        [Repair("Compute it in each pass", *edits)] * movable,
        origin=statement,
    )


@rule("RuntimeError", library="torch", broad=True)
def graph_already_freed(case: Case) -> Finding | None:
    """A second backward pass through a tensor kept somewhere else, such as on the model."""
    if not case.match(TWICE):
        return None
    methods = [one for one in case.program.everywhere(ast.FunctionDef) if one.name == "forward"]
    kept = next(
        (
            one
            for method in methods
            for one in ast.walk(method)
            if isinstance(one, ast.Attribute) and isinstance(one.ctx, ast.Store)
        ),
        None,
    )
    suspect = (
        f"{case.quote(kept)}, set on {case.where(kept)},"
        if kept
        else "A tensor such as a hidden state or a running total"
    )
    return Finding(
        "Part of this computation belongs to an earlier pass",
        f"{FREED}. {suspect} is carried over with that graph attached. Use `.detach()` on it between passes.",
        origin=kept,
        confidence="likely",
    )
