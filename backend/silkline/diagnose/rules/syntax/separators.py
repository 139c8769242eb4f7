"""Values that stand side by side, and expressions that are cut in two."""

import keyword
import re
from itertools import pairwise

from silkline.diagnose.rules.syntax.broken import LONE_EQUALS, NAME, STRING, Broken, Mend
from silkline.diagnose.rules.syntax.judging import SEARCH, cause
from silkline.diagnose.wording import code

_WORDS = {*keyword.kwlist} - {"True", "False", "None"}


def _gaps(broken: Broken) -> list[tuple[re.Match[str], re.Match[str]]]:
    """Each two values that stand side by side with nothing between them."""
    tokens = broken.find(rf"{STRING}|\d[\d_]*\.?\d*(?:[eE][-+]?\d+)?j?|{NAME}|\S")
    return [
        (left, right)
        for left, right in pairwise(tokens)
        if re.search(r"""[\w)\]}"']$|\d\.$""", left[0])
        and (re.match(r"""[\w{"']""", right[0]) or _opens_another_item(left, right))
        and not {left[0], right[0]} & _WORDS
    ]


def _opens_another_item(left: re.Match[str], right: re.Match[str]) -> bool:
    """`[1] [2]` parses, but as an index."""
    return right[0] == "[" and (left[0].isdigit() or (left[0] == "]" and left.end() < right.start()))


def _is_template(broken: Broken, token: re.Match[str]) -> bool:
    return bool(re.search(r"%[-+.\d]*[dsfgie]\b", broken.groups(token)[0]))


def _joins_text(broken: Broken, gap: tuple[re.Match[str], re.Match[str]]) -> bool:
    """Whether a string is on one side, and is a `%` template or already being joined with `+`."""
    if _is_template(broken, gap[0]):
        return True
    before, after = (
        broken.masked[: gap[0].end()].rpartition("\n")[2],
        broken.masked[gap[1].start() :].partition("\n")[0],
    )
    argument = before.rpartition(",")[2] + after.partition(",")[0]
    return any(side[0][-1] in "\"'" for side in gap) and bool(re.search(r"""["'] *\+|\+ *["']""", argument))


def _between(broken: Broken, gap: tuple[re.Match[str], re.Match[str]]) -> str:
    return " and ".join(code(broken.groups(side)[0]) for side in gap)


@cause(SEARCH)
def comma_missing(broken: Broken) -> Mend | None:
    """Two items, arguments or dictionary entries with no comma between them."""
    gaps = [gap for gap in _gaps(broken) if broken.open_at(gap[1].start()) and not _is_product(gap)]
    grouped = [
        gap for gap in gaps if re.search(r"[-+*/] *\($", broken.masked[: broken.open_at(gap[1].start())[-1] + 1])
    ]
    grouped += [gap for gap in gaps if _joins_text(broken, gap)]
    plain = [gap for gap in gaps if not (gap[0][0][-1] in "\"'" and gap[1][0][-1] in "\"'")]
    keys = [gap for gap in gaps if broken.masked[gap[1].end() : gap[1].end() + 2].lstrip()[:1] == ":"]
    for chosen in (plain, keys, gaps) if not grouped else ():
        text = broken.spliced(
            *((left.end(), left.end(), "," + " " * (left.end() == right.start())) for left, right in chosen)
        )
        if chosen and broken.is_mended_by(text):
            return Mend(
                "A comma is missing",
                f"there is no comma between {_between(broken, chosen[0])}. Items in brackets are separated by commas.",
                texts=[text],
            )
    return None


def _is_product(gap: tuple[re.Match[str], re.Match[str]]) -> bool:
    left, right = gap
    return left.end() == right.start() and (left[0][0].isdigit() or left[0] == ")") and right[0][0].isalnum()


@cause()
def product_without_its_sign(broken: Broken) -> Mend | None:
    """A product written as in mathematics, such as `2x`."""
    gaps = [
        gap
        for gap in _gaps(broken)
        if _is_product(gap) and (gap[1][0] in broken.names or broken.alone or broken.code.count(gap[1][0]) > 1)
    ]
    if not gaps or gaps[0][0].start() == broken.statement.start:
        return None
    calls = broken.find(r"(?<![\w.])[\d.]+(?=\()")
    return Mend(
        "A `*` is missing",
        f"{code(gaps[0][0][0] + gaps[0][1][0])} has no operator. Python does not multiply values that stand side "
        "by side: multiplication needs `*`.",
        texts=[broken.spliced(*((one.end(), one.end(), " * ") for one in (*(left for left, _ in gaps), *calls)))],
    )


