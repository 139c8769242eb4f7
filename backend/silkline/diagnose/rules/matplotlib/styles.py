"""Colours, format strings, keywords and named options."""

import ast
import re

from silkline.diagnose.calls import argument, arguments, called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair, rule
from silkline.diagnose.respelling import nearest, respellings, string_respellings, typed_string
from silkline.diagnose.rules.numpy.arrays import numbers_in, shape_of, with_numpy
from silkline.diagnose.rules.numpy.gates import call_rule
from silkline.diagnose.spelling import NearMiss, near_misses
from silkline.diagnose.wording import code, listing, shown

KEYWORDS = """color label linewidth linestyle marker markersize markerfacecolor markeredgecolor alpha fontsize
fontweight rotation edgecolor facecolor cmap bins figsize loc title density capsize zorder vmin vmax extent origin
aspect width dpi ncols frameon sharex sharey yerr xerr bbox_inches interpolation"""
# What other functions, and other plotting tools, call the same thing. By call, with "" for any.
KEYWORD_SYNONYMS = {
    "scatter": {"size": "s", "markersize": "s", "ms": "s", "colors": "c", "markeredgecolor": "edgecolors"},
    "plot": {"size": "markersize", "s": "markersize", "width": "linewidth",
             "edgecolor": "markeredgecolor", "style": "linestyle"},
    "pie": {"color": "colors", "label": "labels"},
    "legend": {"location": "loc", "position": "loc", "size": "fontsize"},
    "figure": {"size": "figsize"},
    "subplots": {"size": "figsize", "rows": "nrows", "cols": "ncols", "columns": "ncols"},
    "": {"colour": "color", "colors": "color", "legend": "label", "labels": "label", "name": "label",
         "colormap": "cmap", "opacity": "alpha", "nbins": "bins", "bin": "bins", "thickness": "linewidth"},
}  # fmt: skip
TABLE_PLOT_SYNONYMS = dict.fromkeys(("type", "chart", "plot_type", "chart_type", "geom"), "kind")
VALUE_SYNONYMS = {
    "circle": "o", "square": "s", "triangle": "^", "diamond": "D", "star": "*", "cross": "x", "plus": "+", "dot": ".",
    "dash": "dashed", "dashes": "dashed", "dots": "dotted", "logarithmic": "log", "log10": "log",
}  # fmt: skip
LEGEND_WORDS = {"top": "upper", "bottom": "lower", "middle": "center", "centre": "center"}
NOT_VALID = (
    r"is not a valid value for|Invalid RGBA|Unrecognized marker|not a valid (color|format|package style)|"
    r"must be a color|not a valid rc"
)


@call_rule("matplotlib", "AttributeError TypeError", message="unexpected keyword argument|has no property")
def plot_keyword_is_unknown(case: Case, call: ast.Call) -> Finding | None:
    """A keyword that is misspelt, or that another plotting function uses."""
    told, name = case.match(r"(?:argument|property) '(\w+)'"), called_name(call)
    given = next((one for one in call.keywords if told and one.arg == told[1]), None)
    if given is None or given.arg is None or given.arg in ("normed", "projection") or not case.library_frames:
        return None
    wrong, value = given.arg, case.program.text(given.value)
    if name == "plot" and wrong in ("x", "y"):
        edits = [case.edit.replace(one, case.program.text(one.value)) for one in call.keywords if one.arg in ("x", "y")]
        is_ordered = [one.arg for one in call.keywords[:2]] == ["x", "y"]
        return Finding(
            "`plot` takes x and y by position only",
            "Leave out `x=` and `y=`: `plot(x, y)`.",
            [Repair("Pass them by position", *edits)] * is_ordered,
        )
    if wrong in ("title", "xlabel", "ylabel", "figsize", "xlim", "ylim"):
        fixed = f"plt.figure(figsize={value})" if wrong == "figsize" else f"plt.{wrong}({value})"
        is_pyplot = case.origins.qualified(call.func).startswith("matplotlib") and wrong != "figsize"
        moved = case.edit.remove_argument(call, given), case.edit.insert_after(call, fixed)
        return Finding(
            f"`{wrong}` is not an option of `{name}`",
            f"It belongs to the {'figure' if wrong == 'figsize' else 'axes'}: write {code(fixed)} on a line of its "
            "own.",
            [Repair("Set it separately", *moved)] * is_pyplot,
        )
    known = KEYWORD_SYNONYMS.get(name, {}).get(wrong) or KEYWORD_SYNONYMS[""].get(wrong)
    if name == "plot" and case.library_frame(module="pandas"):
        known = TABLE_PLOT_SYNONYMS.get(wrong, known)
    misses = (
        [NearMiss(known, "typo")]
        if known
        else near_misses(wrong, KEYWORDS.split())
        if wrong not in KEYWORDS.split()
        else []
    )
    if not misses:
        return None
    repairs = respellings(misses, lambda better: case.edit.rename(given, better), code)
    is_area = known == "s" and wrong != "size"
    return Finding(
        f"`{name}` has no option `{wrong}`",
        f"{nearest('Its name for it', wrong, misses, code)}"
        f"{' That is an area in points squared, not a width.' * is_area}",
        repairs,
    )


