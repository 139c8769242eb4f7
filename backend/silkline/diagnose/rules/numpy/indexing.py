"""Indexes of the wrong kind or number."""

import ast

from silkline.diagnose.calls import argument, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.provenance import made, maker_call
from silkline.diagnose.rules.numpy.arrays import dtype_of, has, kind_of, shape_of
from silkline.diagnose.rules.numpy.floats import index_parts
from silkline.diagnose.rules.numpy.gates import array_rule, failing_node
from silkline.diagnose.wording import code, count, listing, shown

TOO_MANY = "too many indices for array"


def single_row_finding(case: Case, array: ast.expr) -> Finding | None:
    """For a table that the reader flattened because its file has one row or one column."""
    reader, shape = maker_call(case, array, "loadtxt", "genfromtxt"), shape_of(case, array)
    if reader is None or shape is None or len(shape) > 1 or case.inspect("array_fields", array):
        return None
    path = case.constant(argument(reader, 0, "fname"))
    name = shown(path) if path else "the file"
    if shape == (0,):
        return Finding(
            f"No rows were read from {name}",
            f"So {case.quote(array)}, from {case.where(reader)}, is empty.",
            origin=reader,
        )
    value = case.value(array)
    if value and shape and value.nulls == shape[0] and not argument(reader, None, "delimiter"):
        return Finding(
            f"Each line of {name} was read as one unreadable value",
            f"`genfromtxt` on {case.where(reader)} splits at spaces, so {case.quote(array)} is flat and all NaN. "
            f"Give the file's separator, such as `delimiter=','`.",
            [Repair("Split at commas", case.edit.set_keyword(reader, "delimiter", case.edit.literal(",", reader)))],
            origin=reader,
        )
    return Finding(
        f"{name[0].upper()}{name[1:]} gave a single row or column, so {case.quote(array)} is flat",
        f"`{called_name(reader)}` on {case.where(reader)} drops an axis of length 1, and returned shape {shape}. Pass "
        f"`ndmin=2` to always get rows and columns.",
        [Repair("Always read a table", case.edit.set_keyword(reader, "ndmin", "2"))],
        origin=reader,
    )


@array_rule("IndexError", f"{TOO_MANY}|tuple index out of range|invalid index to scalar")
def file_has_a_single_row(case: Case) -> Finding | None:
    """`loadtxt` returning a flat array for a file with one row."""
    node = failing_node(case, ast.Subscript)
    return single_row_finding(case, _indexed(case, node)) if node else None


def _indexed(case: Case, node: ast.Subscript) -> ast.expr:
    """`a` in `a[i, j]`, `a[i][j]` and `a.shape[1]`."""
    inner = node.value
    is_shape = isinstance(inner, ast.Attribute) and inner.attr == "shape"
    is_cell = isinstance(inner, ast.Subscript) and case.match("scalar")
    return inner.value if isinstance(inner, ast.Attribute | ast.Subscript) and (is_shape or is_cell) else inner


@array_rule("IndexError", TOO_MANY)
def structured_array_has_fields(case: Case) -> Finding | None:
    """Column numbers on a structured array, whose columns have names."""
    node = failing_node(case, ast.Subscript)
    if node is None or not (fields := case.inspect("array_fields", node.value)):
        return None
    rows, *rest = items_of(node.slice)
    column = case.constant(rest[0]) if len(rest) == 1 else None
    is_known = isinstance(column, int) and -len(fields) <= column < len(fields)
    fixed = f"{case.edit.operand(node.value)}[{case.edit.literal(fields[column if is_known else 0], node)}]"
    fixed += "" if case.program.text(rows) == ":" else f"[{case.program.text(rows)}]"
    return Finding(
        f"{case.quote(node.value)} is a structured array: one-dimensional, with named fields",
        f"Its fields are {listing([shown(one) for one in fields])}.{made(case, node.value)} Pick a column by name: "
        f"{code(fixed)}.",
        [Repair("Use the field's name", case.edit.replace(node, fixed))] * is_known,
        origin=case.origins.maker(node.value),
    )


