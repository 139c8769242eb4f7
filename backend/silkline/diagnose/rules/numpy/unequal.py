"""Why two sequences that belong together differ in length."""

import ast

from silkline.diagnose.calls import argument, called_name
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.provenance import made, maker_call
from silkline.diagnose.rules.numpy.arrays import WHICH_VALUES, dtype_of, option, rename_call, shape_of, subject
from silkline.diagnose.rules.numpy.broadcasting import REDUCTIONS
from silkline.diagnose.rules.numpy.pairs import Pair, pair_rule
from silkline.diagnose.wording import code, count


def _cut(case: Case, node: ast.expr, suffix: str) -> Repair:
    return Repair(f"Use {code(case.edit.operand(node) + suffix)}", case.edit.append(node, suffix), choice=WHICH_VALUES)


@pair_rule()
def histogram_edges_against_counts(case: Case, pair: Pair) -> Finding | None:
    """A histogram's bin edges, of which there is one more than there are counts."""
    binding = case.origins.binding(case.origins.maker(pair.long))
    names = ("histogram", "hist", "binned_statistic")
    call = case.origins.upstream_call(pair.short, *names)
    if pair.gap != 1 or call is None:
        return None
    bins = argument(call, 1, "bins")
    if not ((binding and binding.value is call) or (bins and ast.unparse(bins) == ast.unparse(pair.long))):
        return None
    edges = case.edit.operand(pair.long)
    centres = f"({edges}[:-1] + {edges}[1:]) / 2"
    is_left_aligned = case.call and case.constant(argument(case.call, None, "align")) == "edge"
    fixed = f"{edges}[:-1]" if is_left_aligned else centres
    return pair.finding(
        case,
        f"{case.quote(pair.long)} holds the edges of the bins, one more than there are bins",
        f"`{called_name(call)}` on {case.where(call)} has an edge at both ends. Use the bin centres, {code(centres)}, "
        f"or the left edges, {code(edges + '[:-1]')}.",
        call,
        Repair("Use one position for each bin", case.edit.replace(pair.long, fixed)),
    )


@pair_rule()
def differences_are_one_shorter(case: Case, pair: Pair) -> Finding | None:
    """`np.diff`, whose result is shorter than its input."""
    call = case.origins.upstream_call(pair.short, "diff", "ediff1d", "cumulative_trapezoid")
    if call is None or pair.gap > 2:
        return None
    name, long = called_name(call), case.edit.operand(pair.long)
    other = "pass `initial=0`" if name == "cumulative_trapezoid" else "take `np.gradient`, which keeps the length"
    repairs = [_cut(case, pair.long, f"[{pair.gap}:]"), _cut(case, pair.long, f"[:-{pair.gap}]")]
    if name == "cumulative_trapezoid":
        repairs = [Repair("Start the integral at 0", case.edit.set_keyword(call, "initial", "0"))]
    return pair.finding(
        case,
        f"`{name}` returns one value fewer than it is given",
        f"{case.quote(call)} on {case.where(call)} gives a value for each gap between neighbours, so it is one "
        f"shorter. Use {code(f'{long}[{pair.gap}:]')}, {code(f'{long}[:-{pair.gap}]')} or the midpoints, or {other}.",
        call,
        *repairs,
    )


@pair_rule()
def half_spectrum_against_full(case: Case, pair: Pair) -> Finding | None:
    """`rfft` paired with `fftfreq`, or `fft` with `rfftfreq`."""
    half = case.origins.upstream_call(pair.short, "rfft", "rfftfreq")
    full = case.origins.upstream_call(pair.long, "fft", "fftfreq")
    if half is None or full is None or pair.lengths[0] != pair.lengths[1] // 2 + 1:
        return None
    name = f"r{called_name(full)}"
    return pair.finding(
        case,
        f"`{called_name(half)}` gives only half of the spectrum",
        f"On {case.where(half)} it keeps the non-negative frequencies, while `{called_name(full)}` on "
        f"{case.where(full)} has them all. Use `{name}` there.",
        full,
        Repair(f"Use `{name}`", *rename_call(case, full, name)),
    )


@pair_rule()
def window_changes_the_length(case: Case, pair: Pair) -> Finding | None:
    """A moving average or convolution, which is shorter or longer than its signal."""
    for node in (pair.short, pair.long):
        call = case.origins.upstream_call(node, "convolve", "correlate", "fftconvolve")
        mode = call and (case.constant(argument(call, 2, "mode")) or "full")
        if call and mode == ("valid" if node is pair.short else "full"):
            same = case.edit.literal("same", call)
            given = argument(call, 2, "mode")
            edit = case.edit.replace(given, same) if given else case.edit.set_keyword(call, "mode", same)
            trimmed = f"[{pair.gap}:]"
            return pair.finding(
                case,
                f"`{called_name(call)}` changed the length of {case.quote(node)}",
                f"On {case.where(call)}, mode `'{mode}'` makes it {'shorter' if node is pair.short else 'longer'} by "
                f"{pair.gap}, the window's length less one. Use `mode='same'`, or trim with "
                f"{code(case.edit.operand(pair.long) + trimmed)}.",
                call,
                Repair("Keep the length", edit, choice="The ends are then averaged with zeros."),
                _cut(case, pair.long, trimmed),
            )
    return None


