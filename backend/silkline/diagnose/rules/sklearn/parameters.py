"""Invalid parameter values, pairs that do not go together, and the keys of a parameter grid."""

import ast
import re
from contextlib import suppress

from silkline.diagnose.calls import argument
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.respelling import respellings
from silkline.diagnose.rules.sklearn.usage import SEARCHES, Use, sklearn_rule
from silkline.diagnose.spelling import NearMiss, is_clear, near_misses
from silkline.diagnose.wording import code, listing, shown

INVALID = r"The '(\w+)' parameter of (\w+) must be ([^\n]*)\. Got ([^\n]*) instead"
UNKNOWN = r"Invalid parameter '(\w+)' for estimator (\w+)"
_SYNONYMS = {
    "mse": "neg_mean_squared_error", "mae": "neg_mean_absolute_error", "rmse": "neg_root_mean_squared_error",
    "auc": "roc_auc", "acc": "accuracy", "gaussian": "rbf", "radial": "rbf", "polynomial": "poly", "log": "log_loss",
    "sigmoid": "logistic", "mode": "most_frequent", "average": "mean",
}  # fmt: skip
_CRITERIA = {"mse": "squared_error", "mae": "absolute_error"}


def _written(use: Use, text: str, start: ast.expr | None = None) -> ast.expr | None:
    """Where a value with this repr was typed."""
    starts = filter(None, [start] if start else [use.model, use.call])
    nodes = (node for one in starts for node in use.case.origins.upstream(one))
    return next(
        (one for one in nodes if isinstance(one, ast.Constant | ast.UnaryOp) and ast.unparse(one) == text), None
    )


def _bad_value(use: Use) -> tuple[ast.expr | None, object]:
    """Where the value was typed or computed, and the value itself if it is plain."""
    name, owner, _, text = use.match.groups()
    made = use.constructor(owner)
    given = (argument(made, None, name) if made else None) or use.setting(name) or _grid_entry(use, name)
    value = None
    with suppress(ValueError, SyntaxError):
        value = ast.literal_eval(re.sub(r"^np\.\w+\((.*)\)$", r"\1", text))
    direct = use.case.origins.maker(given) if given else None
    if isinstance(direct, ast.Constant):
        return direct, value
    is_looped = isinstance(direct, ast.List) or (isinstance(direct, ast.Name) and isinstance(value, str))
    return (_written(use, text, given) if is_looped or not given else None) or given, value


@sklearn_rule(INVALID)
def parameter_of_wrong_type(use: Use) -> Finding | None:
    """A float for a count, or a number, None or True in quotes."""
    name, owner, allowed, text = use.match.groups()
    node, value = _bad_value(use)
    meant: object = value
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError):
            meant = float(value[:-1]) / 100 if value.endswith("%") else ast.literal_eval(value.capitalize())
        if isinstance(meant, str) or (meant is None and "None" not in allowed):
            return None
    elif isinstance(value, float) and value >= 1 and "an int" in allowed and not name.endswith("t_size"):
        meant = int(value)
    else:
        return None
    if not node:
        return None
    is_typed = isinstance(node, ast.Constant)
    convert = "int" if isinstance(meant, int) else "float"
    fixed = repr(meant) if is_typed else f"{convert}({use.case.program.text(node)})"
    if (many := use.case.value(node)) and many.kind == "array":
        fixed = f"{use.edit.operand(node)}.astype({convert})"
    source = use.case.origins.maker(node)
    is_division = isinstance(source, ast.BinOp) and isinstance(source.op, ast.Div)
    is_rounded = isinstance(value, float) and (value != meant or value == 1)
    why = " `/` always gives a float, and `//` an integer." * is_division
    return Finding(
        f"{code(name)} is {'text' if isinstance(value, str) else 'a float, not an integer'}",
        f"{use.case.quote(source)} on {use.case.where(source)} gives {owner} the "
        f"{'string' if isinstance(value, str) else 'float'} {code(text)}.{why} Pass {code(fixed)}.",
        [
            Repair(
                f"Use {code(fixed)}",
                use.edit.replace(node, fixed),
                choice="It rounds down." if is_rounded and not is_division else "",
            )
        ],
        source,
    )


