"""Figures with several panels."""

import ast
import re

from silkline.diagnose.calls import argument, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import made
from silkline.diagnose.rules.numpy.arrays import dtype_of, kind_of, rename_call, shape_of
from silkline.diagnose.rules.numpy.gates import call_rule, failing_node
from silkline.diagnose.wording import code, count

MORE_PANELS = "It changes the figure's layout."


def _grid(case: Case, axes: ast.expr) -> tuple[ast.Call, int, int] | None:
    """The `subplots` call that made these axes, with its rows and columns."""
    call = case.origins.upstream_call(axes, "subplots")
    if call is None:
        return None
    rows, columns = (case.constant(argument(call, at, name)) for at, name in enumerate(("nrows", "ncols")))
    return call, rows or 1, columns or 1


def _made_by(case: Case, call: ast.Call) -> str:
    return f"{case.quote(call)} on {case.where(call)}"


@rule("AttributeError", library="matplotlib")
def axes_are_an_array(case: Case) -> Finding | None:
    """A plotting method on the whole array of panels, or on a row of it."""
    node = case.failing(ast.Attribute)
    if node is None or not case.match("'numpy.ndarray' object") or dtype_of(case, node.value) not in ("object", ""):
        return None
    axes = node.value
    if (grid := _grid(case, axes)) is None:
        return None
    call, rows, columns = grid
    binding = case.origins.binding(axes)
    whole = None
    if isinstance(axes, ast.Subscript):
        whole = axes.value
    elif binding and binding.how == "looped" and binding.value:
        parts = (one for one in ast.walk(binding.value) if isinstance(one, ast.expr))
        whole = next((one for one in parts if shape_of(case, one) == (rows, columns)), None)
    elif isinstance(maker := case.origins.maker(axes), ast.Subscript):
        whole = maker.value
    if whole:
        flat = f"{case.edit.operand(whole)}.flat"
        return Finding(
            f"{case.quote(axes)} is a whole row of panels, not one",
            f"{_made_by(case, call)} gives a 2-D array of Axes, shape {rows, columns}. Use {code(flat)} (or "
            f"`.flatten()`) to go through them one by one, or index with `[row, column]`.",
            [Repair("Take the panels one by one", case.edit.replace(whole, flat))],
            origin=call,
        )
    first = f"{case.edit.operand(axes)}[{'0, 0' if min(rows, columns) > 1 else '0'}]"
    return Finding(
        f"{case.quote(axes)} is an array of {rows * columns} panels (Axes), not one",
        f"{_made_by(case, call)} returns them all. Pick one, as in {code(f'{first}.{node.attr}')}, or loop over "
        "`.flat`.",
        [
            Repair(
                "Use the first panel", case.edit.replace(axes, first), choice="Only you know which panel this is for."
            )
        ],
        origin=call,
    )


@rule("TypeError", "AttributeError", library="matplotlib")
def single_panel_is_not_an_array(case: Case) -> Finding | None:
    """Indexing or looping over the one Axes that `subplots` returns for a 1 by 1 grid."""
    if not (
        case.node
        and case.match(r"'Axes\w*' object (is not (subscriptable|iterable)|has no attribute '(flat|flatten|ravel)')")
    ):
        return None
    names = (one for one in ast.walk(getattr(case.node, "iter", case.node)) if isinstance(one, ast.Name))
    axes = next((one for one in names if (value := case.value(one)) and value.type_name.startswith("Axes")), None)
    if axes is None or (grid := _grid(case, axes)) is None or grid[1:] != (1, 1):
        return None
    call, node = grid[0], case.node
    is_2d = isinstance(node, ast.Attribute) or (isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple))
    edits = [case.edit.set_keyword(call, "squeeze", "False")]
    if not is_2d:
        edits.append(case.edit.insert_after(call, f"{axes.id} = {axes.id}.ravel()"))
    is_planned = bool(call.args or argument(call, None, "nrows", "ncols"))
    return Finding(
        f"{case.quote(axes)} is a single panel (Axes), not an array of them",
        f"{_made_by(case, call)} made only one, and then returns it bare. Pass `squeeze=False` to always get a 2-D "
        f"array{'' if is_2d else ', and flatten it with `.ravel()`'}"
        f"{'' if is_planned else '; or ask for more rows or columns'}.",
        [Repair("Always get an array", *edits)] * (case.program.scope(call) is case.program.scope(axes)),
        origin=call,
    )


@rule("IndexError", "TypeError", library="matplotlib")
def panel_index_does_not_fit_the_grid(case: Case) -> Finding | None:
    """Two indices for a single row of panels, or a panel beyond the grid."""
    node = failing_node(case, ast.Subscript)
    if node is None or not case.match("too many indices|out of bounds|'Axes' object is not subscr"):
        return None
    axes = node.value.value if isinstance(node.value, ast.Subscript) else node.value
    if dtype_of(case, axes) != "object" or (grid := _grid(case, axes)) is None:
        return None
    call, rows, columns = grid
    if not case.match("out of bounds"):
        return Finding(
            f"{case.quote(axes)} is one-dimensional, because the panels form a single "
            f"{'row' if rows == 1 else 'column'}",
            f"{_made_by(case, call)} gives shape {shape_of(case, axes)}. Use one index, or pass `squeeze=False` to "
            "keep `[row, column]`.",
            [Repair("Keep rows and columns", case.edit.set_keyword(call, "squeeze", "False"))],
            origin=call,
        )
    return Finding(
        f"{case.quote(node)} asks for a panel that the figure does not have",
        f"{_made_by(case, call)} made {count(rows * columns, 'panel')}, in {count(rows, 'row')} and "
        f"{count(columns, 'column')}, counted "
        f"from 0, but the index is {case.constant(node.slice)}. Make the grid large enough for all that you plot, or "
        "correct the index.",
        origin=call,
    )


