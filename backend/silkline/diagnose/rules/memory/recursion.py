"""Calls that never stop calling themselves."""

import ast
import builtins
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from silkline.diagnose.calls import called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Find, Finding, Repair, rule
from silkline.diagnose.rules.types.facts import rewrite, written
from silkline.diagnose.wording import code, listing
from silkline.protocol.evidence import Frame


@dataclass(frozen=True)
class Cycle:
    function: ast.FunctionDef
    step: ast.AST  # what leads back into it
    frames: list[Frame]  # the function's own, outermost first
    others: list[str]  # other functions in the cycle

    @property
    def name(self) -> str:
        return code(self.function.name)


def _recursing(find: Callable[[Case, Cycle], Finding | None]) -> Find:
    @wraps(find)
    def with_cycle(case: Case) -> Finding | None:
        places = Counter((frame.source, frame.line, frame.function) for frame in case.user_frames)
        if not places or places.most_common(1)[0][1] < 3:
            return None
        place = places.most_common(1)[0][0]
        step = case.node_of(next(one for one in case.user_frames if (one.source, one.line, one.function) == place))
        function = case.program.enclosing(step, ast.FunctionDef) if step else None
        if step is None or function is None:
            return None
        frames = [one for one in case.user_frames if one.function == function.name]
        others = {name for (_, _, name), times in places.items() if times >= 3 and name.isidentifier()}
        return find(case, Cycle(function, step, frames, sorted(others - {function.name})))

    return with_cycle


def _history(case: Case, cycle: Cycle) -> dict[str, list[object]]:
    """Each parameter's value in the first three calls and the last one."""
    frames = [*cycle.frames[:3], cycle.frames[-1]]
    names = [one.arg for one in cycle.function.args.args if one.arg != "self"][:4]
    values = {name: [case.value(name, frame) for frame in frames] for name in names}
    return {
        name: [one and (one.python if one.kind in ("int", "float") else one.summary) for one in found]
        for name, found in values.items()
    }


def _course(case: Case, cycle: Cycle) -> str:
    """A sentence, with a space before it, on how the arguments went."""
    changing = [(name, found) for name, found in _history(case, cycle).items() if len(set(found)) > 1]
    told = [
        f"{code(name)} went {', '.join(str(one)[:24] for one in found[:3])} and was last {str(found[-1])[:24]}"
        for name, found in changing[:2]
    ]
    return f" {listing(told)}." if told else ""


def _stops(case: Case, cycle: Cycle) -> list[ast.expr]:
    forks = [one for one in ast.walk(cycle.function) if isinstance(one, ast.If | ast.IfExp | ast.While)]
    shortcuts = [one.values[0] for one in ast.walk(cycle.function) if isinstance(one, ast.BoolOp)]
    return [*(one.test for one in forks), *shortcuts]


@rule("RecursionError")
@_recursing
def property_uses_itself(case: Case, cycle: Cycle) -> Finding | None:
    """A property's getter or setter that uses the property."""
    name, owner = cycle.function.name, case.program.parent(cycle.function)
    accessors = [one for one in getattr(owner, "body", ()) if getattr(one, "name", "") == name and one.decorator_list]
    uses = [
        one
        for method in accessors
        for one in ast.walk(method)
        if isinstance(one, ast.Attribute) and ast.unparse(one) == f"self.{name}"
    ]
    decorators = " ".join(map(ast.unparse, cycle.function.decorator_list))
    if owner is None or not uses or not ("property" in decorators or "setter" in decorators):
        return None
    stored = [
        one.attr
        for one in ast.walk(owner)
        if isinstance(one, ast.Attribute) and one.attr != name and one.attr.lstrip("_") == name
    ]
    backing = stored[0] if stored else f"_{name}"
    does = "setter assigns to" if "setter" in decorators else "getter reads"
    return Finding(
        f"The property {cycle.name} calls itself",
        f"On {case.where(cycle.step)} its {does} {code('self.' + name)}, which runs that same method again. Keep "
        f"the value under another name: {code('self.' + backing)}.",
        [Repair(f"Use {code('self.' + backing)}", *(case.edit.rename(one, backing) for one in uses))],
        origin=cycle.step,
    )


