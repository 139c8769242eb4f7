"""Columns that an earlier step renamed, moved or left out."""

import ast

from silkline.diagnose.calls import argument, arguments, called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.respelling import nearest, string_respellings
from silkline.diagnose.rules.pandas.bad_headers import header_place
from silkline.diagnose.rules.pandas.columns import ask_for
from silkline.diagnose.rules.pandas.lookups import COLUMN_ERRORS, Missing, lookup, missing_column
from silkline.diagnose.rules.pandas.tables import READERS, Data, data, is_in_place, labels, lineage, method, names, step
from silkline.diagnose.spelling import near_misses
from silkline.diagnose.wording import code, shown

COPYING_METHODS = ("rename", "assign", "reset_index", "set_index", "merge", "join", "set_axis", "melt", "eval")


def _mentions(node: ast.AST, name: object) -> bool:
    return any(getattr(one, "value", None) == name or getattr(one, "arg", None) == name for one in ast.walk(node))


def discarded(table: Data, *methods: str) -> ast.Call | None:
    """A call on a line of its own, whose changed copy of the table was thrown away."""
    calls = [one.value for one in table.case.origins.mutations(table.node) if isinstance(one, ast.Expr)]
    found = (one for one in calls if called_name(one) in methods and not is_in_place(one))
    return next((one for one in found if isinstance(one, ast.Call)), None)


@rule("KeyError", "AttributeError", "TypeError", library="pandas")
def changed_copy_not_kept(case: Case) -> Finding | None:
    """Calling `rename`, `set_index` or the like without keeping the result."""
    table: Data | None = None
    call = None
    if case.error.type != "TypeError" and (missing := missing_column(case)):
        table, call = missing.table, discarded(missing.table, *COPYING_METHODS)
        axis = table.axis() if called_name(call) == "reset_index" else None
        is_cause = call and (_mentions(call, missing.wanted) or called_name(call) in ("merge", "join"))
        call = call if is_cause or (axis and missing.wanted in axis.names) else None
    if call is None and case.error.type == "KeyError" and (found := lookup(case)) and found.indexer in ("loc", "at"):
        table = found.table
        call = discarded(table, "set_index" if isinstance(case.constant(found.first), str) else "reset_index")
    if call is None and case.match("Only valid with DatetimeIndex") and (called := method(case)):
        table, call = called[1], discarded(called[1], "set_index")
    if table is None or call is None:
        return None
    kept = f"{table.text} = {case.program.text(call)}"
    return Finding(
        f"The result of {code(called_name(call))} on {case.where(call)} was not kept",
        f"It returns a new DataFrame and leaves {table.quoted} unchanged, still with the columns "
        f"{names(table.columns, 6)}. Assign the result back: {code(kept)}.",
        [Repair("Assign the result", case.edit.replace(case.program.statement(call), kept))],
        origin=call,
    )


@rule(*COLUMN_ERRORS, library="pandas")
def column_suffixed_by_merge(case: Case) -> Finding | None:
    """A column that both tables of a merge had, and that got suffixes."""
    missing = missing_column(case)
    merge = case.origins.upstream_call(missing.table.node, "merge", "join", "merge_asof") if missing else None
    if missing is None or merge is None:
        return None
    given = [case.constant(argument(merge, None, name)) for name in ("lsuffix", "rsuffix")]
    suffixes = labels(case, argument(merge, None, "suffixes")) or (given if any(given) else ["_x", "_y"])
    both = [f"{missing.wanted}{suffix}" for suffix in suffixes]
    if len(both) != 2 or any(name not in missing.table.columns for name in both):
        return None
    why = "Only you know which table's column is meant."
    return Finding(
        missing.headline,
        f"Both tables had it, so the {called_name(merge)} on {case.where(merge)} renamed it with suffixes: "
        f"{shown(both[0])} from the left table and {shown(both[1])} from the right. Use the one that you mean, or "
        "add it to `on=` if it is part of the key.",
        [Repair(f"Use {shown(name)}", *ask_for(case, missing, name), choice=why) for name in both],
        origin=merge,
    )


