"""Using a result that has a graph, or that is not one number."""

import ast

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.graphs import differentiated
from silkline.diagnose.rules.torch.networks import lengths
from silkline.diagnose.rules.torch.tensors import operands
from silkline.diagnose.wording import code, shape


@rule("RuntimeError", library="torch")
def backward_on_many_values(case: Case) -> Finding | None:
    """`backward` on a tensor that is not a single number."""
    loss = differentiated(case) if case.match("only for scalar outputs") else None
    if loss is None:
        return None
    size = lengths(case.value(loss))
    unreduced = [
        one
        for one in case.program.everywhere(ast.keyword)
        if one.arg == "reduction" and case.constant(one.value) == "none"
    ]
    why = f" `reduction='none'` on {case.where(unreduced[0])} keeps one loss for each sample." if unreduced else ""
    is_loss = bool(unreduced) or "loss" in ast.unparse(loss).lower()
    doubt = "A sum and a mean give gradients of different size."
    ways = (
        [("mean", doubt), ("sum", doubt)]
        if is_loss
        else [("sum", doubt * is_call_to(case.call, "backward")), ("mean", doubt)]
    )
    return Finding(
        f"{case.quote(loss)} {f'has shape {shape(size)}' if size else 'has several values'}, but a gradient starts "
        "from one number",
        (
            f"{made(case, loss)}{why} Reduce it first: `.mean()` for a loss, or `.sum()` for each element's own "
            "derivative."
        ).strip(),
        [Repair(f"Take the {how}", case.edit.append(loss, f".{how}()"), choice=why_ask) for how, why_ask in ways],
        origin=case.origins.maker(loss),
    )


@rule("RuntimeError", library="torch")
def numpy_on_a_graph(case: Case) -> Finding | None:
    """A tensor that tracks gradients, turned into an array or plotted."""
    if not case.match(r"numpy\(\) on Tensor that requires grad") or case.call is None:
        return None
    found = [
        (node, value)
        for node, value in operands(case, "tensor", "list")
        if value.requires_grad or any(item.requires_grad for item in value.items)
    ]
    direct = receiver(case.call) if is_call_to(case.call, "numpy") else None
    unread = [one for one in case.call.args if case.value(one) is None]
    nodes = [direct] if direct else [node for node, _ in found] or unread[-1:]
    if not nodes:
        return None
    edits, remedy = [], f"Use {code(case.program.text(nodes[0]) + '.detach().numpy()')}."
    for node in nodes:
        appends = [one.value for one in case.origins.mutations(node) if isinstance(one, ast.Expr)] if not direct else []
        added = [one.args[0] for one in appends if isinstance(one, ast.Call) and called_name(one) == "append"]
        if added:
            remedy = (
                f"The list holds whole tensors: store {code(case.program.text(added[0]) + '.item()')} on "
                f"{case.where(added[0])}, or `.detach()` them."
            )
        edits += [case.edit.append(one, ".detach()") for one in added] or [
            case.edit.append(node, ".detach()" if direct else ".detach().numpy()")
        ]
    return Finding(
        f"{case.quote(nodes[0])} is still attached to the gradient graph",
        f"NumPy cannot carry that history.{made(case, nodes[0])} {remedy}",
        [Repair("Detach it", *edits)],
        origin=case.origins.maker(nodes[0]),
    )


@rule("AttributeError", library="torch")
def backward_on_a_number(case: Case) -> Finding | None:
    """`backward` on the plain number that `item()` gave."""
    node = case.failing(ast.Attribute)
    item = case.origins.upstream_call(node.value, "item") if node and node.attr == "backward" else None
    if node is None or item is None or (tensor := receiver(item)) is None:
        return None
    return Finding(
        f"{case.quote(node.value)} is a plain number, not a tensor",
        f"`.item()` on {case.where(item)} takes the value out of the graph. Call `backward()` on the tensor, and keep "
        "`.item()` for printing.",
        [
            Repair(
                "Keep the tensor",
                case.edit.replace(item, case.program.text(tensor)),
                choice="Later lines will get a tensor in place of a number.",
            )
        ],
        origin=item,
    )


@rule("RuntimeError", library="torch")
def computed_tensor_deep_copied(case: Case) -> Finding | None:
    """`deepcopy` on a tensor that has a graph."""
    node = argument(case.call, 0) if case.call and case.match("support the deepcopy protocol") else None
    if node is None or case.call is None:
        return None
    is_tensor = bool(operands(case))
    return Finding(
        f"{case.quote(node)} {'is' if is_tensor else 'holds'} a computed tensor, whose graph cannot be copied",
        f"{made(case, node)} Copy a tensor with `.detach().clone()`, and a model by its `state_dict()`.".strip(),
        [Repair("Copy its values", case.edit.replace(case.call, f"{case.edit.operand(node)}.detach().clone()"))]
        * is_tensor,
    )
