"""Tensors of the wrong dtype."""

import ast

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.layer_calls import failing_layer
from silkline.diagnose.rules.torch.loss_calls import LOSSES
from silkline.diagnose.rules.torch.networks import as_passed, count_from_zero, float_size, labels_in
from silkline.diagnose.rules.torch.tensors import (
    CASTS,
    cast,
    creation,
    dtype_story,
    in_keras,
    is_float,
    operands,
    subject,
)
from silkline.diagnose.wording import code

MIXED = (
    r"same dtype|scalar type|should be the same|does not match weight dtype|Found dtype|dtype mismatch|"
    r"dtypes match|must have the type"
)


@rule("RuntimeError", "ValueError", library="torch")
def input_dtype_differs_from_weights(case: Case) -> Finding | None:
    """Float64 or whole-number data for a model with float32 weights."""
    call = (
        failing_layer(case, r"(?!Embedding|\w+Loss)")
        if case.match(f"{MIXED}|mixed dtype|not implemented for")
        else None
    )
    if call is None or not call.layer.weights or call.given.dtype in (None, wanted := call.layer.weights[0].dtype):
        return None
    node = call.data or (argument(case.call, 0) if case.call else None)
    name, is_image = case.quote(as_passed(case, node)) if node else "The input", call.given.dtype == "uint8"
    return Finding(
        f"{name} is {call.given.dtype}, but the model's weights are {wanted}",
        f"{call.named} needs both to be the same.{dtype_story(case, node, call.given.dtype)} Convert the data with "
        f"`.{CASTS.get(wanted, 'to')}()`{', and divide by 255 if the model expects 0 to 1' * is_image}.",
        [cast(case, node, wanted)] if node and wanted in CASTS else [],
        origin=node and (creation(case, node) or case.origins.maker(node)),
    )


@rule("RuntimeError", "IndexError", library="torch")
def indices_are_floats(case: Case) -> Finding | None:
    """Floats used as indices: in an embedding, a subscript, `gather` or `one_hot`."""
    if not case.match(r"'indices' to have|used as indices must be|index tensor|dtype int\S+ for index"):
        return None
    call = failing_layer(case, "Embedding")
    found = [(call.data, call.given)] if call and call.data else operands(case)[-1:]
    if not found or found[0][1].dtype == "int64":
        return None
    node, value = found[0]
    numbers = labels_in(case, "args[0]", call.frame) if call else labels_in(case, node)
    doubt = "" if numbers and numbers.whole else "This cuts off any fractions."
    return Finding(
        f"{case.quote(node)} is {value.dtype}, but indices must be int64",
        f"{call.named if call else 'PyTorch'} looks rows up by whole numbers.{dtype_story(case, node, value.dtype)} "
        "Convert it with `.long()`.",
        [cast(case, node, "int64", doubt)],
        origin=creation(case, node),
    )


@rule("RuntimeError", library="torch")
def gradient_of_whole_numbers(case: Case) -> Finding | None:
    """Asking for the gradient of an integer tensor."""
    if not case.match("(?i)only Tensors of floating point"):
        return None
    target = case.node.value if isinstance(case.node, ast.Attribute) else None
    if isinstance(case.node, ast.Assign) and isinstance(case.node.targets[0], ast.Attribute):
        target = case.node.targets[0].value
    node = target or (subject(case) if is_call_to(case.call, "requires_grad_", "Parameter") else case.call)
    if node is None:
        return None
    return Finding(
        f"{case.quote(node)} holds integers, which cannot have gradients",
        f"Whole numbers with no decimal point make an int64 tensor.{made(case, node)} Write them as floats, such as "
        "`2.0`, or pass `dtype=torch.float32`.",
        [cast(case, node, "float32")],
        origin=creation(case, node),
    )


