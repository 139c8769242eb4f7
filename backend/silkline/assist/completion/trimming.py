"""Cuts a model's continuation down to what belongs at the cursor."""

import re

from silkline.assist.completion.cursor import Around, Nesting
from silkline.text.lines import leading_space

MOST_LINES = 20
LONGEST_LINE = 300
# Models' own markers, a placeholder for a secret, a fence, and characters that cannot be painted or saved.
_NOT_CODE = re.compile(
    r"<\|\w+\|>|<\uff5c|</?(?:EOT|MID|PRE|SUF|CURSOR|think|s|fim_\w+|file_sep)>|<hidden\b|```"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffd]"
)
_STUTTER = re.compile(r"((?=.{0,39}[A-Za-z]).{2,40}?)\1{6,}")
_HEADER = re.compile(r"\s*(?:(?:async )?def|class) ")
_NEW_PART = re.compile(rf"{_HEADER.pattern}|\s*(?:@|# ?%%|if __name__)")


def trim(text: str, around: Around) -> str:
    """Empty where nothing is left."""
    text = _NOT_CODE.split(text.replace("\r\n", "\n"), maxsplit=1)[0]
    depth, quote = Nesting().after(around.before)
    start = Nesting(max(depth, 0), quote)
    text = _until_closed_twice(text, start, around.after)
    if around.line_after.strip():
        text = _without_rest_of_line(text.partition("\n")[0], start, around.line_after)
        return text if text.strip() and not _is_runaway(text) else ""
    return _whole_lines(text, start, around).rstrip()


def _until_closed_twice(text: str, start: Nesting, after: str) -> str:
    """Stops where the text closes a string or bracket that is closed after the cursor too."""
    below = list(start.steps(after))
    floor = min(start.depth, start.depth - min((nesting.depth for _, nesting in below), default=start.depth))
    is_closed = start.in_string and next((after[at] != "\n" for at, one in below if not one.quote), False)
    for at, nesting in start.steps(text):
        if nesting.depth < max(floor, 0) or (is_closed and not nesting.quote):
            return text[:at]
    return text


def _without_rest_of_line(text: str, start: Nesting, rest: str) -> str:
    for size in range(min(len(text), len(rest)), 0, -1):
        kept, repeated = text[:-size], rest[:size]
        splits_a_word = any(re.fullmatch(r"\w\w", pair) for pair in (kept[-1:] + rest[0], rest[size - 1 : size + 1]))
        if text.endswith(repeated) and not splits_a_word and start.after(kept) == start:
            return kept
    return text


def _whole_lines(text: str, start: Nesting, around: Around) -> str:
    lines = (around.line_before + text).split("\n")
    above = _filled(around.before.split("\n")[-MOST_LINES:-1])
    below = _filled(around.after.split("\n")[1 : 2 * MOST_LINES])
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    nesting, sound, end = start, 0, 0
    for number, line in enumerate(lines[:MOST_LINES]):
        new = line if number else line.removeprefix(around.line_before)
        if _is_runaway(new):
            break
        if line.strip() and (number == 0 or _is_level(nesting, start)):
            rest, earlier = _filled(lines[number:]), above + _filled(lines[:number])
            if _runs_into(rest, below) or (not nesting.depth and _repeats(rest, earlier)):
                break
            if number > first and nesting == Nesting() and _leaves_scope(line, lines[number - 1], lines[first]):
                break
        nesting, end = nesting.after(new + "\n"), number + 1
        sound = end if _is_level(nesting, start) else sound
    # What a token limit left unfinished goes too, unless that is all there is.
    return "\n".join(lines[: sound or end])[len(around.line_before) :]


def _filled(lines: list[str]) -> list[str]:
    return [line.rstrip() for line in lines if line.strip()]


def _is_level(nesting: Nesting, start: Nesting) -> bool:
    """Whether all that the text has opened is closed again."""
    return nesting.depth <= start.depth and nesting.quote in ("", start.quote)


def _is_runaway(line: str) -> bool:
    return len(line) > LONGEST_LINE or _STUTTER.search(line) is not None


def _runs_into(rest: list[str], below: list[str]) -> bool:
    return bool(below) and rest[0] == below[0] and all(b.startswith(a) for a, b in zip(rest, below, strict=False))


def _repeats(rest: list[str], earlier: list[str]) -> bool:
    return any(rest[:size] == earlier[-size:] for size in range(1, min(len(rest), len(earlier)) + 1))


def _leaves_scope(line: str, previous: str, first: str) -> bool:
    indent, base = len(leading_space(line)), len(leading_space(first))
    if indent != base:
        return indent < base
    if _HEADER.match(first):
        return True
    introduces_it = previous.lstrip().startswith(("@", "#"))
    return not previous.strip() or (_NEW_PART.match(line) is not None and not introduces_it)
