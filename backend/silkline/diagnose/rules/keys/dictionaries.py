"""Keys that a dictionary does not have."""

import ast
import math
from functools import reduce

from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import came_from, loop_of, origin_of
from silkline.diagnose.respelling import confidence, nearest, string_respellings, typed_string
from silkline.diagnose.rules.keys.absent_entries import (
    Lookup,
    misses_of,
    missing_key,
)
from silkline.diagnose.rules.types.facts import (
    looped_items,
    never_filled,
    number_type,
    rewrite,
    subscript,
    this_pass,
    wrapped,
    written,
)
from silkline.diagnose.wording import code, count, listing, shown


@rule("KeyError")
@missing_key
def keys_are_text(case: Case, lookup: Lookup) -> Finding | None:
    """Looking up a number where the keys are text, as they are after JSON."""
    if not isinstance(lookup.key, int | float) or str(lookup.key) not in lookup.mapping.keys:
        return None
    loaded = case.origins.upstream_call(lookup.owner, "loads", "load")
    why = f" JSON stores every key as text, and it was read on {case.where(loaded)}." if loaded else ""
    repair = wrapped(case, lookup.index, "str")
    return Finding(
        f"The keys of {case.quote(lookup.owner)} are strings, not numbers",
        f"It has {shown(str(lookup.key))}, which is not the number {lookup.key}."
        f"{why or came_from(case, lookup.owner)} Look up {written(repair)}, or convert the keys back to numbers.",
        [repair],
        origin=loaded or origin_of(case, lookup.owner),
    )


@rule("KeyError")
@missing_key
def keys_are_numbers(case: Case, lookup: Lookup) -> Finding | None:
    """Looking up text where the keys are numbers."""
    convert = number_type(lookup.key)
    if not convert or float(lookup.key) not in lookup.mapping.keys:
        return None
    repair = wrapped(case, lookup.index, convert)
    return Finding(
        f"The keys of {case.quote(lookup.owner)} are numbers, but {case.quote(lookup.index)} is text",
        f"It is the string {shown(lookup.key)}.{came_from(case, lookup.index)} {lookup.keys} "
        f"Convert it to a number: {written(repair)}.",
        [repair],
        origin=origin_of(case, lookup.index),
    )


@rule("KeyError")
@missing_key
def key_was_removed(case: Case, lookup: Lookup) -> Finding | None:
    """A key that an earlier `del` or `pop` took out."""
    owner = ast.unparse(lookup.owner)
    spellings = {repr(lookup.key), ast.unparse(lookup.index)}
    removals = {text for key in spellings for text in (f"del {owner}[{key}]", f"{owner}.pop({key})")}
    source = case.program.source_of(lookup.node).name
    pops = [call for call in case.program.calls_to("pop") if case.program.source_of(call).name == source]
    places: list[ast.Delete | ast.Call] = [*case.program.nodes(source, ast.Delete), *pops]
    for one in case.program.in_order(places):
        if one.lineno < lookup.node.lineno and ast.unparse(one) in removals:
            return Finding(
                f"{lookup.headline} any more",
                f"{case.quote(one)} on {case.where(one)} removed it. Keep the value in a variable there, or read it "
                "without removing it.",
                origin=one,
                confidence="likely",
            )
    return None


@rule("KeyError")
@missing_key
def key_from_data_needs_cleaning(case: Case, lookup: Lookup) -> Finding | None:
    """A key from data that differs only by spaces, a line break or capitals."""
    if not isinstance(lookup.key, str):
        return None
    if typed_string(case, lookup.index, lookup.key) and not loop_of(case, lookup.index):
        return None
    for methods in (["strip"], ["lower"], ["upper"], ["capitalize"], ["strip", "lower"], ["strip", "upper"]):
        clean = reduce(lambda text, method: getattr(text, method)(), methods, lookup.key)
        if clean in lookup.mapping.keys:
            text = case.edit.operand(lookup.index) + "".join(f".{method}()" for method in methods)
            how = "the space or line break around it" if methods == ["strip"] else "upper and lower case"
            return Finding(
                lookup.headline,
                f"It has {shown(clean)}: the difference is {how}.{came_from(case, lookup.index)} Look up {code(text)}.",
                [rewrite(case, lookup.index, text)],
                origin=origin_of(case, lookup.index),
            )
    return None


