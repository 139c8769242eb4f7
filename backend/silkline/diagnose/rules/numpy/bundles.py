"""Results that come as a tuple, and arrays that are unpacked into names."""

import ast

from silkline.diagnose.calls import argument, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made, maker_call
from silkline.diagnose.rules.numpy.arrays import has, kind_of, shape_of
from silkline.diagnose.rules.numpy.gates import array_rule
from silkline.diagnose.wording import code, count

MISUSES = ("TypeError", "IndexError", "ValueError", "AttributeError")


def tuple_result_finding(case: Case, contents: dict[str, str]) -> Finding | None:
    """For the whole result of one of these functions, used where its first item was meant."""
    running = [node for frame in reversed(case.user_frames) if (node := case.node_of(frame))]
    for name in (one for node in running[:2] for one in ast.walk(node) if isinstance(one, ast.Name)):
        parent = case.program.parent(name)
        is_opened = isinstance(parent, ast.Subscript) and parent.value is name
        if is_opened or not isinstance(name.ctx, ast.Load) or isinstance(running[0], ast.For):
            continue
        call = maker_call(case, name, *contents) if kind_of(case, name) == "tuple" else None
        if call is None:
            continue
        is_grid = called_name(call) in ("where", "nonzero") and (shape_of(case, name) or (1,))[0] > 1
        reads = case.program.beside(name, ast.Subscript)
        is_read_right = any(ast.unparse(one.value) == name.id for one in reads)
        return Finding(
            f"{case.quote(name)} is a tuple: `{called_name(call)}` returns {contents[called_name(call)]}",
            f"It comes from {case.where(call)}. Take the first item with `[0]`, or unpack the tuple there.",
            [Repair("Take the first item", case.edit.append(name if is_read_right else call, "[0]"))] * (not is_grid),
            origin=call,
        )
    return None


@rule(*MISUSES, library="numpy")
def where_returns_a_tuple(case: Case) -> Finding | None:
    """The tuple from `np.where` or `np.nonzero`, used as an array of positions."""
    if not case.match("tuple"):
        return None
    return tuple_result_finding(case, dict.fromkeys(("where", "nonzero"), "an array of positions for each axis"))


@array_rule("ValueError", "values to unpack")
def array_unpacks_by_rows(case: Case) -> Finding | None:
    """`x, y = table`, which takes rows where columns were meant, or a colour image's shape as two names."""
    statement = case.statement
    if not isinstance(statement, ast.Assign) or (names := len(items_of(statement.targets[0]))) < 2:
        return None
    value, target = statement.value, case.quote(statement.targets[0])
    if isinstance(value, ast.Attribute) and value.attr == "shape" and kind_of(case, value.value) == "array":
        shape = shape_of(case, value.value) or ()
        is_colour = names == 2 and shape[2:] in ((3,), (4,))
        remedy = f"The last is the colour channels: use {code(case.program.text(value) + '[:2]')}."
        return Finding(
            f"{case.quote(value.value)} has {count(len(shape), 'dimension')}, and {target} expects {names}",
            f"Its shape is {shape}.{made(case, value.value)} {remedy if is_colour else 'Give each length one name.'}",
            [Repair("Take the height and width", case.edit.append(value, "[:2]"))] * is_colour,
            origin=case.origins.maker(value.value),
        )
    reader = maker_call(case, value, "loadtxt", "genfromtxt")
    if reader is value and reader and not argument(reader, None, "unpack"):
        return Finding(
            f"`{called_name(reader)}` gives one item for each row, and {target} is for columns",
            "Pass `unpack=True` to get the columns, and have one name for each.",
            [Repair("Unpack the columns", case.edit.set_keyword(reader, "unpack", "True"))],
        )
    if kind_of(case, value) != "array" or (shape_of(case, value) or ())[1:] != (names,):
        return None
    return Finding(
        f"Unpacking {case.quote(value)} gives its rows, not its columns",
        f"{has(case, value)}. For its {names} columns, transpose it: {code(case.edit.operand(value) + '.T')}.",
        [Repair("Unpack the columns", case.edit.append(value, ".T"))],
    )


@array_rule("ValueError IndexError TypeError", "shape|dimension|indices|broadcast")
def array_method_result_is_discarded(case: Case) -> Finding | None:
    """`a.reshape(...)` or `a.astype(...)` on a line of its own, which changes nothing."""
    names = [one for one in ast.walk(case.node) if isinstance(one, ast.Name)] if isinstance(case.node, ast.expr) else []
    for name in names:
        for step in case.origins.mutations(name):
            method = called_name(step.value) if isinstance(step, ast.Expr) else ""
            if (
                method in ("reshape", "flatten", "ravel", "transpose", "squeeze", "astype")
                and kind_of(case, name) == "array"
            ):
                fixed = f"{name.id} = {case.program.text(step)}"
                return Finding(
                    f"`{method}` returns a new array, and its result on {case.where(step)} is not kept",
                    f"It does not work in place, so {has(case, name)} as before. Assign it: {code(fixed)}.",
                    [Repair("Keep the result", case.edit.replace(step, fixed))],
                    origin=step,
                )
    return None