@rule("RuntimeError", library="torch")
def operation_needs_floats(case: Case) -> Finding | None:
    """A mean, softmax or other float operation on integers or booleans."""
    pattern = (
        r"floating point|only supports? floating|not implemented for '(Long|Int|Bool|Byte)|can't be cast to the desired"
    )
    if not case.match(pattern) or in_keras(case) or case.library_frame("_call_impl", *LOSSES):
        return None
    node = case.node.target if isinstance(case.node, ast.AugAssign) else subject(case)
    value = case.value(node)
    if node is None or (value and (value.kind != "tensor" or is_float(value))):
        return None
    dtype = value.dtype if value else "whole numbers or booleans"
    if isinstance(case.node, ast.AugAssign):
        why, repair = "An in-place operation cannot change its type.", cast(case, node, "float32")
    else:
        why = f"{code(called_name(case.call))} works only on floats."
        repair = Repair("Convert it to floats", case.edit.append(node, ".float()"))
    return Finding(
        f"{case.quote(node)} holds {dtype}, not floats",
        f"{why}{dtype_story(case, node, dtype) or made(case, node)} Convert it with `.float()` first.",
        [repair],
        origin=case.origins.maker(node),
    )


@rule("RuntimeError", library="torch")
def tensor_dtypes_differ(case: Case) -> Finding | None:
    """Two tensors of different types in a matrix product or the like."""
    found = operands(case) if case.match(MIXED) and not case.library_frame("_call_impl") else []
    if len(found) < 2 or found[0][1].dtype == found[1][1].dtype:
        return None
    # The one to keep is a trained weight, else the default float, else any float.
    (node, odd), (other, kept) = sorted(
        found[:2], key=lambda one: (bool(one[1].requires_grad), one[1].dtype == "float32", is_float(one[1]))
    )
    wanted = str(kept.dtype)
    return Finding(
        f"{case.quote(node)} is {odd.dtype} but {case.quote(other)} is {wanted}",
        f"This operation does not convert between types.{dtype_story(case, node, odd.dtype)} Convert "
        f"{case.quote(node)} with `.{CASTS.get(wanted, 'to')}()`.",
        [cast(case, node, wanted)] if wanted in CASTS else [],
        origin=creation(case, node),
    )


@rule("RuntimeError", library="torch")
def one_hot_class_out_of_range(case: Case) -> Finding | None:
    """A label at or beyond `num_classes` in `one_hot`."""
    node = argument(case.call, 0) if case.call and case.match("Class values must be") else None
    if node is None or case.call is None or (labels := labels_in(case, node)) is None:
        return None
    classes = case.constant(argument(case.call, 1, "num_classes"))
    from_one = labels.least == 1 and labels.greatest == classes
    return Finding(
        f"{case.quote(node)} has labels {labels.span}",
        f"`one_hot` takes labels from 0{f' to {classes - 1}' if classes else ''}.{made(case, node)} Count them from 0"
        + (" by subtracting 1" * from_one)
        + f", or use `num_classes={int(labels.greatest) + 1}`.",
        [count_from_zero(case, node)] * from_one,
        origin=case.origins.maker(node),
    )


@rule("TypeError", library="torch")
def torch_size_is_a_float(case: Case) -> Finding | None:
    """A layer size or shape computed with `/`."""
    if case.call is None or not case.match(r"(?s)ints?\b.*float|float.*ints\b") or in_keras(case):
        return None
    owner = case.value(receiver(case.call))
    if not (case.origins.qualified(case.call.func).startswith("torch") or (owner and owner.kind == "tensor")):
        return None
    return float_size(case, case.call)


@rule("RuntimeError", library="torch")
def mask_is_not_boolean(case: Case) -> Finding | None:
    """A mask of zeros and ones where booleans are needed."""
    if case.call is None or not case.match("boolean (tensor|masks)|expected BoolTensor") or case.library_frames:
        return None
    is_function = subject(case) in case.call.args and not is_call_to(case.call, "where")
    node = argument(case.call, int(is_function), "mask", "condition")
    if node is None:
        return None
    values = labels_in(case, node)
    is_binary = values is not None and values.whole and 0 <= values.least <= values.greatest <= 1
    choice = "" if is_binary else "Every number but 0 will count as True."
    return Finding(
        f"The mask {case.quote(node)} holds numbers, not True and False",
        f"{code(called_name(case.call))} takes only a boolean mask.{made(case, node)} Convert it with `.bool()`, or "
        "compare it, as in `mask == 1`.",
        [Repair("Make it boolean", case.edit.append(node, ".bool()"), choice=choice)],
    )