@rule("RecursionError")
@_recursing
def attribute_hook_uses_itself(case: Case, cycle: Cycle) -> Finding | None:
    """A `__getattr__`, `__setattr__` or `__setitem__` that triggers itself."""
    name, statement = cycle.function.name, case.program.statement(cycle.step)
    if name not in ("__getattr__", "__getattribute__", "__setattr__", "__getitem__", "__setitem__"):
        return None
    given = ", ".join(one.arg for one in cycle.function.args.args[1:])
    remedy, repairs = f"Go through the base class with {code(f'super().{name}({given})')}.", []
    match cycle.step, statement:
        case ast.Call(func=ast.Name(id="setattr" | "getattr"), args=[_, *rest]), _ if name != "__getattr__":
            repairs = [rewrite(case, cycle.step, f"super().{name}({', '.join(map(case.program.text, rest))})")]
        case ast.Subscript(value=ast.Name(id="self"), slice=key), ast.Assign(value=value) if name == "__setitem__":
            repairs = [
                rewrite(case, statement, f"super().{name}({case.program.text(key)}, {case.program.text(value)})")
            ]
        case ast.Subscript(value=ast.Name(id="self"), slice=key), _ if name == "__getitem__":
            repairs = [rewrite(case, cycle.step, f"super().{name}({case.program.text(key)})")]
    if name == "__getattr__":
        remedy = (
            "That attribute is not set yet, as when copying or unpickling, or is misspelt. Raise `AttributeError` "
            "for it, or set it first."
        )
    return Finding(
        f"{cycle.name} calls itself",
        f"{case.quote(cycle.step)} on {case.where(cycle.step)} runs {cycle.name} again. {remedy}",
        repairs,
        cycle.step,
    )


@rule("RecursionError")
@_recursing
def special_method_uses_itself(case: Case, cycle: Cycle) -> Finding | None:
    """A `__repr__`, `__eq__`, `__len__` or `__init__` that does the very thing that it defines."""
    if not cycle.function.name.startswith("__") or cycle.function.name == "__call__":
        return None
    is_new = cycle.function.name == "__init__"
    remedy = (
        "Each new object makes another. Pass that one in, or call `super().__init__(...)` if the base class is meant."
        if is_new
        else "Work with the object's attributes there, not with the object itself or one that points back to it."
    )
    return Finding(
        f"{cycle.name} calls itself",
        f"{case.quote(cycle.step)} on {case.where(cycle.step)} runs {cycle.name} again. {remedy}",
        origin=cycle.step,
    )


@rule("RecursionError")
@_recursing
def wrapper_hides_what_it_wraps(case: Case, cycle: Cycle) -> Finding | None:
    """A function or method that means to call a builtin, import or base method of its own name."""
    name, call = cycle.function.name, cycle.step
    if not isinstance(call, ast.Call) or called_name(call) != name:
        return None
    owner, repairs = case.program.parent(cycle.function), []
    imported = next((one.target for one in case.bindings.anywhere(name) if isinstance(one.target, ast.alias)), None)
    if isinstance(owner, ast.ClassDef):
        if (
            not owner.bases
            or (_stops(case, cycle) and any(len(set(one)) > 1 for one in _history(case, cycle).values()))
            or ast.unparse(call.func) != f"self.{name}"
        ):
            return None
        hidden, repairs = "the base class's method", [rewrite(case, call.func, f"super().{name}")]
        remedy = f"Write {written(repairs[0])}."
    elif imported or hasattr(builtins, name):
        hidden = f"the one imported on {case.where(imported)}" if imported else "the built-in function"
        remedy = "Give your function another name."
        module = getattr(case.program.statement(imported), "module", None) if imported else "builtins"
        edits = case.edit.replace(call.func, f"{module}.{name}"), case.edit.add_import(call, f"import {module}")
        repairs = [Repair(f"Call {code(f'{module}.{name}')}", *edits)]
    else:
        return None
    return Finding(
        f"{cycle.name} calls itself, not {hidden}",
        f"The definition on {case.where(cycle.function)} has the same name and shadows it, so {case.quote(call)} "
        f"comes straight back. {remedy}",
        repairs,
        origin=cycle.function,
    )


@rule("RecursionError")
@_recursing
def functions_call_each_other(case: Case, cycle: Cycle) -> Finding | None:
    """Two or more functions that call each other with no end."""
    if not cycle.others:
        return None
    return Finding(
        f"{listing([cycle.name, *map(code, cycle.others)])} call each other without end",
        f"{case.quote(cycle.step)} on {case.where(cycle.step)} leads back to {cycle.name}.{_course(case, cycle)} "
        f"One of them needs a base case that is reached, or must compute its value without the other.",
        origin=cycle.step,
    )


@rule("RecursionError")
@_recursing
def recursion_has_no_base_case(case: Case, cycle: Cycle) -> Finding | None:
    """A function that always calls itself."""
    if _stops(case, cycle) or case.program.enclosing(
        cycle.step, ast.For, ast.comprehension, ast.ListComp, ast.GeneratorExp
    ):
        return None
    return Finding(
        f"{cycle.name} has no base case",
        f"It always calls itself, with {case.quote(cycle.step)} on {case.where(cycle.step)}, and no condition stops it."
        f"{_course(case, cycle)} Add an `if` that returns a result without that call.",
        origin=cycle.function,
    )


