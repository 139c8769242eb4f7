"""A class's members, used without their object."""

import ast

from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.rules.names.scopes import added_parameter, elsewhere, member_of_own_class
from silkline.diagnose.rules.names.uses import (
    call_of,
    class_of_method,
    function_of,
    heading,
    is_unknown,
    missing,
)
from silkline.diagnose.wording import code


@rule("NameError")
def self_dot_missing(case: Case) -> Finding | None:
    """An attribute or method of the object, used without `self.`."""
    use = missing(case)
    member = member_of_own_class(case, use) if use and is_unknown(case, use) else None
    method = function_of(case, use) if use else None
    owner = case.program.enclosing(use, ast.ClassDef) if use else None
    if use is None or member is None or method is None or owner is None:
        return None
    first = method.args.args[0].arg if method.args.args else ""
    right = f"{first if first in ('self', 'cls') else owner.name}.{use.id}"
    role = "a method" if member.how == "defined" else "an attribute"
    uses = [one for one in ast.walk(method) if isinstance(one, ast.Name) and one.id == use.id]
    return Finding(
        f"{code(use.id)} needs {code(right.removesuffix(use.id))} in front",
        f"{code(use.id)} is {role} of {code(owner.name)} ({case.where(member.target)}). Inside "
        f"{code(method.name)}, a bare name "
        f"means a local or global variable. Write {code(right)}.",
        [Repair(f"Write {code(right)}", *(case.edit.rename(one, right) for one in uses))],
        origin=member.target,
    )


@rule("NameError")
def self_is_not_available(case: Case) -> Finding | None:
    """`self` where it is not a parameter, or `this` in its place."""
    use = missing(case)
    if use is None or use.id not in ("self", "this") or not is_unknown(case, use):
        return None
    method = function_of(case, use)
    if method is None or not class_of_method(case, method):
        where = f"{code(method.name)} is not indented inside a class" if method else "this is outside any method's body"
        return Finding(
            f"{code(use.id)} exists only inside a method",
            f"On {case.where(use)}, {where}. Default values and the class body run before any object exists. Move "
            "the code into a method such as `__init__` (with `None` as the default), or use the object's own name.",
        )
    first = method.args.args[0].arg if method.args.args else ""
    if use.id == "this" and first:
        remedy, edits = f"Python calls the object {code(first)}.", [case.edit.rename(use, first)]
    elif method.decorator_list:
        remedy, edits = (
            f"It is marked {code('@' + ast.unparse(method.decorator_list[0]))}, so it gets no object. Remove "
            "that, and add `self`.",
            [],
        )
    else:
        remedy, edits = "Add `self` as its first parameter.", [added_parameter(case, method, "self", first=True)]
    return Finding(
        f"{code(method.name)} has no parameter {code(use.id)}",
        f"{heading(case, method)} on {case.where(method)} does not take {code(use.id)}. {remedy}",
        [Repair("Use `self`", *edits)] if edits else [],
        origin=method,
    )


@rule("NameError")
def member_used_outside_class(case: Case) -> Finding | None:
    """A method or class variable, used without its object or class."""
    use = missing(case)
    members = [(one, case.program.scope(one.target)) for one in elsewhere(case, use)] if use else []
    binding, owner = next(((one, scope) for one, scope in members if isinstance(scope, ast.ClassDef)), (None, None))
    if use is None or binding is None or owner is None or member_of_own_class(case, use):
        return None
    if owner in case.program.ancestors(use):
        return Finding(
            f"A comprehension cannot see the class variable {code(use.id)}",
            f"{code(use.id)} is set in the body of {code(owner.name)} ({case.where(binding.target)}), whose scope "
            "is hidden from "
            "comprehensions. Compute the value in `__init__` or after the class, or make the name a global.",
            origin=binding.target,
        )
    objects = [
        name for name, held in (case.inspect("variables", "$frame") or {}).items() if held.endswith(f".{owner.name}")
    ]
    holders = objects if objects or call_of(case, use) else [owner.name]
    right = f"{holders[0] if holders else owner.name + '(...)'}.{use.id}"
    return Finding(
        f"{code(use.id)} belongs to the class {code(owner.name)}",
        f"It is {'a method' if binding.how == 'defined' else 'an attribute'} defined inside that class, on "
        f"{case.where(binding.target)}, so it is reached through an object: {code(right)}.",
        [Repair(f"Use {code(f'{one}.{use.id}')}", case.edit.rename(use, f"{one}.{use.id}")) for one in holders[:3]],
        origin=binding.target,
    )
