"""A step that cleans a table, written on a line of its own, so that the table stays as it was."""

import ast
from collections.abc import Iterator

from silkline.diagnose.calls import called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.program import position
from silkline.diagnose.rules.pandas.lookups import missing_column
from silkline.diagnose.rules.pandas.tables import data, failing_parts, is_in_place, labels, names
from silkline.diagnose.rules.pandas.text_columns import text_columns
from silkline.diagnose.spelling import near_misses
from silkline.diagnose.wording import code, shown

_TIDY_NAMES = ("strip", "lstrip", "rstrip", "lower", "upper", "title", "replace")
_CONVERT = ("to_numeric", "astype", "replace", "map")
_CLOSE_GAPS = ("dropna", "fillna", "interpolate", "ffill", "bfill")
_CHANGES_DATA = "That line changes the data once it is kept. You may have run it only to look."

# The call, and what it was meant to change: `df`, `df["mass"]` or `df.columns`.
Step = tuple[ast.Call, ast.expr]


@rule("KeyError", "AttributeError", "TypeError", "ValueError", library="pandas")
def cleaning_step_not_kept(case: Case) -> Finding | None:
    """`dropna`, `pd.to_numeric` or `columns.str.strip` on a line of its own, which changes nothing."""
    found = _header(case) or _gaps(case) or _text(case) or _dates(case)
    if found is None:
        return None
    (call, subject), still, choice = found
    kept = f"{case.program.text(subject)} = {case.program.text(call)}"
    return Finding(
        f"The result of {code(called_name(call))} on {case.where(call)} was not kept",
        f"It returns a changed copy, so {case.quote(subject)} still {still}. Assign the result back: {code(kept)}.",
        [Repair("Assign the result", case.edit.replace(case.program.statement(call), kept), choice=choice)],
        origin=call,
    )


def _header(case: Case) -> tuple[Step, str, str] | None:
    missing = missing_column(case)
    if missing is None or not isinstance(missing.wanted, str):
        return None
    misses = near_misses(missing.wanted, map(str, missing.table.columns))
    for step in _unkept(case, _TIDY_NAMES) if misses and misses[0].closeness == "same" else ():
        if isinstance(step[1], ast.Attribute):
            return step, f"has {shown(misses[0].name)}, not {shown(missing.wanted)}", ""
    return None


def _gaps(case: Case) -> tuple[Step, str, str] | None:
    for call, subject in _unkept(case, _CLOSE_GAPS) if case.match(r"NaN|non-finite|NAType") else ():
        table = data(case, subject)
        odd = table.odd("missing") if table else []
        # A column that loses rows gets them back as gaps when it is assigned.
        if table and odd and (table.is_frame or called_name(call) != "dropna"):
            gaps = f"missing values in {names([one.column for one in odd], 4)}" if table.is_frame else odd[0].words
            return (call, subject), f"has {gaps}", _CHANGES_DATA
    return None


def _text(case: Case) -> tuple[Step, str, str] | None:
    culprits = [one.odd.column if one.table.is_frame else one.table.value.name for one in text_columns(case)]
    is_elsewhere = not culprits and case.match("could not convert string to float")
    for call, subject in _unkept(case, _CONVERT) if culprits or is_elsewhere else ():
        column = data(case, subject)
        odd = column.odd("text") if column and not column.is_frame else []
        if not (column and odd and odd[0].examples):
            continue
        cell = odd[0].examples[0].cell
        if column.value.name in culprits or (
            is_elsewhere and any(repr(o.cell) in case.message for o in odd[0].examples)
        ):
            is_plain = called_name(call) in ("to_numeric", "astype") and not call.keywords
            return (call, subject), f"holds text, such as {shown(cell)}", "" if is_plain else _CHANGES_DATA
    return None


def _dates(case: Case) -> tuple[Step, str, str] | None:
    used = case.node.value if isinstance(case.node, ast.Attribute) and case.match(r"\.dt accessor") else None
    column = data(case, used)
    for call, subject in _unkept(case, ("to_datetime",)) if column else ():
        if column and isinstance(subject, ast.Subscript) and labels(case, subject.slice) == [column.value.name]:
            return (call, subject), "holds text, not dates", ""
    return None


def _unkept(case: Case, functions: tuple[str, ...]) -> Iterator[Step]:
    """Bare calls on a table, made before the failing line's values were taken from that table. Latest first."""
    calls = [one for one in case.program.calls_to(*functions) if isinstance(case.program.parent(one), ast.Expr)]
    steps = [(one, *found) for one in calls if not is_in_place(one) and (found := _subject(case, one))]
    parts = failing_parts(case)[:1] if not isinstance(case.node, ast.expr) else [case.node]
    uses = [one for part in parts if steps for one in case.origins.upstream(part) if isinstance(one, ast.Name)]
    for call, subject, table in reversed(steps):
        binding = case.origins.binding(table)
        if binding and any(case.origins.binding(use) == binding and _ran_before(case, call, use) for use in uses):
            yield call, subject


def _subject(case: Case, call: ast.Call) -> tuple[ast.expr, ast.Name] | None:
    """What a chain such as `df["a"].str.strip().astype(int)` starts from, and the table's name."""
    node: ast.expr | None = call
    while True:
        match node:
            case ast.Name():
                return node, node
            case (
                ast.Subscript(value=ast.Name() as table, slice=ast.Constant())
                | ast.Attribute(value=ast.Name() as table, attr="columns")
            ):
                return node, table
            case ast.Call(args=[first, *_]) if case.origins.qualified(node.func):
                node = first
            case ast.Call():
                node = receiver(node) if called_name(node) in (*_TIDY_NAMES, *_CONVERT, *_CLOSE_GAPS) else None
            case ast.Attribute(value=inner, attr="str"):
                node = inner
            case _:
                return None


def _ran_before(case: Case, call: ast.Call, use: ast.Name) -> bool:
    first, second = (case.program.source_of(one).name for one in (call, use))
    if first == second:
        return call not in case.program.ancestors(use) and position(call) < position(use)
    run = case.evidence.run
    order = [passage.source for passage in (*run.history, run.passage)] if run else []
    return first in order and second in order[order.index(first) :]
