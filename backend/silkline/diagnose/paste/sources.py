"""The sources of the pasted frames, and positions in them."""

import ast
import re
import warnings
from collections.abc import Callable
from functools import cached_property
from pathlib import PureWindowsPath

from silkline.diagnose.paste.places import console_input
from silkline.diagnose.paste.printed import PrintedFrame, indent_width
from silkline.protocol.evidence import Source, Span, SyntaxSpot
from silkline.text.syntax import PARSE_ERRORS

ReadFile = Callable[[str], tuple[str, str] | None]

MAX_PARTIAL_LINES = 200_000  # in all the partial sources of a paste together


class Listing:
    """A source, with the means to turn the marks of a frame into positions in it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._lines = source.text.split("\n")

    def agrees_with(self, frames: list[PrintedFrame]) -> bool:
        shown = [item for frame in frames for item in frame.shown.items()]
        return bool(shown) and all(self._has(number, text) for number, text in shown)

    def code(self, frame: PrintedFrame) -> str:
        return frame.shown.get(frame.line, "" if self.source.partial else self._line(frame.line)).strip()

    def span(self, frame: PrintedFrame) -> Span | None:
        if not self._can_place(frame):
            return None
        first, last = frame.marks[0], frame.marks[-1]
        start, end = self._column(first.line, first.start), self._column(last.line, last.end)
        if end > len(self._line(last.line)) or (first.line, start) >= (last.line, end):
            return None
        span = Span(
            line=first.line,
            column=len(self._line(first.line)[:start].encode()),
            end_line=last.line,
            end_column=len(self._line(last.line)[:end].encode()),
        )
        if first is last and not self.source.partial and last.end == len(frame.shown[last.line].strip()):
            return self._completed(span)
        return span

    def syntax_spot(self, frame: PrintedFrame) -> SyntaxSpot:
        spot = SyntaxSpot(source=self.source.name, line=frame.line or 1)
        if self._can_place(frame):
            mark = frame.marks[0]
            spot.column = self._column(mark.line, mark.start) + 1
            if mark.end > mark.start:
                spot.end_line, spot.end_column = spot.line, self._column(mark.line, mark.end) + 1
        return spot

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _has(self, number: int, text: str) -> bool:
        return self._line(number).split() == text.split()

    def _can_place(self, frame: PrintedFrame) -> bool:
        return bool(frame.marks) and all(
            self._line(mark.line).strip() == frame.shown[mark.line].strip() for mark in frame.marks
        )

    def _column(self, number: int, offset: int) -> int:
        return indent_width(self._line(number)) + offset

    def _completed(self, span: Span) -> Span:
        """Python 3.11, 3.12 and pytest underline only the first line of a longer expression."""
        ends = self._ends.get((span.line, span.column), [])
        end_line, end_column = min(
            (end for end in ends if end >= (span.end_line, span.end_column)),
            default=(span.end_line, span.end_column),
        )
        return span.model_copy(update={"end_line": end_line, "end_column": end_column})

    @cached_property
    def _ends(self) -> dict[tuple[int, int], list[tuple[int, int]]]:
        """Where the expressions that start at each position end."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.source.text)
        except PARSE_ERRORS:  # perhaps written for a newer Python
            return {}
        ends: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.expr) and node.end_lineno and node.end_col_offset:
                ends.setdefault((node.lineno, node.col_offset), []).append((node.end_lineno, node.end_col_offset))
        return ends


def list_sources(frames: list[PrintedFrame], read_file: ReadFile) -> dict[str, Listing]:
    """A listing for each file name as it was pasted."""
    found = {
        file: None if console_input(file) or file.startswith("<") else read_file(file)
        for file in dict.fromkeys(frame.file for frame in frames)
    }
    # One file can be pasted under two names, such as a relative and an absolute one.
    by_file: dict[str, list[PrintedFrame]] = {}
    for frame in frames:
        local = found[frame.file]
        by_file.setdefault(local[0] if local else _name_and_label(frame.file)[0], []).append(frame)

    listings = {}
    lines_left = MAX_PARTIAL_LINES
    for group in by_file.values():
        name, label = _name_and_label(group[0].file)
        listing = None
        if local := found[group[0].file]:
            text = re.sub(r"\r\n?", "\n", local[1].removeprefix("\ufeff"))
            listing = Listing(Source(name=local[0], label=label, text=text, path=local[0]))
        if listing is None or not listing.agrees_with(group):
            text = _partial_text(group, lines_left)
            lines_left -= text.count("\n")
            listing = Listing(Source(name=name, label=label, text=text, partial=True))
        listings.update({frame.file: listing for frame in group})
    return listings


def _name_and_label(file: str) -> tuple[str, str]:
    return console_input(file) or (file, PureWindowsPath(file).name)


def _partial_text(frames: list[PrintedFrame], most_lines: int) -> str:
    shown = {n: text for frame in frames for n, text in frame.shown.items() if n <= most_lines}
    last = max([*shown, *(frame.line for frame in frames if frame.line <= most_lines)], default=0)
    return "".join(shown.get(number, "") + "\n" for number in range(1, last + 1))
