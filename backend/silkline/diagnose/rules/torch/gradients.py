"""Gradients that are missing, and the steps that lose them."""

import ast

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.graphs import differentiated
from silkline.diagnose.rules.torch.layer_calls import layers_of
from silkline.diagnose.rules.torch.tensors import (
    failing_inputs,
)
from silkline.diagnose.wording import code, listing

_CUTTERS = ("detach", "item", "numpy", "argmax", "tolist")
_WRAPPERS = ("tensor", "Tensor", "FloatTensor")


def no_grad_block(case: Case, node: ast.AST) -> ast.With | None:
    blocks = (one for one in case.program.ancestors(node) if isinstance(one, ast.With))
    return next((one for one in blocks if is_call_to(one.items[0].context_expr, "no_grad", "inference_mode")), None)


def _rebound_weight(case: Case, node: ast.expr) -> Finding | None:
    """For `w = w - rate * w.grad`, which shows as a missing gradient or as a loss with no graph."""
    name = case.program.text(node)
    step = next(
        (
            one.value
            for one in case.bindings.reaching(node)
            if one.how == "assigned" and one.value and f"{name}.grad" in ast.unparse(one.value)
        ),
        None,
    )
    if step is None:
        return None
    statement, repairs = case.program.statement(step), []
    if isinstance(step, ast.BinOp) and isinstance(step.op, ast.Sub) and ast.unparse(step.left) == name:
        update = f"{name} -= {case.program.text(step.right)}"
        update = update if no_grad_block(case, statement) else f"with torch.no_grad():\n    {update}"
        is_cleared = (
            bool(case.program.calls_to("zero_", "zero_grad"))
            or f"{name}.grad = None" in case.program.source_of(step).text
        )
        repairs = [
            Repair(
                "Update it in place", case.edit.replace(statement, update + f"\n{name}.grad.zero_()" * (not is_cleared))
            )
        ]
    return Finding(
        f"{code(name)} is replaced by a new tensor that gets no gradient",
        f"After {case.quote(statement)} on {case.where(statement)} it is no longer the leaf that had "
        f"`requires_grad=True`, so its `.grad` is None. Update it in place, with {code(name + ' -= ...')} inside "
        "`with torch.no_grad():`.",
        repairs,
        origin=statement,
    )


def _is_tracked(case: Case, node: ast.expr) -> bool:
    """Judged by what it was computed from, since its own name may since have been given to the copy."""
    sources = (one.func if isinstance(one, ast.Call) else one for one in case.origins.upstream(node))
    values = (case.value(one) for one in sources if isinstance(one, ast.Name))
    return any(value.requires_grad or value.is_a("torch.Module") for value in values if value)


def _untracked(case: Case) -> ast.expr | None:
    return differentiated(case) if case.match("does not require grad") else None


@rule("RuntimeError", library="torch")
def loss_computed_without_gradients(case: Case) -> Finding | None:
    """A loss computed inside `torch.no_grad()`."""
    loss = _untracked(case)
    inside = (one for one in case.origins.upstream(loss) if isinstance(one, ast.Call | ast.BinOp)) if loss else ()
    block = next(filter(None, (no_grad_block(case, one) for one in inside)), None)
    if loss is None or block is None:
        return None
    manager = block.items[0].context_expr
    return Finding(
        f"{case.quote(loss)} was computed with gradients switched off",
        f"Inside {case.quote(manager)} on {case.where(block)} no graph is recorded. Move the forward pass and the "
        "loss out of that block.",
        [
            Repair(
                "Record gradients there",
                case.edit.replace(manager, case.program.text(manager).replace(called_name(manager), "enable_grad")),
            )
        ],
        origin=block,
    )


@rule("RuntimeError", library="torch")
def graph_cut_on_the_way(case: Case) -> Finding | None:
    """A loss cut off from the weights by `detach`, `item`, `argmax` or a new tensor."""
    if (loss := _untracked(case)) is None:
        return None
    steps = list(case.origins.upstream(loss))
    cut = next(
        (one for one in steps if is_call_to(one, *_CUTTERS) or (isinstance(one, ast.Attribute) and one.attr == "data")),
        None,
    )
    repairs = []
    if cut and not is_call_to(cut, "argmax"):
        inner = cut.value if isinstance(cut, ast.Attribute) else receiver(cut)
        if inner and not is_call_to(cut, "item", "numpy", "tolist"):
            repairs = [Repair("Keep it in the graph", case.edit.replace(cut, case.program.text(inner)))]
    for one in steps if cut is None else []:
        if isinstance(one, ast.Call) and is_call_to(one, *_WRAPPERS) and one.args and _is_tracked(case, one.args[0]):
            text = case.program.text(one.args[0])
            is_list = isinstance(case.origins.maker(one.args[0]), ast.List | ast.ListComp)
            edit = case.edit.replace(one, f"torch.stack({text})" if is_list else text)
            cut, repairs = one, [Repair("Keep it in the graph", edit)]
            break
    if cut is None:
        return None
    remedy = (
        "Give the loss the raw scores."
        if is_call_to(cut, "argmax")
        else "Compute the loss from the tensors themselves, and join lists of them with `torch.stack`."
    )
    return Finding(
        f"{case.quote(cut)} cuts {case.quote(loss)} off from the graph",
        f"On {case.where(cut)} it gives plain values with no history, so no gradient can flow back through it. "
        f"{remedy}",
        repairs,
        origin=cut,
    )


