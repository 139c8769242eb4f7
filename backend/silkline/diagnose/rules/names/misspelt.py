"""Names and attributes that are nearly right."""

import ast
import builtins
from functools import partial

from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.respelling import ONLY_A_GUESS, confidence, nearest, respellings
from silkline.diagnose.rules.names.uses import call_of, is_read, is_unknown, missing, owner_scope, uses_of, visible
from silkline.diagnose.spelling import NearMiss, is_clear, near_misses
from silkline.diagnose.wording import code, kind
from silkline.text.syntax import names_in


def name_misses(case: Case, use: ast.Name) -> list[NearMiss]:
    """The variables or builtins that an unknown name is close to."""
    own = near_misses(use.id, visible(case, use))
    builtin = [miss for miss in near_misses(use.id, dir(builtins)) if miss.closeness != "related"]
    if isinstance(case.program.parent(use), ast.Attribute | ast.Subscript | ast.BinOp | ast.AugAssign):
        return own
    if len(use.id) == 3 and call_of(case, use):  # too short for a typo to be told from another word, unless swapped
        builtin += [NearMiss(name, "typo") for name in dir(builtins) if sorted(name) == sorted(use.id) and not builtin]
    return builtin if builtin and (not own or own[0].closeness == "related") else own


@rule("NameError")
def misspelt_name(case: Case) -> Finding | None:
    """A variable or function whose name is nearly right."""
    use = missing(case)
    misses = name_misses(case, use) if use and is_unknown(case, use) else []
    if use is None or not misses or misses[0].name == "__name__":
        return None
    made = case.bindings.reaching(use, misses[0].name)
    origin = made[0].target if made else None
    if origin and len(misses) == 1:
        misses = [_weighed(case, use, origin, misses[0])]
    source = f" It was defined on {case.where(origin)}." if origin and len(misses) == 1 else ""
    remedy = (
        "Correct the spelling." if is_clear(misses) else f"Use the name that you meant, or define {code(use.id)} first."
    )
    everywhere = uses_of(case, owner_scope(case, use, use.id), use.id)
    return Finding(
        f"Nothing is named {code(use.id)}",
        f"{nearest('The name', use.id, misses, code)}{source} {remedy}",
        [
            Repair(
                f"Use {code(miss.name)}",
                *(case.edit.rename(one, miss.name) for one in everywhere),
                choice="" if is_clear(misses) else ONLY_A_GUESS,
            )
            for miss in misses
        ],
        origin=origin,
        confidence=confidence(misses),
    )


def _weighed(case: Case, use: ast.Name, origin: ast.AST, miss: NearMiss) -> NearMiss:
    """What the code around says of the likeness: `item` is not `items` in a loop over them, nor in `item / items`."""
    loops = [one for one in case.program.ancestors(use) if isinstance(one, ast.For)]
    parts = [one for one in case.program.ancestors(use) if isinstance(one, ast.expr)]
    is_looped = any(miss.name in names_in(loop.iter) for loop in loops)
    if miss.closeness == "typo" and miss.name.startswith(use.id) and is_looped:
        return NearMiss(miss.name, "related")
    for part in parts:
        sides = (part.left, part.right) if isinstance(part, ast.BinOp) else ()
        looped = [one.iter for one in getattr(part, "generators", ()) if use not in ast.walk(one.iter)]
        if any(isinstance(one, ast.Name) and one.id == miss.name for one in (*sides, *looped)):
            return NearMiss(miss.name, "related")
    is_same_source = case.program.source_of(origin) is case.program.source_of(use)
    is_idle = is_same_source and not is_read(case, case.program.scope(origin), miss.name)
    return NearMiss(miss.name, "same") if is_idle and miss.name.lower() == use.id.lower() else miss


@rule("AttributeError")
def misspelt_attribute(case: Case) -> Finding | None:
    """An attribute or method whose name is nearly right."""
    use = case.failing(ast.Attribute)
    if use is None:
        return None
    owner = case.value(use.value)
    names = (case.inspect("attribute_names", use.value) if owner else attributes_of_builtin(case)) or []
    misses = near_misses(use.attr, [name for name in names if name.startswith("_") == use.attr.startswith("_")])
    if use.attr in names or not misses or misses[0].closeness == "related" or (owner and owner.kind == "none"):
        return None
    made = case.bindings.anywhere(f"self.{misses[0].name}") if len(misses) == 1 else []
    source = f" It is set on {case.where(made[0].target)}." if made else ""
    return Finding(
        f"{case.quote(use.value)} has no {code(use.attr)}",
        f"{f'It is {kind(owner)}. ' if owner else ''}{nearest('The name', use.attr, misses, code)}{source} "
        "Correct the spelling.",
        respellings(misses, partial(case.edit.rename, use), code),
        confidence=confidence(misses),
    )


def builtin_type(case: Case) -> type | None:
    """The plain type that the error says lacks an attribute."""
    found = case.match(r"^'(str|bytes|list|tuple|dict|set|int|float|range)' object has no attribute")
    return getattr(builtins, found[1]) if found else None


def attributes_of_builtin(case: Case) -> list[str]:
    found = builtin_type(case)
    return dir(found) if found else []
