"""Changing tensors in place while autograd needs them."""

import ast
import re
from collections.abc import Iterator

from silkline.diagnose.case import Case
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.gradients import no_grad_block
from silkline.diagnose.rules.torch.graphs import differentiated
from silkline.diagnose.rules.torch.tensors import parts, with_torch
from silkline.diagnose.wording import listing


@rule("RuntimeError", library="torch")
def weight_changed_in_place(case: Case) -> Finding | None:
    """Updating a weight by hand while gradients are being recorded."""
    if not case.match("leaf Variable that requires grad") or case.node is None:
        return None
    statement = case.program.statement(case.node)
    target = (
        statement.targets[0]
        if isinstance(statement, ast.Assign) and not case.call
        else next(iter(parts(case.node)), None)
    )
    if target is None:
        return None
    weight = target.value if isinstance(target, ast.Subscript) else target
    edit = case.edit.replace(statement, f"with torch.no_grad():\n    {case.program.text(statement)}")
    return Finding(
        f"{case.quote(weight)} tracks gradients, so it cannot be changed in place here",
        f"Autograd would record the update as part of the graph.{made(case, weight)} Put the update inside `with "
        "torch.no_grad():`.",
        [Repair("Update it without recording", *with_torch(case, statement, edit))],
        origin=case.origins.maker(weight),
    )


def _in_place_steps(case: Case, loss: ast.expr) -> Iterator[tuple[ast.AST, Edit | None]]:
    names = {one.id for one in case.origins.upstream(loss) if isinstance(one, ast.Name)}
    for node in case.program.everywhere(ast.AST):
        if isinstance(node, ast.keyword) and node.arg == "inplace" and case.constant(node.value):
            yield case.program.parent(node) or node, case.edit.replace(node.value, "False")
        if not isinstance(node, ast.stmt) or no_grad_block(case, node):
            continue
        in_forward = getattr(case.program.scope(node), "name", "") == "forward"
        match node:
            case ast.AugAssign(target=ast.Name(id=name) as target) if in_forward or name in names:
                plain = ast.unparse(ast.BinOp(target, node.op, node.value))
                yield node, case.edit.replace(node, f"{name} = {plain}")
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) as call) if (
                in_forward or name in names
            ) and re.fullmatch("(?!requires)[a-z_]+_", method):
                yield (
                    node,
                    case.edit.replace(node, f"{name} = {case.program.text(call).replace(method, method[:-1], 1)}"),
                )
            case (
                ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
                | ast.AugAssign(target=ast.Subscript(value=ast.Name(id=name)))
            ) if in_forward or name in names:
                is_read_back = any(isinstance(one, ast.Name) and one.id == name for one in ast.walk(node.value))
                yield node, None if is_read_back else case.edit.insert_before(node, f"{name} = {name}.clone()")


@rule("RuntimeError", library="torch")
def saved_tensor_overwritten(case: Case) -> Finding | None:
    """An in-place operation on a value that the backward pass needs."""
    loss = differentiated(case) if case.match("modified by an inplace operation") else None
    if loss is None:
        return None
    maker = case.origins.maker(loss)
    between = [
        one
        for one in case.program.calls_to("step")
        if case.program.scope(one) is case.program.scope(loss) and position(maker) < position(one) < position(loss)
    ]
    if between:
        return Finding(
            f"{case.quote(between[0])} changed the weights before this backward pass",
            f"{case.quote(loss)} was computed on {case.where(maker)} with the old weights, and the step on "
            f"{case.where(between[0])} overwrote them. Call every `backward()` before any `step()`, or compute the "
            "loss again.",
            origin=between[0],
        )
    steps = list(_in_place_steps(case, loss))
    suspects = listing([f"{case.quote(node)} on {case.where(node)}" for node, _ in steps], 3, "or")
    edits = [edit for _, edit in steps if edit]
    return Finding(
        "A value that the gradient needs was overwritten in place",
        f"{suspects or 'An operation such as `+=`, `x[i] = ...` or `relu_()`'} changes a tensor that autograd had "
        "saved. Make a new tensor instead, as in `x = x + y`, or change a `.clone()`.",
        [Repair("Make a new tensor", *edits)] if edits else [],
        origin=steps[0][0] if steps else None,
        confidence="certain" if len(steps) == 1 else "likely",
    )
