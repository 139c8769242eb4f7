"""Reshaping, splitting and naming axes."""

import ast
import math

from silkline.diagnose.calls import argument, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.numpy.arrays import has, is_function, option, rename_call, shape_of, subject, with_numpy
from silkline.diagnose.rules.numpy.gates import call_rule
from silkline.diagnose.rules.numpy.indexing import single_row_finding
from silkline.diagnose.wording import code, count

OPEN_SHAPE = "Only you know how the values are laid out."


@call_rule("numpy", "ValueError", "reshape", "cannot reshape array of size")
def reshape_changes_the_size(case: Case, call: ast.Call) -> Finding | None:
    """A new shape that holds more or fewer values than the array has."""
    told, array = case.match(r"size (\d+) into shape \((.*)\)"), subject(case, call)
    if told is None or array is None:
        return None
    size, lengths = int(told[1]), [int(one) for one in told[2].split(",") if one.strip().isdigit()]
    given = call.args[is_function(case, call) :] or [one.value for one in call.keywords[:1]]
    parts = items_of(given[0]) if len(given) == 1 else given
    room, is_open = math.prod(lengths), -1 in map(case.constant, parts) or "newaxis" in told[2]
    shape = shape_of(case, array)
    start = f"{case.quote(array)} has {count(size, 'value')}{f' in shape {shape}' if shape and shape[1:] else ''}"
    if is_open and room:
        why = (
            f"{start}, which is not a multiple of {room}: that makes {size // room} full groups with {size % room} "
            "left over."
        )
        remedy, repairs = f"Look for missing values, or trim or pad it to a multiple of {room}.", []
        if shape and len(shape) == 1:
            name = case.edit.operand(array)
            trim = case.edit.append(array, f"[: len({name}) // {room} * {room}]")
            repairs = [Repair("Leave out the incomplete group", trim, choice="It drops the last values.")]
    else:
        why = f"{start}, but the shape {tuple(lengths)} holds {room:,}"
        factor = size // room if room and size % room == 0 else 0
        why += (
            f", and there are {factor} times as many."
            if factor
            else f", {abs(room - size):,} {'more' if room > size else 'fewer'}."
        )
        free = [
            at
            for at, one in enumerate(lengths)
            if one and room and size and size % (room // one) == 0 and len(parts) == len(lengths)
        ]
        # A count of samples typed in front of a fixed layout; three or four times the size suggests colours instead.
        is_count = free[:1] == [0] and (len(lengths) > 2 or lengths[1:] == [1]) and factor not in (3, 4)
        repairs = [
            Repair(
                f"Let NumPy work out axis {at}",
                case.edit.replace(parts[at], "-1"),
                choice=OPEN_SHAPE * (at > 0 or not is_count),
            )
            for at in free
        ]
        fitting = [tuple(size * one // room if i == at else one for i, one in enumerate(lengths)) for at in free]
        remedy = (
            f"{fitting[0]} would fit, and `-1` lets NumPy work out one length."
            if free
            else "Check for missing or extra values."
        )
    return Finding(
        f"{case.quote(array)} does not have the number of values that the new shape needs",
        f"{why}{made(case, array)} {remedy}",
        repairs,
        origin=case.origins.maker(array),
    )


@call_rule("numpy", "ValueError", "split hsplit vsplit", "equal division")
def split_is_uneven(case: Case, call: ast.Call) -> Finding | None:
    """`np.split` into parts that cannot be equal."""
    array, parts = argument(call, 0, "ary"), argument(call, 1, "indices_or_sections")
    frame = case.library_frame("split")
    length, wanted = (case.value(name, frame) for name in ("N", "sections"))
    if not (array and parts):
        return None
    sizes = f"Its {length.python} entries do not divide by {wanted.python}. " if length and wanted else ""
    return Finding(
        f"{case.quote(array)} cannot be split into {case.quote(parts)} equal parts",
        f"{sizes}`np.array_split` allows parts that differ in length by one.",
        [Repair("Use `array_split`", *rename_call(case, call, "array_split"))] if called_name(call) == "split" else [],
    )


@call_rule("numpy", "AxisError", "concatenate append", "axis 1 is out of bounds for array of dimension 1")
def flat_arrays_joined_as_columns(case: Case, call: ast.Call) -> Finding | None:
    """1-D arrays concatenated along an axis 1 that they do not have."""
    if not call.args:
        return None
    given = ", ".join(map(case.program.text, call.args[:2]))
    parts = f"({given})" if called_name(call) == "append" else case.program.text(call.args[0])
    return Finding(
        "One-dimensional arrays have no axis 1 to be joined along",
        f"The first of {code(parts)} is flat (1-D), so it only has axis 0. To set them side by side as columns, use "
        f"{code(f'np.column_stack({parts})')}.",
        [Repair("Stack them as columns", *with_numpy(case, call, f"np.column_stack({parts})"))],
    )


@call_rule("numpy", "AxisError", message=r"axis -?\d+ is out of bounds")
def axis_does_not_exist(case: Case, call: ast.Call) -> Finding | None:
    """An `axis` that the array does not have."""
    told, array, axis = (
        case.match(r"axis (-?\d+) .* dimension (\d+)"),
        subject(case, call),
        option(case, call, 1, "axis"),
    )
    if not (told and array and axis):
        return None
    wanted, dimensions, name = int(told[1]), int(told[2]), called_name(call)
    if name in ("max", "min") and len(call.args) == 2 and not dimensions:
        return Finding(
            f"The second argument of `np.{name}` is an axis, not a value to compare",
            f"To compare {case.quote(array)} with {case.quote(axis)}, use `np.{name}imum`.",
            [Repair(f"Use `{name}imum`", *rename_call(case, call, f"{name}imum"))],
        )
    if dimensions == 1 and (single := single_row_finding(case, array)):
        return single
    shape = shape_of(case, array)
    remedy = {
        0: "A single value has no axes.",
        1: "It is flat (1-D), with only axis 0: leave `axis` out, or keep the data two-dimensional.",
        2: "Axes count from 0: `axis=0` runs down the rows, giving a value per column, and `axis=1` gives one per row.",
    }.get(dimensions, f"Axes count from 0, so the last is `axis={dimensions - 1}`.")
    last = Repair(
        "Use the last axis", case.edit.replace(axis, str(dimensions - 1)), choice="Check that it is the axis you mean."
    )
    return Finding(
        f"{case.quote(array)} has no axis {wanted}",
        f"It has {count(dimensions, 'dimension')}{f', with shape {shape}' if shape else ''}.{made(case, array)} "
        f"{remedy}",
        [last] if dimensions else [],
        origin=case.origins.maker(array),
    )


@call_rule("numpy", "ValueError", "transpose squeeze", "axes don't match|cannot select an axis to squeeze")
def axes_do_not_match_the_array(case: Case, call: ast.Call) -> Finding | None:
    """`transpose` with another number of axes than the array has, or `squeeze` on a long axis."""
    array = subject(case, call)
    if array is None or (shape := shape_of(case, array)) is None:
        return None
    need = (
        "can only remove an axis of length 1"
        if called_name(call) == "squeeze"
        else f"must list each of its {len(shape)} axes once"
    )
    return Finding(
        f"{case.quote(call)} does not fit the array's shape",
        f"{has(case, array, shape)}, and `{called_name(call)}` {need}.{made(case, array)}",
        origin=case.origins.maker(array),
    )


@call_rule("numpy", "ValueError TypeError", message=r"1.?[dD] (vector|array)|too deep|1-dimensional|Expected 1D or 2D")
def flat_array_is_needed(case: Case, call: ast.Call) -> Finding | None:
    """A column or table given to a function that takes a flat array."""
    return flat_array_finding(case, call)


def flat_array_finding(case: Case, call: ast.Call) -> Finding | None:
    deep = [(one, shape) for one in call.args if len(shape := shape_of(case, one) or ()) > 1]
    if not deep:
        return None
    array, shape = deep[0]
    columns = [one for one, lengths in deep if max(lengths) == math.prod(lengths)]
    edits = [edit for one in columns for edit in with_numpy(case, one, f"np.ravel({case.program.text(one)})")]
    remedy = f"Flatten it with {code(f'np.ravel({case.program.text(array)})')}."
    if array not in columns:
        remedy = (
            f"Pass one row or column at a time, such as {code(case.edit.operand(array) + '[:, 0]')}, or reshape it."
        )
    if called_name(call) == "choice":
        remedy = f"To pick whole rows, draw row numbers: {code(f'np.random.choice(len({case.program.text(array)}))')}."
    return Finding(
        f"{case.quote(array)} has too many dimensions for `{called_name(call)}`",
        f"It is {len(shape)}-D, with shape {shape}.{made(case, array)} {remedy}",
        [Repair("Flatten it", *edits)] if array in columns else [],
        origin=case.origins.maker(array),
    )