@rule("KeyError")
@missing_key
def header_was_not_split(case: Case, lookup: Lookup) -> Finding | None:
    """A `csv.DictReader` row whose keys show another separator, or spaces after the commas."""
    reader = case.origins.upstream_call(lookup.owner, "DictReader")
    keys = [key for key in lookup.mapping.keys if isinstance(key, str)]
    if reader is None or not keys:
        return None
    sign = next((sign for sign in ";\t|," if lookup.key in keys[0].split(sign)), None)
    if sign is None and f" {lookup.key}" not in keys:
        return None
    name, value = ("delimiter", case.edit.literal(sign, reader)) if sign else ("skipinitialspace", "True")
    why = f"The file is separated by {shown(sign)}" if sign else "The header has a space after each comma"
    return Finding(
        lookup.headline,
        f"{lookup.keys} {why}. Add {code(f'{name}={value}')} to `DictReader` on {case.where(reader)}.",
        [Repair(f"Add {code(f'{name}={value}')}", case.edit.set_keyword(reader, name, value))],
        origin=reader,
    )


@rule("KeyError")
@missing_key
def record_lacks_key(case: Case, lookup: Lookup) -> Finding | None:
    """One record in a list lacks a key that others have."""
    loop = loop_of(case, lookup.owner)
    counts = case.inspect("records_with_key", looped_items(loop), key=lookup.key) if loop else None
    if loop is None or not counts or not counts[0]:
        return None
    get = f"{case.edit.operand(lookup.owner)}.get({case.program.text(lookup.index)})"
    return Finding(
        f"A record in {case.quote(looped_items(loop))} has no {shown(lookup.key)}",
        f"It is missing from {counts[1] - counts[0]} of the {count(counts[1], 'record')} checked."
        f"{this_pass(case, lookup.owner)} {lookup.keys} Complete that record, skip it, or use {code(get)}, which "
        "gives None.",
        origin=origin_of(case, looped_items(loop)),
    )


@rule("KeyError")
@missing_key
def key_is_further_in(case: Case, lookup: Lookup) -> Finding | None:
    """A key that belongs to a nested dictionary."""
    paths = case.inspect("paths_to_key", lookup.owner, key=lookup.key) if isinstance(lookup.key, str) else None
    if not paths:
        return None
    steps = ["".join(f"[{case.edit.literal(step, lookup.index)}]" for step in path) for path in paths]
    is_clear = len(paths) == 1 and all(isinstance(step, str) for step in paths[0]) and not misses_of(lookup)
    choice = "" if is_clear else "The key is found in more than one place, or inside a list."
    owner = case.edit.operand(lookup.owner)
    return Finding(
        f"{lookup.headline} at its top level",
        f"{lookup.keys} The key is nested inside {listing([code(owner + one) for one in steps], 3)}. "
        f"Write {code(f'{owner}{steps[0]}[{case.program.text(lookup.index)}]')}.",
        [rewrite(case, lookup.owner, owner + one, choice) for one in steps[:3]],
    )


@rule("KeyError")
@missing_key
def variable_quoted_as_key(case: Case, lookup: Lookup) -> Finding | None:
    """A variable's name in quotes, where its value is the key."""
    if not (isinstance(lookup.index, ast.Constant) and isinstance(lookup.key, str) and lookup.key.isidentifier()):
        return None
    value = case.value(lookup.key)
    if value is None or value.kind not in ("str", "int") or value.python not in lookup.mapping.keys:
        return None
    return Finding(
        lookup.headline,
        f"In quotes it is that word itself. The variable {code(lookup.key)} holds {code(value.summary)}, which is a "
        f"key. Remove the quotes: {code(f'{case.edit.operand(lookup.owner)}[{lookup.key}]')}.",
        [Repair("Remove the quotes", case.edit.replace(lookup.index, lookup.key))],
    )


@rule("KeyError")
@missing_key
def misspelt_key(case: Case, lookup: Lookup) -> Finding | None:
    """A dictionary key that is nearly right."""
    if not isinstance(lookup.key, str) or not (misses := misses_of(lookup)):
        return None
    is_data = not typed_string(case, lookup.index, lookup.key) or loop_of(case, lookup.index)
    if is_data and misses[0].closeness == "related":
        return None
    repairs = string_respellings(case, lookup.index, lookup.key, misses)
    for repair in repairs if is_data else ():
        repair.choice = "This changes an entry of the data."
    others = f" {lookup.keys}" if len(lookup.mapping.keys) > len(misses) else ""
    return Finding(
        lookup.headline,
        f"{nearest('Its key', lookup.key, misses)} Use that spelling.{others}{this_pass(case, lookup.index)}",
        repairs,
        confidence=confidence(misses),
    )