@pair_rule()
def only_one_was_filtered(case: Case, pair: Pair) -> Finding | None:
    """A mask or slice applied to one of two arrays that belong together."""
    theirs = set(case.origins.upstream(pair.long))
    for one in case.origins.upstream(pair.short):
        if one in theirs:
            continue
        if called_name(one) in ("dropna", "unique", "drop_duplicates", "delete"):
            why = f"{case.quote(one)} on {case.where(one)} removed values from it alone. Drop the same rows from both."
            return pair.finding(case, f"Only {case.quote(pair.short)} was filtered", why, one)
        if not isinstance(one, ast.Subscript):
            continue
        # After `y = y[y > 0]` the name no longer holds what the mask was made from.
        is_mask = dtype_of(case, one.slice) == "bool" or isinstance(one.slice, ast.Compare | ast.UnaryOp)
        is_slice = isinstance(one.slice, ast.Slice)
        if (
            is_slice
            and pair.gap == 1
            and ast.unparse(one) in (f"{ast.unparse(pair.long)}[{cut}]" for cut in ("1:", ":-1"))
        ):
            cut = "[:-1]" if ast.unparse(one.slice) == "1:" else "[1:]"
            why = (
                f"To pair each value with its neighbour, use {code(case.edit.operand(pair.long) + cut)} for the other."
            )
            return pair.finding(case, f"{case.quote(one)} leaves out one value", why, one, _cut(case, pair.long, cut))
        if is_mask or is_slice:
            same = f"{case.edit.operand(pair.long)}[{case.program.text(one.slice)}]"
            remedy = f"Apply the same {'mask' if is_mask else 'slice'} to both"
            if column := _column_of_the_selection(case, pair, one):
                same, remedy = column, "Take both columns from the same table"
            fits = shape_of(case, same) == (pair.lengths[0], *pair.long_shape[1:])
            is_open = is_slice or isinstance(case.node, ast.BinOp | ast.Subscript)
            repair = Repair("Select the same values", case.edit.replace(pair.long, same), choice=WHICH_VALUES * is_open)
            return pair.finding(
                case,
                f"{case.quote(pair.short)} was {'filtered' if is_mask else 'sliced'}, but {case.quote(pair.long)} "
                "was not",
                f"{case.quote(one)} on {case.where(one)} keeps only some values. "
                f"{remedy}{f': {code(same)}' if fits else ''}.",
                one,
                *[repair] * fits,
            )
    return None


def _column_of_the_selection(case: Case, pair: Pair, selection: ast.Subscript) -> str:
    """`warm["b"]` for `df["b"]`, beside `warm["a"]` after `warm = df[mask]`. Else empty."""
    match pair.short, pair.long:
        case ast.Subscript(value=part), ast.Subscript(value=whole, slice=ast.Constant(value=str()) as name):
            if case.origins.maker(part) is selection and ast.unparse(whole) == ast.unparse(selection.value):
                return f"{case.edit.operand(part)}[{case.program.text(name)}]"
    return ""


@pair_rule()
def reduced_along_the_wrong_axis(case: Case, pair: Pair) -> Finding | None:
    """A mean or sum for each column where one for each row was needed, or the other way round."""
    found = [
        (call, lengths)
        for node, lengths in ((pair.short, pair.lengths), (pair.long, pair.lengths[::-1]))
        if (call := maker_call(case, node, *REDUCTIONS))
    ]
    if len(found) != 1:
        return None
    call, (length, wanted) = found[0]
    axis, shape = option(case, call, 1, "axis"), shape_of(case, subject(case, call)) or ()
    if axis is None or sorted(shape) != sorted((length, wanted)):
        return None
    better = shape.index(length)
    return pair.finding(
        case,
        f"`{called_name(call)}` runs along the wrong axis",
        f"On {case.where(call)}, `axis={case.constant(axis)}` on shape {shape} gives a value for each "
        f"{'column' if better else 'row'}. Use `axis={better}`.",
        call,
        Repair(f"Use `axis={better}`", case.edit.replace(axis, str(better))),
    )


@pair_rule(broad=True)
def sequence_lengths_differ(case: Case, pair: Pair) -> Finding | None:
    """Two sequences of different lengths given to a fit, a statistic, a plot or a mask."""
    steps = maker_call(case, pair.short, "arange", "range")
    hint = f" `{called_name(steps)}` leaves out its end point." if steps and pair.gap == 1 else ""
    finding = pair.finding(
        case,
        f"{case.quote(pair.short)} is {count(pair.gap, 'value')} shorter than {case.quote(pair.long)}"
        if pair.lengths[0]
        else f"{case.quote(pair.short)} is empty",
        f"{made(case, pair.short, pair.long)}{hint} Add the missing values, or build both from the same rows.",
        case.origins.maker(pair.short),
    )
    finding.confidence = "likely"
    return finding
