"""Views and axes that do not fit a tensor."""

import ast
import math

from silkline.diagnose.calls import argument, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.layer_calls import failing_layer, rewiden, sized_like
from silkline.diagnose.rules.torch.networks import lengths, on
from silkline.diagnose.rules.torch.tensors import (
    exhibit,
    in_keras,
    operands,
    parts,
    subject,
)
from silkline.diagnose.wording import code, count, listing, shape


@rule("RuntimeError", library="torch")
def view_of_scattered_tensor(case: Case) -> Finding | None:
    """`view` after a transpose or a slice."""
    node = receiver(case.call) if case.match("view size is not compatible") else None
    if node is None or case.call is None or not isinstance(case.call.func, ast.Attribute):
        return None
    turned = case.origins.upstream_call(node, "transpose", "permute", "t", "expand", "movedim")
    why = (
        f" {case.quote(turned)} on {case.where(turned)} reorders the axes without moving the data."
        if turned
        else made(case, node)
    )
    return Finding(
        f"{case.quote(node)} is not contiguous in memory, which `view` needs",
        f"{why} Use `.reshape(...)`, which copies where it must, or `.contiguous()` before `.view`.".strip(),
        [Repair("Use `reshape`", case.edit.rename(case.call.func, "reshape"))],
        origin=turned,
    )


@rule("RuntimeError", library="torch")
def view_has_wrong_size(case: Case) -> Finding | None:
    """A new shape that does not hold the tensor's number of elements."""
    found, node = case.match(r"shape '\[(.*)\]' is invalid for input of size (\d+)"), subject(case)
    if found and isinstance(case.node, ast.stmt):  # a pasted traceback may show only the statement
        views = [receiver(one) for one in ast.walk(case.node) if is_call_to(one, "view", "reshape")]
        node = views[0] if len(views) == 1 else None
    if found is None or node is None or case.library_frames:
        return None
    wanted, total, now = [int(one) for one in found[1].split(",")], int(found[2]), lengths(case.value(node))
    sizes = [one for one in parts(case.call) if one is not node and one is not receiver(case.call)]
    block = abs(math.prod(wanted))
    remedy, repairs = "Choose lengths whose product is that number.", []
    if len(now) > 2 and len(wanted) == len(sizes) == 2 and wanted[0] in (-1, now[0]):
        width = math.prod(now[1:])
        reader = sized_like(case, sizes[1], wanted[1])
        remedy = f"Each sample has {' x '.join(map(str, now[1:]))} = {width} values, so use {width} here"
        remedy += f" and as `in_features`{on(case, reader)}." if reader else ", or `.flatten(1)`."
        repairs = rewiden(case, sizes[1], wanted[1], width)
    elif (
        now
        and len(sizes) == len(wanted) > 1
        and wanted[0] not in (-1, now[0])
        and math.prod(wanted[1:]) in (-1, math.prod(now[1:]))
    ):
        size = f"{case.edit.operand(node)}.size(0)"
        remedy = (
            f"This batch has {count(now[0], 'sample')}, not {wanted[0]}: a last batch is often smaller. Use "
            f"{code(size)} for the first length."
        )
        repairs = [Repair("Use the real batch size", case.edit.replace(sizes[0], size))]
    need = f"a multiple of {block}" if -1 in wanted else str(block)
    return Finding(
        f"{case.quote(node)} has {total} elements, but shape {shape(wanted)} needs {need}",
        f"{f'Its shape is {shape(now)}.' if now else ''}{made(case, node)} {remedy}".strip(),
        repairs,
        origin=case.origins.maker(node),
    )


@rule("RuntimeError", "ValueError", "TypeError", library="torch")
def many_elements_as_one_number(case: Case) -> Finding | None:
    """`item()`, `float()` or an `if` on a tensor with several elements."""
    if (
        not case.match("cannot be converted to Scalar|only one element tensors|Boolean value of Tensor")
        or case.library_frames
    ):
        return None
    test = getattr(case.node, "test", case.node)
    node = subject(case) if is_call_to(case.call, "item", "float", "int", "bool") else test
    if case.call and node is test:
        return None
    inner = [node] if isinstance(node, ast.expr) else []
    found = [(one, value) for one in (*inner, *parts(node)) if (value := case.value(one)) and value.kind == "tensor"]
    if not found:
        return None
    node, value = found[0]
    is_test = bool(case.match("Boolean"))
    remedy = (
        "Say which you mean with `.any()` or `.all()`, or use `torch.where` to choose element by element."
        if is_test
        else "Use `.tolist()` for all of them, or reduce it first with `.mean()`, `.sum()` or `.argmax()`."
    )
    return Finding(
        f"{case.quote(node)} has {math.prod(lengths(value))} elements, where one is needed",
        f"Its shape is {shape(lengths(value))}.{made(case, node)} {remedy}",
        origin=case.origins.maker(node),
    )


