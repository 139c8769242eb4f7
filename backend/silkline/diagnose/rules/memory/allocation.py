"""Requests for more memory than there is."""

import ast
import math
from collections.abc import Callable
from functools import wraps

from silkline.diagnose.calls import argument, called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Find, Finding, Repair, rule
from silkline.diagnose.provenance import came_from
from silkline.diagnose.rules.types.facts import kind_at, operation, parts, rewrite, written
from silkline.diagnose.wording import code, listing, shape

ERRORS = ("MemoryError", "ValueError", "OverflowError")
_TOO_BIG = (
    "array is too big|Maximum allowed (size|dimension) exceeded|index-sized integer|broadcast dimensions too large"
)
# Operations whose result grows with the square of their input, and what to do instead.
_PAIRWISE = {
    **dict.fromkeys(
        (
            "pdist",
            "cdist",
            "squareform",
            "distance_matrix",
            "pairwise_distances",
            "euclidean_distances",
            "cosine_similarity",
            "linkage",
        ),
        "Work in chunks or on a sample, or find near neighbours with `scipy.spatial.KDTree`.",
    ),
    **dict.fromkeys(
        ("outer", "kron", "dot", "matmul"), "Check the order and orientation of the operands, or work in chunks."
    ),
    **dict.fromkeys(
        ("eye", "identity", "diag"), "Nearly all of it is zero: use `scipy.sparse.eye` or `scipy.sparse.diags`."
    ),
    **dict.fromkeys(
        ("cov", "corrcoef"), "Each row counts as a variable. If the columns are the variables, pass `rowvar=False`."
    ),
    "meshgrid": "Use fewer points, or `sparse=True`.",
    "svd": "Pass `full_matrices=False`.",
    **dict.fromkeys(
        ("get_dummies", "pivot", "pivot_table", "unstack", "crosstab"),
        "It makes a column for each distinct value. Leave out identifiers, or keep the data in long or sparse form.",
    ),
}


def _allocating(find: Callable[[Case, str], Finding | None]) -> Find:
    """Gives the rule words for what was asked for."""

    @wraps(find)
    def with_size(case: Case) -> Finding | None:
        if case.node is None or not ("MemoryError" in (case.error.type, *case.error.bases) or case.match(_TOO_BIG)):
            return None
        found = case.match(r"allocate (.+?) for an array with shape (\(.*?\))")
        return find(
            case, f"an array of shape {found[2]}, which takes {found[1]}" if found else "more memory than there is"
        )

    return with_size


def _sizes(case: Case) -> str:
    """A sentence, with a space before it, on the shapes and large numbers that went in."""
    told = []
    for one in ast.walk(case.node) if case.node else ():
        value = case.value(one) if isinstance(one, ast.Name) else None
        if value and value.shape:
            told.append(f"{case.quote(one)} has shape {shape(value.shape)}")
        elif value and value.kind in ("int", "float") and isinstance(one, ast.Name):
            made = case.origins.maker(one)
            source = (
                f" ({case.where(made)})"
                if isinstance(made, ast.Constant)
                else f" (from {case.quote(made)}, {case.where(made)})"
                if made is not one
                else ""
            )
            told.append(
                f"{case.quote(one)} is {value.python:,}{source}"
                if value.literal
                else f"{case.quote(one)} is {value.summary}"
            )
    return f" {listing(list(dict.fromkeys(told)), 4)}." if told else ""


@rule(*ERRORS)
@_allocating
def sparse_matrix_made_dense(case: Case, request: str) -> Finding | None:
    """Making a dense copy of a large sparse matrix."""
    matrix = receiver(case.call)
    if matrix is None or called_name(case.call) not in ("toarray", "todense") or case.call is None:
        return None
    stored = case.value(f"({ast.unparse(matrix)}).nnz")
    holds = f" It stores only {stored.python:,} values." if stored else ""
    return Finding(
        f"{code(called_name(case.call))} makes a dense copy of the sparse matrix {case.quote(matrix)}",
        f"With every zero written out, that needs {request}.{holds} Keep it sparse: sums, products and most of "
        "scikit-learn work on it as it is.",
        [
            rewrite(
                case,
                case.call,
                case.program.text(matrix),
                "A sparse matrix does not behave like an array in every way.",
            )
        ],
    )


@rule(*ERRORS)
@_allocating
def column_broadcast_against_row(case: Case, request: str) -> Finding | None:
    """A column and a flat array that broadcast to a vast square."""
    found = operation(case)
    pairs = (
        [(one, value.shape) for one in (found[0], found[2]) if (value := case.value(one)) and value.shape]
        if found
        else []
    )
    if len(pairs) != 2 or found is None or isinstance(found[1], ast.MatMult):
        return None
    (flat, flat_shape), (column, column_shape) = sorted(pairs, key=lambda pair: len(pair[1]))
    facts = (
        f"{case.quote(column)} has shape {shape(column_shape)} and {case.quote(flat)} has {shape(flat_shape)}, so "
        f"broadcasting pairs every value with every other and asks for {request}."
    )
    is_deliberate = "None" in ast.unparse(case.node or flat) or "newaxis" in ast.unparse(case.node or flat)
    if column_shape != [*flat_shape, 1] or is_deliberate:
        return Finding(
            "Broadcasting makes a table of all pairs",
            f"{facts} Work in chunks, or find near neighbours with a `KDTree`.",
        )
    repair = rewrite(case, column, f"{case.edit.operand(column)}.ravel()")
    return Finding(
        "A column and a flat array broadcast to a square",
        f"{facts}{came_from(case, column).replace(' It ', ' The column ', 1)} To pair them one to one, flatten the "
        f"column: {written(repair)}.",
        [repair],
        origin=case.origins.maker(column),
    )


