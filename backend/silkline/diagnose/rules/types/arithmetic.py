"""Division by zero, and numbers outside what a function can take."""

import ast
from itertools import islice

from silkline.diagnose.calls import called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.provenance import came_from, loop_of, origin_of
from silkline.diagnose.rules.types.facts import (
    NUMBERS,
    kind_at,
    never_filled,
    operation,
    parts,
    portrait,
    rewrite,
    this_pass,
)
from silkline.diagnose.wording import code, listing

_DOMAINS = {
    "sqrt": "no negative number", "factorial": "no negative number", "acosh": "only numbers from 1 up",
    **dict.fromkeys(("log", "log2", "log10"), "only positive numbers, not zero or negative ones"),
    **dict.fromkeys(("asin", "acos", "atanh"), "only numbers between -1 and 1"),
}  # fmt: skip


def _divisor(case: Case) -> ast.expr | None:
    found = operation(case)
    return None if found is None else found[0] if isinstance(found[1], ast.Pow) else found[2]


def _ingredients(case: Case, node: ast.expr) -> str:
    """A sentence, with a space before it, on the numbers that a value was computed from."""
    maker = case.origins.maker(node)
    names = [one for one in case.origins.upstream(maker) if isinstance(one, ast.Name | ast.Subscript | ast.Attribute)]
    inside = set(ast.walk(maker))
    values = {case.quote(one): case.value(one) for one in names if one in inside and one is not maker}
    told = [f"{name} is {value.summary}" for name, value in values.items() if value and value.kind in NUMBERS]
    return f" There {listing(told, 4)}." if told else ""


def _called_with(case: Case) -> str:
    caller = case.caller
    if not isinstance(caller, ast.Call):
        return ""
    return f" The call was {case.quote(caller)} on {case.where(caller)}.{this_pass(case, caller)}"


@rule("ZeroDivisionError")
def mean_of_nothing(case: Case) -> Finding | None:
    """Dividing by the length of an empty list."""
    divisor = _divisor(case)
    length = divisor and case.origins.maker(divisor)
    if not isinstance(length, ast.Call) or called_name(length) != "len":
        return None
    items = length.args[0]
    inputs = islice(case.origins.upstream(items), 6)
    is_lazy = any(isinstance(one, ast.Name) and kind_at(case, one) == "iterator" for one in inputs)
    return Finding(
        f"{case.quote(items)} is empty, so its length is 0",
        f"{came_from(case, items)}{never_filled(case, items)}{this_pass(case, items) or _called_with(case)} Check "
        "why it has no items, or handle the empty case before dividing.".strip(),
        origin=origin_of(case, items),
        confidence="likely" if is_lazy else "certain",
    )


@rule("ZeroDivisionError")
def counter_never_increased(case: Case) -> Finding | None:
    """Dividing by a count that stayed at 0."""
    divisor = _divisor(case)
    binding = case.origins.binding(divisor) if divisor else None
    if divisor is None or binding is None or binding.how != "updated":
        return None
    fork = case.program.enclosing(binding.target, ast.If)
    why = f" It runs only when {case.quote(fork.test)}, which never held." if fork else ""
    if not isinstance(binding.value, ast.Constant) or "+=" not in ast.unparse(case.program.statement(binding.target)):
        return None
    return Finding(
        f"{case.quote(divisor)} is still 0",
        f"{case.quote(case.program.statement(binding.target))} on {case.where(binding.target)} has not run.{why} "
        "Check the data and the condition, or handle a count of 0 before dividing.",
        origin=binding.target,
        confidence="likely",
    )


@rule("ZeroDivisionError")
def loop_divides_by_its_start(case: Case) -> Finding | None:
    """Dividing by a loop's counter, which starts at 0."""
    divisor = _divisor(case)
    counters = [one for one in ast.walk(divisor) if isinstance(one, ast.Name)] if divisor else []
    for counter in counters:
        loop = loop_of(case, counter)
        if (
            loop
            and isinstance(numbers := loop.iter, ast.Call)
            and called_name(numbers) in ("range", "enumerate")
            and case.constant(counter) == 0
        ):
            if isinstance(loop.target, ast.Tuple) and ast.unparse(loop.target.elts[0]) != counter.id:
                continue
            first, choice = case.program.text(numbers.args[0]), "The loop's range changes."
            starts = (
                [f"range(1, {first} + 1)", f"range(1, {first})"]
                if called_name(numbers) == "range"
                else [f"enumerate({first}, start=1)"]
            )
            return Finding(
                f"{case.quote(counter)} is 0 on the first pass",
                f"{case.quote(numbers)} on {case.where(numbers)} starts at 0. Start from 1"
                + (f", as in {code(starts[0])}." if len(numbers.args) == 1 else "."),
                [rewrite(case, numbers, one, choice) for one in starts if len(numbers.args) == 1],
                origin=numbers,
            )
    return None


