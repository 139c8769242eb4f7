"""Quotes, backslashes and f-strings."""

import re

from silkline.diagnose.rules.syntax.broken import STRING, Broken, Mend, fault_in
from silkline.diagnose.rules.syntax.judging import MOST_RIVALS, SEARCH, SIGN, SLIP, cause
from silkline.diagnose.rules.syntax.oddness import plausible
from silkline.diagnose.wording import code

_OTHER = {"'": '"', '"': "'"}


def _enclosed(inside: str, quote: str) -> str:
    """Text that holds this quote, as a string."""
    other = _OTHER[quote]
    return quote + inside.replace(quote, "\\" + quote) + quote if other in inside else other + inside + other


def _requoted(broken: Broken, pattern: str) -> list[str]:
    """The statement with the other kind of quote around each stretch that matches, longest first."""
    text = broken.code
    quotes = [at for at, sign in enumerate(text) if sign in _OTHER][:30]
    pairs = [
        (left, right) for left in quotes for right in reversed(quotes) if left < right and text[left] == text[right]
    ]
    versions = [
        text[:left] + _enclosed(text[left + 1 : right], text[left]) + text[right + 1 :]
        for left, right in sorted(pairs, key=lambda pair: pair[1] - pair[0])
        if re.search(pattern.replace("Q", text[left]), text[left + 1 : right])
        and not re.match(r"\w", text[right + 1 :])
        and re.search(r"(?:^|\W)[fr]?$", text[:left])
    ]
    return [broken.with_statement(one) for one in plausible(broken, versions)[:MOST_RIVALS]]


@cause(SIGN)
def backslashes_in_path(broken: Broken) -> Mend | None:
    """A Windows path or LaTeX text whose backslashes are read as escapes."""
    if not broken.says("unicodeescape"):
        return None
    strings = [(found, broken.groups(found)[0]) for found in broken.find(STRING)]
    bad = [(found, text) for found, text in strings if fault_in(text)]
    escape = re.search(r"\\[UuNx]\w*", bad[0][1]) if bad else None
    if not escape:
        return None
    is_path = bool(re.search(r"[A-Za-z]:\\|\.\w{1,4}[\"']$", bad[0][1]))
    return Mend(
        f"A backslash in {'a Windows path' if is_path else 'a string'} is read as an escape",
        f"the backslash of {code(escape[0])} starts an escape sequence for a character code. Put `r` before the "
        f"quote to make it a raw string{', or use forward slashes' if is_path else ''}, or double each backslash.",
        texts=[
            broken.spliced(*((*found.span(), "r" + text.lstrip("uU").replace("\\\\", "\\")) for found, text in bad))
        ],
        proven=True,
    )


@cause(SIGN)
def string_ends_in_backslash(broken: Broken) -> Mend | None:
    """A string, often a folder, whose last backslash escapes the closing quote."""
    found = re.search(r"""(?:\b([rR]))?(["'])((?:(?!\2).)*(?<!\\)\\)\2""", broken.code)
    if not found or not (broken.lone_quote or broken.says("continuation")):
        return None
    inside = found[3] if found[1] else found[3].replace("\\\\", "\\")
    doubled = found[2] + inside.replace("\\", "\\\\") + found[2]
    return Mend(
        "A backslash hides the closing quote",
        f"{code(found[0])} ends with a backslash, which escapes the quote after it, so the string never ends. "
        "That holds for a raw string too. Double each backslash, or use forward slashes in a path.",
        texts=[broken.with_statement(broken.code[: found.start()] + doubled + broken.code[found.end() :])],
    )


@cause(SIGN)
def apostrophe_ends_string(broken: Broken) -> Mend | None:
    """An apostrophe inside single quotes."""
    word = re.search(r"\w\w+'(?:s|t|re|ll|ve|d|clock)\b|\bI'\w+|\b[A-Zdl]'[A-Za-z]+|\w+s' \w+", broken.code)
    if not word or not (texts := _requoted(broken, re.escape(word[0]))):
        return None
    return Mend(
        "An apostrophe ends the string early",
        f"the apostrophe in {code(word[0])} is the same single quote that opened the string, so it closes it. Put the "
        "text in double quotes, or escape the apostrophe as `\\'`.",
        texts=texts,
    )