@array_rule("IndexError", f"{TOO_MANY}|tuple index out of range|invalid index to scalar")
def array_has_fewer_axes(case: Case) -> Finding | None:
    """More indices than the array has dimensions."""
    node = failing_node(case, ast.Subscript)
    if node is None:
        return None
    array = _indexed(case, node)
    shape = shape_of(case, array)
    if shape is None or not dtype_of(case, array):
        return None
    remedy = {
        0: "Use it without an index, or keep the whole array under this name.",
        1: "Use one index, or give it rows and columns with `reshape` or `np.atleast_2d`.",
        2: "Use two indices. A greyscale image, for one, has no axis for colours.",
    }.get(len(shape), f"Use at most {len(shape)} indices.")
    if shape == (0,):
        remedy = "It is empty, and an array made from an empty list has no columns. Check why nothing was collected."
    elif dtype_of(case, array) == "object":
        remedy = (
            "Its dtype is object, as happens with rows of unequal length, or with a `zip`, `map` or dictionary not "
            "turned into a list."
        )
    return Finding(
        f"{case.quote(array)} is {f'{len(shape)}-D' if shape else 'a single value (a scalar)'}, and "
        f"{case.quote(node)} needs more axes",
        f"{f'It has shape {shape}.' if shape else 'It has no items.'}{made(case, array)} {remedy}",
        origin=case.origins.maker(array),
        confidence="likely" if not shape else "certain",
    )


@array_rule("IndexError", "only integers, slices")
def array_has_no_column_names(case: Case) -> Finding | None:
    """A column name or other text as the index of a plain array."""
    node = failing_node(case, ast.Subscript)
    key = next((one for one in index_parts(node) if kind_of(case, items_of(one)[0]) == "str"), None) if node else None
    if node is None or key is None:
        return None
    name, maker = case.constant(key), case.origins.maker(node.value)
    if isinstance(name, str) and name.strip().isdigit():
        return Finding(
            f"{case.quote(key)} is the text {shown(name)}, not a number",
            f"An array's index must be an integer.{made(case, key)} Convert it with "
            f"{code(f'int({case.program.text(key)})')}.",
            [Repair("Convert it", case.edit.wrap(key, "int"))],
        )
    tables = (value for one in case.origins.upstream(maker) if (value := case.value(one)) and value.kind == "frame")
    table, shape = next(tables, None), shape_of(case, node.value) or ()
    is_known = table is not None and name in table.keys and shape[1:] == (len(table.keys),) and key is node.slice
    fixed = f"{case.edit.operand(node.value)}[:, {table.keys.index(name) if table and is_known else 0}]"
    return Finding(
        f"{case.quote(node.value)} is a NumPy array, which has no column names",
        f"So {shown(name) if name else case.quote(key)} means nothing to it.{made(case, node.value)} Index by "
        f"position, as in {code(fixed)}, or "
        f"keep the data in a DataFrame.",
        [Repair("Use the column's position", case.edit.replace(node, fixed))] * is_known,
        origin=maker,
    )


@array_rule("IndexError", "boolean index did not match")
def mask_is_for_another_axis(case: Case) -> Finding | None:
    """A mask with one value for each column, applied to the rows, or the other way round."""
    node = failing_node(case, ast.Subscript)
    shape = shape_of(case, node.value) if node else None
    if node is None or not shape or len(shape) != 2:
        return None
    parts = items_of(node.slice) if isinstance(node.slice, ast.Tuple) else [node.slice]
    masks = [one for one in parts if not isinstance(one, ast.Slice)]
    lengths = shape_of(case, masks[0]) if len(masks) == 1 else None
    if not lengths or lengths[0] not in shape or lengths[1:] not in ((), (1,)):
        return None
    is_columns = lengths[0] != shape[0]
    text = case.edit.operand(masks[0]) + ".ravel()" if lengths[1:] else case.program.text(masks[0])
    fixed = f"{case.edit.operand(node.value)}[{':, ' * is_columns}{text}]"
    return Finding(
        f"{case.quote(masks[0])} has one value for each {'column' if is_columns else 'row'} of "
        f"{case.quote(node.value)}",
        f"The mask has shape {lengths} and {has(case, node.value, shape)}.{made(case, masks[0])} Apply it to the "
        f"{'columns' if is_columns else 'rows'}: {code(fixed)}.",
        [Repair("Apply it to that axis", case.edit.replace(node, fixed))],
        origin=case.origins.maker(masks[0]),
    )


@array_rule("IndexError", "indexing arrays could not be broadcast")
def index_lists_are_paired(case: Case) -> Finding | None:
    """Lists of rows and of columns in one index, which NumPy reads as pairs."""
    node = failing_node(case, ast.Subscript)
    if node is None or len(parts := items_of(node.slice)) != 2:
        return None
    fixed = f"{case.edit.operand(node.value)}[np.ix_({', '.join(map(case.program.text, parts))})]"
    lengths = [(shape_of(case, one) or (0,))[0] for one in parts]
    return Finding(
        "Two index lists are read as (row, column) pairs, not as a block",
        f"{case.quote(parts[0])} has {count(lengths[0], 'entry', 'entries')} and {case.quote(parts[1])} has "
        f"{lengths[1]}. For all those rows and columns, write {code(fixed)}.",
        [Repair("Select the block", case.edit.replace(node, fixed))],
    )