@rule(*COLUMN_ERRORS, library="pandas")
def column_became_the_index(case: Case) -> Finding | None:
    """A column that `set_index`, `groupby`, `pivot` or `index_col` made the index."""
    missing, found = missing_column(case), lookup(case)
    if missing is None and found and not found.indexer and isinstance(key := case.constant(found.first), str):
        missing = Missing(found.table, key, found.first)
    axis = missing.table.axis() if missing else None
    if missing is None or axis is None or missing.wanted not in axis.names:
        return None
    table = missing.table
    cause = step(case, table.node, "set_index", "groupby", "pivot", "pivot_table", "resample", "value_counts", *READERS)
    how = "index_col" if called_name(cause) in READERS else called_name(cause)
    maker, use = case.origins.maker(table.node), case.node
    is_one_column = isinstance(use, ast.Attribute) or (found and isinstance(case.constant(found.node.slice), str))
    if how not in ("set_index", "index_col", "") and not _uses_labels(case, table):
        repair = Repair("Turn the index back into columns", case.edit.append(maker, ".reset_index()"))
    elif is_one_column and use and len(axis.names) == 1:
        repair = Repair("Read it from the index", case.edit.replace(use, f"{table.text}.index.to_series()"))
    else:
        is_stored = isinstance(statement := case.program.statement(table.node), ast.Assign) and isinstance(
            statement.targets[0], ast.Subscript
        )
        choice = "The result has new row labels, which may not line up with the target." * is_stored
        repair = Repair(
            "Turn the index into columns here", case.edit.append(table.node, ".reset_index()"), choice=choice
        )
    moved = f"{code(how)} on {case.where(cause)} moved it into the index" if cause else "It holds the row labels"
    rest = f", so the columns are {names(table.columns, 6)}" if table.columns else ""
    return Finding(
        f"{shown(missing.wanted)} is the index of {table.quoted}, not a column",
        f"{moved}{rest}. Read it as {code(table.text + '.index')}, or make it a column again with `.reset_index()`"
        f"{' or `as_index=False`' * (how == 'groupby')}.",
        [] if isinstance(use, ast.Call) and is_in_place(use) else [repair],
        origin=cause,
    )


def _uses_labels(case: Case, table: Data) -> bool:
    """Whether other code relies on the table's present index."""
    uses = case.program.beside(table.node, ast.Attribute)
    text = ast.unparse(table.node)
    return any(one.attr in ("loc", "at", "index") and ast.unparse(one.value) == text for one in uses)


@rule(*COLUMN_ERRORS, library="pandas")
def rename_applied_to_rows(case: Case) -> Finding | None:
    """Renaming without `columns=`, which renames row labels."""
    missing = missing_column(case)
    call = step(case, missing.table.node, "rename") if missing else None
    if missing is None or call is None or not call.args or argument(call, None, "axis"):
        return None
    mapping = case.constant(call.args[0])
    if not isinstance(mapping, dict) or missing.wanted not in mapping.values():
        return None
    fixed = f"columns={case.program.text(call.args[0])}"
    return Finding(
        missing.headline,
        f"Without `columns=`, `rename` on {case.where(call)} renames row labels, so the columns are still "
        f"{names(missing.table.columns, 6)}. Write {code(f'rename({fixed})')}.",
        [Repair("Rename the columns", case.edit.replace(call.args[0], fixed))],
        origin=call,
    )


@rule(*COLUMN_ERRORS, library="pandas")
def column_was_renamed(case: Case) -> Finding | None:
    """Using a column's old name after `rename`, or a new name that `rename` never gave."""
    missing = missing_column(case)
    call = step(case, missing.table.node, "rename") if missing else None
    given = argument(call, 0, "columns") if call else None
    mapping = case.constant(given)
    if missing is None or given is None or not isinstance(mapping, dict):
        return None
    if (new := mapping.get(missing.wanted)) in missing.table.columns:
        return Finding(
            missing.headline,
            f"It was renamed to {shown(new)} on {case.where(given)}. Use the new name from there on.",
            [Repair(f"Use {shown(new)}", *ask_for(case, missing, new))],
            origin=call,
        )
    old = next((old for old, new in mapping.items() if new == missing.wanted), None)
    misses = near_misses(old, map(str, missing.table.columns)) if isinstance(old, str) else []
    if old is None or not misses:
        return None
    return Finding(
        missing.headline,
        f"`rename` on {case.where(given)} silently did nothing, because there is no column {shown(old)} to rename. "
        f"{nearest('The column', old, misses)} Use that name in `rename`.",
        string_respellings(case, given, old, misses),
        origin=call,
    )


@rule(*COLUMN_ERRORS, library="pandas")
def column_was_removed(case: Case) -> Finding | None:
    """A column that `drop`, `pop`, `del` or `get_dummies` had already removed."""
    if (missing := missing_column(case)) is None:
        return None
    table = missing.table
    calls = [step(case, table.node, name) for name in ("drop", "pop", "get_dummies", "melt")]
    changes = case.origins.mutations(table.node)
    steps: list[ast.AST] = [*filter(None, calls), *(one for one in changes if isinstance(one, ast.Delete))]
    removal = next((one for one in steps if _removes(case, one, missing)), None)
    if removal is None:
        return None
    statements = [case.program.statement(one) for one in (removal, missing.key)]
    is_in_earlier_cell = case.program.source_of(removal) is not case.program.source_of(missing.key)
    if is_in_earlier_cell and ast.dump(statements[0]) == ast.dump(statements[1]):
        return Finding(
            f"This line has already been run, and removed {shown(missing.wanted)} then",
            f"{table.quoted} is already without that column, so you can go on to the next line. To run this one "
            f"again, first run the cell that creates {table.quoted}.",
            origin=removal,
        )
    return Finding(
        missing.headline,
        f"It was already removed by {case.quote(removal)} on {case.where(removal)}, which left "
        f"{names(table.columns, 6)}. Use the column before that step, or keep the original table under another name.",
        origin=removal,
    )