@rule("ValueError", "TypeError", "AttributeError", library="matplotlib")
def subplots_result_is_unpacked_wrongly(case: Case) -> Finding | None:
    """`subplots` returns a figure and its axes, which were taken apart in another way or not at all."""
    node = case.node
    if (
        isinstance(node, ast.Attribute)
        and case.match("'tuple' object")
        and called_name(maker := case.origins.maker(node.value)) == "subplots"
    ):
        binding = case.origins.binding(node.value)
        name = case.program.text(node.value)
        pair = f"{name}, ax" if name.startswith("fig") else f"fig, {name}"
        return Finding(
            f"{case.quote(node.value)} is the pair (figure, axes) that `subplots` returns",
            f"Unpack the tuple on {case.where(maker)}: {code(f'{pair} = {case.program.text(maker)}')}.",
            [
                Repair(
                    "Unpack the pair",
                    case.edit.replace(binding.target, pair if name.startswith("fig") else f"_, {name}"),
                )
            ]
            if binding
            else [],
            origin=maker,
        )
    statement = case.program.statement(node) if node else None
    if not (isinstance(statement, ast.Assign) and called_name(statement.value) == "subplots" and case.match("unpack")):
        return None
    target, grid = statement.targets[0], _grid(case, statement.value)
    names = re.findall(r"[\w.]+", case.program.text(target))
    if grid is None:
        return None
    _, rows, columns = grid
    fits = len(names) == rows * columns + 1 > 2
    lines = [", ".join(names[at : at + columns]) for at in range(1, len(names), columns)]
    fixed = (
        f"{names[0]}, ({', '.join(f'({one})' for one in lines) if min(rows, columns) > 1 else ', '.join(names[1:])})"
        if fits
        else "fig, axes"
    )
    return Finding(
        "`subplots` returns two things: the figure, and the panels in the shape of the grid",
        f"Here that is {count(rows, 'row')} by {count(columns, 'column')}, {count(rows * columns, 'panel')} in all, "
        f"for {count(len(names) - 1, 'name')}. Write {code(fixed)}.",
        [Repair("Unpack it as the grid", case.edit.replace(target, fixed))] * fits,
    )


@rule("TypeError", "AttributeError", library="matplotlib")
def subplot_in_place_of_subplots(case: Case) -> Finding | None:
    """`plt.subplot` or `plt.figure` where `plt.subplots` was meant."""
    statement = case.statement
    if not (isinstance(statement, ast.Assign) and isinstance(call := statement.value, ast.Call)):
        return None
    if (
        called_name(call) not in ("subplot", "figure")
        or len(items_of(statement.targets[0])) != 2
        or not case.origins.qualified(call.func).startswith("matplotlib")
    ):
        return None
    return Finding(
        f"`{called_name(call)}` returns one {'Figure' if called_name(call) == 'figure' else 'Axes'}, not a figure "
        "and its axes",
        f"For {case.quote(statement.targets[0])}, use `plt.subplots`, with an s.",
        [Repair("Use `subplots`", *rename_call(case, call, "subplots"))],
    )


@call_rule("matplotlib", "ValueError", "subplot add_subplot", r"num must be .* not 0$")
def panel_numbers_start_at_one(case: Case, call: ast.Call) -> Finding | None:
    """Panel number 0, from a loop that counts from 0."""
    number = call.args[-1]
    fixed, binding = f"{case.program.text(number)} + 1", case.origins.binding(number)
    loop = binding.value if binding and binding.how == "looped" else None
    why = (
        f"{case.quote(loop)} on {case.where(loop)} starts {case.quote(number)} at 0"
        if loop
        else f"{case.quote(number)} gives panel 0"
    )
    is_typed = isinstance(number, ast.Constant)
    return Finding(
        "Subplot numbers start at 1",
        f"{why}. Use {code(fixed)}{', and raise the other panels by one too' * is_typed}.",
        [
            Repair(
                "Count panels from 1",
                case.edit.replace(number, fixed),
                choice="The other panels may need raising too." * is_typed,
            )
        ],
        origin=loop,
    )


@call_rule("matplotlib", "ValueError", "subplot add_subplot", r"num must be .* not \d+$|three-digit")
def more_panels_than_the_grid(case: Case, call: ast.Call) -> Finding | None:
    """A panel number beyond rows times columns."""
    if len(call.args) != 3 or not (told := case.match(r"<= (\d+), not (\d+)")):
        return Finding(
            f"{case.quote(call.args[0])} does not name a panel",
            "Its three digits are rows, columns and a panel from 1 to their product, at most 9. For more, pass "
            "three numbers: `subplot(3, 4, 10)`.",
        )
    rows, columns, number = call.args
    loop = case.program.enclosing(call, ast.For)
    items = loop and (
        loop.iter.args[0] if isinstance(loop.iter, ast.Call) and called_name(loop.iter) == "enumerate" else loop.iter
    )
    shape = shape_of(case, items) if items and kind_of(case, items) != "frame" else None
    needed, across = shape[0] if shape else int(told[2]), case.constant(columns) or 1
    enough = -(-needed // across)
    return Finding(
        f"A grid of {case.constant(rows)} by {across} has only {count(int(told[1]), 'panel')}",
        f"{case.quote(number)} reached {told[2]}"
        f"{f', and the loop over {case.quote(items)} has {needed} items' if items and shape else ''}."
        f"{made(case, rows, columns)} Use a larger grid, such as {enough} rows by {across}.",
        [Repair(f"Use {enough} rows", case.edit.replace(rows, str(enough)), choice=MORE_PANELS)],
    )
