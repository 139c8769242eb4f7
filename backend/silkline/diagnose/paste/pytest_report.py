"""Reads pytest's long and short failure reports. Its native ones are plain tracebacks."""

import re
from itertools import takewhile
from textwrap import dedent

from silkline.diagnose.paste.cleaning import PYTEST_RULE
from silkline.diagnose.paste.frames import read_place, read_source
from silkline.diagnose.paste.printed import (
    CARETS,
    LAST_LINE,
    LINE_HEAD,
    LINKS,
    Link,
    Printed,
    PrintedFrame,
    indent_width,
    read_mark,
)
from silkline.diagnose.paste.scanner import scan

_PLACE = re.compile(r"(?P<file><[^>]+>|\S.*?\.\w+):(?P<line>\d{1,18}):(?: in (?P<function>\S+)| \w+)?")
_DEF = re.compile(r"\s*(?:async )?def (\w+)")
_GUTTER = 4


def read_report(lines: list[str]) -> tuple[Printed | None, int]:
    """The last failure, and the index of the line after it."""
    report = _Report()
    end = 0
    for index, line in enumerate((*lines, "")):
        if report.feed(line):
            end = index
    return (report.failure if report.failure and report.failure.frames else None), end


class _Report:
    def __init__(self) -> None:
        self.failure: Printed | None = None
        self._link: Link | None = None
        self._frames: list[PrintedFrame] = []
        self._short: PrintedFrame | None = None  # a short entry has its place above its code
        self._body: list[str] = []
        self._explanation: list[str] = []
        self._place_is_due = False  # a long entry has it below, after the error

    def feed(self, line: str) -> bool:
        """Reads a line, and says whether a failure ended just before it."""
        if line == "E" or line.startswith("E "):
            self._explanation.append(line[1:])
            return False
        ended = bool(self._explanation) and self._end_failure()
        place = _PLACE.fullmatch(line[:LINE_HEAD]) if not line.startswith(">") else None
        if line in LINKS or PYTEST_RULE.fullmatch(line[:LINE_HEAD]):
            self._link = LINKS.get(line)
            self._frames, self._body, self._short, self._place_is_due = [], [], None, False
        elif line.startswith("_ _ _"):
            self._end_short_entry()
            self._body = []
        elif place:
            self._read_place(PrintedFrame(place["file"], int(place["line"]), place["function"]))
        else:
            self._body.append(line)
        return ended

    def _read_place(self, frame: PrintedFrame) -> None:
        self._end_short_entry()
        if frame.function:
            self._short = frame
        else:
            _read_long_entry(frame, self._body)
        due = self.failure if self._place_is_due and not self._short else None
        (due.frames if due else self._frames).append(frame)
        self._body, self._place_is_due = [], False

    def _end_short_entry(self) -> None:
        if self._short:
            # It has one line of code, and perhaps carets. What follows are local variables.
            code, *rest = [line for line in self._body if line] or ["???"]
            if code.strip() != "???":
                read_source(self._short, [code, *filter(CARETS.fullmatch, rest[:1])])
            self._short, self._body = None, []

    def _end_failure(self) -> bool:
        is_long = self._short is None
        self._end_short_entry()
        error = _read_explanation(dedent("\n".join(self._explanation)).split("\n"))
        frames, self._frames, self._explanation = self._frames, [], []
        if error is None:
            return False
        error.frames[:0] = frames
        if self._link and self.failure:
            error.earlier = (self._link, self.failure)
        self.failure, self._link, self._place_is_due = error, None, is_long
        return True


def _read_explanation(lines: list[str]) -> Printed | None:
    if lines[0].startswith("assert "):
        return Printed("AssertionError", message="\n".join(lines))
    if read_place(lines[0]):
        return scan(lines)
    if last := LAST_LINE.fullmatch(lines[0]):
        return Printed(last["type"], last["module"].rstrip("."), "\n".join([last["message"] or "", *lines[1:]]))
    return None


def _read_long_entry(frame: PrintedFrame, body: list[str]) -> None:
    """The entry shows the arguments, then the function from its start down to the line marked with ">"."""
    frame.function = "<module>"
    marked = next((index for index in reversed(range(len(body))) if body[index].startswith("> ")), None)
    if marked is None or body[marked][1:].strip() == "???":
        return
    code = " " + body[marked][1:]
    above = list(takewhile(lambda line: not line[:_GUTTER].strip(), reversed(body[:marked])))
    while above and not above[-1]:
        above.pop()
    below = list(takewhile(lambda line: indent_width(line) >= _GUTTER, body[marked + 1 :]))
    if below and CARETS.fullmatch(below[0]) and (mark := read_mark(frame.line, code, below[0])):
        frame.marks.append(mark)
    shown = [*reversed(above), code, *(line for line in below if not CARETS.fullmatch(line))]
    for number, line in enumerate(shown, frame.line - len(above)):
        frame.shown[number] = line[min(_GUTTER, indent_width(line)) :]
    definition = next(filter(None, map(_DEF.match, shown)), None)
    starts_as_function = shown[0].lstrip().startswith(("@", "def ", "async def "))
    if definition and starts_as_function and indent_width(definition.string) < indent_width(code):
        frame.function = definition[1]
