"""One frame as Python, IPython or Spyder prints it: a line that gives the place, and the source below."""

import re

from silkline.diagnose.paste.printed import CARETS, LINE_HEAD, PrintedFrame, indent_width, read_mark

_LINE = r"(?P<line>\d{1,18})"
_FUNCTION = r"in (?P<function><cell line: \d+>|[\w.<>]+)(?:\(.*)?"
_PLACES = [
    re.compile(pattern)
    for pattern in (
        rf'File "(?P<file>[^"]+)", line {_LINE}(?:, in (?P<function>.+))?',
        rf"(?:Cell|Input) In ?\[(?P<cell>\d{{1,9}})\](?:(?:, line |:){_LINE})?(?:,? {_FUNCTION})?",
        rf"File (?P<file>\S.*?):{_LINE}(?:,? {_FUNCTION})?",
        rf"(?P<file>\S.*?\.ipynb Cell \d+)'?(?: line \d*)?(?: {_FUNCTION})?",  # VS Code
        rf"(?P<file><[^>]+>|(?!\d+ |-*> )\S.*?\.(?:pyw?|pyx|pxi|pxd)) (?=in \S*[<(]){_FUNCTION}",  # IPython 7
    )
]
_NUMBERED = re.compile(r"\s*(?P<arrow>-*> *)?(?P<number>\d{1,18})(?: (?P<code>.*))?")
_ELIDED = re.compile(r"\s*\.\.\.<(\d{1,9}) lines>\.\.\.")
_NO_SOURCE = "'Could not get source, probably due dynamically evaluated source code.'"


def read_place(line: str) -> PrintedFrame | None:
    head = line.strip()[:LINE_HEAD]
    found = next(filter(None, (place.fullmatch(head) for place in _PLACES)), None)
    if found is None:
        return None
    parts = found.groupdict()
    file = parts.get("file") or f"<cell {parts['cell']}>"
    return PrintedFrame(file, int(parts.get("line") or 0), parts["function"])


def read_source(frame: PrintedFrame, body: list[str]) -> None:
    """Fills in the frame from the non-blank lines below its place."""
    numbered = list(filter(None, map(_NUMBERED.fullmatch, body)))
    arrow = next((row for row in numbered if row["arrow"]), None)
    if arrow is None:
        _read_statement(frame, body)
        return
    frame.line = int(arrow["number"])
    frame.function = frame.function or "<module>"
    # In Verbose mode the rows of a printed table start with a number too, but not in the gutter.
    has_gutter = any(indent_width(line) for line in body)
    for row in numbered:
        if (not has_gutter or row.end("number") == arrow.end("number")) and row["code"] != _NO_SOURCE:
            frame.shown[int(row["number"])] = row["code"] or ""


def _read_statement(frame: PrintedFrame, body: list[str]) -> None:
    if not body:
        return
    frame.line = number = frame.line or 1
    margin = indent_width(body[0])
    code = None
    for line in body:
        if CARETS.fullmatch(line):
            if code and (mark := read_mark(number - 1, code, line)):
                frame.marks.append(mark)
            code = None
        elif elided := _ELIDED.fullmatch(line):
            number += int(elided[1])
        else:
            code = line
            frame.shown[number] = line[min(margin, indent_width(line)) :]
            number += 1
