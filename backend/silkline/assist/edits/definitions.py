"""Puts functions and classes in the place of those of the same name."""

import ast
from collections.abc import Iterator

from silkline.assist.edits.indentation import indent_of, reindent
from silkline.assist.edits.syntax import definitions, lines_in_strings, lines_of, statements
from silkline.protocol.errors import BadInput
from silkline.text.syntax import Definition, Import

Splice = tuple[range, list[str]]


def replace_definitions(text: str, code: str, near_line: int | None = None) -> str:
    """New imports and helpers in `code` come along, and its other statements do not. `near_line` settles namesakes."""
    theirs, ours = statements(code), statements(text)
    if theirs is None or ours is None:
        raise BadInput(f"The {'new code' if theirs is None else 'file'} is not valid Python.", "Mend its syntax first.")
    lines, written = text.split("\n"), code.split("\n")
    given = [node for node in theirs if isinstance(node, Definition)]
    matches = [(new, _namesake(new, definitions(ours), near_line)) for new in given]
    pairs = [pair for new, old in matches if old for pair in _pairs(new, old)]
    if not pairs:
        names = " or ".join(f"`{node.name}`" for node in given)
        fault = f"The file does not define {names}." if given else "The code defines no function or class."
        raise BadInput(fault, "Give a whole function or class that the file has, or insert the code.")
    splices = [_replacing(old, lines, new, written) for new, old in pairs]
    taken = [line for place, _ in splices for line in place]
    if len(taken) != len(set(taken)):
        raise BadInput("The code has more than one version of a definition.", "Give only the final one.")
    first = min((old for _, old in pairs), key=lambda node: node.lineno)
    splices += [_adding(new, written, first, lines, ours) for new, old in matches if old is None]
    splices += _importing(theirs, ours)
    for _, (place, new_lines) in sorted(enumerate(splices), key=_from_the_end, reverse=True):
        lines[place.start : place.stop] = new_lines
    return "\n".join(lines)


def _from_the_end(numbered: tuple[int, Splice]) -> tuple[int, int, int]:
    """At one place, imports end up above helpers, and those above the definition."""
    number, (place, _) = numbered
    return place.start, len(place), -number


def _namesake(new: Definition, known: list[Definition], near_line: int | None) -> Definition | None:
    found = [old for old in known if old.name == new.name and isinstance(old, ast.ClassDef) == _is_class(new)]
    found = [old for old in found if _is_method(old) == _is_method(new)] or found
    found = [old for old in found if _accessors(old) == _accessors(new)] or found
    found = [old for old in found if near_line and near_line - 1 in lines_of(old)] or found
    if len(found) > 1:
        places = " and ".join(str(line) for line in sorted(old.lineno for old in found))
        raise BadInput(f"`{new.name}` is defined more than once, on lines {places}.", "Say which one is meant.")
    return found[0] if found else None


def _pairs(new: Definition, old: Definition) -> Iterator[tuple[Definition, Definition]]:
    """A class that is given with only some of its methods keeps the others."""
    methods, given = ([one for one in node.body if isinstance(one, Definition)] for node in (old, new))
    if not _is_class(new) or {one.name for one in methods} <= {one.name for one in given}:
        yield new, old
        return
    known = {ast.dump(one) for one in old.body}
    for member in new.body:
        if isinstance(member, Definition) and (namesake := _namesake(member, methods, None)):
            yield member, namesake
        elif not isinstance(member, ast.Expr | ast.Pass) and ast.dump(member) not in known:
            raise BadInput(f"The class `{new.name}` is given only in part.", "Give all of it, or only its methods.")


def _replacing(old: Definition, lines: list[str], new: Definition, written: list[str]) -> Splice:
    place = lines_of(old) if new.decorator_list else range(old.lineno - 1, lines_of(old).stop)
    return place, _moved(new, written, old, lines)


def _adding(new: Definition, written: list[str], first: Definition, lines: list[str], ours: list[ast.stmt]) -> Splice:
    beside = first if _is_method(new) else next(one for one in ours if first.lineno - 1 in lines_of(one))
    at = lines_of(beside).start
    return range(at, at), _moved(new, written, beside, lines) + [""] * (1 if beside.col_offset else 2)


def _moved(new: Definition, written: list[str], old: ast.stmt, lines: list[str]) -> list[str]:
    indents = {indent_of(written[new.lineno - 1]): indent_of(lines[old.lineno - 1])}
    if isinstance(old, Definition) and "\t" in (inner := indent_of(lines[old.body[0].lineno - 1])):
        indents = {indent_of(written[new.body[0].lineno - 1]): inner} | indents
    inside_strings = lines_in_strings([new])
    return [written[at] if at in inside_strings else reindent(written[at], indents) for at in lines_of(new)]


def _importing(theirs: list[ast.stmt], ours: list[ast.stmt]) -> list[Splice]:
    known = {line for node in ours if isinstance(node, Import) for line in _one_by_one(node)}
    missing = [line for node in theirs if isinstance(node, Import) for line in _one_by_one(node) if line not in known]
    at = lines_of(ours[0]).start
    for node in ours:
        if not (isinstance(node, Import) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))):
            break
        at = lines_of(node).stop
    gap = [""] * 2 * (at == lines_of(ours[0]).start)
    return [(range(at, at), missing + gap)] if missing else []


def _one_by_one(node: Import) -> list[str]:
    start = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
    return [f"{start}import {ast.unparse(name)}" for name in node.names]


def _is_class(node: Definition) -> bool:
    return isinstance(node, ast.ClassDef)


def _is_method(node: Definition) -> bool:
    return not isinstance(node, ast.ClassDef) and [one.arg for one in node.args.args[:1]] in (["self"], ["cls"])


def _accessors(node: Definition) -> list[str]:
    """Tells a property's setter from its getter."""
    return [one.attr for one in node.decorator_list if isinstance(one, ast.Attribute)]
