"""Writes cells' new text into a notebook's JSON, without disturbing the bytes that the edit does not touch."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from silkline.protocol.cells import split_address, split_new_id
from silkline.protocol.errors import Unwritable
from silkline.protocol.patches import Change
from silkline.workspace.lines import differences, split_lines
from silkline.workspace.notebooks.cells import find_cell
from silkline.workspace.notebooks.document import Document, Stored, parse

# Between the first and last quotes of a source, a joint is what parts two strings of its list.
_JOINT = r'"\s*,\s*"'
_CR, _LF = r"\\r|\\u000[dD]", r"\\n|\\u000[aA]"
_LINE_END = rf"(?:{_CR})(?:(?:{_JOINT})*(?:{_LF}))?|{_LF}"
_LINE = re.compile(rf'((?:[^\\"]++|(?!{_CR}|{_LF})\\.|{_JOINT})*+)({_LINE_END}|\Z)({_JOINT})?')
_SPELLING = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|[^\\ -~]")
_ESCAPED_LETTER = re.compile(r"(?<!\\)\\u(?!00[0-7])")


@dataclass(frozen=True)
class _Style:
    line_end: str  # empty where the JSON is on one line
    indent: str
    ascii_only: bool

    @classmethod
    def of(cls, text: str) -> "_Style":
        first_key = re.match(r"\ufeff?\s*\{[ \t]*(\r\n|\r|\n)([ \t]*)", text)
        line_end, indent = first_key.groups() if first_key else ("", "")
        return cls(line_end, indent, text.removeprefix("\ufeff").isascii() and bool(_ESCAPED_LETTER.search(text)))

    def gap(self, depth: int) -> str:
        return self.line_end + self.indent * depth


def patch(document: Document, changes: list[Change], path: str) -> bytes:
    """Each change must be to a cell of this document, or to a new one, and start from its present text."""
    style, cells = _Style.of(document.json), document.cells
    pieces: list[tuple[int, int, str]] = []
    wanted: list[list[str]] = [[], *([cell.text] for cell in cells)]  # each cell, with the new ones below it
    for change in changes:
        own, below = split_new_id(split_address(change.source)[1] or "")
        index = find_cell(cells, own)
        if index is None:
            above = find_cell(cells, below or "")
            pieces.append(_insertion(document, above, _new_cell(own, change.after, document.has_ids, style), style))
            wanted[0 if above is None else above + 1].append(change.after)
        elif below is not None and not change.after:
            pieces.append(_removal(document, index))
            del wanted[index + 1][0]
        else:
            stored = document.stored[index]
            pieces.append((stored.source.start, stored.source.end, _source(document, stored, change.after, style)))
            wanted[index + 1][0] = change.after
    parts, done = [], 0
    for start, end, text in sorted(pieces, key=lambda piece: piece[:2]):
        parts += [document.json[done:start], text]
        done = max(done, end)
    data = ("".join(parts) + document.json[done:]).encode()
    if [cell.text for cell in parse(data, path).cells] != [text for texts in wanted for text in texts]:
        raise Unwritable(f"This edit cannot be written into {path} exactly.", "Open it in Jupyter and try again.")
    return data


def _source(document: Document, stored: Stored, after: str, style: _Style) -> str:
    written = document.json[stored.source.start : stored.source.end]
    is_list = written.startswith("[")
    if is_list and not after:
        return "[]"
    if '"' not in written:
        written = f'[{style.gap(4)}""{style.gap(3)}]'
    first, last = written.index('"') + 1, written.rindex('"')
    head, inside, tail = written[:first], written[first:last], written[last:]
    raw = _LINE.findall(inside)  # each line's text, line end and joint
    joint = next((one for _, _, one in raw if one), f'",{head[1:]}' if is_list else "")
    old, new = split_lines(stored.cell.text), split_lines(after)
    # Some writers end the list with an empty string, which stays while the text ends as it did.
    ending = "".join([raw[len(old) - 1][2], *map("".join, raw[len(old) :])]) if old else ""
    if old:
        raw[len(old) - 1] = (*raw[len(old) - 1][:2], joint)
    lines: list[tuple[str, str, str]] = []
    done = 0
    for span in differences(old, new):
        lines += raw[done : span.start]
        for offset, line in enumerate(new[span.new_start : span.new_end]):
            # Each new line takes after the line that it replaces, or else the one above.
            model = max(0, min(span.start + offset, span.end - 1))
            end = raw[model][1] or raw[max(0, model - 1)][1]
            end = "\\r\\n" if re.fullmatch(rf"(?:{_CR}).+", end, re.DOTALL) else "\\n"
            lines.append((_spelled(line.removesuffix("\n"), raw[model][0], style), end * line.endswith("\n"), joint))
        done = span.end
    lines += raw[done : len(old)]
    if lines:
        lines[-1] = (*lines[-1][:2], ending if after.endswith("\n") else "")
    return head + "".join(map("".join, _without_merged_ends(lines))) + tail


def _without_merged_ends(lines: list[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """An empty line's LF after a lone CR would read as one line end with it."""
    above = ""
    for text, end, joint in lines:
        if re.fullmatch(_CR, above) and re.fullmatch(rf"(?:{_JOINT})*(?:{_LF})", text + end):
            end = "\\r" + end
        yield text, (above := end), joint


def _spelled(text: str, model: str, style: _Style) -> str:
    """A character is escaped as it is in the model, as Colab's `\\u003c` for `<`."""
    known = {json.loads(f'"{one}"'): one for one in _SPELLING.findall(re.sub(rf"(\\.)|{_JOINT}", r"\1", model))}
    return "".join(known.get(one) or json.dumps(one, ensure_ascii=style.ascii_only)[1:-1] for one in text)


def _new_cell(cell_id: str, text: str, has_ids: bool, style: _Style) -> str:
    # A format that allows no id has it in the metadata, so that the cell can be found again.
    named = {"id": cell_id, "metadata": {}} if has_ids else {"metadata": {"id": cell_id}}
    cell = {"cell_type": "code", "execution_count": None, **named, "outputs": [], "source": split_lines(text)}
    indent = style.indent if style.line_end else None
    return json.dumps(cell, ensure_ascii=style.ascii_only, indent=indent).replace("\n", style.gap(2))


def _insertion(document: Document, above: int | None, cell: str, style: _Style) -> tuple[int, int, str]:
    if above is not None:
        at = document.stored[above].whole.end
        return at, at, f",{style.gap(2)}{cell}"
    at = document.array.start + 1
    return at, at, style.gap(2) + cell + "," * bool(document.stored)


def _removal(document: Document, index: int) -> tuple[int, int, str]:
    whole = document.stored[index].whole
    if index:
        return document.stored[index - 1].whole.end, whole.end, ""
    end = document.json.index(",", whole.end) + 1 if len(document.stored) > 1 else whole.end
    return document.array.start + 1, end, ""