def _colour(call: ast.Call) -> ast.expr | None:
    return argument(call, None, "color", "c", "facecolor", "colors", "edgecolor")


@call_rule(
    "matplotlib", "ValueError", message="0-1 range|valid value for color|Invalid RGBA|valid color|must be a color"
)
def colour_runs_to_255(case: Case, call: ast.Call) -> Finding | None:
    """An RGB colour from 0 to 255."""
    colour = _colour(call)
    if (
        colour is None
        or (shape_of(case, colour) or (0,))[-1] not in (3, 4)
        or not 1 < numbers_in(case, colour).get("most", 0) <= 255
    ):
        return None
    if called_name(call) == "scatter" and shape_of(case, colour) == shape_of(case, call.args[0]):
        return None
    fixed = f"np.array({case.program.text(colour)}) / 255"
    return Finding(
        "Matplotlib's RGB values run from 0 to 1, not to 255",
        f"{case.quote(colour)} goes up to {numbers_in(case, colour)['most']:g}. Divide by 255: {code(fixed)}.",
        [Repair("Divide by 255", *with_numpy(case, colour, fixed))],
    )


@call_rule("matplotlib", "ValueError", "scatter", "must be a color|Invalid RGBA")
def scatter_colours_are_data(case: Case, call: ast.Call) -> Finding | None:
    """Numbers given as `color`, or category names as `c`."""
    given = next((one for one in call.keywords if one.arg in ("c", "color")), None)
    if given is None or not shape_of(case, given.value):
        return None
    if numbers_in(case, given.value):
        return Finding(
            f"{case.quote(given.value)} holds numbers, and `color` takes only colours",
            f"To colour the points by value, pass it as {code('c=' + case.program.text(given.value))}.",
            [Repair("Pass it as `c`", case.edit.rename(given, "c"))],
        )
    codes = f"np.unique({case.program.text(given.value)}, return_inverse=True)[1]"
    first = case.value(f"list({ast.unparse(given.value)})[0]")
    return Finding(
        f"{case.quote(given.value)} holds category names{f' such as {shown(first.python)}' if first else ''}, not "
        "colours",
        f"Map each to a colour with a dictionary, or pass numeric codes: {code(f'c={codes}')}.",
        [Repair("Colour by category", *with_numpy(case, given, f"c={codes}"), choice="It picks the colours for you.")],
        origin=case.origins.maker(given.value),
        confidence="likely",
    )