@sklearn_rule(INVALID)
def unknown_option_for_estimator(use: Use) -> Finding | None:
    """A misspelt or unofficial name for a kernel, solver, criterion or scorer."""
    name, owner, allowed, _ = use.match.groups()
    node, value = _bad_value(use)
    options = sorted(re.findall(r"'([^']+)'", allowed))
    if not (node and isinstance(value, str) and options):
        return None
    low = value.lower()
    known = [_SYNONYMS.get(low), _CRITERIA.get(low), f"neg_{low}", low.removesuffix("_score")]
    if (name, value) == ("max_features", "auto") and "Classifier" in owner:
        known.append("sqrt")
    misses = [NearMiss(one, "same") for one in known if one and one in options][:1] or near_misses(value, options)
    hint = f"Write {listing([shown(one.name) for one in misses], last='or')}. " if misses else ""
    if misses and misses[0].name.startswith("neg_"):
        hint += "Errors are negated, so that a higher score is always better."
    elif len(options) < 12 or not misses:
        hint += f"The options are {listing([shown(one) for one in options], most=8)}."
    return Finding(
        f"{owner} has no {code(name)} called {shown(value)}",
        f"It is set on {use.case.where(node)}. {hint}".strip(),
        respellings(misses, lambda one: use.edit.set_value(node, one)) if isinstance(node, ast.Constant) else [],
        node,
    )


@sklearn_rule(INVALID, broad=True)
def parameter_out_of_range(use: Use) -> Finding | None:
    """Any other value that a parameter cannot take, such as a loop that starts at zero."""
    name, owner, allowed, text = use.match.groups()
    node, value = _bad_value(use)
    case, repairs = use.case, []
    source = f"It is set by {case.quote(node)} on {case.where(node)}. " if node else ""
    steps = case.origins.upstream_call(node, "range", "arange") if node else None
    least = re.match(r"an int in the range \[(\d+),", allowed)
    if steps and least and isinstance(value, int) and value < int(least[1]):
        source = f"{case.quote(steps)} on {case.where(steps)} starts at {value}: start it at {least[1]}. "
        if len(steps.args) == 1:
            bounds = f"{least[1]}, {case.program.text(steps.args[0])}"
            call = f"{case.program.text(steps.func)}({bounds})"
            repairs = [
                Repair(f"Start at {least[1]}", use.edit.replace(steps, call), choice="The end may have to move too.")
            ]
        elif len(steps.args) == 2:
            repairs = [Repair(f"Start at {least[1]}", use.edit.set_value(steps.args[0], int(least[1])))]
    if text.startswith("<bound method"):
        source = "That is the method itself: call it, with brackets and its data, and pass the result. "
    if name == "stratify" and use.y and node:
        source = f"It takes the labels themselves: {code(f'stratify={use.y.text}')}. "
        repairs = [Repair("Stratify by the labels", use.edit.replace(node, use.y.text))] * (value is True)
    return Finding(
        f"{owner} cannot take {code(f'{name}={text}')}",
        f"{source}It must be {allowed[:250]}.",
        repairs,
        steps or node,
    )


@sklearn_rule(
    r"Solver (\S+) supports only .*?got (\w+) penalty|Only 'saga' solver|'liblinear' solver does not support mul"
)
def solver_does_not_fit(use: Use) -> Finding | None:
    """A solver that cannot handle the penalty or the number of classes."""
    made = use.constructor("LogisticRegression", "LogisticRegressionCV")
    if not made:
        return None
    solvers = ["liblinear", "saga"] if use.match[2] == "l1" else ["saga"]
    task = f"the {use.match[2] or 'elasticnet'} penalty"
    if "liblinear" in use.match[0] and "mul" in use.match[0]:
        solvers, task = ["saga" if "l1" in ast.unparse(made) else "lbfgs"], "more than two classes"
    given = argument(made, None, "solver")
    return Finding(
        f"The solver cannot handle {task}",
        f"The model on {use.case.where(made)} uses {use.case.quote(given) if given else 'the default solver, lbfgs'}. "
        f"Pass {listing([code(f'solver={use.edit.literal(one, made)}') for one in solvers], last='or')}.",
        [Repair(f"Use {one}", use.edit.set_keyword(made, "solver", use.edit.literal(one, made))) for one in solvers],
        made,
    )


