"""Finds the lines of a buffer that "Run selection" sent to a console, and carries an edit back to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from silkline.text.lines import leading_space
from silkline.workspace.lines import differences


@dataclass(frozen=True)
class Selection:
    start: int  # the buffer's line, from 0, of the cell's first line of code
    indent: str  # what was taken off each line
    head: str  # unselected text on the first line, after its indentation
    tail: str  # unselected text on the last line


def code_lines(cell: str) -> tuple[int, list[str]]:
    """The number of blank lines at the top, and the lines from there to the last that is not blank."""
    lines = cell.rstrip().split("\n")
    blank = next((index for index, line in enumerate(lines) if line.strip()), len(lines))
    return blank, lines[blank:]


def find_selections(buffer: str, cell: str) -> Iterator[Selection]:
    _, code = code_lines(cell)
    lines = buffer.split("\n")
    # Spyder and IPython both rewrite white space at the ends of lines, so search without it.
    needle, haystack = ("\n".join(line.strip() for line in text) for text in (code, lines))
    start = counted = 0
    at = haystack.find(needle) if needle else -1
    while at >= 0:
        end = at + len(needle)
        start += haystack.count("\n", counted, at)
        counted = at
        if not (_splits_name(haystack, at) or _splits_name(haystack, end) or haystack[at - 1 : at] == "."):
            found = lines[start : start + len(code)]
            indent = leading_space(found[0]).removesuffix(leading_space(code[0]))
            pairs = zip(found, code, strict=True)
            if all(leading_space(line) == indent + leading_space(sent) for line, sent in pairs if sent.strip()):
                head = haystack[haystack.rfind("\n", 0, at) + 1 : at]
                used = len(leading_space(found[-1]) + code[-1].strip()) + (len(head) if len(code) == 1 else 0)
                yield Selection(start, indent, head, found[-1][used:])
        at = haystack.find(needle, at + 1)


def edit_selection(buffer: str, selection: Selection, before: str, after: str) -> str | None:
    """None if a partly selected line has no single line to become."""
    (_, old), (_, new) = code_lines(before), code_lines(after)
    lines = buffer.split("\n")
    last = len(old) - 1
    shares_line = selection.tail.strip() and not selection.tail.lstrip().startswith("#")
    for span in reversed(differences(old, new)):
        written = new[span.new_start : span.new_end]
        at_head, at_tail = selection.head and span.start == 0 < span.end, span.start <= last < span.end
        if (at_head or (at_tail and shares_line)) and len(written) != span.end - span.start:
            return None
        if at_head:
            written[0] = leading_space(written[0]) + selection.head + written[0].lstrip()
        if at_tail and written:
            written[-1] += selection.tail
        elif at_tail and selection.tail.strip():
            written = [selection.tail.lstrip()]  # the code goes, and its unselected comment stays
        lines[selection.start + span.start : selection.start + span.end] = [
            selection.indent + line if line.strip() else line for line in written
        ]
    return "\n".join(lines)


def _splits_name(text: str, at: int) -> bool:
    return at > 0 and re.fullmatch(r"\w\w", text[at - 1 : at + 1]) is not None