@rule(*COLUMN_ERRORS, library="pandas")
def counts_have_new_names(case: Case) -> Finding | None:
    """The `index` column that `value_counts().reset_index()` gave before pandas 2."""
    missing = missing_column(case)
    counting = step(case, missing.table.node, "value_counts") if missing and missing.wanted == "index" else None
    if missing is None or counting is None or missing.table.columns[1:] != ["count"]:
        return None
    name = missing.table.columns[0]
    return Finding(
        missing.headline,
        f"Since pandas 2, `value_counts().reset_index()` on {case.where(counting)} calls the values {shown(name)} and "
        "their numbers `'count'`. Use those two names.",
        [Repair(f"Use {shown(name)}", *ask_for(case, missing, name), choice=f"Older code has the counts in {name!r}.")],
        origin=counting,
    )


def _removes(case: Case, node: ast.AST, missing: Missing) -> bool:
    if called_name(node) == "get_dummies":
        return any(str(one).startswith(f"{missing.wanted}_") for one in missing.table.columns)
    given = arguments(node) if isinstance(node, ast.Call) else []
    return _mentions(node, missing.wanted) or any(missing.wanted in labels(case, one) for one in given)


@rule(*COLUMN_ERRORS, library="pandas")
def column_not_selected(case: Case) -> Finding | None:
    """A column that an earlier selection, `usecols` or `agg` left out."""
    if (missing := missing_column(case)) is None:
        return None
    for one in lineage(case, missing.table.node):
        if isinstance(one, ast.Call) and called_name(one) in READERS:
            kept, is_there = argument(one, None, "usecols"), header_place(case, one, missing.wanted) is not None
        else:
            is_agg = isinstance(one, ast.Call) and called_name(one) == "agg"
            kept = one.slice if isinstance(one, ast.Subscript) else None
            source = receiver(one) if is_agg else getattr(one, "value", None)
            earlier = [data(case, part) for part in lineage(case, source)] if source and (kept or is_agg) else []
            is_there = any(part and missing.wanted in part.columns for part in earlier)
            if is_agg and is_there:
                return Finding(
                    missing.headline,
                    f"`agg` on {case.where(one)} keeps only the results that it names: "
                    f"{names(missing.table.columns, 6)}. Use one of those, or aggregate this column too.",
                    origin=one,
                )
            is_there = is_there or (kept is not None and _was_rebound(case, one, missing))
        if kept is None or not is_there or not isinstance(chosen := case.constant(kept), list):
            continue
        listed = case.origins.maker(kept)
        choice = "" if isinstance(one, ast.Call) else "The table gets one more column, which later steps will see."
        can_add = isinstance(listed, ast.List) and all(isinstance(name, str) for name in chosen)
        edit = case.edit.set_value(listed, [*chosen, missing.wanted])
        return Finding(
            missing.headline,
            f"{'`usecols`' if isinstance(one, ast.Call) else 'The selection'} on {case.where(one)} kept only "
            f"{names(chosen)}, and left it out. Add {shown(missing.wanted)} to that list.",
            [Repair(f"Keep {shown(missing.wanted)} too", edit, choice=choice)] * can_add,
            origin=one,
        )
    return None


def _was_rebound(case: Case, selection: ast.expr, missing: Missing) -> bool:
    """After `df = df[[...]]` the wider table is gone, but its file or its constructor still shows the column."""
    first = list(lineage(case, selection))[-1]
    is_read = isinstance(first, ast.Call) and header_place(case, first, missing.wanted) is not None
    return is_read or _mentions(first, missing.wanted)


@rule(*COLUMN_ERRORS, library="pandas")
def column_not_made_yet(case: Case) -> Finding | None:
    """A column that is only made further down, on another table, or in a branch that did not run."""
    if (missing := missing_column(case)) is None:
        return None
    targets = case.program.beside(missing.key, ast.Subscript)
    stores = [one for one in targets if isinstance(one.ctx, ast.Store) and _mentions(one.slice, missing.wanted)]
    stores = [one for one in stores if case.program.statement(one) is not case.program.statement(missing.key)]
    if not stores:
        return None
    store = stores[0]
    binding = case.origins.binding(store.value)
    if binding and binding.how == "looped" and called_name(binding.value) == "iterrows":
        why = "sets it on a copy of each row that `iterrows` makes, not on the table. Assign the whole column"
    elif ast.unparse(store.value) != ast.unparse(missing.table.node):
        why = f"adds it to {case.quote(store.value)}, which is a separate table. Use that table, or add it to this one"
    elif store.lineno > missing.key.lineno:
        why = "makes it only later. Move that line before this one"
    else:
        why = "makes it, but has not run on this table. Make sure that it runs first"
    return Finding(
        missing.headline,
        f"Its columns are {names(missing.table.columns, 6)}. The assignment on {case.where(store)} {why}.",
        origin=store,
        confidence="likely",
    )
