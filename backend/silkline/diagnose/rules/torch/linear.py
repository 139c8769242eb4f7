"""Linear layers whose size does not fit what reaches them."""

import ast
import math

from silkline.diagnose.calls import argument, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.layer_calls import LayerCall, failing_layer
from silkline.diagnose.wording import code, count, shape

FEATURES = r"shapes cannot be multiplied|size mismatch"
_EITHER_AXIS = "The data's axes could be either way round."


def _linear(case: Case) -> tuple[LayerCall, int] | None:
    call = failing_layer(case, "Linear") if case.match(FEATURES) else None
    return (call, call.layer.settings["in_features"]) if call and call.shape else None


@rule("RuntimeError", library="torch")
def one_image_without_batch(case: Case) -> Finding | None:
    """One image, whose rows or channels are taken for the batch when it is flattened."""
    if (found := _linear(case)) is None:
        return None
    call, wanted = found
    start = call.exhibits[0].shapes[0][1]
    is_whole = len(call.shape) == 2 and math.prod(call.shape) == wanted
    flattens = case.program.calls_to("Flatten", "flatten", "view", "reshape")
    return call.single_sample() if is_whole and flattens and (len(start) == 3 or start == call.shape) else None


@rule("RuntimeError", library="torch")
def linear_input_not_flattened(case: Case) -> Finding | None:
    """Images or feature maps that reach a linear layer without being flattened."""
    if (found := _linear(case)) is None:
        return None
    call, wanted = found
    size = math.prod(call.shape[1:])
    if len(call.shape) < 3 or (size != wanted and len(call.shape) < 4):
        return None
    repairs = call.reshape("Flatten each sample", ".flatten(1)")
    remedy = "Use `.flatten(1)` first"
    if call.data is None and call.built and (owner := receiver(call.built)):
        flatten = f"{case.program.text(owner)}.Flatten()"
        edit = case.edit.replace(call.built, f"{flatten}, {case.program.text(call.built)}")
        in_sequence = is_call_to(case.program.parent(call.built), "Sequential")
        repairs, remedy = [Repair("Flatten each sample", edit)] * in_sequence, f"Put {code(flatten)} before it"
    return call.finding(
        f"The input of {call.name} is not flattened",
        f"{call.named} takes {wanted} features from the last axis, but {call.input} has shape {shape(call.shape)}. "
        f"{remedy}, which gives {shape([call.shape[0], size])}"
        + ("." if size == wanted else f", and set `in_features={size}`."),
        repairs if size == wanted else [],
    )


@rule("RuntimeError", library="torch")
def linear_input_needs_a_column(case: Case) -> Finding | None:
    """A flat tensor of samples for a linear layer with one feature."""
    if (found := _linear(case)) is None or found[1] != 1 or len(found[0].shape) != 1:
        return None
    call = found[0]
    return call.finding(
        f"{call.input} is flat, so it is read as one sample with {call.shape[0]} features",
        f"Its shape is {shape(call.shape)}, and {call.named} takes 1 feature for each sample. Make it a column of "
        f"shape {shape([*call.shape, 1])} with `.unsqueeze(1)`.{made(case, call.data)}",
        call.reshape("Make it a column", ".unsqueeze(1)"),
    )


@rule("RuntimeError", library="torch")
def batch_flattened_with_features(case: Case) -> Finding | None:
    """Flattening that merges the whole batch into one sample."""
    if (found := _linear(case)) is None:
        return None
    call, wanted = found
    flat = case.origins.maker(call.data) if call.data else None
    if len(call.shape) != 1 or call.shape[0] % wanted or not is_call_to(flat, "flatten", "view", "reshape", "ravel"):
        return None
    assert isinstance(flat, ast.Call)
    owner = receiver(flat)
    source = argument(flat, 0) if owner is None or case.origins.qualified(owner) == "torch" else owner
    return call.finding(
        f"{case.quote(flat)} flattens the batch axis too",
        f"On {case.where(flat)} it joins {call.shape[0] // wanted} samples into one row of {call.shape[0]} values, but "
        f"{call.named} takes {wanted} for each. Use `.flatten(1)`, which keeps the first axis.",
        [Repair("Keep the batch axis", case.edit.replace(flat, f"{case.edit.operand(source)}.flatten(1)"))]
        if source
        else [],
    )


@rule("RuntimeError", library="torch")
def linear_input_transposed(case: Case) -> Finding | None:
    """Samples in columns, where a linear layer takes them in rows."""
    if (found := _linear(case)) is None:
        return None
    call, wanted = found
    if len(call.shape) != 2 or call.shape[0] != wanted or call.data is None:
        return None
    # From a loader or another layer the first axis is the batch, and it equals `in_features` only by chance.
    if case.origins.upstream_call(call.data, "DataLoader"):
        return None
    if any(frame.function == "forward" for frame in case.user_frames) and case.program.enclosing(
        call.data, ast.ClassDef
    ):
        return None
    return call.finding(
        f"{call.input} seems to have its features in rows",
        f"Its shape is {shape(call.shape)}, and {call.named} takes {wanted} features from the last axis. Transpose it "
        f"with `.T` to {shape(call.shape[::-1])}. If each row really is a sample, set "
        f"`in_features={call.shape[1]}`.{made(case, call.data)}",
        call.reshape("Transpose it", ".T")
        + call.resize("in_features", call.shape[1], choice=_EITHER_AXIS * _is_built_from_rows(call)),
    )


def _is_built_from_rows(call: LayerCall) -> bool:
    """Whether the code itself shows that each row is one feature, as in `torch.stack([height, weight])`."""
    maker = call.case.origins.maker(call.data) if call.data else None
    is_turned = isinstance(maker, ast.Attribute) and maker.attr == "T"
    return (
        is_turned
        or is_call_to(maker, "stack", "vstack", "t")
        or call.shape[1] == 1
        or call.shape[1] >= 10 * call.shape[0]
    )


@rule("RuntimeError", library="torch")
def linear_has_wrong_size(case: Case) -> Finding | None:
    """A linear layer built for another number of features than reach it."""
    if (found := _linear(case)) is None:
        return None
    call, wanted = found
    size = call.shape[-1]
    steps = call.exhibits[0].shapes
    maps = next((lengths for _, lengths in steps[-2::-1] if len(lengths) > 2), [])
    is_flattened = len(call.shape) == 2 and math.prod(length or 0 for length in maps[1:]) == size and maps
    source = f", flattened from {shape(maps)}." if is_flattened else f".{made(case, call.data)}"
    return call.finding(
        f"{call.name} takes {count(wanted, 'feature')} but gets {size}",
        f"It was built with `in_features={wanted}`, and {call.input} has shape {shape(call.shape)}{source} "
        + call.resizing("in_features", size),
        call.resize("in_features", size),
    )
