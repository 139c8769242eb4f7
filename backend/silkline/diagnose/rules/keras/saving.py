"""Saving and loading models and weights."""

import ast
import re

from silkline.diagnose.calls import argument, is_call_to, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.torch.networks import on
from silkline.diagnose.wording import code, shape, shown


@rule("ValueError", library="keras")
def keras_file_extension(case: Case) -> Finding | None:
    """A file name without the ending that Keras 3 requires."""
    found = case.match(r"(?:Invalid filepath extension for saving|must end in).*?`(\.[\w.]+)`.*filepath=(.*?)\.?$")
    node = argument(case.call, 0, "filepath") if case.call else None
    if found is None or node is None:
        return None
    ending, name = found[1], found[2]
    mended = re.sub(r"(\.(h5|hdf5|keras|ckpt|weights|model|tf|pkl))*/?$", "", name, count=1) + ending
    typed = [one for one in case.program.beside(node, ast.Constant) if one.value == name]
    return Finding(
        f"{shown(name)} must end in {code(ending)}",
        "Keras 3 tells the format from the ending: `.keras` for a whole model, `.weights.h5` for weights alone. Use "
        f"{shown(mended)}, when loading too.",
        [Repair(f"Use {shown(mended)}", *(case.edit.set_value(one, mended) for one in typed))] * bool(typed),
    )


@rule("ValueError", library="keras")
def file_is_not_a_whole_model(case: Case) -> Finding | None:
    """`load_model` on weights alone, or on a format that Keras 3 does not read."""
    node = (
        argument(case.call, 0, "filepath")
        if case.call and case.match("No model config found|File format not supported")
        else None
    )
    if node is None:
        return None
    if case.match("No model config"):
        saved = next(iter(case.program.calls_to("save_weights")), None)
        detail = (
            f"`save_weights`{on(case, saved)} does not store the layers. Build the same model and call "
            "`load_weights`, or save it whole with `model.save('name.keras')`."
        )
        return Finding(f"{case.quote(node)} holds only weights, not a model", detail, origin=saved)
    detail = (
        "Keras 3 loads `.keras` and `.h5` files. Check the name's ending, or open a TensorFlow SavedModel folder "
        "with `keras.layers.TFSMLayer`."
    )
    return Finding(f"{case.quote(node)} is not in a format that Keras loads", detail)


@rule("ValueError", library="keras")
def keras_weights_do_not_fit(case: Case) -> Finding | None:
    """Weights loaded or set on a layer of another size."""
    loaded = case.match(r"variable\.shape=\(([^)]*)\), Received: value\.shape=\D*([\d, ]*)")
    found = loaded or case.match(r"weight shape \(([^)]*)\) is not compatible with provided weight shape \(([^)]*)\)")
    model = receiver(case.call)
    if found is None or model is None:
        return None
    own, given = ([int(one) for one in re.findall(r"\d+", found[group])] for group in (1, 2))
    remedy = (
        "A Dense kernel is (inputs, units), so transpose it with `.T`."
        if own == given[::-1] and not loaded
        else "Build the model with the same layer sizes and input shape as the one that they came from."
    )
    return Finding(
        f"The weights have shape {shape(given)}, but the layer needs {shape(own)}",
        f"{made(case, model)} {remedy}".strip(),
        origin=case.origins.maker(model),
    )


@rule("TypeError", "ValueError", library="keras")
def custom_object_not_registered(case: Case) -> Finding | None:
    """Loading a model that uses a layer, loss or function of your own."""
    found = case.match(
        r"(?:Could not locate (?:class|function)|Unknown (?:layer|loss function|activation function):) '(\w+)'"
    )
    if found is None or case.call is None or not is_call_to(case.call, "load_model"):
        return None
    name = found[1]
    mapping = f"{{{case.edit.literal(name, case.call)}: {name}}}"
    can_pass = bool(case.bindings.reaching(case.call, name)) and not argument(case.call, 1, "custom_objects")
    return Finding(
        f"The saved model uses {code(name)}, which Keras does not know",
        f"The file stores only its name. Pass {code(f'custom_objects={mapping}')}, or mark it with "
        "`@keras.saving.register_keras_serializable()` before saving.",
        [Repair("Name it when loading", case.edit.set_keyword(case.call, "custom_objects", mapping))] * can_pass,
    )
