"""Compiling, building and reading a model's history."""

import ast
import math
import re

from silkline.diagnose.calls import argument, called_name, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.provenance import made
from silkline.diagnose.respelling import ONLY_A_GUESS, string_respellings, typed_string
from silkline.diagnose.rules.torch.networks import on
from silkline.diagnose.spelling import is_clear, near_misses
from silkline.diagnose.wording import code, listing, shape, shown

_NAMES = {
    "loss": (
        "mse mae mape huber hinge poisson mean_squared_error mean_absolute_error mean_absolute_percentage_error "
        "binary_crossentropy categorical_crossentropy sparse_categorical_crossentropy kl_divergence"
    ),
    "metric": (
        "accuracy mse mae mape auc precision recall mean_squared_error mean_absolute_error root_mean_squared_error "
        "binary_accuracy categorical_accuracy sparse_categorical_accuracy"
    ),
    "optimizer": "adam adamw sgd rmsprop adagrad adadelta adamax nadam",
    "activation": "relu sigmoid softmax tanh linear elu selu gelu silu softplus leaky_relu",
    "initializer": "zeros ones glorot_uniform glorot_normal he_normal he_uniform random_normal random_uniform",
}
_SYNONYMS = [
    {"acc", "accuracy"},
    {"mae", "mean_absolute_error"},
    {"mse", "mean_squared_error"},
    {"lr", "learning_rate"},
    {"rmse", "root_mean_squared_error"},
]


def _synonyms(name: str) -> set[str]:
    return next((group for group in _SYNONYMS if name in group), {name})


@rule("ValueError", "RuntimeError", library="keras")
def model_not_compiled(case: Case) -> Finding | None:
    """Training before `compile`, or with no loss."""
    model = receiver(case.call) if case.match("must call `compile|must compile|No loss to compute") else None
    if model is None or case.call is None:
        return None
    name = case.program.text(model)
    compiles = [
        one for one in case.program.calls_to("compile") if ast.unparse(one.func) == f"{ast.unparse(model)}.compile"
    ]
    late = next(
        (
            one
            for one in compiles
            if case.program.scope(one) is case.program.scope(model) and position(one) > position(model)
        ),
        None,
    )
    if case.match("No loss"):
        return Finding(
            f"{code(name)} was compiled without a loss",
            f"Give `compile`{on(case, next(iter(compiles), None))} one, such as `loss='mse'`.",
        )
    if late:
        move = case.edit.insert_before(model, case.program.text(late)), case.edit.remove_statement(late)
        detail = f"`compile` comes only on {case.where(late)}. Move it above this line."
        return Finding(
            f"{code(name)} is used before it is compiled", detail, [Repair("Compile it first", *move)], origin=late
        )
    return Finding(
        f"{code(name)} has no optimizer or loss yet",
        f"It was made on {case.where(case.origins.maker(model))} and never compiled. Call "
        f"{code(name + '.compile(optimizer=..., loss=...)')} before {code(called_name(case.call))}.",
        origin=case.origins.maker(model),
    )


@rule("ValueError", "AttributeError", library="keras")
def model_not_built(case: Case) -> Finding | None:
    """Asking for the weights or shapes of a model that does not know its input yet."""
    pattern = (
        r"isn't built|not yet been built|never been called|with a weight list.*expecting 0|"
        r"'Sequential' object has no attribute '(in|out)put|no defined (in|out)put"
    )
    model = receiver(case.call) or (case.node.value if isinstance(case.node, ast.Attribute) else None)
    if model is None or not case.match(pattern):
        return None
    return Finding(
        f"{case.quote(model)} is not built, since it does not know its input shape",
        f"Keras creates the weights only once it does.{made(case, model)} Start the model with "
        "`keras.Input(shape=...)`, call "
        "`build((None, ...))`, or run it on data first. For a built Sequential, use `inputs` and `outputs`.",
        origin=case.origins.maker(model),
    )


