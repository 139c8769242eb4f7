"""Finds the callers of changed functions that the model has not seen."""

import ast
import asyncio
import json

from silkline.assist.briefing.sections import Section, code_section
from silkline.assist.calls import Calls
from silkline.assist.edits.syntax import definitions, statements
from silkline.assist.tools.files import Excerpt, Matches
from silkline.protocol.errors import SilklineError
from silkline.protocol.patches import Change
from silkline.text.syntax import Definition
from silkline.workspace.notebooks.naming import read_label

MOST_PLACES = 6
LINES_AROUND = 10


async def unread_callers(calls: Calls, changes: list[Change], sent: str) -> list[Section]:
    """Reads them, so that they may be changed too. `sent` is what the model has been told so far."""
    names = await asyncio.to_thread(_changed_functions, changes)
    pattern = rf"(?<!def )\b({'|'.join(names)})\("
    # The one glob that takes in both .py and .ipynb.
    found = await calls.peek("search_project", Matches, pattern=pattern, glob="*.*py*") if names else None
    read = {calls.context.policy.label(path) for path in calls.context.files_read}
    cells = "".join(one.before for one in changes if one.source.startswith("<"))  # often a selection from a file
    sections: list[Section] = []
    shown_up_to: dict[str, int] = {}
    for match in found.matches if found else []:
        if not (match.path.endswith(".py") or read_label(match.path)):
            continue
        line = match.text.strip()
        was_sent = line in sent or json.dumps(line, ensure_ascii=False)[1:-1] in sent
        if (was_sent and (match.path in read or line in cells)) or match.line <= shown_up_to.get(match.path, 0):
            continue
        if len(sections) == MOST_PLACES:
            calls.leave_out(f"The model was shown only {MOST_PLACES} of the places that call what it changed.")
            break
        shown_up_to[match.path] = match.line + LINES_AROUND
        lines = {"start_line": max(1, match.line - LINES_AROUND), "end_line": match.line + LINES_AROUND}
        try:
            excerpt = await calls.run("read_project_file", {"path": match.path, **lines})
        except SilklineError:  # the call's own line tells the user
            continue
        assert isinstance(excerpt, Excerpt)
        sections.append(code_section(excerpt))
    return sections


def _changed_functions(changes: list[Change]) -> list[str]:
    names = set()
    for change in changes:
        after = {_behaviour(node) for node in definitions(statements(change.after))}
        functions = [node for node in definitions(statements(change.before)) if not isinstance(node, ast.ClassDef)]
        names |= {node.name for node in functions if _behaviour(node) not in after}
    return sorted(name for name in names if not name.startswith("__") and name != "main")


def _behaviour(node: Definition) -> tuple[str, ...]:
    body = node.body[ast.get_docstring(node) is not None :]
    return node.name, *(ast.dump(one) for one in (getattr(node, "args", ast.Pass()), *node.decorator_list, *body))