@sklearn_rule(UNKNOWN)
def grid_key_not_a_parameter(use: Use) -> Finding | None:
    """A grid key that is misspelt, or lacks its pipeline step's prefix."""
    model = use.estimator
    model = model.inner if model and model.name in SEARCHES else model
    if not model:
        return None
    known = [prefix + name for prefix, part in model.nested() for name in part.settings]
    wrong = [(node, key) for node, key in _keys(use) if key not in known]
    node, key = next((one for one in wrong if use.match[1] in one[1].split("__")), (None, ""))
    if not node:
        return None
    misses = _meant_keys(key, known)
    # The same slip is usually in the grid's other keys too.
    grid = use.case.program.parent(node)
    others = [(one, _meant_keys(text, known)) for one, text in wrong if use.case.program.parent(one) is grid]
    more = [_rekeyed(use, one, meant[0].name) for one, meant in others if one is not node and is_clear(meant)]
    repairs = respellings(misses[:3], lambda name: _rekeyed(use, node, name))
    if misses and misses[0].closeness == "same" and model.parts:
        why = "In a pipeline a key is the step's name, two underscores, then the parameter, and the steps are "
        why += f"{listing([shown(one) for one in model.parts])}."
    elif misses:
        why = f"{model.final.name} has no parameter of that name."
    else:
        why = f"{model.final.name} takes {listing([code(one) for one in model.final.settings], most=12)}."
    fix = f" Write {listing([shown(one.name) for one in misses[:3]], last='or')}." if misses else ""
    return Finding(
        f"{shown(key)} is not a parameter of the {'pipeline' if model.parts else 'model'}",
        f"The key is on {use.case.where(node)}. {why}{fix}",
        [Repair(one.title, *one.edits, *more, choice=one.choice) for one in repairs],
        node,
    )


def _meant_keys(key: str, known: list[str]) -> list[NearMiss]:
    last = key.rpartition("__")[2]
    same = [one for one in known if one.rpartition("__")[2] == last or one.replace("__", "_") == key]
    return [NearMiss(one, "same") for one in same] or near_misses(key, known)


def _rekeyed(use: Use, key: ast.Constant | ast.keyword, name: str) -> Edit:
    return use.edit.rename(key, name) if isinstance(key, ast.keyword) else use.edit.set_value(key, name)


def _grid_entry(use: Use, parameter: str) -> ast.expr | None:
    key = next((node for node, name in _keys(use) if f"__{name}".endswith(f"__{parameter}")), None)
    if isinstance(key, ast.keyword):
        return key.value
    grid = use.case.program.parent(key) if key else None
    return grid.values[grid.keys.index(key)] if isinstance(grid, ast.Dict) else None


def _keys(use: Use) -> list[tuple[ast.Constant | ast.keyword, str]]:
    found: list[tuple[ast.Constant | ast.keyword, str]] = []
    for node in use.case.origins.upstream(use.call):
        if isinstance(node, ast.Dict):
            found += [
                (key, key.value) for key in node.keys if isinstance(key, ast.Constant) and isinstance(key.value, str)
            ]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("dict", "set_params")):
            found += [(one, one.arg) for one in node.keywords if one.arg]
    return found


@sklearn_rule(r"Parameter grid for parameter '(\w+)' (needs to be a list|is not iterable)", "TypeError", "ValueError")
def grid_value_not_a_list(use: Use) -> Finding | None:
    """A single value in a parameter grid, without its brackets."""
    if not (value := _grid_entry(use, use.match[1])):
        return None
    listed = f"[{use.case.program.text(value)}]"
    return Finding(
        f"The grid's entry for {shown(use.match[1])} is not a list",
        f"Each entry on {use.case.where(value)} lists the values to try, even if only one. Write {code(listed)}.",
        [Repair("Put it in a list", use.edit.replace(value, listed))],
        value,
    )
