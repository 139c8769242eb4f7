"""A traceback as it was printed, and the pieces that all formats share."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

Link = Literal["cause", "context"]
LINKS: dict[str, Link] = {
    "The above exception was the direct cause of the following exception:": "cause",
    "During handling of the above exception, another exception occurred:": "context",
}
HEADER = "Traceback (most recent call last)"
ERROR_NAME = r"(?:[A-Z]\w{0,80}?(?:Error|Exception|ExceptionGroup|Interrupt|Exit|Iteration)|Exception(?:Group)?)"
LAST_LINE = re.compile(r"(?P<module>(?:[\w<>]+\.){0,20})(?P<type>[^\W\d]\w*)(?::(?: (?P<message>.*))?)?")
CARETS = re.compile(r"\s*[~^]+")
# Patterns that look for a frame or a margin see only this much of a line, which keeps the time linear.
LINE_HEAD = 600


@dataclass(frozen=True)
class Mark:
    """The underlined characters of a line, counted from the first one that is not blank."""

    line: int
    start: int
    end: int


@dataclass
class PrintedFrame:
    file: str
    line: int  # 0 where the traceback does not say
    function: str | None = None
    shown: dict[int, str] = field(default_factory=dict)  # source lines by number, perhaps dedented
    marks: list[Mark] = field(default_factory=list)


@dataclass
class Printed:
    type: str = ""  # empty until the last line is read
    module: str = ""
    message: str = ""
    frames: list[PrintedFrame] = field(default_factory=list)
    frames_cut: int = 0
    earlier: "tuple[Link, Printed] | None" = None
    members: "list[Printed]" = field(default_factory=list)


def indent_width(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def read_mark(number: int, code: str, carets: str) -> Mark | None:
    """What `carets` underline in `code`. Without its indentation a paste no longer tells."""
    margin = indent_width(code)
    if not margin:
        return None
    text = code[margin:]
    edges = list(accumulate((2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text), initial=0))

    def characters(column: int) -> int:
        return sum(edge <= column for edge in edges[1:]) + max(0, column - edges[-1])

    return Mark(number, characters(indent_width(carets) - margin), characters(len(carets) - margin))
