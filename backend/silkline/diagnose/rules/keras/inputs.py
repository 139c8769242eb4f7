"""Data that does not fit the model's input."""

import ast
import math

from silkline.diagnose.case import Case
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.keras.models import (
    ERRORS,
    Data,
    Shape,
    Use,
    declared_shape,
    fits,
    in_use,
)
from silkline.diagnose.rules.torch.networks import on, size_source, spelt
from silkline.diagnose.wording import code, listing, shape

NOT_THE_INPUT = r"(?i)target|loss|cardinality|invalid dtype|unrecognized data|compile\(|identifier"


def _misfit(case: Case) -> tuple[Use, Data, Shape] | None:
    use = in_use(case) if not case.match(NOT_THE_INPUT) and not case.library_frame(module="keras.src.losses") else None
    if use is None or use.x is None or not use.x.shape or len(use.network.inputs) != 1:
        return None
    wanted = use.network.inputs[0]
    # Keras itself adds a last axis of length 1.
    return None if fits(use.x.shape, wanted) or fits([*use.x.shape, 1], wanted) else (use, use.x, wanted)


def _as_array(case: Case, x: Data, suffix: str) -> Edit:
    return case.edit.append(x.node, ".to_numpy()" * (x.value.kind in ("frame", "series")) + suffix)


def _redeclare(case: Case, declared: ast.expr, sample: list[int]) -> Edit:
    source = size_source(case, declared)
    is_number = isinstance(case.constant(declared), int) and len(sample) == 1
    return case.edit.replace(source, str(sample[0]) if is_number else shape(sample))


@rule(*ERRORS, library="keras")
def input_shape_counts_samples(case: Case) -> Finding | None:
    """An input shape that includes the number of samples."""
    if (found := _misfit(case)) is None or (declared := declared_shape(case)) is None:
        return None
    use, x, wanted = found
    is_copied = ast.unparse(case.origins.maker(declared)) == f"{ast.unparse(x.node)}.shape"
    has_labels = use.y is not None and use.y.shape[:1] == x.shape[:1]
    if len(x.shape) < 2 or not fits(x.shape, wanted[1:]) or not (is_copied or has_labels):
        return None
    return Finding(
        "The input shape includes the number of samples",
        f"{case.quote(declared)} on {case.where(declared)} makes the model take {shape(wanted)}, but "
        f"{case.quote(x.node)} is "
        f"{x.shape[0]} samples of shape {shape(x.shape[1:])}. Keras adds the batch axis itself, so give the shape of "
        f"one sample: {code(case.program.text(x.node) + '.shape[1:]')}.",
        [Repair("Give one sample's shape", _redeclare(case, declared, x.shape[1:]))],
        origin=declared,
        exhibits=use.network.exhibits,
    )


@rule(*ERRORS, library="keras")
def sample_without_batch_axis(case: Case) -> Finding | None:
    """One sample given to a model, which always takes a batch."""
    if (found := _misfit(case)) is None:
        return None
    use, x, wanted = found
    needs_channel = fits([*x.shape, 1], wanted[1:])
    if not (needs_channel or fits(x.shape, wanted[1:])):
        return None
    suffix = "[None, ..., None]" if needs_channel else "[None]"
    return Finding(
        f"{case.quote(x.node)} is one sample with no batch axis",
        f"Its shape is {shape(x.shape)}, and {case.quote(use.model)} takes a batch, "
        f"{shape(wanted)}.{made(case, x.node)} Use "
        f"{code(case.program.text(x.node) + suffix)} or `np.expand_dims` to make a batch of one, "
        f"{shape([1, *x.shape, *[1] * needs_channel])}.",
        [Repair("Add the batch axis", _as_array(case, x, suffix))],
        origin=case.origins.maker(x.node),
        exhibits=use.network.exhibits,
    )