@rule("KeyError")
@missing_key
def float_key_is_inexact(case: Case, lookup: Lookup) -> Finding | None:
    """A computed float that misses its key by a rounding error."""
    floats = [key for key in lookup.mapping.keys if isinstance(key, int | float) and isinstance(lookup.key, float)]
    close = next((key for key in floats if math.isclose(key, lookup.key, abs_tol=1e-12)), None)
    if close is None:
        return None
    repair = rewrite(case, lookup.index, f"round({case.program.text(lookup.index)}, 9)")
    is_round = round(lookup.key, 9) == close
    return Finding(
        lookup.headline,
        f"It has {shown(close)}: floating-point arithmetic left a tiny rounding error."
        f"{came_from(case, lookup.index)} Round both the stored keys and the one looked up, as in {written(repair)}.",
        [repair] * is_round,
    )


@rule("KeyError")
@missing_key
def value_used_as_key(case: Case, lookup: Lookup) -> Finding | None:
    """Looking a dictionary up by one of its values."""
    pairs = (lookup.mapping.python or {}).items()
    keys = [key for key, value in pairs if type(value) is type(lookup.key) and value == lookup.key]
    is_by_number = any(isinstance(key, int | float) for key in lookup.mapping.keys)
    if not keys or (is_by_number and not isinstance(lookup.key, str)):
        return None
    reverse = f"{{v: k for k, v in {case.edit.operand(lookup.owner)}.items()}}"
    return Finding(
        f"{shown(lookup.key)} is a value in {case.quote(lookup.owner)}, not a key",
        f"It is stored under {shown(keys[0])}. {lookup.keys} To go from value to key, reverse it: {code(reverse)}.",
        [rewrite(case, lookup.owner, reverse, "This reads the dictionary the other way round.")],
        confidence="likely",
    )


@rule("KeyError")
@missing_key
def dictionary_indexed_by_position(case: Case, lookup: Lookup) -> Finding | None:
    """Asking a dictionary for its first or nth entry by number."""
    keys = lookup.mapping.keys
    if type(lookup.key) is not int or not keys or any(isinstance(key, int | float) for key in keys):
        return None
    owner = case.edit.operand(lookup.owner)
    return Finding(
        f"{case.quote(lookup.owner)} is a dictionary, which is looked up by key and not by position",
        f"{lookup.keys}{came_from(case, lookup.owner)} Use one of those, loop over {code(owner + '.items()')}, or "
        f"take {code(f'list({owner}.values())[{case.program.text(lookup.index)}]')}.",
        [
            rewrite(case, lookup.owner, f"list({owner}{view})", "Either the key or the value may be meant.")
            for view in (".values()", "")
        ],
    )


@rule("KeyError")
@missing_key
def dictionary_is_empty(case: Case, lookup: Lookup) -> Finding | None:
    """Looking in a dictionary that nothing has filled."""
    if lookup.mapping.length:
        return None
    return Finding(
        f"{case.quote(lookup.owner)} is empty",
        f"So it has no {shown(lookup.key)}.{came_from(case, lookup.owner)}{never_filled(case, lookup.owner)} "
        "Store the entry before reading it.",
        origin=origin_of(case, lookup.owner),
        confidence="likely",
    )


@rule("KeyError")
def environment_variable_not_set(case: Case) -> Finding | None:
    """An environment variable that this Python does not have."""
    item = subscript(case)
    if item is None or not ast.unparse(item.value).endswith("environ"):
        return None
    return Finding(
        f"The environment variable {code(case.message)} is not set",
        "A program sees only the variables that were set when it started, so one set later in a terminal does not "
        f"count. Set it and restart, or give a default with {code(f'os.environ.get({case.message}, ...)')}.",
    )


@rule("KeyError", broad=True)
@missing_key
def key_not_in_dictionary(case: Case, lookup: Lookup) -> Finding | None:
    """A missing key, with the keys that there are and where the wanted one came from."""
    get = f"{case.edit.operand(lookup.owner)}.get({case.program.text(lookup.index)})"
    made = origin_of(case, lookup.owner)
    return Finding(
        lookup.headline,
        f"{lookup.keys} It was made on {case.where(made)}."
        f"{this_pass(case, lookup.index) or came_from(case, lookup.index)} "
        f"Add the missing entry, test with `in` first, or use {code(get)}, which gives None.",
        origin=made,
        confidence="likely",
    )