@cause(SIGN)
def same_quotes_inside_fstring(broken: Broken) -> Mend | None:
    """An f-string that repeats its own quotes inside the braces, before Python 3.12."""
    found = re.search(r"""\b[fF](["'])(?:(?!\1).)*?\{[^{}]*?\1[^{}]*\}""", broken.code)
    if not found:
        return None
    quote = found[1]
    fields = re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(quote, _OTHER[quote]), broken.code[found.start() :])
    return Mend(
        "The f-string's own quotes are used inside its braces",
        f"the {code(quote)} inside the braces is the same quote that opened the f-string, so it ends the string there. "
        f"Python allows that only from 3.12. Use {'single' if quote == chr(34) else 'double'} quotes inside.",
        texts=[broken.with_statement(broken.code[: found.start()] + fields)],
    )


@cause(SLIP)
def quotes_inside_string(broken: Broken) -> Mend | None:
    """Quotation marks inside a string of the same quotes."""
    inner = r"(?:^|[ =(])Q\w[^Q]*(?<![ ,])Q(?!\w)|\dQ"
    if not broken.find(r"""_["']\w""") and not broken.lone_quote:
        return None
    return Mend(
        "Quotes inside a string end it early",
        "the text holds the same quote character that encloses it, so the string stops there and the rest is read as "
        "code. Use the other kind of quotes, single or double, on the outside, or escape the inner ones with a "
        "backslash.",
        texts=_requoted(broken, inner if not broken.lone_quote else r"\dQ \w"),
    )


@cause(SLIP)
def quotes_do_not_match(broken: Broken) -> Mend | None:
    """A string that opens with one kind of quote and closes with the other."""
    if not broken.lone_quote:
        return None
    text = broken.code
    pairs = re.finditer(r"""(?=(?<![\w"'])[fr]?(["'])[^"'\n]*(?!\1)(["'])(?!\w))""", text)
    versions = [text[: found.start(2)] + found[1] + text[found.end(2) :] for found in pairs]
    return Mend(
        "The string's quotes do not match",
        "a string opens with one kind of quote and closes with the other, one single and one double. Both ends "
        "need the same.",
        texts=[broken.with_statement(one) for one in plausible(broken, versions)[:MOST_RIVALS]],
    )


@cause(SLIP)
def string_runs_over_lines(broken: Broken) -> Mend | None:
    """A string in ordinary quotes that goes on to the next line."""
    if not broken.lone_quote:
        return None
    start = len("\n".join([*broken.lines[: broken.fault.line - 1], ""])) + broken.fault.column
    found = re.compile(r"""[fr]?(["'])((?:[^"'\n]*\n){1,20}[^"'\n]*[^"'\n(\[,= ])\1(?!\w)""").match(broken.text, start)
    if not found:
        return None
    return Mend(
        "A string runs over a line break",
        "a string opens that is only closed on a later line. Ordinary quotes cannot span multiple lines: use "
        "triple quotes to keep the line break, or join the text into one line.",
        texts=[broken.spliced((found.start(1), found.end(), found[1] * 3 + found[2] + found[1] * 3))],
    )


@cause(SEARCH)
def quote_missing(broken: Broken) -> Mend | None:
    """A string that lacks its closing or opening quote."""
    if not broken.lone_quote:
        return None
    text, quote = broken.code, broken.lone_quote
    ends = [found.start() for found in re.finditer(r"[,)\]}]|:$|: [\d\[]| [+%]|\.format|$", text, re.MULTILINE)]
    starts = [found.end() for found in re.finditer(r"[(\[{,=:]\s*", text)]
    closed = [text[:at] + quote + text[at:] for at in ends]
    best = plausible(broken, [*closed, *(text[:at] + quote + text[at:] for at in starts)])
    side = "opening" if best and best[0] not in closed else "closing"
    return Mend(
        f"A string lacks its {side} quote",
        f"one {code(quote)} has no partner, so the string is never closed and takes in the rest of the line. Add the "
        f"missing {side} quote.",
        texts=[
            broken.with_statement(one) for one in [one for one in best if (one in closed) == (side == "closing")][:3]
        ],
        line=broken.fault.line,
        proven=True,
    )