@cause(SEARCH)
def operator_missing(broken: Broken) -> Mend | None:
    """Two values side by side, with no operator, `=`, dot or colon between them."""
    gaps = _gaps(broken)
    if not gaps or broken.lone_quote:
        return None
    left, right = gaps[0]
    opened, choice = broken.open_at(right.start()), ""
    if opened and broken.text[opened[-1]] == "{":
        signs, gaps = [": "], gaps[:1]
    elif re.search(rf"\bimport (?:.* as )?{re.escape(left[0])}\b", broken.masked) and not broken.code.startswith(
        ("import", "from")
    ):
        signs = ["."]
    elif broken.code.startswith(("import ", "from ", "return ")) and left[0].isidentifier() and right[0].isidentifier():
        signs, choice = [", "], "" if "import" in broken.code else "Only you know what belongs between them."
    elif left.start() == broken.statement.start and not broken.find(LONE_EQUALS):
        signs = [
            "." if broken.text.startswith("(", right.end()) and left[0] in broken.masked[: left.start()] else " = "
        ]
    elif broken.code.startswith("for ") and " in " not in broken.statement.masked:
        signs = [" in "]
    elif broken.code.startswith(("if ", "elif ", "while ")):
        signs, choice = [" == ", " > ", " < "], "Only you know which comparison you meant."
    elif left[0][-1] in "\"'" or right[0][-1] in "\"'":
        signs = [" % " if _is_template(broken, left) else " + "]
    elif left[0][0].isdigit() and right[0].isidentifier() and right[0] not in broken.names:
        return None
    elif left[0][0].isdigit() and right[0].isidentifier():
        signs = [" * "]
    else:
        signs, choice = [" * ", " + ", " - ", " / "], "Only you know which operator you meant."
    missing = code(signs[0].strip()) if len(signs) == 1 else "an operator"
    return Mend(
        f"Two values have no {missing.removeprefix('an ')} between them",
        f"{_between(broken, gaps[0])} stand side by side, with {missing} missing between them.",
        texts=[broken.spliced(*((a.end(), b.start(), sign) for a, b in gaps)) for sign in signs],
        choice=choice,
    )


@cause(SEARCH)
def unit_after_number(broken: Broken) -> Mend | None:
    """A number that is followed by its unit or a percent sign, or led by a currency sign."""
    return broken.rewrite(
        r"(?<![\w.])(\d[\d.]*) *%(?= *(?:$|[,)\]*]))",
        "{1} / 100",
        "`{0}` is not a number",
        "`{0}` uses `%` for percent, but in Python it is the remainder (modulo) operator. Divide by 100.",
        choice="Check that the code expects a fraction, and not the number of percent.",
    ) or broken.rewrite(
        r"(?<![\w.])(?:\$(\d[\d.]*)|(\d[\d.]*) ?(?!(?:if|or|and|in|is|for|else|e\d+)\b)[A-Za-z]+(?:/\w+)?(?= "
        r"*(?:$|[,)\]])))",
        "{1}{2}",
        "`{0}` is not a number",
        "`{0}` carries a unit. A number in Python stands alone, so put the unit in a comment or in the "
        "variable's name.",
        choice="This drops the unit without converting the number.",
    )


@cause()
def line_ends_in_operator(broken: Broken) -> Mend | None:
    """An expression that is broken over lines without brackets, or left unfinished."""
    index = broken.index - bool(broken.previous and re.match(r"[-+*/.&|]|(and|or)\b", broken.code))
    first = last = broken.statements[index]
    dangling = r"(?:[-+*/%&|=<>.]|\band|\bor)$"
    for one in broken.statements[index + 1 :]:
        goes_on = re.search(dangling, last.masked) and not re.match(rf"[\w.]+ *{LONE_EQUALS}|print\(", one.masked)
        if not goes_on and not re.match(r"[-+*/.&|]|(and|or)\b", one.masked):
            break
        last = one
    if last is first:
        found = re.search(dangling, first.masked)
        detail = (
            f"{code(broken.code)} ends with {code(found and found[0])}, and the value after it is missing. Finish it."
        )
        return (
            Mend("The line is unfinished", detail, proven=True)
            if found and not broken.code.endswith("import *")
            else None
        )
    opening = re.match(rf"(?:if|elif|while|return) +|[^(]*?{LONE_EQUALS} *|[^(]*?[-+*/]= *|", first.masked)
    start, end = first.start + len(opening[0] if opening else ""), last.end - last.masked.endswith(":")
    return Mend(
        "An expression is split over lines",
        f"the statement ends at the line break, although it is meant to continue on line {first.last + 1}. Wrap "
        "the whole expression in parentheses, or end the line with a backslash.",
        "Wrap the expression in parentheses",
        [broken.spliced((start, start, "("), (end, end, ")"))],
        line=first.last,
    )


@cause()
def text_after_backslash(broken: Broken) -> Mend | None:
    """A space or comment after a continuation backslash, or a backslash outside a string."""
    if not broken.says("after line continuation"):
        return None
    trailing = re.compile(r"\\[ \t]+$", re.MULTILINE).search(broken.masked, broken.statement.start)
    if trailing and broken.line_at(trailing.start()) == broken.fault.line:
        after = "a comment" if "#" in broken.text[slice(*trailing.span())] else "a trailing space"
        return Mend(
            f"There is {after} after the backslash",
            f"the backslash continues the line only if it is the very last character, and {after} follows it. "
            "Remove that.",
            "End the line at the backslash",
            [broken.spliced((*trailing.span(), "\\"))],
        )
    return broken.rewrite(
        r"\\([nt])\b",
        '"\\{1}"',
        "`{0}` is outside the quotes",
        "`{0}` has its meaning only inside a string. Outside quotes, a backslash continues the line.",
    ) or broken.rewrite(
        r"\\(?= *[\w(])",
        "/",
        "A backslash does not divide",
        "there is a backslash, which only continues a line. Division is the forward slash `/`, and a path "
        "needs quotes.",
    )
