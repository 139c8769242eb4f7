"""Finds the two sequences that should be equally long: in arithmetic, a mask, a fit, a statistic or a plot."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from silkline.diagnose.calls import arguments, called_name, items_of
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Find, Finding, Repair, rule
from silkline.diagnose.rules.numpy.arrays import Shape, has, kind_of, shape_of, shapes_exhibit, shapes_in_message
from silkline.diagnose.rules.numpy.broadcasting import clashing_operands
from silkline.diagnose.rules.numpy.gates import failing_node, raised_in

UNEQUAL = (
    r"broadcast|same (first dimension|size|length|shape)|(un)?equal (size|in length|length)|boolean index did not"
    r"|must match exactly|not aligned|core dimension|[Ll]ength of (x|weights)|shapes of a and weights|"
    r"must match the len"
)
# Where the data start, for calls that take something else first.
FIRST_DATA = {"interp": 1, "curve_fit": 1}
DATA_KEYWORDS = ("x", "y", "height", "y1", "y2", "xdata", "ydata", "xp", "fp", "weights", "sigma")


@dataclass(frozen=True)
class Pair:
    short: ast.expr
    long: ast.expr
    short_shape: Shape
    long_shape: Shape

    @property
    def lengths(self) -> tuple[int, int]:
        return self.short_shape[0], self.long_shape[0]

    @property
    def gap(self) -> int:
        return self.long_shape[0] - self.short_shape[0]

    def finding(self, case: Case, headline: str, why: str, origin: ast.AST, *repairs: Repair) -> Finding:
        sizes = f"{has(case, self.short, self.short_shape)} but {has(case, self.long, self.long_shape)}"
        exhibits = shapes_exhibit(
            case,
            (self.short, self.short_shape),
            (self.long, self.long_shape),
            clashes=[(0, -len(self.short_shape)), (1, -len(self.long_shape))],
        )
        return Finding(
            headline, f"{sizes}, and their lengths must match. {why.strip()}", repairs, origin, exhibits=exhibits
        )


def unequal_pair(case: Case) -> Pair | None:
    if not (case.match(UNEQUAL) and raised_in(case, "numpy", "scipy", "matplotlib", "mpl_toolkits")):
        return None
    found = _measured(case)
    other = next((one for one in found[1:] if one[1][0] != found[0][1][0]), None)
    if other is None:
        return None
    (short, few), (long, many) = sorted((found[0], other), key=lambda one: one[1][0])
    return Pair(short, long, few, many)


def _measured(case: Case) -> list[tuple[ast.expr, Shape]]:
    if isinstance(case.node, ast.Subscript):
        parts = [case.node.value, items_of(case.node.slice)[0]]
        return [(part, shape) for part in parts if (shape := shape_of(case, part))]
    call = failing_node(case, ast.Call)
    if call is None or not case.library_frames:
        found = clashing_operands(case)
        return list(found) if found and found[0][1][1:] == found[1][1][1:] else []
    parts = [
        *call.args[FIRST_DATA.get(called_name(call), 0) :],
        *(k.value for k in call.keywords if k.arg in DATA_KEYWORDS),
    ]
    if called_name(call) == "column_stack":
        parts = items_of(arguments(call)[0])
    parts = [part for part in parts if kind_of(case, part) != "str" and not isinstance(part, ast.Constant)]
    shapes = [shape_of(case, part) for part in parts]
    if None in shapes[:2]:
        frame = next((one for one in reversed(case.library_frames) if shape_of(case, "y", one)), None)
        given = [shape_of(case, name, frame) for name in "xy"] if frame else shapes_in_message(case)
        shapes[:2] = [shape or told for shape, told in zip(shapes[:2], [*given, None, None], strict=False)]
    is_plain = case.library_frame(module="numpy") is case.library_frames[0] and called_name(call) != "polyfit"
    found_here = [(part, shape) for part, shape in zip(parts, shapes, strict=True) if shape]
    return [one for one in found_here if len(one[1]) == 1 or not is_plain]


def pair_rule(library: str = "numpy", broad: bool = False) -> Callable[[Callable[[Case, Pair], Finding | None]], Find]:
    def register(find: Callable[[Case, Pair], Finding | None]) -> Find:
        @wraps(find)
        def gated(case: Case) -> Finding | None:
            pair = unequal_pair(case)
            return find(case, pair) if pair else None

        return rule("ValueError", "TypeError", "IndexError", library=library, broad=broad)(gated)

    return register