@rule("RecursionError")
@_recursing
def recursion_makes_no_progress(case: Case, cycle: Cycle) -> Finding | None:
    """A function that calls itself with the same arguments."""
    history = _history(case, cycle)
    late = {
        name: [one.summary if one else "…" for frame in cycle.frames[-3:] for one in [case.value(name, frame)]]
        for name in history
    }
    if not history or any(
        len(set(found)) > 1 or "…" in found[0] or found[0].endswith("object") for found in late.values()
    ):
        return None
    stuck = listing([f"{code(name)} stays {code(found[-1])}" for name, found in late.items()], 3)
    return Finding(
        f"{cycle.name} calls itself with the same arguments",
        f"In {case.quote(cycle.step)} on {case.where(cycle.step)}, {stuck}, so the base case is never reached. Each "
        f"call must get a smaller problem.",
        origin=cycle.step,
    )


def _end(case: Case, cycle: Cycle) -> tuple[ast.Compare, float, float, float] | None:
    """The test that stops it, its limit, and the first and last value of the number that it tests."""
    history = _history(case, cycle)
    for test in (one for stop in _stops(case, cycle) for one in ast.walk(stop) if isinstance(one, ast.Compare)):
        found, limit = history.get(ast.unparse(test.left), [None]), case.constant(test.comparators[0])
        if (
            isinstance(first := found[0], int | float)
            and isinstance(last := found[-1], int | float)
            and isinstance(limit, int | float)
            and first != last
        ):
            return test, limit, first, last
    return None


@rule("RecursionError")
@_recursing
def base_case_is_missed(case: Case, cycle: Cycle) -> Finding | None:
    """An argument that steps over the base case, or moves away from it."""
    if (end := _end(case, cycle)) is None:
        return None
    test, limit, first, last = end
    is_past = (first - limit) * (last - limit) < 0
    if not is_past and abs(last - limit) < abs(first - limit):
        return None
    text = f"{case.program.text(test.left)} {'<=' if last < first else '>='} {case.program.text(test.comparators[0])}"
    is_exact = isinstance(test.ops[0], ast.Eq)
    remedy = (
        f"Test {code(text)}, or check the starting value and the step."
        if is_exact
        else "Check the direction of the step."
    )
    return Finding(
        f"{cycle.name} never reaches its base case {case.quote(test)}",
        f"It {'steps over' if is_past else 'moves away from'} {limit}:{_course(case, cycle)} {remedy}",
        [rewrite(case, test, text, "The base case then covers more values.")] * is_exact,
        origin=test,
    )


@rule("RecursionError")
@_recursing
def recursion_is_too_deep(case: Case, cycle: Cycle) -> Finding | None:
    """A sound recursion that needs more levels than Python allows."""
    history = _history(case, cycle)
    lengths = [
        [getattr(case.value(name, frame), "length", None) for frame in (cycle.frames[0], cycle.frames[-1])]
        for name in history
    ]
    shrinks = next((first for first, last in lengths if first and last is not None and last < first), None)
    if not (end := _end(case, cycle)) and not shrinks:
        return None
    size = _course(case, cycle) if end else f" It started with {shrinks:,} items."
    return Finding(
        f"{cycle.name} needs more nested calls than Python allows",
        f"It is nearing its base case, but the recursion limit, 1,000 calls by default, comes first.{size} Rewrite "
        "it as a loop, or raise the limit with `sys.setrecursionlimit`.",
        origin=cycle.step,
    )


@rule("RecursionError", broad=True)
@_recursing
def recursion_does_not_end(case: Case, cycle: Cycle) -> Finding | None:
    """A recursion that does not end, such as round a cycle in the data, with its arguments."""
    seen = {
        name: [
            one.summary
            for frame in cycle.frames[-12:]
            if (one := case.value(name, frame)) and one.kind in ("str", "int", "tuple")
        ]
        for name in _history(case, cycle)
    }
    circling = next((found for found in seen.values() if 1 < len(set(found)) <= len(found) // 2), None)
    if circling:
        why = (
            f" It keeps coming back to {listing([code(one) for one in dict.fromkeys(circling)])}: the data has a "
            f"cycle. Keep a set of those already visited."
        )
    else:
        why = (
            f"{_course(case, cycle)} Check that each call gets nearer to a base case, and that nothing is visited "
            f"twice."
        )
    return Finding(
        f"{cycle.name} keeps calling itself",
        f"The call is {case.quote(cycle.step)} on {case.where(cycle.step)}.{why}",
        origin=cycle.step,
        confidence="likely",
    )