@rule("RuntimeError", library="torch")
def derivative_has_no_graph(case: Case) -> Finding | None:
    """A second derivative of a gradient that was taken without `create_graph=True`."""
    loss = _untracked(case)
    first = case.origins.upstream_call(loss, "grad") if loss else None
    if loss is None or first is None or case.constant(argument(first, None, "create_graph")):
        return None
    return Finding(
        f"{case.quote(loss)} comes from a gradient that has no graph of its own",
        f"{case.quote(first)} on {case.where(first)} returns plain values. To differentiate them again, give it "
        "`create_graph=True`.",
        [Repair("Record the first derivative", case.edit.set_keyword(first, "create_graph", "True"))],
        origin=first,
    )


@rule("RuntimeError", library="torch")
def tensor_unused_in_graph(case: Case) -> Finding | None:
    """A gradient with respect to a tensor that the result does not depend on."""
    found = case.match(r"Tensors? (?:at index (\d+) )?appears to not have been used")
    loss, inputs = differentiated(case), argument(case.call, 1, "inputs") if case.call else None
    if found is None or loss is None or inputs is None:
        return None
    node = inputs.elts[int(found[1])] if isinstance(inputs, ast.List | ast.Tuple) and found[1] else inputs
    return Finding(
        f"{case.quote(loss)} was not computed from {case.quote(node)}",
        f"A slice, reshape or copy made afterwards counts as another tensor.{made(case, node)} Pass the very tensor "
        "that went in, or `allow_unused=True` to get None for it.",
        origin=case.origins.maker(node),
    )


@rule("RuntimeError", library="torch")
def nothing_requires_grad(case: Case) -> Finding | None:
    """No tensor behind the loss asks for gradients, or every weight is frozen."""
    if (loss := _untracked(case)) is None:
        return None
    steps = list(case.origins.upstream(loss))
    if rebound := next(filter(None, (_rebound_weight(case, one) for one in steps if isinstance(one, ast.Name))), None):
        return rebound
    for call in (one for one in steps if isinstance(one, ast.Call)):
        weights = [weight for layer in layers_of(case, call.func) for weight in layer.weights]
        if weights and not any(weight.requires_grad for weight in weights):
            stores = [
                one
                for one in case.program.beside(loss, ast.Attribute)
                if one.attr in ("requires_grad", "requires_grad_")
            ]
            return Finding(
                f"Every weight of {case.quote(call.func)} is frozen",
                f"All {len(weights)} have "
                f"`requires_grad=False`{f', set on {case.where(stores[0])}' if stores else ''}, so there is "
                "nothing to train. Call `.requires_grad_(True)` on the layers that should learn.",
                origin=stores[0] if stores else None,
            )
    leaves = {
        one.id: maker
        for one in steps
        if isinstance(one, ast.Name)
        and is_call_to(
            maker := case.origins.maker(one), "tensor", "randn", "rand", "zeros", "ones", "linspace", "arange", "full"
        )
    }
    attributes = case.program.beside(loss, ast.Attribute)
    read = {ast.unparse(one.value) for one in attributes if one.attr == "grad"}
    read |= {
        one.id
        for call in case.program.calls_to("SGD", "Adam", "grad")
        for part in call.args
        for one in ast.walk(part)
        if isinstance(one, ast.Name)
    }
    wanted = {name: call for name, call in leaves.items() if name in read and isinstance(call, ast.Call)}
    names = listing([f"{code(name)} ({case.where(call)})" for name, call in (wanted or leaves).items()], 3)
    edits = [case.edit.set_keyword(call, "requires_grad", "True") for call in wanted.values()]
    return Finding(
        f"Nothing that {case.quote(loss)} is computed from tracks gradients",
        f"{f'It depends on {names}. ' * bool(names)}Create the tensors that you differentiate by with "
        "`requires_grad=True`.",
        [Repair("Track their gradients", *edits)] if edits else [],
        origin=next(iter(wanted.values()), None),
        confidence="certain" if wanted else "likely",
    )


@rule("TypeError", "AttributeError", library="torch")
def gradient_is_none(case: Case) -> Finding | None:
    """Reading `.grad` of a computed tensor, or before `backward`."""
    if not case.match("NoneType"):
        return None
    given = failing_inputs(case)
    read = next(
        (one for one in map(case.origins.maker, given) if isinstance(one, ast.Attribute) and one.attr == "grad"), None
    )
    tensor = case.value(read.value) if read else None
    if read is None or tensor is None or tensor.kind != "tensor":
        return None
    node, name, maker, repairs = read.value, case.program.text(read.value), case.origins.maker(read.value), []
    leaf = case.value(f"{name}.is_leaf")
    if rebound := _rebound_weight(case, node):
        return rebound
    if leaf and leaf.python is False:
        why = (
            f"It is computed by {case.quote(maker)} on {case.where(maker)}, and only leaf tensors keep a gradient. "
            f"Call {code(name + '.retain_grad()')} before `backward()`, or make it a leaf."
        )
        is_stepped = bool(case.program.calls_to("no_grad", "step"))
        repairs = [Repair("Keep its gradient", case.edit.insert_after(maker, f"{name}.retain_grad()"))] * (
            maker is not node and not is_stepped
        )
    elif not tensor.requires_grad:
        why = f"It does not track gradients.{made(case, node)} Create it with `requires_grad=True`."
    else:
        why = (
            "No `backward()` has reached it since it was made or its gradient was cleared. Use it only after that "
            "call, and check that the loss depends on it."
        )
    return Finding(f"{case.quote(node)} has no gradient, so {case.quote(read)} is None", why, repairs, origin=maker)