@call_rule(
    "matplotlib",
    "ValueError",
    "plot scatter",
    "valid format string|valid value for color|s must be|Unrecognized character",
)
def format_string_is_misplaced(case: Case, call: ast.Call) -> Finding | None:
    """A label where `plot` takes a format string, or a format string as a colour or size."""
    texts = [one for one in call.args if isinstance(case.constant(one), str)]
    colour = next((one for one in call.keywords if one.arg == "color"), None)
    if colour and re.fullmatch(r"[rgbcmykw][-.:os^x*+]+", str(case.constant(colour.value))):
        style = case.constant(colour.value)
        return Finding(
            f"{shown(style)} is a format string, not just a colour",
            f"Pass it straight after the data, without `color=`, or use `color='{style[0]}'` with `linestyle` and "
            "`marker`.",
            [Repair("Pass it as the format", case.edit.replace(colour, case.program.text(colour.value)))]
            * (colour is call.keywords[0]),
        )
    if not texts or case.match("valid value for color") or texts[-1] is not call.args[-1]:
        return None
    text, is_scatter = texts[-1], called_name(call) == "scatter"
    word = case.constant(text)
    is_style = bool(re.search("--|-\\.|-$|:$", word)) or len(word) < 4
    keyword = "color" if is_scatter else "label"
    return Finding(
        f"`{called_name(call)}` read {shown(word)} as {'the size of the points' if is_scatter else 'a format string'}",
        f"{'Its third argument is `s`.' if is_scatter else 'That is a short code for a style, such as `ro--`.'} "
        + (
            "Give other colours and styles by name: `color=`, `linestyle=`, `marker=`."
            if is_style and not is_scatter
            else f"Name it: {code(f'{keyword}={word!r}')}."
        ),
        [Repair(f"Pass it as `{keyword}`", case.edit.replace(text, f"{keyword}={case.program.text(text)}"))]
        * ((is_scatter or not is_style) and len(texts) == 1),
    )


def _allowed(case: Case, wrong: str) -> list[str]:
    listed = re.findall(r"'([^']+)'", case.message.partition(repr(wrong))[2]) if not case.match("for color") else []
    table = "colours" if case.match("color\\b|RGBA") else "styles" if case.match("package style") else ""
    return (case.inspect("matplotlib_names", table=table) or []) if table else listed


@rule("ValueError", "KeyError", "OSError", library="matplotlib")
def plot_option_is_misspelt(case: Case) -> Finding | None:
    """A colour, colour map, line style, marker, legend position, style or setting that Matplotlib does not have."""
    if not (case.node and case.match(NOT_VALID) and case.library_frame(module="matplotlib")):
        return None
    parts = arguments(case.call) if case.call else [one for one in ast.walk(case.node) if isinstance(one, ast.Constant)]
    parts += [one for part in parts for one in ast.walk(case.origins.maker(part)) if isinstance(one, ast.Constant)]
    given = next(
        (
            one
            for one in parts
            if isinstance(text := case.constant(one), str) and repr(text) in case.message[: len(text) + 40]
        ),
        None,
    )
    if given is None:
        return None
    wrong = case.constant(given)
    allowed = _allowed(case, wrong)
    worded = [LEGEND_WORDS.get(one, one) for one in re.findall("top|bottom|[a-z]+", wrong.lower())]
    known = VALUE_SYNONYMS.get(wrong.lower()) or (f"#{wrong}" if re.fullmatch("[0-9a-fA-F]{6}", wrong) else None)
    if case.match("for loc") and len(worded) == 2:
        known = " ".join(sorted(worded, key=lambda one: (one in ("left", "right"), one == "center")))
    if wrong.startswith("seaborn") and (renamed := wrong.replace("seaborn", "seaborn-v0_8")) in allowed:
        known = renamed
    misses = [NearMiss(known, "typo")] if known and known != wrong else near_misses(wrong, allowed)
    noun = told[1] if (told := case.match(r"(?:valid value for|Unrecognized|package) (\w+)")) else "option"
    noun = {
        "ls": "line style",
        "loc": "legend position",
        "cmap": "colour map",
        "color": "colour",
        "rcParam": "setting",
    }.get(noun, noun)
    others = (
        f"It has {listing([shown(one) for one in allowed])}."
        if allowed
        else "Use one of its short codes, such as `'o'`."
    )
    return Finding(
        f"Matplotlib has no {noun} {shown(wrong)}",
        f"{nearest('Its name', wrong, misses) if misses else others}",
        string_respellings(case, given, wrong, misses),
        origin=typed_string(case, given, wrong),
    )
