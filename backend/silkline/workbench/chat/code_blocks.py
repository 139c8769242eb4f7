"""Where a code block of an answer goes in the editor's current file."""

import io
from typing import Literal

from silkline.assist.edits.definitions import replace_definitions
from silkline.assist.edits.indentation import indent_of, reindent
from silkline.assist.edits.syntax import lines_in_strings, statements
from silkline.protocol.errors import BadInput
from silkline.protocol.host import CurrentFile
from silkline.protocol.patches import Change
from silkline.text.lines import line_number


def place_code(file: CurrentFile, code: str, mode: Literal["insert", "replace", "replace_definition"]) -> Change:
    code = io.StringIO(code, newline=None).read().rstrip().lstrip("\n")
    if not code:
        raise BadInput("This block has no code.", "Give the code to put in.")
    if mode == "replace_definition":
        after = replace_definitions(file.text, code, near_line=line_number(file.text, file.cursor))
    elif mode == "replace":
        after = _replace(file.text, file.selection_start, file.selection_end, code)
    else:
        after = _insert(file.text, file.cursor, code)
    if after == file.text:
        raise BadInput("The file already has this code.", "Nothing needs to be done.")
    return Change(source=file.path, before=file.text, after=after)


def _insert(text: str, cursor: int, code: str) -> str:
    """Before or after a line's code, the block gets lines of its own."""
    left, right = text[:cursor].rpartition("\n")[2], text[cursor:].partition("\n")[0]
    start, line = cursor - len(left), left + right
    indent = indent_of(line)
    if not line:
        return text[:cursor] + code + (text[cursor:] or "\n")
    if not line.strip():
        return text[:start] + _indented(code, indent) + text[start + len(line) :]
    if not left.strip():
        return text[:start] + _indented(code, indent) + "\n" + text[start:]
    if not right and not left.endswith(tuple(" ([{=,")):
        deeper = ("\t" if "\t" in indent else "    ") * left.endswith(":")
        return text[:cursor] + "\n" + _indented(code, indent + deeper) + text[cursor:]
    return text[:cursor] + _indented(code, indent).lstrip() + text[cursor:]


def _replace(text: str, start: int, end: int, code: str) -> str:
    """The space around the selected code stays, so it does not matter how exactly the lines were selected."""
    selected = text[start:end]
    if not selected.strip():
        raise BadInput("Nothing is selected in the editor.", "Select the code to replace.")
    start, end = end - len(selected.lstrip()), start + len(selected.rstrip())
    indent = indent_of(text[text.rfind("\n", 0, start) + 1 :])
    return text[:start] + _indented(code, indent).lstrip() + text[end:]


def _indented(code: str, indent: str) -> str:
    """Strings of several lines keep their text, unless they are docstrings."""
    inside = lines_in_strings(statements(code))
    known = {indent_of(code): indent}
    return "\n".join(line if at in inside else reindent(line, known) for at, line in enumerate(code.split("\n")))