@rule(*ERRORS)
@_allocating
def join_multiplies_rows(case: Case, request: str) -> Finding | None:
    """A merge on keys that repeat in both tables."""
    if case.call is None or called_name(case.call) not in ("merge", "join"):
        return None
    key = argument(case.call, None, "on", "left_on")
    is_cross = case.constant(argument(case.call, None, "how")) == "cross"
    why = (
        "A cross join pairs every row with every other"
        if is_cross
        else f"Where the key{f' {case.quote(key)}' if key else ''} repeats in both tables, every such row is paired "
        f"with every other (many-to-many)"
    )
    return Finding(
        "The merge multiplies the rows",
        f"{why}, which asks for {request}.{_sizes(case)} Merge on columns that identify a row, or drop duplicates "
        f"or aggregate one table first.",
        confidence="likely",
    )


@rule(*ERRORS)
@_allocating
def result_grows_with_the_square(case: Case, request: str) -> Finding | None:
    """All pairs, an identity matrix, a full grid or one column for each value, on large data."""
    found = operation(case)
    name = "matmul" if found and isinstance(found[1], ast.MatMult) else called_name(case.call)
    if name not in _PAIRWISE or case.node is None:
        return None
    options = {
        "cov": ("rowvar", "False"),
        "corrcoef": ("rowvar", "False"),
        "svd": ("full_matrices", "False"),
        "meshgrid": ("sparse", "True"),
    }
    repairs = []
    if case.call and name in options:
        choice = "The grids then only broadcast to the full shape." * (name == "meshgrid")
        repairs = [
            Repair(
                f"Pass {code('='.join(options[name]))}", case.edit.set_keyword(case.call, *options[name]), choice=choice
            )
        ]
    return Finding(
        f"{case.quote(case.node)} makes an entry for every pair",
        f"That asks for {request}.{_sizes(case)} {_PAIRWISE[name]}",
        repairs,
    )


@rule(*ERRORS)
@_allocating
def step_is_too_fine(case: Case, request: str) -> Finding | None:
    """`arange` with a step that is tiny for its span."""
    numbers = [case.constant(one) for one in parts(case)[:3]] if called_name(case.call) == "arange" else []
    if len(numbers) != 3 or not all(isinstance(one, int | float) for one in numbers):
        return None
    start, stop, step = numbers
    return Finding(
        f"A step of {step:g} from {start:g} to {stop:g} makes {(stop - start) / step:.3g} points",
        f"That asks for {request}.{came_from(case, parts(case)[2])} The third argument of `arange` is the step, not "
        f"the number of points. Check its units, or choose the count with `np.linspace`.",
    )


@rule(*ERRORS)
@_allocating
def data_given_as_shape(case: Case, request: str) -> Finding | None:
    """Passing data to `zeros`, `ones` or `empty`, which take a shape."""
    name = called_name(case.call)
    if case.call is None or name not in ("zeros", "ones", "empty", "ndarray") or not case.call.args:
        return None
    given = case.call.args[0]
    value = case.value(given)
    if (
        value is None
        or not isinstance(given, ast.Name)
        or not (value.kind == "array" or (value.kind == "list" and (value.length or 0) > 3))
    ):
        return None
    assert isinstance(case.call.func, ast.Attribute | ast.Name)
    right = "array" if name == "ndarray" else f"{name}_like"
    return Finding(
        f"{code(name)} reads the values in {case.quote(given)} as a shape",
        f"That asks for {request}. Use {code(f'np.{right}({given.id})')}, or pass {code(f'len({given.id})')}.",
        [
            Repair(
                f"Use {code(right)}",
                case.edit.rename(case.call.func, right),
                choice="The result then has the data's own dtype." * (name != "ndarray"),
            )
        ],
    )


@rule(*ERRORS)
@_allocating
def counts_up_to_a_huge_value(case: Case, request: str) -> Finding | None:
    """`bincount` on large identifiers."""
    if called_name(case.call) != "bincount":
        return None
    name = case.edit.operand(parts(case)[0])
    largest = case.value(f"max({name})")
    top = f", here {largest.summary}" if largest else ""
    return Finding(
        "`bincount` makes a bin for every integer up to the largest",
        f"The largest value in {code(name)} sets its size{top}, so it asks for {request}. Count only those that occur: "
        f"{code(f'np.unique({name}, return_counts=True)')}.",
    )


@rule(*ERRORS)
@_allocating
def list_is_too_long(case: Case, request: str) -> Finding | None:
    """Building a list or string with a vast number of items."""
    is_repeat = (
        (found := operation(case))
        and isinstance(found[1], ast.Mult)
        and {kind_at(case, found[0]), kind_at(case, found[2])} & {"list", "str"}
    )
    if case.node is None or not (is_repeat or called_name(case.call) in ("list", "tuple", "sorted")):
        return None
    values = [one for part in parts(case) if (one := case.value(part))]
    total = math.prod(one.python if one.kind == "int" and one.literal else one.length or 1 for one in values)
    size = f"{total:,} items" if total > 1 else "all its items"
    return Finding(
        f"{case.quote(case.node)} would hold {size} in memory at once",
        f"{_sizes(case)} Check that size. Loop over a `range` or generator directly, without making a list, or keep "
        f"only the entries in use in a dictionary.".strip(),
    )


@rule(*ERRORS, broad=True)
@_allocating
def array_is_too_large(case: Case, request: str) -> Finding | None:
    """An allocation that is too large, with the sizes that ask for it."""
    assert case.node
    return Finding(
        f"{case.quote(case.node)} is too large for memory",
        f"It asks for {request}.{_sizes(case)} Check those sizes and their units. If they are right, work in chunks "
        f"or use a sparse matrix.",
        confidence="likely",
    )
