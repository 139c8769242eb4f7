"""Which label the failing code asked a table for."""

import ast
from dataclasses import dataclass
from typing import Any

from silkline.diagnose.calls import argument, arguments, called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.rules.pandas.tables import INDEXERS, Axis, Data, data, held, labels, method, names, owner
from silkline.diagnose.wording import shown

COLUMN_ERRORS = ("KeyError", "AttributeError", "ValueError")


@dataclass(frozen=True)
class Lookup:
    """`table[row]`, `table.loc[row, column]` and the like."""

    node: ast.Subscript
    table: Data
    indexer: str  # "loc", "iloc", "at", "iat", or empty for plain brackets
    first: ast.expr
    second: ast.expr | None


@dataclass(frozen=True)
class Missing:
    table: Data
    wanted: Any
    key: ast.expr  # the subscript's key, the argument, or the attribute

    @property
    def headline(self) -> str:
        return f"{self.table.quoted} has no column {shown(self.wanted)}"


def lookup(case: Case) -> Lookup | None:
    node = case.failing(ast.Subscript)
    table = owner(case, node.value) if node else None
    if node is None or table is None:
        return None
    indexer = node.value.attr if isinstance(node.value, ast.Attribute) and node.value.attr in INDEXERS else ""
    if isinstance(node.slice, ast.Tuple) and len(node.slice.elts) == 2:
        return Lookup(node, table, indexer, node.slice.elts[0], node.slice.elts[1])
    return Lookup(node, table, indexer, node.slice, None)


def missing_column(case: Case) -> Missing | None:
    """A column asked for by brackets, as an attribute, or in a call such as `groupby`, `merge` or `plot`."""
    if case.error.type == "AttributeError":
        node = case.failing(ast.Attribute)
        table = owner(case, node.value) if node and case.match(r"^'DataFrame(GroupBy)?' object has no") else None
        return Missing(table, node.attr, node) if node and table and table.is_frame else None
    if "ValueError" in (case.error.type, *case.error.bases) and not case.match(
        "Could not interpret|not the name of a column"
    ):
        return None
    for table, key in _requests(case):
        absent = [one for one in labels(case, key) if isinstance(one, str | int) and one not in table.columns]
        wanted = next((one for one in absent if str(one) in case.message or repr(one) in case.message), None)
        if table.is_frame and not table.value.cut and wanted is not None and not isinstance(wanted, bool):
            return Missing(table, wanted, key)
    return None


def _requests(case: Case) -> list[tuple[Data, ast.expr]]:
    if found := lookup(case):
        if not found.table.is_frame:
            return _row_request(case, found)
        key = found.second if found.indexer else None if isinstance(found.node.slice, ast.Tuple) else found.first
        return [(found.table, key)] if key else []
    if called_name(case.call) in ("merge", "merge_asof") and case.call:
        pairs = zip(merged_tables(case, case.call), ("left_on", "right_on"), strict=True)
        return [(table, key) for table, own in pairs if table and (key := argument(case.call, None, "on", own))]
    if (called := method(case)) is None or called_name(called[0]) == "get_group":
        return []
    call, table = called
    if called_name(call) == "drop" and not argument(call, None, "columns", "axis"):
        return []
    return [(table, one.elts[0] if isinstance(one, ast.Tuple) and one.elts else one) for one in arguments(call)]


def _row_request(case: Case, found: Lookup) -> list[tuple[Data, ast.expr]]:
    """`row["name"]` asks for a column of the table whose rows are being gone through."""
    binding = case.origins.binding(found.table.node)
    if binding and binding.how == "looped" and called_name(binding.value) == "iterrows":
        table = data(case, receiver(binding.value))
        return [(table, found.first)] if table else []
    outer = case.caller if binding else None
    by_row = isinstance(outer, ast.Call) and called_name(outer) == "apply" and argument(outer, 1, "axis")
    table = data(case, receiver(outer)) if by_row and binding and binding.how == "parameter" else None
    return [(table, found.first)] if table else []


def merged_tables(case: Case, call: ast.Call) -> tuple[Data | None, Data | None]:
    is_function = bool(case.origins.qualified(call.func))
    left = argument(call, 0, "left") if is_function else receiver(call)
    right = argument(call, int(is_function), "right", "other")
    return (
        data(case, left) or (held(case, left, "left", "self") if left else None),
        data(case, right) or (held(case, right, "right", "other") if right else None),
    )


@dataclass(frozen=True)
class MissingRow:
    table: Data
    axis: Axis
    wanted: Any
    key: ast.expr
    lookup: Lookup | None  # None for `drop`

    @property
    def headline(self) -> str:
        return f"{self.table.quoted} has no row labelled {shown(self.wanted)}"

    @property
    def existing(self) -> str:
        if self.axis.length > 6 and self.axis.is_sorted:
            return f"Its {self.axis.length:,} index labels run from {' to '.join(map(shown, self.axis.ends))}"
        return f"Its index labels are {names(self.axis.levels[0])}"


def missing_row(case: Case) -> MissingRow | None:
    found, dropping = lookup(case), method(case, "drop")
    if found and (found.indexer in ("loc", "at") or not (found.indexer or found.table.is_frame)):
        table, key = found.table, found.first
    elif dropping and (given := argument(dropping[0], 0, "index", "labels")):
        table, key = dropping[1], given
    else:
        return None
    axis = table.axis()
    if axis is None or not axis.length or missing_column(case):
        return None
    absent = (one for one in labels(case, key) if one not in axis.levels[0] and str(one) in case.message)
    wanted = next(absent, None)
    return None if wanted is None else MissingRow(table, axis, wanted, key, found)
