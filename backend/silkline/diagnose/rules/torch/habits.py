"""Tensor methods that work differently from NumPy's."""

import ast
import math
import re

from silkline.diagnose.calls import is_call_to
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.networks import lengths, spelt
from silkline.diagnose.rules.torch.tensors import operands, parts
from silkline.diagnose.wording import code, shape


@rule("TypeError", "AttributeError", library="torch")
def max_gives_values_and_indices(case: Case) -> Finding | None:
    """The pair from `max`, `sort` or `topk` along an axis, used as one tensor."""
    start = case.node.value if isinstance(case.node, ast.Attribute) else case.node
    near = [*parts(start), *parts(case.origins.maker(start)), start] if isinstance(start, ast.expr) else []
    for node in near if case.match("return_types|'bool' object|tuple") else []:
        maker = case.origins.maker(node)
        value = case.value(node)
        is_pair = (
            "return_types" in case.message
            if value is None
            else value.kind == "tuple" and value.type.startswith("torch.")
        )
        if not is_pair or not is_call_to(maker, "max", "min", "sort", "topk", "median", "mode"):
            continue
        is_class = bool(
            re.search("pred|class|label|ind|idx", ast.unparse(case.program.statement(maker)).partition("=")[0])
        )
        doubt = "Only you know whether the values or their positions are meant."
        fields = [("indices", ""), ("values", doubt)] if is_class else [("values", doubt), ("indices", doubt)]
        return Finding(
            f"{case.quote(node)} is a (values, indices) pair, not a tensor",
            f"Along an axis, {case.quote(maker)} on {case.where(maker)} returns both. Take `.values`, or `.indices` "
            "for the positions, which is what `argmax` gives.",
            [Repair(f"Take the {field}", case.edit.append(maker, f".{field}"), choice=why) for field, why in fields],
            origin=maker,
        )
    return None


@rule("TypeError", library="torch")
def transpose_swaps_two_axes(case: Case) -> Finding | None:
    """`transpose` with a whole order of axes, or with none."""
    call = case.call
    if call is None or not isinstance(call.func, ast.Attribute) or call.func.attr != "transpose" or len(call.args) == 2:
        return None
    if not (found := operands(case)) or found[0][0] is not call.func.value:
        return None
    name = "permute" if call.args else "t"
    return Finding(
        "A tensor's `transpose` swaps exactly two axes",
        f"{case.quote(call.func.value)} is a tensor of shape {shape(lengths(found[0][1]))}, not a NumPy array. Use "
        "`permute` for a whole order of axes, or `.t()` for a matrix.",
        [Repair(f"Use {code(name)}", case.edit.rename(call.func, name))],
    )


@rule("ValueError", library="torch")
def tensor_sliced_backwards(case: Case) -> Finding | None:
    """`[::-1]` on a tensor."""
    node = case.failing(ast.Subscript) if case.match("step must be greater than zero") else None
    if node is None:
        return None
    indices = [ast.unparse(one) for one in parts(node)[1:]]
    axes = [
        axis - len(indices) * ("..." in indices[:axis]) for axis, text in enumerate(indices) if text.endswith(":-1")
    ]
    flip = f".flip({spelt(axes)})"
    return Finding(
        f"{case.quote(node.value)} is a tensor, which cannot be sliced with a negative step",
        f"Reverse it with {code(flip)} or `torch.flip`.",
        [Repair("Use `flip`", case.edit.replace(node, case.edit.operand(node.value) + flip))]
        * (set(indices) <= {":", "...", "::-1"}),
    )


@rule("TypeError", library="torch")
def tensor_formatted_as_number(case: Case) -> Finding | None:
    """A number format on a tensor that has axes."""
    if case.node is None or not case.match(r"Tensor.__format__|Tensor doesn't define __round__"):
        return None
    fields = [one.value for one in ast.walk(case.node) if isinstance(one, ast.FormattedValue) and one.format_spec]
    for node in fields or parts(case.node):
        value = case.value(node)
        if value is None or value.kind != "tensor" or (fields and not value.shape):
            continue
        is_single = math.prod(lengths(value)) == 1
        remedy = (
            "Take the number out with `.item()`."
            if is_single
            else "Reduce it first, as with `.mean().item()`, or use `.tolist()`."
        )
        return Finding(
            f"{case.quote(node)} is a tensor of shape {shape(lengths(value))}, not a number",
            f"{made(case, node)} {remedy}".strip(),
            [Repair("Take its number", case.edit.append(node, ".item()"))] * is_single,
        )
    return None


@rule("TypeError", library="torch")
def tensor_class_given_options(case: Case) -> Finding | None:
    """`torch.Tensor` with the options of `torch.tensor`."""
    call = case.call
    if (
        call is None
        or not call.keywords
        or not isinstance(call.func, ast.Attribute)
        or case.origins.qualified(call.func) != "torch.Tensor"
    ):
        return None
    return Finding(
        f"`torch.Tensor` takes no {code(call.keywords[0].arg)}",
        "With a capital it is the class, which always makes float32. The function `torch.tensor`, in lower case, "
        "takes the options.",
        [Repair("Use `torch.tensor`", case.edit.rename(call.func, "tensor"))],
    )
