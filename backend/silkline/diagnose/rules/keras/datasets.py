"""Data of a kind or count that Keras cannot train on."""

import re

from silkline.diagnose.calls import argument, arguments
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.keras.models import ERRORS, built_by, in_use, validation_data
from silkline.diagnose.rules.pandas.odd_cells import odd_columns
from silkline.diagnose.rules.torch.networks import labels_in, on, set_size
from silkline.diagnose.wording import code, count, listing, shape, shown


@rule("ValueError", library="keras")
def wrong_number_of_inputs(case: Case) -> Finding | None:
    """One array for a model with several inputs, or the reverse."""
    found = case.match(r"expects (\d+) (?:named )?input\(s\).*?received (\d+)")
    use = in_use(case) if found else None
    if found is None or use is None:
        return None
    shapes = listing([shape(one) for one in use.network.inputs])
    remedy = (
        "Pass a list with one array for each, in that order."
        if found[1] != "1"
        else "A list counts as several inputs: join its arrays with `np.stack`."
    )
    return Finding(
        f"{case.quote(use.model)} has {count(int(found[1]), 'input')} but was given {found[2]}",
        f"It takes {shapes}, and got {case.quote(arguments(use.call)[0])}. {remedy}",
    )


@rule("ValueError", library="keras")
def sample_counts_differ(case: Case) -> Finding | None:
    """Inputs and labels with different numbers of rows."""
    use = in_use(case) if case.match("cardinality is ambiguous") else None
    if use is None:
        return None
    pairs = [[use.x, use.y], validation_data(case, use.call)]
    for x, y in (pair for pair in pairs if len(pair) == 2):
        if x and y and x.value.length != y.value.length:
            is_turned = len(x.shape) == 2 and x.shape[1] == y.value.length
            remedy = (
                f"Its samples are in columns: use {code(case.program.text(x.node) + '.T')}."
                if is_turned
                else "Each sample needs one label, so cut or split both in the same way."
            )
            return Finding(
                f"{case.quote(x.node)} has {x.value.length} samples but {case.quote(y.node)} has {y.value.length}",
                f"Keras pairs them along the first axis.{made(case, x.node)}{made(case, y.node)} {remedy}",
                [Repair("Transpose it", case.edit.append(x.node, ".T"))] * is_turned,
                origin=case.origins.maker(y.node),
            )
    return None


@rule("ValueError", "AttributeError", library="keras")
def keras_given_a_list(case: Case) -> Finding | None:
    """A Python list where Keras takes an array."""
    use = (
        in_use(case) if case.match("Unrecognized data type|Failed to find data adapter|no attribute 'shape'") else None
    )
    lists = [one.node for one in (use.x, use.y) if one and one.value.kind in ("list", "tuple", "range")] if use else []
    if use is None or not lists:
        return None
    is_one_sample = (
        not use.y
        and use.x
        and [[None, use.x.value.length]] == use.network.inputs
        and use.x.value.items[0].kind in ("int", "float")
    )
    arrays = [
        f"np.array([{case.program.text(one)}])" if is_one_sample else f"np.array({case.program.text(one)})"
        for one in lists
    ]
    imports = case.importing(lists[0], "import numpy as np")
    return Finding(
        f"{case.quote(lists[0])} is a Python list, not an array",
        f"Keras reads a list as several separate inputs or outputs.{made(case, lists[0])} Use "
        f"{code(arrays[0])}{', a batch of one sample' * bool(is_one_sample)}.",
        [Repair("Make it an array", *imports, *map(case.edit.replace, lists, arrays))],
        origin=case.origins.maker(lists[0]),
    )


@rule(*ERRORS, library="keras")
def keras_given_text(case: Case) -> Finding | None:
    """Text labels, text columns or an array of objects."""
    use = (
        in_use(case)
        if case.match("Invalid dtype|Unsupported object type|string to float|numpy.object_|dtype object|dtype=.string")
        else None
    )
    for given in filter(None, (use.x, use.y) if use else ()):
        if not re.search(r"object|str|<U|category", " ".join([given.value.dtype or "", *given.value.dtypes])):
            continue
        node = given.node
        if odd := next((one for one in odd_columns(case, given.live, "text", given.frame) if one.count), None):
            return Finding(
                f"{case.quote(node)} holds text, and the model needs numbers",
                f"{'It' if odd.column is None else f'Column {shown(odd.column)}'} has {odd.words}.{made(case, node)} "
                "Encode categories as numbers, with `LabelEncoder` for labels or `pd.get_dummies` for features.",
                origin=case.origins.maker(node),
                exhibits=[odd.exhibit],
            )
        return Finding(
            f"{case.quote(node)} stores its numbers as objects or text",
            f"A table that mixes True/False or text with numbers gives such an array.{made(case, node)} Convert it "
            "with `.astype('float32')`.",
            [Repair("Convert it to floats", case.edit.append(node, '.astype("float32")'))],
            origin=case.origins.maker(node),
        )
    return None


@rule(*ERRORS, library="keras")
def keras_embedding_too_small(case: Case) -> Finding | None:
    """An id at or beyond an embedding's `input_dim`."""
    use = in_use(case) if case.match(r"index out of range|is not in \[0") else None
    layer = next((one for one in use.network.layers if one.type == "Embedding"), None) if use else None
    if use is None or use.x is None or layer is None or (ids := labels_in(case, use.x.live, use.x.frame)) is None:
        return None
    rows, needed, built = layer.settings["input_dim"], int(ids.greatest) + 1, built_by(case, layer, "input_dim")
    size = argument(built, 0, "input_dim") if built else None
    if needed <= rows:
        return None
    doubt = "The ids go well beyond the table. Check that they are the right ones." * (needed > rows + 1)
    return Finding(
        f"{case.quote(use.x.node)} holds the id {needed - 1}, which the embedding has no row for",
        f"The Embedding{on(case, built)} has `input_dim={rows}`, for ids 0 to {rows - 1}. It must be at least "
        f"{needed}, the largest id + 1.",
        [Repair(f"Set `input_dim` to {needed}", set_size(case, size, needed, rows), choice=doubt)] if size else [],
        origin=built,
    )
