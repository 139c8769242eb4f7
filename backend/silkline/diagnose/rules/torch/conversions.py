"""NumPy arrays, tables and lists where tensors are needed, and the reverse."""

import ast

from silkline.diagnose.calls import argument, called_name, is_call_to
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.pandas.odd_cells import odd_columns
from silkline.diagnose.rules.torch.layer_calls import failing_layer
from silkline.diagnose.rules.torch.networks import as_passed
from silkline.diagnose.rules.torch.tensors import (
    CASTS,
    Operand,
    in_keras,
    is_float,
    operands,
    with_torch,
)
from silkline.diagnose.wording import code, count, kind, shape, shown

_MAKERS = ("tensor", "Tensor", "FloatTensor", "LongTensor", "as_tensor", "from_numpy")
_NUMPY_NAMES = {"astype": "to", "copy": "clone"}


def _converted(case: Case) -> Operand | None:
    """The data from which the failing call makes a tensor."""
    if (
        case.call is None
        or not is_call_to(case.call, *_MAKERS)
        or not case.origins.qualified(case.call.func).startswith("torch")
    ):
        return None
    node = argument(case.call, 0, "data")
    return (node, value) if node and (value := case.value(node)) else None


@rule("TypeError", "ValueError", "KeyError", library="torch")
def tensor_from_wrong_container(case: Case) -> Finding | None:
    """A DataFrame or Series given to `torch.tensor`, or anything but an array to `from_numpy`."""
    if (found := _converted(case)) is None or case.call is None:
        return None
    node, value = found
    if value.kind in ("frame", "series") and not odd_columns(case, node, "text"):
        remedy, edit = (
            f"Pass its values: {code(case.program.text(node) + '.to_numpy()')}.",
            case.edit.append(node, ".to_numpy()"),
        )
    elif case.match("expected np.ndarray") and isinstance(case.call.func, ast.Attribute):
        remedy, edit = (
            "`from_numpy` takes only arrays. Use `torch.as_tensor`.",
            case.edit.rename(case.call.func, "as_tensor"),
        )
    else:
        return None
    return Finding(
        f"{case.quote(node)} is {kind(value)}, not a NumPy array",
        remedy + made(case, node),
        [Repair("Convert it", edit)],
    )


@rule("TypeError", "ValueError", library="torch")
def tensor_from_text(case: Case) -> Finding | None:
    """Text or mixed objects in the data for a tensor."""
    if (found := _converted(case)) is None or not case.match(r"numpy\.(object|str)_|'str'|determine the shape"):
        return None
    node, value = found
    tables = (
        one for one in case.origins.upstream(node) if (seen := case.value(one)) and seen.kind in ("frame", "series")
    )
    source = next(tables, node)
    odd = next((one for one in odd_columns(case, source, "text") if one.count), None)
    if odd is None:
        return Finding(
            f"{case.quote(node)} holds its numbers as {'text' if 'str' in case.message else 'Python objects'}",
            "A tensor needs one numeric dtype, and a table that mixes True/False with numbers has "
            f"none.{made(case, node)} Convert it with `.astype('float32')`.",
            [Repair("Convert it to floats", case.edit.append(node, '.astype("float32")'))] * (value.kind == "array"),
        )
    where = "It" if odd.column is None else f"Column {shown(odd.column)}"
    return Finding(
        f"{case.quote(node)} holds text, and a tensor holds only numbers",
        f"{where} has {odd.words}. Encode categories as numbers, as with `pd.factorize`, or leave them "
        f"out.{made(case, node)}",
        origin=case.origins.maker(source),
        exhibits=[odd.exhibit],
    )


@rule("TypeError", "ValueError", library="torch")
def tensor_from_list_of_rows(case: Case) -> Finding | None:
    """`torch.tensor` on a list of tensors, or on rows of different lengths."""
    if (found := _converted(case)) is None or case.call is None:
        return None
    node, value = found
    sizes = case.inspect("sample_shapes", node) or []
    if not sizes or None in sizes:
        return None
    if (odd := next((index for index, size in enumerate(sizes) if size != sizes[0]), None)) is not None:
        return Finding(
            f"The rows of {case.quote(node)} have different lengths",
            f"Row 0 has shape {shape(sizes[0])} and row {odd} has {shape(sizes[odd])}, but a tensor is "
            f"rectangular.{made(case, node)} Pad them, as with `pad_sequence`, or cut them to one length.",
            origin=case.origins.maker(node),
        )
    if value.items[0].kind != "tensor":
        return None
    stacked = f"torch.stack({case.program.text(node)})"
    dtype = argument(case.call, None, "dtype")
    return Finding(
        f"{case.quote(node)} is a list of {count(value.length or 0, 'tensor')}, each of shape {shape(sizes[0])}",
        f"{case.quote(case.call.func)} takes numbers, not tensors. Join them with {code(stacked)}.",
        [
            Repair(
                "Stack them",
                case.edit.replace(case.call, stacked + (f".to({case.program.text(dtype)})" if dtype else "")),
            )
        ],
    )