@rule(*ERRORS, library="keras")
def input_laid_out_differently(case: Case) -> Finding | None:
    """The right values in another layout: flat, not flat, transposed or with the channels first."""
    if (found := _misfit(case)) is None or None in found[2][1:]:
        return None
    use, x, wanted = found
    sample, rank = [size or 0 for size in wanted[1:]], len(x.shape)
    if rank == len(wanted) > 2 and [*x.shape[2:], x.shape[1]] == sample:
        what, suffix = "has its channels or features first", f".transpose({spelt([0, *range(2, rank), 1])})"
    elif rank == 2 and x.shape[:1] == sample and use.y is not None and use.y.shape[:1] == x.shape[1:]:
        what, suffix = "has its samples in columns", ".T"
    elif rank != len(wanted) and math.prod(x.shape[1:]) == math.prod(sample):
        what, suffix = (
            "is not flattened" if rank > len(wanted) else "has too few axes",
            f".reshape({spelt([-1, *sample])})",
        )
    else:
        return None
    return Finding(
        f"{case.quote(x.node)} {what}",
        f"Its shape is {shape(x.shape)}, and the model's input{on(case, declared_shape(case))} is {shape(wanted)}."
        f"{made(case, x.node)} Use {code(case.program.text(x.node) + suffix)}.",
        [Repair("Rearrange the data", _as_array(case, x, suffix))],
        origin=case.origins.maker(x.node),
        exhibits=use.network.exhibits,
    )


@rule(*ERRORS, library="keras")
def input_has_other_size(case: Case) -> Finding | None:
    """Data with another number of features, steps or pixels than the model's input."""
    if (found := _misfit(case)) is None:
        return None
    use, x, wanted = found
    declared, repairs = declared_shape(case), []
    is_trained = any(
        one is not use.call
        and position(one) < position(use.call)
        and ast.unparse(one.func) == f"{ast.unparse(use.model)}.fit"
        for one in case.program.calls_to("fit")
    )
    if len(x.shape) == len(wanted) - 1 and fits(x.shape, wanted[:-1]):
        remedy = (
            f"It lacks the last axis, of {wanted[-1]} channels or features. If it has only one, use the input shape "
            f"{shape([*x.shape[1:], 1])}."
        )
        if declared and not is_trained:
            repairs = [
                Repair(
                    "Take one channel",
                    _redeclare(case, declared, [*x.shape[1:], 1]),
                    choice="The data may be what needs changing.",
                )
            ]
    elif is_trained or use.is_validation or declared is None or len(x.shape) < 2:
        remedy = "Prepare it in the same way as the training data, with the same columns or size."
    else:
        remedy = f"Change the input shape to {shape(x.shape[1:])}, or prepare the data to fit."
        doubt = "The data may be what needs changing." * (
            len(x.shape) != len(wanted) or (not use.y and len(wanted) > 2)
        )
        repairs = [
            Repair(f"Take samples of shape {shape(x.shape[1:])}", _redeclare(case, declared, x.shape[1:]), choice=doubt)
        ]
    return Finding(
        f"The model takes samples of shape {shape(wanted[1:])}, but {case.quote(x.node)} has {shape(x.shape[1:])}",
        f"Its input{on(case, declared)} is {shape(wanted)}, and the data's whole shape is "
        f"{shape(x.shape)}.{made(case, x.node)} {remedy}",
        repairs,
        origin=declared if repairs else case.origins.maker(x.node),
        exhibits=use.network.exhibits,
    )


@rule(*ERRORS, library="keras", broad=True)
def keras_model_refuses_data(case: Case) -> Finding | None:
    """Any other clash between a model's shapes and its data."""
    use = in_use(case) if case.match("(?i)shape|size|dimension") else None
    if use is None or len(use.network.inputs) != 1 or not use.network.outputs:
        return None
    given = [f"{case.quote(one.node)} has shape {shape(one.shape)}" for one in (use.x, use.y) if one and one.shape]
    return Finding(
        f"The data does not fit {case.quote(use.model)}",
        f"The model takes {shape(use.network.inputs[0])} and gives {shape(use.network.outputs[0])}"
        f"{f', for the loss {code(use.network.loss)}' * bool(use.network.loss)}. {f'{listing(given)}. ' * bool(given)}"
        "The first axis of both is the batch." + " A `tf.data` dataset needs `.batch(...)`." * (not given),
        confidence="likely",
        exhibits=use.network.exhibits,
    )