@rule("ValueError", library="keras")
def keras_name_unknown(case: Case) -> Finding | None:
    """A misspelt loss, metric, optimizer, activation or initializer."""
    found = case.match(r"Could not interpret (\w+)(?: function)? identifier: ([\w -]+)$")
    if found is None or found[1] not in _NAMES:
        return None
    what, wanted, names = found[1], found[2], _NAMES[found[1]].split()
    misses = near_misses(wanted, names)
    meant = [name for name in names if name in _synonyms(wanted)] or [miss.name for miss in misses]
    is_sure = len(meant) == 1 and (is_clear(misses) or meant[0] in _synonyms(wanted))
    typed = next(
        (one for one in case.program.everywhere(ast.Constant) if one.value == wanted),
        None,
    )
    return Finding(
        f"Keras has no {what} named {shown(wanted)}",
        f"{f'It is written on {case.where(typed)}. ' if typed else ''}Use "
        f"{listing([shown(one) for one in meant or names], last='or')}.",
        [
            Repair(f"Use {shown(one)}", case.edit.set_value(typed, one), choice="" if is_sure else ONLY_A_GUESS)
            for one in meant
        ]
        if typed
        else [],
        origin=typed,
    )


@rule("KeyError", library="keras")
def history_key_missing(case: Case) -> Finding | None:
    """A history entry with another name, or one that was never recorded."""
    node = case.failing(ast.Subscript)
    maker = case.origins.maker(node.value) if node else None
    if node is None or not (isinstance(maker, ast.Attribute) and maker.attr == "history"):
        return None
    wanted, history = case.constant(node.slice), case.value(node.value)
    if history is None or not isinstance(wanted, str):
        return None
    keys, bare = [str(key) for key in history.keys], wanted.removeprefix("val_")
    prefix, repairs = wanted.removesuffix(bare), []
    fit, compiles = case.origins.upstream_call(maker, "fit"), case.program.calls_to("compile")
    same = [
        key
        for key in keys
        if key.startswith("val_") == bool(prefix)
        and any(re.fullmatch(rf"(\w+_)?{re.escape(one)}(_\d+)?", key.lower()) for one in _synonyms(bare.lower()))
    ]
    origin: ast.AST | None = compiles[-1] if compiles else None
    if prefix and not any(key.startswith("val_") for key in keys):
        why, origin = (
            f"`fit`{on(case, fit)} had no `validation_data` or `validation_split`, so there are no `val_` entries. "
            "Add one.",
            fit,
        )
    elif same:
        why, typed = (
            f"Entries are named after the metrics in `compile`: use {shown(same[0])}.",
            typed_string(case, node.slice, wanted),
        )
        repairs = [Repair(f"Use {shown(key)}", case.edit.set_value(typed, key)) for key in same] if typed else []
    elif is_clear(misses := near_misses(wanted, keys)):
        why, repairs = f"Use {shown(misses[0].name)}.", string_respellings(case, node.slice, wanted, misses)
    else:
        why = (
            f"Only the loss and the metrics given to `compile`{on(case, origin)} are recorded. Add "
            f"{code(f'metrics=[{bare!r}]')}."
        )
        if compiles and not argument(compiles[-1], 3, "metrics"):
            repairs = [
                Repair(
                    "Record that metric",
                    case.edit.set_keyword(compiles[-1], "metrics", case.edit.literal([bare], node)),
                )
            ]
    return Finding(
        f"The history has no {shown(wanted)}",
        f"It holds {listing([shown(key) for key in keys]) or 'nothing'}. {why}",
        repairs,
        origin=origin,
    )


