"""Sparse matrices used as ordinary arrays."""

import ast

from silkline.diagnose.calls import arguments, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.numpy.arrays import kind_of, operands, shape_of
from silkline.diagnose.rules.numpy.gates import call_rule, failing_node, raised_in
from silkline.diagnose.wording import code

SMALL_ENOUGH = 10_000_000


@call_rule("scipy", "TypeError", "len", "sparse \\w+ length is ambiguous")
def length_of_a_sparse_matrix(case: Case, call: ast.Call) -> Finding | None:
    """`len` of a sparse matrix."""
    matrix = call.args[0]
    fixed = f"{case.edit.operand(matrix)}.shape[0]"
    return Finding(
        f"{case.quote(matrix)} is a sparse matrix, which has no `len`",
        f"Its number of rows is {code(fixed)}, and its number of stored values is `.nnz`.{made(case, matrix)}",
        [Repair("Count its rows", case.edit.replace(call, fixed))],
    )


@rule("TypeError", "NotImplementedError", library="scipy")
def sparse_format_cannot_be_indexed(case: Case) -> Finding | None:
    """Indexing or assigning in a COO or DIA matrix."""
    node = failing_node(case, ast.Subscript)
    value = case.value(node.value) if node else None
    if node is None or value is None or value.kind != "sparse" or value.type_name[:3] not in ("coo", "dia", "bsr"):
        return None
    maker, method = case.origins.maker(node.value), ".tocsr()" if isinstance(node.ctx, ast.Load) else ".tolil()"
    return Finding(
        f"{case.quote(node.value)} is a `{value.type_name}`, a sparse format that cannot be indexed",
        (
            f"{made(case, node.value)} Convert it with `.tocsr()` to read cells and rows, or `.tolil()` to set them."
        ).strip(),
        [Repair(f"Convert it with `{method}`", case.edit.append(maker, method))],
        origin=maker,
    )


@rule("Exception", library="scipy")
def sparse_matrix_used_as_dense(case: Case) -> Finding | None:
    """A sparse matrix given to NumPy or Matplotlib, or added to a number."""
    if not (
        case.node
        and case.match("dimension|scalar to a sparse|sequence|dtype object|no callable")
        and raised_in(case, "numpy", "scipy", "matplotlib")
    ):
        return None
    if case.match("dimension mismatch") or (case.call and case.library_frames and raised_in(case, "scipy")):
        return None
    parts = [part for one in arguments(case.call) for part in items_of(one)] if case.call else operands(case.node)
    matrices = [one for one in parts if kind_of(case, one) == "sparse"]
    if not matrices:
        return None
    matrix, name = matrices[0], called_name(case.node)
    shape = shape_of(case, matrix) or (0,)
    own = {
        "solve": "scipy.sparse.linalg.spsolve",
        "inv": "scipy.sparse.linalg.inv",
        "hstack": "scipy.sparse.hstack",
        "vstack": "scipy.sparse.vstack",
    }.get(name)
    is_large = shape[0] * shape[-1] > SMALL_ENOUGH
    return Finding(
        f"{case.quote(matrix)} is a sparse matrix, and {f'`{name}`' if name else 'this'} needs a dense array",
        f"It has shape {shape}.{made(case, matrix)} Convert it with `.toarray()`{f', or use `{own}`' if own else ''}.",
        [
            Repair(
                "Make it dense",
                *(case.edit.append(one, ".toarray()") for one in matrices),
                choice="It takes much memory." * is_large,
            )
        ],
        origin=case.origins.maker(matrix),
    )