@cause(SIGN)
def triple_quotes_never_closed(broken: Broken) -> Mend | None:
    """A docstring or long string whose triple quotes are not closed."""
    if not broken.says("unterminated triple"):
        return None
    # With a later docstring, the quotes pair up wrongly from the real fault on.
    marks = list(re.finditer("\"\"\"|'''", broken.text))
    for opening, following in zip(marks[::2], [*marks[1::2], None], strict=False):
        inside = broken.text[opening.end() : following and following.start()]
        if following and not re.search(r"^\s*(def|class) .*:\s*\Z", inside, re.MULTILINE):
            continue
        short = re.search(rf"{opening[0][0]}{{1,2}}$", inside, re.MULTILINE)
        ends = [short.span()] if short else []
        ends += [(found.start(), found.start()) for found in re.finditer(r"(?<=\S)$", inside, re.MULTILINE)][:20]
        texts = (broken.spliced((opening.end() + left, opening.end() + right, opening[0])) for left, right in ends)
        is_docstring = broken.text[: opening.start()].rstrip().endswith(":") or not opening.start()
        return Mend(
            "A triple-quoted string is never closed",
            f"{code(opening[0])} opens a {'docstring' if is_docstring else 'string'} that lacks its closing "
            "triple quotes, "
            f"so the code after it is read as text. Add the closing {code(opening[0])} where the text ends.",
            texts=[text for text in texts if not broken.fault_of(text)][:1],
            line=broken.line_at(opening.start()),
            choice="" if short or is_docstring else "Only you know where the text ends.",
            proven=True,
        )
    return None


@cause(SLIP)
def fstring_braces_unpaired(broken: Broken) -> Mend | None:
    """An f-string whose braces do not pair up."""
    if not broken.says("f-string"):
        return None
    text = broken.code
    unclosed = re.finditer(r"\{[\w.]+(?:\([^()]*\)|\[[^][]*\])*(?::[<>^,.\d]*[a-z%]?)?(?=([)\]]?)[^{}]*(?:\{|$))", text)
    versions = [text[: one.end()] + "}" + text[end:] for one in unclosed for end in (one.end(1), one.end())]
    versions += [re.sub(r"(\{[^{}]+\})\}", r"\1", text, count=1)]
    versions += [
        text[: one.start()] + "{" + text[one.start() :] for one in re.finditer(r"(?<![{\w.:])\w+(:\S+)?\}", text)
    ]
    for one in re.finditer(r"\{[^{}:]*[(\[][^{}:]*(?=[:}])", text):
        versions += [text[: one.end()] + sign + text[one.end() :] for sign in ")]"]
    return Mend(
        "A brace or bracket in the f-string has no partner",
        "each `{` in the f-string needs its closing brace `}` after the value, and each bracket inside must be closed. "
        "A brace that is meant as text is doubled: `{{` or `}}`.",
        texts=[broken.with_statement(one) for one in plausible(broken, versions)[:MOST_RIVALS]],
    )


@cause(SEARCH)
def fstring_field_invalid(broken: Broken) -> Mend | None:
    """An f-string with empty braces, a backslash or other text that is not a value between its braces."""
    field = next((one for one in re.findall(r"\{[^{}]*\}", broken.code) if fault_in(f"f'''{one}'''")), None)
    if field is None or not broken.find(r"""\b[fF][rR]?["']""") or not broken.says("f-string|decimal literal"):
        return None
    if escape := re.search(r"""(["'])(?:\\[nt])\1""", field):
        character = f"chr({10 if 'n' in escape[0] else 9})"
        return Mend(
            "A backslash is inside an f-string's braces",
            f"{code(field)} holds a backslash, which an f-string's expression allows only from Python 3.12. Work "
            f"the value out in a variable first, or use {code(character)} for {code(escape[0])}.",
            texts=[broken.with_statement(broken.code.replace(field, field.replace(escape[0], character)))],
            proven=True,
        )
    dotted = re.sub(r"(?<=[\w)\]])[ ,;]?(\.\d+[feg%])\}$", r":\1}", field)
    is_format = dotted != field
    return Mend(
        "The f-string's braces do not hold a value",
        f"{code(field)} is not an expression. "
        + (
            "A format such as `.2f` follows a colon."
            if is_format
            else "Put a variable between the braces, or double them as `{{` and `}}` if they are meant as text."
        ),
        texts=[broken.with_statement(broken.code.replace(field, dotted if is_format else f"{{{field}}}"))],
        choice=""
        if is_format or "\\" in field
        else "This prints the braces as text. You may have meant a value there.",
        proven=True,
    )
