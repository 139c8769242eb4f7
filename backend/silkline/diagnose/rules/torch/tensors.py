"""The tensors in the failing expression, and the edits that convert them."""

import ast

from silkline.diagnose.calls import argument, arguments, called_name, is_call_to, items_of, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Repair
from silkline.diagnose.rules.torch.networks import as_passed, lengths
from silkline.diagnose.wording import listing, shape
from silkline.protocol.cards import Exhibit
from silkline.protocol.values import Value

Operand = tuple[ast.expr, Value]
CASTS = {"float32": "float", "float64": "double", "int64": "long", "float16": "half", "bool": "bool"}
_TAKE_DTYPE = ("tensor", "as_tensor", "zeros", "ones", "arange", "full", "eye")
_CREATORS = (*_TAKE_DTYPE, "from_numpy", "Tensor", "FloatTensor", "LongTensor", "DoubleTensor", "IntTensor", "randint")


def in_keras(case: Case) -> bool:
    """Keras can run on PyTorch, and then its errors are not the user's PyTorch mistakes."""
    return case.library_frame(module="keras") is not None


def parts(node: ast.AST | None) -> list[ast.expr]:
    match node:
        case ast.BinOp(left=left, right=right) | ast.AugAssign(target=left, value=right):
            return [left, right]
        case ast.Compare(left=left, comparators=[right]) | ast.Subscript(value=left, slice=right):
            return [left, *(right.elts if isinstance(right, ast.Tuple) else [right])]
        case ast.Call():
            given = [one for one in (receiver(node), *arguments(node)) if one]
            return [part for one in given for part in items_of(one)]
    return []


def failing_inputs(case: Case) -> list[ast.expr]:
    """The owner of a missing attribute, or else the parts of the failing expression."""
    return [case.node.value] if isinstance(case.node, ast.Attribute) else parts(case.node)


def operands(case: Case, *kinds: str) -> list[Operand]:
    """The failing expression's own operands that are tensors, or else of these kinds."""
    nodes = [] if in_keras(case) else [one for one in parts(case.node) if not isinstance(one, ast.Constant)]
    return [(node, value) for node in nodes if (value := case.value(node)) and value.kind in (kinds or ("tensor",))]


def subject(case: Case) -> ast.expr | None:
    """`x` in both `x.mean()` and `torch.mean(x)`."""
    owner = receiver(case.call)
    is_method = owner is not None and not case.origins.qualified(owner).startswith(("torch", "numpy"))
    return owner if is_method else argument(case.call, 0, "input") if case.call else None


def is_float(value: Value) -> bool:
    return "float" in (value.dtype or "")


def shapes_of(case: Case, found: list[Operand]) -> str:
    return listing([f"{case.quote(node)} has shape {shape(lengths(value))}" for node, value in found], 3)


def exhibit(case: Case, found: list[Operand], clashes: list[tuple[int, int]] | None = None) -> Exhibit:
    """By default it marks the lengths that do not broadcast."""
    return Exhibit(
        title="Shapes", shapes=[(case.program.text(node), value.shape or []) for node, value in found], clashes=clashes
    )


def batched_from(case: Case, node: ast.expr) -> ast.expr | None:
    """`labels` for `y` in `for x, y in DataLoader(TensorDataset(inputs, labels))`."""
    binding = case.origins.binding(node)
    if binding is None or binding.how != "looped" or binding.value is None:
        return None
    dataset, names = case.origins.upstream_call(binding.value, "TensorDataset"), case.program.parent(binding.target)
    if dataset is None or not isinstance(names, ast.Tuple) or len(names.elts) != len(dataset.args):
        return None
    return next(one for name, one in zip(names.elts, dataset.args, strict=True) if name is binding.target)


def creation(case: Case, node: ast.expr) -> ast.Call | None:
    """The call that made the tensor from data, looking through slices and the methods that keep its dtype."""
    one = case.origins.maker(node)
    for _ in range(10):
        inner = (
            receiver(one) if is_call_to(one, "view", "reshape", "unsqueeze", "squeeze", "flatten", "permute") else None
        )
        if (inner := one.value if isinstance(one, ast.Subscript) else inner or batched_from(case, one)) is None:
            break
        one = case.origins.maker(inner)
    return one if isinstance(one, ast.Call) and called_name(one) in _CREATORS else None


def dtype_story(case: Case, node: ast.expr | None, dtype: str | None) -> str:
    """A sentence, after a space, on why the tensor has this dtype."""
    call = creation(case, node) if node else None
    if call is None:
        return " NumPy and pandas use float64, and a tensor made from them keeps it." if dtype == "float64" else ""
    why = ""
    if called_name(call) == "Tensor":
        why = ", and `torch.Tensor` always makes floats"
    elif called_name(call) in ("from_numpy", "tensor", "as_tensor") and not argument(call, None, "dtype"):
        why = ", which keeps NumPy's float64" if dtype == "float64" else ", which keeps the data's own type"
    return f" The data comes from {case.quote(call)} on {case.where(call)}{why}."


def cast(case: Case, node: ast.expr, dtype: str, choice: str = "") -> Repair:
    call = creation(case, node)
    owner = receiver(call)
    if call and owner and called_name(call) in _TAKE_DTYPE:
        edit = case.edit.set_keyword(call, "dtype", f"{case.program.text(owner)}.{dtype}")
    else:
        edit = case.edit.append(call or as_passed(case, node), f".{CASTS[dtype]}()")
    return Repair(f"Convert it to {dtype}", edit, choice=choice)


def with_torch(case: Case, place: ast.AST, *edits: Edit) -> list[Edit]:
    """The edits, with `import torch` where the code lacks it."""
    return [*edits, *case.importing(place, "import torch")]