@rule("TypeError", "AttributeError", library="keras")
def history_object_misused(case: Case) -> Finding | None:
    """The result of `fit` used as a dictionary or as the model."""
    node = case.node
    if not case.match("'History' object") or not isinstance(node, ast.Subscript | ast.Attribute):
        return None
    is_lookup = isinstance(node, ast.Subscript) or node.attr in ("keys", "items", "values", "get")
    member = "history" if is_lookup else "model"
    return Finding(
        f"{case.quote(node.value)} is the `History` that `fit` returns, not "
        f"{'a dictionary' if is_lookup else 'the model'}",
        (
            f"{made(case, node.value)} The {'recorded values are' if is_lookup else 'trained model is'} in "
            f"{code(f'{case.program.text(node.value)}.{member}')}."
        ).strip(),
        [Repair(f"Use its {code(member)}", case.edit.append(node.value, f".{member}"))],
        origin=case.origins.maker(node.value),
    )


@rule("ResourceExhaustedError")
def tensorflow_out_of_memory(case: Case) -> Finding | None:
    """A tensor that does not fit in the GPU's memory."""
    found = case.match(r"OOM when allocating tensor with shape\s*\[([\d,]+)\]")
    if found is None and not case.match("OOM|failed to allocate|Out of memory"):
        return None
    size = [int(one) for one in found[1].split(",")] if found else []
    told = f"One tensor of shape {shape(size)} has {math.prod(size):,} values. " * bool(size)
    return Finding(
        "TensorFlow ran out of memory on its device",
        f"{told}Lower `batch_size` or the input size, pool before `Flatten` and `Dense`, and close other kernels: "
        "each takes nearly all of a GPU's memory by default.",
    )


@rule("InvalidArgumentError", "TypeError")
def tensorflow_dtypes_differ(case: Case) -> Finding | None:
    """TensorFlow tensors of different types in one operation."""
    found = case.match(
        r"expected to be a (\w+) tensor but is a (\w+) tensor|has type (\w+) that does not match type (\w+)"
    )
    if found is None:
        return None
    sides = (
        [case.node.left, case.node.right]
        if isinstance(case.node, ast.BinOp)
        else case.call.args[:2]
        if case.call
        else []
    )
    typed = [(node, value.dtype) for node in sides if (value := case.value(node)) and value.dtype]
    facts = (
        listing([f"{case.quote(node)} is {dtype}" for node, dtype in typed])
        or f"They are {listing([one for one in found.groups() if one])}"
    )
    return Finding(
        "TensorFlow does not convert between types",
        f"{facts}. NumPy's floats are float64, and TensorFlow's are float32. Convert one with `tf.cast(x, "
        "tf.float32)`.",
    )


@rule("ValueError", library="keras")
def layer_name_unknown(case: Case) -> Finding | None:
    """`get_layer` with a name that the model does not have."""
    found = case.match(r"No such layer: (.*?)\. Existing layers are:? (.*)")
    node = argument(case.call, 0, "name") if case.call and found else None
    if found is None or node is None:
        return None
    names = re.findall(r"'([^']+)'", found[2])
    misses = near_misses(found[1], names)
    return Finding(
        f"The model has no layer named {shown(found[1])}",
        f"Its layers are {listing([shown(name) for name in names])}. Automatic names get a new number each time a "
        "layer is created, so set `name=` yourself, or use `model.layers[index]`.",
        string_respellings(case, node, found[1], misses),
    )


@rule("TypeError", "ValueError", library="keras")
def evaluate_results_unpacked(case: Case) -> Finding | None:
    """Unpacking more or fewer results than `evaluate` gives."""
    statement = case.statement if case.match("unpack") else None
    if not isinstance(statement, ast.Assign) or not is_call_to(statement.value, "evaluate") or case.library_frames:
        return None
    compiled = next(reversed(case.program.calls_to("compile")), None)
    metrics = argument(compiled, 3, "metrics") if compiled else None
    given = f"has {case.quote(metrics)}" if metrics else "has no `metrics`, so it returns the loss alone"
    return Finding(
        f"`evaluate` does not give one result for each of {case.quote(statement.targets[0])}",
        f"It returns the loss, then one value for each metric. `compile`{on(case, compiled)} {given}. Match the names "
        "to those, or add a metric such as `metrics=['accuracy']`.",
        origin=compiled,
    )
