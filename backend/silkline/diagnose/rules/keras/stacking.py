"""Layers that cannot follow one another."""

import ast
import math
import re
from itertools import pairwise

from silkline.diagnose.calls import argument, called_name, is_call_to
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.rules.keras.models import (
    declared_shape,
    in_use,
    layer_calls,
)
from silkline.diagnose.rules.torch.networks import on
from silkline.diagnose.wording import code, shape

RECURRENT = ("LSTM", "GRU", "SimpleRNN", "ConvLSTM2D")
_KEEP_SHAPE = ("Dropout", "BatchNormalization", "LayerNormalization", "Activation", "Bidirectional")
_RANK = (
    r"layer .(\w+). is incompatible.*?expected (?:min_)?ndim=(\d+), found ndim=(\d+)\. Full shape received: .([^)\]]*)"
)


@rule("ValueError", library="keras")
def recurrent_layer_returns_last_step(case: Case) -> Finding | None:
    """A recurrent layer with no `return_sequences=True` before one that needs a sequence."""
    if not case.match(r"ndim=3, found ndim=2|ndim=5, found ndim=4|at least 3 dim|TimeDistributed"):
        return None
    layers = [one for one in layer_calls(case) if not is_call_to(one, *_KEEP_SHAPE)]
    pairs = [
        (first, second)
        for first, second in pairwise(layers)
        if is_call_to(first, *RECURRENT)
        and not case.constant(argument(first, None, "return_sequences"))
        and (
            is_call_to(second, *RECURRENT)
            or called_name(second).endswith("1D")
            or is_call_to(case.program.parent(second), "TimeDistributed")
        )
    ]
    if not pairs:
        return None
    first, second = pairs[0]
    return Finding(
        f"{case.quote(first)} returns only its last step",
        f"{case.quote(second)} on {case.where(second)} needs a whole sequence, (batch, steps, features). Add "
        f"`return_sequences=True` on {case.where(first)}.",
        [
            Repair(
                "Return the whole sequence",
                *(case.edit.set_keyword(one, "return_sequences", "True") for one, _ in pairs),
            )
        ],
        origin=first,
    )


@rule("ValueError", library="keras")
def layers_of_mixed_dimensions(case: Case) -> Finding | None:
    """1D and 2D convolution or pooling layers in one stack."""
    layers = layer_calls(case) if case.match("ndim=|Kernel shape must have") else []
    spatial = [one for one in layers if re.search(r"\dD$", called_name(one))]
    odd = next((one for one in spatial if called_name(one)[-2] != called_name(spatial[0])[-2]), None)
    if odd is None or not isinstance(odd.func, ast.Attribute) or any(is_call_to(one, "Reshape") for one in layers):
        return None
    name = odd.func.attr[:-2] + called_name(spatial[0])[-2:]
    return Finding(
        f"{case.quote(odd)} follows {case.quote(spatial[0])}",
        f"The layer on {case.where(odd)} works on another number of axes than the one on {case.where(spatial[0])} "
        f"gives. Use {code(name)}.",
        [Repair(f"Use {code(name)}", case.edit.rename(odd.func, name))],
        origin=odd,
    )


@rule("ValueError", library="keras")
def layer_needs_other_rank(case: Case) -> Finding | None:
    """An input with no channel or feature axis, or with one axis too many, for a convolution or recurrent layer."""
    if (found := case.match(_RANK)) is None:
        return None
    wanted, given, size = int(found[2]), int(found[3]), f"({found[4]})"
    layers = [one for one in layer_calls(case) if not is_call_to(one, "Input", "InputLayer", "Rescaling", *_KEEP_SHAPE)]
    at = next(
        (index for index, one in enumerate(layers) if found[1].replace("_", "").startswith(called_name(one).lower())),
        None,
    )
    name = f"{case.quote(layers[at])} on {case.where(layers[at])}" if at is not None else f"The layer {code(found[1])}"
    layout = {3: "(batch, steps, features)", 4: "(batch, height, width, channels)"}.get(wanted, f"{wanted} axes")
    declared, use, repairs = declared_shape(case), in_use(case), []
    sample = case.constant(declared)
    flattening = (
        next(
            (one for one in layers[:-1] if re.match("Flatten|Global", called_name(one))),
            None,
        )
        if layers
        else None
    )
    if flattening and given == 2 and not (isinstance(sample, tuple) and len(sample) == 1):
        remedy = (
            f"{case.quote(flattening)} on {case.where(flattening)} has removed those axes. Move it after this layer."
        )
    elif declared and isinstance(sample, tuple) and len(sample) + 1 == given and abs(wanted - given) == 1:
        mended = (
            (*sample, 1)
            if wanted > given
            else sample[:-1]
            if sample[-1] == 1 and "shape" not in ast.unparse(declared)
            else sample[1:]
        )
        why = (
            "lacks the last axis, for channels or features"
            if wanted > given
            else "has an axis too many; it describes one sample, without the batch"
        )
        remedy = (
            f"The input shape {case.quote(declared)} on {case.where(declared)} {why}. Use {shape(mended)}, and shape "
            "the data to match."
        )
        repairs = [Repair(f"Use the shape {shape(mended)}", case.edit.replace(declared, shape(mended)))]
    elif use and use.x and len(use.x.shape) == given == wanted - 1:
        remedy = (
            f"{case.quote(use.x.node)} has shape {shape(use.x.shape)}. Add the last axis with `[..., None]` to get "
            f"{shape([*use.x.shape, 1])}."
        )
        repairs = [Repair("Add the last axis", case.edit.append(use.x.node, "[..., None]"))]
    else:
        remedy = "Change the input shape, or put a `Reshape` layer before it."
    return Finding(
        f"A layer needs {wanted} axes but gets {given}",
        f"{name} takes {layout}, and gets {size}. {remedy}",
        repairs,
        origin=declared,
    )


@rule("ValueError", library="keras")
def feature_map_shrunk_away(case: Case) -> Finding | None:
    """More convolution and pooling than the input has room for."""
    found = case.match(
        r"output size would be.*?inputs.shape=.(?:None,? )?([^)\]]*).*?(?:kernel shape|pool_size)=.(\d+)"
    )
    if found is None:
        return None
    declared = declared_shape(case)
    start = (
        f" The input is {case.quote(declared)} on {case.where(declared)}, and each convolution and pooling step makes "
        "it smaller."
        if declared
        else ""
    )
    return Finding(
        f"A window of {found[2]} does not fit a feature map of ({', '.join(re.findall('[0-9]+', found[1]))})",
        (
            f"{start} Use `padding='same'`, a smaller kernel or fewer pooling layers. Keras takes the channels last."
        ).strip(),
        origin=declared,
    )


@rule("ValueError", library="keras")
def reshape_layer_changes_size(case: Case) -> Finding | None:
    """A `Reshape` to another number of values."""
    found = case.match(
        r"total size of the tensor must be unchanged.*?input_shape=\(([\d, ]*)\), target_shape=\(([\d, ]*)\)"
    )
    if found is None:
        return None
    before, after = ([int(one) for one in re.findall(r"\d+", found[group])] for group in (1, 2))
    layer = next(iter(case.program.calls_to("Reshape")), None)
    return Finding(
        f"`Reshape` gets {math.prod(before)} values for each sample, but {shape(after)} holds {math.prod(after)}",
        f"The layer{on(case, layer)} cannot add or drop values. Make the layer before it give {math.prod(after)}, or "
        f"use a shape whose product is {math.prod(before)}, without the batch axis.",
        origin=layer,
    )
