"""Giving parameters to an optimizer."""

import ast

from silkline.diagnose.calls import argument, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.tensors import with_torch
from silkline.diagnose.wording import code


def _optimized(case: Case) -> ast.expr | None:
    return (
        argument(case.call, 0, "params")
        if case.call and case.library_frame("__init__", module="torch.optim.optimizer")
        else None
    )


@rule("TypeError", library="torch")
def optimizer_not_given_parameters(case: Case) -> Finding | None:
    """A model, a method or a lone tensor where an optimizer takes parameters."""
    node = _optimized(case)
    if node is None or (value := case.value(node)) is None:
        return None
    text = case.program.text(node)
    if value.kind == "tensor":
        what, mended = "one tensor", f"[{text}]"
    elif value.kind == "function":
        what, mended = "a method that was not called", f"{text}()"
    elif value.is_a("torch.Module"):
        what, mended = "the model itself", f"{text}.parameters()"
    else:
        return None
    return Finding(
        f"{case.quote(node)} is {what}, not a list of parameters",
        f"An optimizer takes the tensors that it is to update. Pass {code(mended)}.",
        [Repair(f"Pass {code(mended)}", case.edit.replace(node, mended))],
    )


@rule("ValueError", library="torch")
def model_has_no_parameters(case: Case) -> Finding | None:
    """Layers kept in a plain list, or weights that are not parameters."""
    if (node := _optimized(case) if case.match("empty parameter list") else None) is None:
        return None
    model = receiver(case.origins.maker(node))
    owner = case.origins.class_of(model) if model else None
    stores = (
        [
            one.value
            for one in ast.walk(owner)
            if isinstance(one, ast.Assign) and isinstance(one.targets[0], ast.Attribute)
        ]
        if owner
        else []
    )
    lists = [
        one
        for one in stores
        if isinstance(one, ast.List | ast.ListComp)
        and not any(isinstance(item, ast.Constant) for item in getattr(one, "elts", ()))
    ]
    tensors = [one for one in stores if is_call_to(one, "randn", "rand", "zeros", "ones", "tensor")]
    headline = f"{case.quote(model or node)} has no registered parameters"
    if not (hidden := lists or tensors):
        detail = (
            "Only layers and `nn.Parameter`s set on `self` in `__init__` count, and `parameters()` can be read only "
            "once. Check the spelling of `__init__`."
        )
        return Finding(headline, detail + made(case, model or node), origin=owner, confidence="likely")
    wrapper, what = ("ModuleList", "list") if lists else ("Parameter", "tensor")
    return Finding(
        headline,
        f"{case.quote(case.program.statement(hidden[0]))} on {case.where(hidden[0])} is a plain {what}, which a "
        f"module does not look into. Wrap it in `nn.{wrapper}(...)`.",
        [
            Repair(
                f"Use `nn.{wrapper}`",
                *with_torch(case, hidden[0], *(case.edit.wrap(one, f"torch.nn.{wrapper}") for one in hidden)),
            )
        ],
        origin=hidden[0],
    )


@rule("ValueError", library="torch")
def optimizing_a_computed_tensor(case: Case) -> Finding | None:
    """A tensor that was scaled or moved after `requires_grad=True`, given to an optimizer."""
    node = _optimized(case) if case.match("non-leaf") else None
    items = case.origins.maker(node) if node else None
    computed = [
        one
        for one in getattr(items, "elts", ())
        if (leaf := case.value(f"{ast.unparse(one)}.is_leaf")) and not leaf.python
    ]
    if not computed:
        return None
    makers = [case.origins.maker(one) for one in computed]
    return Finding(
        f"{case.quote(computed[0])} is the result of a computation, not a leaf tensor",
        f"{case.quote(makers[0])} on {case.where(makers[0])} does something to a tensor that already tracks gradients. "
        "Compute the starting value first, then add `.detach().requires_grad_()`.",
        [Repair("Make it a leaf", *(case.edit.append(one, ".detach().requires_grad_()") for one in makers))],
        origin=makers[0],
    )