@rule("IndexError", "RuntimeError", library="torch")
def tensor_has_no_such_axis(case: Case) -> Finding | None:
    """A `dim`, a permutation or an index for more axes than the tensor has."""
    if not case.match(
        "Dimension out of range|number of dimensions in the tensor input|too many indices for tensor|index of a 0-dim"
    ):
        return None
    layer = failing_layer(case)
    found = (
        [(layer.data, layer.given)]
        if layer and layer.data
        else []
        if case.library_frame("_call_impl")
        else operands(case)
    )
    if not found or case.library_frame("cross_entropy", "nll_loss"):
        return None
    node, value = found[0]
    rank, repairs = len(lengths(value)), []
    remedy = (
        f"Its axes are numbered 0 to {rank - 1}, and `dim=-1` is always the last. If a batch axis is missing, add it "
        "with `.unsqueeze(0)`."
    )
    dim = argument(case.call, None, "dim", "axis") if case.call else None
    if rank == 0:
        remedy = "It is a single number: read it with `.item()`."
        if isinstance(case.node, ast.Subscript):
            repairs = [Repair("Use `.item()`", case.edit.replace(case.node, f"{case.edit.operand(node)}.item()"))]
    elif (
        rank == 1
        and case.call
        and (dim := dim or next((one for one in case.call.args if case.constant(one) == 1), None))
    ):
        doubt = "A batch axis may be missing instead." * (not is_call_to(case.call, "softmax", "log_softmax", "argmax"))
        repairs = [Repair("Use its only axis", case.edit.replace(dim, "0"), choice=doubt)]
        remedy = "Its only axis is `dim=0`. If it should be a batch of one, use `.unsqueeze(0)` first."
    return Finding(
        f"{case.quote(node)} has only {count(rank, 'axis', 'axes')}" if rank else f"{case.quote(node)} has no axes",
        f"Its shape is {shape(lengths(value))}.{made(case, node)} {remedy}",
        repairs,
        origin=case.origins.maker(node),
    )


@rule("RuntimeError", library="torch", broad=True)
def torch_product_in_message(case: Case) -> Finding | None:
    """A matrix product that is known only from its message, as in a pasted traceback."""
    found = case.match(r"mat1 and mat2 shapes cannot be multiplied \((\d+)x(\d+) and (\d+)x(\d+)\)")
    if found is None or (case.library_frame("_call_impl") and case.evidence.environment and not in_keras(case)):
        return None
    return Finding(
        f"Rows of {found[2]} features meet weights for {found[3]}",
        f"The data is {found[1]} rows of {found[2]}. If this is the layer `Linear({found[3]}, {found[4]})`, build it "
        f"with `in_features={found[2]}`, or flatten or reshape its input to {found[3]} features.",
        confidence="likely",
    )


@rule("RuntimeError", "IndexError", library="torch", broad=True)
def tensors_refused(case: Case) -> Finding | None:
    """Any other operation that refuses its tensors."""
    found = operands(case) if case.match("(?i)size|shape|dim|type|bounds") else []
    statement = case.statement if found else None
    if isinstance(statement, ast.Assign) and case.node in statement.targets:
        sides = (statement.targets[0], statement.value)
        found = [(one, value) for one in sides if (value := case.value(one)) and value.kind == "tensor"] or found
    if not found:
        return None
    facts = listing(
        [f"{case.quote(node)} is {value.dtype} with shape {shape(lengths(value))}" for node, value in found], 3
    )
    return Finding(
        "These tensors do not fit the operation",
        f"{facts}.{made(case, found[0][0])}{made(case, found[-1][0]) * (len(found) > 1)}",
        confidence="likely",
        exhibits=[exhibit(case, found, [])],
    )
