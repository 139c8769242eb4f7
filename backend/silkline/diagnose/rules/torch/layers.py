"""Normalisation, embeddings, attention, and any other layer that refuses its input."""

import ast
import math

from silkline.diagnose.calls import argument, is_call_to
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.convolutions import layout
from silkline.diagnose.rules.torch.layer_calls import failing_layer
from silkline.diagnose.rules.torch.networks import labels_in, on, spelt
from silkline.diagnose.wording import code, shape


@rule("RuntimeError", "ValueError", library="torch")
def batch_norm_without_batch(case: Case) -> Finding | None:
    """One sample with no batch axis, given to batch normalisation."""
    if not case.match(r"expected .*D input \(got"):
        return None
    call = failing_layer(case, "BatchNorm")
    if call is None or call.shape[:1] != [call.layer.settings["num_features"]]:
        return None
    return call.single_sample()


@rule("RuntimeError", library="torch")
def norm_has_wrong_size(case: Case) -> Finding | None:
    """A normalisation layer built for another size than reaches it."""
    call = failing_layer(case, "BatchNorm|LayerNorm") if case.match("should contain|normalized_shape") else None
    if call is None or len(call.shape) < 2:
        return None
    setting, axis = ("normalized_shape", -1) if call.layer.type == "LayerNorm" else ("num_features", 1)
    wanted, size = call.layer.settings[setting], call.shape[axis]
    is_last = axis == 1 and len(call.shape) == 3 and call.shape[-1] == wanted
    is_open = is_last or (isinstance(wanted, list) and len(wanted) > 1)
    return call.finding(
        f"{call.name} was built for size {wanted} but gets {size}",
        f"It works on axis {axis}, and {call.input} has shape {shape(call.shape)}. {call.resizing(setting, size)}"
        + " If the features are on the last axis, use `.transpose(1, 2)` first." * is_last,
        call.resize(setting, size, choice="This changes which axis is normalised." * is_open),
    )


@rule("ValueError", library="torch")
def batch_norm_on_one_sample(case: Case) -> Finding | None:
    """Batch normalisation in training mode on a batch of one."""
    call = failing_layer(case, "BatchNorm") if case.match("more than 1 value per channel") else None
    entry = case.node_of(case.user_frames[0]) if call else None
    if call is None or entry is None:
        return None
    running = [node for frame in case.user_frames if frame.function != "forward" and (node := case.node_of(frame))]
    use = running[-1]
    loop = case.program.enclosing(use, ast.For)
    loader = case.origins.upstream_call(loop.iter, "DataLoader") if loop else None
    trains = loop is not None and any(is_call_to(one, "backward") for one in ast.walk(loop))
    if trains:
        remedy = (
            f"A batch, usually the last, holds one sample. Give the DataLoader{on(case, loader)} `drop_last=True`, or "
            "another batch size."
        )
        edits = [case.edit.set_keyword(loader, "drop_last", "True")] if loader else []
        repairs = [Repair("Drop the last batch", edit, choice="This leaves out a sample.") for edit in edits]
    else:
        line = f"{case.program.text(use.func)}.eval()" if isinstance(use, ast.Call) else ""
        remedy = f"To predict, call {code(line or 'eval()')} first, so that it uses the statistics that it has stored."
        # The model would stay in that mode for any training that is still to come.
        later = [one for one in case.program.calls_to("backward", "step") if not _is_over(case, one, entry)]
        choice = "If it is still being trained, give it larger batches instead." * bool(later)
        edits = [case.edit.insert_before(use, line)] if line else []
        repairs = [Repair("Switch to evaluation mode", edit, choice=choice) for edit in edits]
    return call.finding(
        f"{call.name} is in training mode and gets a batch of one",
        f"It cannot take a variance over shape {shape(call.shape)}. {remedy}",
        repairs,
    )


@rule("IndexError", library="torch")
def embedding_too_small(case: Case) -> Finding | None:
    """An id that an embedding has no row for."""
    call = failing_layer(case, "Embedding")
    ids = labels_in(case, "args[0]", call.frame) if call else None
    if call is None or ids is None:
        return None
    rows, needed = call.layer.settings["num_embeddings"], int(ids.greatest) + 1
    table = f"{call.named} has {rows} rows, for ids 0 to {rows - 1}."
    if ids.least < 0:
        detail = f"{table}{made(case, call.data)} Give padding and unknown items an id of their own, such as 0."
        return call.finding(f"{call.input} holds the negative id {ids.least:g}", detail, [])
    size = argument(call.built, 0, "num_embeddings") if call.built else None
    formula = case.origins.maker(size) if size else None
    is_one_short = needed == rows + 1
    remedy = f"`num_embeddings` must be at least {needed}, the largest id plus one"
    if is_one_short and isinstance(formula, ast.Call):
        remedy += f": use {code(case.program.text(formula) + ' + 1')}"
    doubt = "The ids go well beyond the table. Check that they are the right ones." * (not is_one_short)
    return call.finding(
        f"{call.input} holds the id {needed - 1}, which the embedding has no row for",
        f"{table} {remedy}.",
        call.resize("num_embeddings", needed, choice=doubt),
    )


@rule("AssertionError", library="torch")
def heads_do_not_divide_width(case: Case) -> Finding | None:
    """Attention whose width is not a multiple of its number of heads."""
    frame = case.library_frame("__init__") if case.match("divisible by num_heads") else None
    width, heads = (case.value(name, frame) for name in ("embed_dim", "num_heads")) if frame else (None, None)
    if width is None or heads is None:
        return None
    fitting = [number for number in range(1, 17) if width.python % number == 0]
    return Finding(
        f"A width of {width.python} cannot be split among {heads.python} heads",
        f"Each head takes an equal share of the width, and here {width.python % heads.python} would be left over. "
        f"Use a number of heads that divides it ({spelt(fitting)}), or a width of "
        f"{math.ceil(width.python / heads.python) * heads.python}.",
    )


@rule("RuntimeError", "ValueError", "AssertionError", "IndexError", library="torch", broad=True)
def layer_refuses_its_input(case: Case) -> Finding | None:
    """Any other input that a layer cannot take."""
    call = failing_layer(case, r"(?!\w+Loss)")
    if call is None or call.given.kind != "tensor":
        return None
    sizes = [f"{name}={size}" for name, size in call.layer.settings.items() if type(size) is int][:3]
    axes = f" It takes {layout(int(call.layer.type[-2]) + 2)}." if call.layer.type[-2:] in ("1d", "2d", "3d") else ""
    finding = call.finding(
        f"{call.name} cannot take an input of shape {shape(call.shape)}",
        f"It is {code(f'{call.layer.type}({spelt(sizes)})')}{on(case, call.built)}, and {call.input} is "
        f"{call.given.dtype}.{axes}{made(case, call.data)} Reshape the input, or change the layer to fit it.",
        [],
    )
    finding.confidence = "likely"
    return finding


def _is_over(case: Case, training: ast.Call, entry: ast.AST) -> bool:
    """Whether it ran before the failing top-level statement, and is no part of what is running."""
    around = set(case.program.ancestors(training))
    running = [node for frame in case.user_frames if (node := case.node_of(frame))]
    loops = [one for one in around if isinstance(one, ast.For | ast.While | ast.FunctionDef)]
    if any(loop in case.program.ancestors(node) for loop in loops for node in running):
        return False
    is_same_source = case.program.source_of(training) is case.program.source_of(entry)
    return not is_same_source or training.lineno < case.program.statement(entry).lineno
