"""Makes a reply's edits to the texts that the model was shown, all of them or none."""

import ast
from dataclasses import dataclass
from pathlib import PurePath

from silkline.assist.edits.definitions import replace_definitions
from silkline.assist.edits.indentation import indent_of, reindent
from silkline.assist.edits.matching import Ambiguous, replace_quoted
from silkline.assist.edits.reading import Edit
from silkline.assist.edits.soundness import is_whole, require_sound
from silkline.assist.edits.syntax import definitions, statements
from silkline.protocol.cells import split_address
from silkline.protocol.errors import BadInput
from silkline.protocol.patches import Change
from silkline.text.syntax import Definition, Import
from silkline.workspace.notebooks.cells import new_cell_below
from silkline.workspace.notebooks.naming import cell_number, read_label


@dataclass(frozen=True)
class Document:
    source: str  # a file's absolute path, or a cell's name
    label: str  # as the model knows it
    text: str


@dataclass(frozen=True)
class Passage:
    """The code that a model was asked to write again."""

    document: Document
    lines: range  # from 0
    line: int  # the one that matters, from 1

    @property
    def code(self) -> str:
        return "\n".join(self.document.text.split("\n")[self.lines.start : self.lines.stop])


def draft(edits: list[Edit], read: list[Document], passage: Passage | None = None) -> list[Change]:
    """BadInput says what is wrong, in words for both the model and the user."""
    try:
        return _draft([Edit(one.file, one.old and _unix(one.old), _unix(one.new)) for one in edits], read, passage)
    except RecursionError:
        raise BadInput("The code is nested too deeply.", "Split its longest expression.") from None


def _unix(code: str) -> str:
    """Python ends a line at a lone carriage return too."""
    return code.replace("\r\n", "\n").replace("\r", "\n")


def _draft(edits: list[Edit], read: list[Document], passage: Passage | None) -> list[Change]:
    texts = {document: document.text for document in read}
    if all(edit.old is None and not edit.file for edit in edits):
        texts |= _from_plain_code(edits, texts, passage)
    else:
        for edit in edits:
            document, text = _new_cell(edit, texts) or _made(edit, texts, passage)
            texts[document] = text
    changes = []
    for document, text in texts.items():
        if text != document.text:
            changes.append(Change(source=document.source, before=document.text, after=text))
            require_sound(changes[-1], document.label)
    if not changes:
        raise BadInput("The code is the same as before.", "Give code that differs.")
    return changes


def _from_plain_code(edits: list[Edit], texts: dict[Document, str], passage: Passage | None) -> dict[Document, str]:
    """Such a reply may also quote the old code or show an example, so the last fence that changes something counts.

    So do earlier ones that hold nothing but other definitions.
    """
    problems, changed, written = [], dict[Document, str](), set[str]()
    for edit in reversed(edits):
        body = statements(edit.new) or []
        names = {node.name for node in definitions(body)}
        if changed and not (body and all(isinstance(node, Definition) for node in body) and written.isdisjoint(names)):
            continue
        try:
            document, text = _made(edit, texts | changed, passage)
        except BadInput as problem:
            problems.append(problem)
        else:
            if text != document.text:
                changed[document] = text
                written |= names
    if len(problems) == len(edits):
        raise problems[-1]
    return changed


def _new_cell(edit: Edit, texts: dict[Document, str]) -> tuple[Document, str] | None:
    named = read_label(edit.file)
    if not (named and named[2]):
        return None
    above = _named(f"{named[0]}, cell {named[1] or 1}", list(texts))[0]
    notebook, cell_id = split_address(above.source)
    label = f"{above.label.rpartition(', ')[0]}, new cell below cell {named[1]}"
    document = next((one for one in texts if one.label == label), None)
    document = document or Document(new_cell_below(notebook, (cell_id or "") if named[1] else ""), label, "")
    return document, f"{texts.get(document, '')}\n\n{edit.new}".strip("\n")


def _made(edit: Edit, texts: dict[Document, str], passage: Passage | None) -> tuple[Document, str]:
    documents = _named(edit.file, list(texts))
    if passage and edit.old is None and passage.document in documents:
        documents.sort(key=lambda document: document != passage.document)
    made, problems = [], []
    for document in documents:
        within = passage if passage and passage.document == document and texts[document] == document.text else None
        try:
            text = texts[document]
            text = _rewritten(text, edit, within) if edit.old is None else replace_quoted(text, edit.old, edit.new)
        except Ambiguous:
            raise
        except BadInput as problem:
            problems.append(problem)
            continue
        if within and edit.old is None:
            return document, text
        made.append((document, text))
    if len(made) > 1:
        raise BadInput("An edit fits more than one file or cell.", "Name the one that it is for.")
    if not made:
        raise problems[0]
    return made[0]


def _named(file: str, read: list[Document]) -> list[Document]:
    """A notebook's name stands for all its cells."""
    name, number, _ = read_label(file) or (file, None, False)
    parts = PurePath(name.replace("\\", "/")).parts
    paths = {one: split_address(one.source)[0] for one in read}
    found = [one for one in read if file in (one.label, one.source) or one.label.startswith(f"{file}, cell ")] or [
        one
        for one, path in paths.items()
        if (not parts or PurePath(path).parts[-len(parts) :] == parts)
        and (number is None or number == cell_number(one.source))
    ]
    if not found:
        raise BadInput(f"{file or 'The file'} was not read in this request, so it cannot be changed.", "Read it first.")
    if file and len({paths[one] for one in found}) > 1:
        raise BadInput(f"More than one file is named {file}.", "Give its whole path.")
    return found


def _rewritten(text: str, edit: Edit, passage: Passage | None) -> str:
    code = edit.new.strip("\n")
    body = statements(code) or []
    has_definitions = any(isinstance(node, Definition) for node in body)
    loose = _loose_statements(code) - _loose_statements(text)
    only_definitions = has_definitions and all(isinstance(node, Definition) for node in body)
    # Replacing definitions one by one keeps the comments around them.
    if not only_definitions or statements(text) is None:
        if is_whole(text, code):
            return code + text[len(text.rstrip("\n")) :]
        if passage and not (has_definitions and _is_a_definition(passage.code)) and is_whole(passage.code, code):
            return _in_place(passage, code)
    if not has_definitions or (loose and edit.file) or statements(text) is None:
        raise BadInput(
            "The code is only a piece of what it should replace.",
            "Give all the code that you were shown, or whole functions.",
        )
    return replace_definitions(text, code, passage.line if passage else None)


def _is_a_definition(code: str) -> bool:
    return [isinstance(node, Definition) for node in statements(code) or []] == [True]


def _loose_statements(text: str) -> set[str]:
    return {ast.dump(node) for node in statements(text) or [] if not isinstance(node, Definition | Import)}


def _in_place(passage: Passage, code: str) -> str:
    lines, new = passage.document.text.split("\n"), code.split("\n")
    indents = {indent_of(new[0]): indent_of(passage.code.lstrip("\n"))}
    lines[passage.lines.start : passage.lines.stop] = [reindent(line, indents) for line in new]
    return "\n".join(lines)