@rule("ValueError", library="torch")
def tensor_from_reversed_array(case: Case) -> Finding | None:
    """A flipped NumPy view, whose memory runs backwards."""
    node = argument(case.call, 0) if case.call and case.match("negative strides") and not case.library_frames else None
    if node is None:
        return None
    return Finding(
        f"{case.quote(node)} is a reversed view of another array",
        f"`[::-1]` and `np.flip` read the same memory backwards, which a tensor cannot do.{made(case, node)} Pass "
        f"{code(case.program.text(node) + '.copy()')}.",
        [Repair("Copy it", case.edit.append(node, ".copy()"))],
        origin=case.origins.maker(node),
    )


@rule("TypeError", "AttributeError", library="torch")
def array_where_tensor_needed(case: Case) -> Finding | None:
    """A NumPy array, table, list or number given to a model, a loss or a torch function."""
    pattern = (
        r"must be Tensor|invalid combination|'int' object is not callable|no attribute '(dim|size)'|"
        r"expected Tensor|unsupported operand.*Tensor"
    )
    if not case.match(pattern) or in_keras(case):
        return None
    is_torch = case.library_frame(module="torch") or "Tensor" in case.message
    found = operands(case, "array", "frame", "series") or (
        operands(case, "list", "float", "int") if case.match("must be Tensor|no attribute") else []
    )
    if not found and case.call and not case.library_frames and case.match("must be Tensor, not (float|int)"):
        found = [(one, value) for one in case.call.args[:1] if (value := case.value(one))]
    if not is_torch or not found or any(item.kind == "tensor" for item in found[0][1].items):
        return None
    layer = failing_layer(case)
    dtype = layer.layer.weights[0].dtype if layer and layer.layer.weights and layer.layer.type != "Embedding" else None
    others = [value.dtype for _, value in operands(case) if is_float(value)]
    edits = []
    for node, value in found:
        passed = as_passed(case, node)
        data = case.edit.operand(passed) + ".to_numpy()" * (value.kind in ("frame", "series"))
        wanted = dtype or (
            next(iter(others), "float32") if is_float(value) and (others or case.library_frames) else None
        )
        edits.append((passed, f"torch.tensor({data}{f', dtype=torch.{wanted}' if wanted else ''})"))
    (node, mended), value = edits[0], found[0][1]
    return Finding(
        f"{case.quote(node)} is {kind(value)}, not a tensor",
        f"PyTorch does not convert it for you.{made(case, node)} Use {code(mended)}"
        + (", or `torch.from_numpy`." if value.kind == "array" else "."),
        [Repair("Make it a tensor", *with_torch(case, node, *(case.edit.replace(*pair) for pair in edits)))],
        origin=case.origins.maker(node),
    )


@rule("TypeError", library="torch")
def numpy_function_on_tensor(case: Case) -> Finding | None:
    """A NumPy reduction on a tensor, whose own method takes other arguments."""
    if (
        case.call is None
        or not case.match("axis|out")
        or not case.origins.qualified(case.call.func).startswith("numpy.")
    ):
        return None
    if not (found := operands(case)):
        return None
    node, name = found[0][0], called_name(case.call)
    return Finding(
        f"{case.quote(node)} is a tensor, which {case.quote(case.call.func)} cannot take",
        f"NumPy hands its own arguments to the tensor's method.{made(case, node)} Use {code(f'torch.{name}')}, or "
        "convert it with `.detach().numpy()`.",
        [Repair("Convert it to an array", case.edit.append(node, ".detach().numpy()"))],
    )


@rule("AttributeError", library="torch")
def numpy_method_on_tensor(case: Case) -> Finding | None:
    """`astype` or `copy` on a tensor."""
    node = case.failing(ast.Attribute)
    if node is None or node.attr not in _NUMPY_NAMES or not case.match("'Tensor' object"):
        return None
    call, mended = case.program.parent(node), "clone()" if node.attr == "copy" else ""
    if isinstance(call, ast.Call) and node.attr == "astype" and call.args:
        dtype = ast.unparse(call.args[0]).strip("'").rpartition(".")[2]
        mended = f"{method}()" if (method := CASTS.get({"float": "float64", "int": "int64"}.get(dtype, dtype))) else ""
    return Finding(
        f"{case.quote(node.value)} is a tensor, and {code(node.attr)} belongs to NumPy arrays",
        f"PyTorch's method is {code('.' + (mended or _NUMPY_NAMES[node.attr] + '(dtype)'))}.{made(case, node.value)}",
        [Repair(f"Use {code(mended)}", case.edit.replace(call, f"{case.edit.operand(node.value)}.{mended}"))]
        if mended and call
        else [],
    )


@rule("AttributeError", "TypeError", library="torch")
def tensor_method_on_array(case: Case) -> Finding | None:
    """A tensor's method, such as `unsqueeze` or `float`, on a NumPy array."""
    node = case.failing(ast.Attribute) if case.match("'numpy.ndarray' object has no attribute") else None
    if node is None or node.attr not in (
        "unsqueeze",
        "float",
        "long",
        "to",
        "permute",
        "cuda",
        "dim",
        "detach",
        "numpy",
        "cpu",
    ):
        return None
    wrap = Repair("Make it a tensor", *with_torch(case, node, case.edit.wrap(node.value, "torch.from_numpy")))
    return Finding(
        f"{case.quote(node.value)} is a NumPy array, and {code(node.attr)} belongs to tensors",
        (
            f"{made(case, node.value)} Convert it with `torch.from_numpy`, or leave the call out if an array is what "
            "you need."
        ).strip(),
        [wrap],
        origin=case.origins.maker(node.value),
    )