@rule("ZeroDivisionError", broad=True)
def divisor_is_zero(case: Case) -> Finding | None:
    """A divisor that is zero, with the values that made it so."""
    if (divisor := _divisor(case)) is None:
        return None
    maker = case.origins.maker(divisor)
    why = " The two are equal." if isinstance(maker, ast.BinOp) and isinstance(maker.op, ast.Sub) else ""
    if isinstance(maker, ast.BinOp) and isinstance(maker.op, ast.FloorDiv):
        why = " `//` rounds down to a whole number."
    return Finding(
        f"The divisor {case.quote(divisor)} is 0",
        f"{came_from(case, divisor)}{_ingredients(case, divisor)}{why}{this_pass(case, divisor) or _called_with(case)} "
        "Correct the value, or handle zero before dividing.".strip(),
        origin=origin_of(case, divisor),
        confidence="likely",
    )


@rule("ValueError")
def outside_math_domain(case: Case) -> Finding | None:
    """The root or logarithm of a negative number, or the arcsine of one past 1."""
    name = called_name(case.call)
    if name not in _DOMAINS or not case.match("math domain|expected a|not defined for negative") or not parts(case):
        return None
    given = parts(case)[0]
    number, repairs = case.constant(given), []
    remedy = "Check the inputs, or handle this case first" + (
        "; `cmath.sqrt` gives complex roots." if name == "sqrt" else "."
    )
    if name in ("asin", "acos") and isinstance(number, float) and abs(number) - 1 < 1e-9:
        text = f"max(-1.0, min(1.0, {case.program.text(given)}))"
        remedy = f"It is outside only by a floating-point rounding error. Clamp it: {code(text)}."
        repairs = [rewrite(case, given, text)]
    facts = portrait(case, given) + _ingredients(case, given) + (this_pass(case, given) or _called_with(case))
    return Finding(f"{code(name)} takes {_DOMAINS[name]}", f"{facts} {remedy}", repairs, origin_of(case, given))


@rule("OverflowError")
def result_too_large_for_a_float(case: Case) -> Finding | None:
    """An exponential, power or factorial past the largest float."""
    if not case.match("math range|out of range'|Result too large|too large (to convert to|for a) float") or not (
        given := parts(case)
    ):
        return None
    facts = " ".join(
        portrait(case, one) + _ingredients(case, one) for one in given[:2] if not isinstance(one, ast.Constant)
    )
    limit = ", so `exp` overflows above 709" if called_name(case.call) == "exp" else ""
    return Finding(
        "The result is too large for a float",
        f"{facts} A float ends at about 1.8e308{limit}. Check the units and signs, rescale, or work with "
        f"logarithms.".strip(),
        confidence="likely",
    )


@rule("TypeError")
def root_of_negative_is_complex(case: Case) -> Finding | None:
    """A fractional power of a negative number, which gave a complex one."""
    operand = (
        next((one for one in parts(case) if kind_at(case, one) == "complex"), None)
        if "complex" in case.message
        else None
    )
    powers = (
        [one for one in case.origins.upstream(operand) if isinstance(one, ast.BinOp) and isinstance(one.op, ast.Pow)]
        if operand
        else []
    )
    power = next((one for one in powers if isinstance(base := case.constant(one.left), int | float) and base < 0), None)
    if operand is None or power is None:
        return None
    return Finding(
        f"{case.quote(operand)} is a complex number",
        f"In {case.quote(power)} on {case.where(power)} the base is negative, {case.constant(power.left)}, and its "
        "fractional power is complex. Check the inputs, or handle a negative base first.",
        origin=power,
    )


@rule("ValueError")
def sample_larger_than_population(case: Case) -> Finding | None:
    """Drawing more items than there are."""
    given = parts(case)
    if not case.match("^Sample larger than population") or len(given) < 2:
        return None
    function = case.call and case.call.func
    edits = (
        [case.edit.rename(function, "choices"), case.edit.replace(given[1], f"k={case.program.text(given[1])}")]
        if isinstance(function, ast.Attribute) and case.call and not case.call.keywords
        else []
    )
    return Finding(
        "`sample` never repeats an item, and there are too few",
        f"{portrait(case, given[0])} {case.constant(given[1])} are asked for. Ask for fewer, or use `random.choices`.",
        [Repair("Draw with replacement", *edits, choice="Items can then be drawn twice.")],
    )
