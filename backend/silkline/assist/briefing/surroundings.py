"""What the user is looking at, attached or named."""

import re
from typing import Any

from silkline.assist.briefing.sections import Section, code_section
from silkline.assist.calls import Calls
from silkline.assist.tools.editor import CurrentText, OpenFiles
from silkline.assist.tools.files import Excerpt, FileList, Matches, Tree
from silkline.assist.tools.tool import Result
from silkline.protocol.agent import Action, Attachment
from silkline.protocol.errors import SilklineError

MOST_NAMED_FILES = 5
MOST_NAMED_SYMBOLS = 3
_FENCED = re.compile(r"(?ms)^```.*?(^```|\Z)")
_FILE = re.compile(
    r"(?<![\w./\\-])[\w./\\-]+\.(?:pyw?|pyi|ipynb|toml|cfg|ini|ya?ml|json|md|txt|csv|tsv|sh|sql)\b(?!\()"
)
_SYMBOL = re.compile(r"`([A-Za-z_]\w{2,})(?:\(\))?`|(?<![\w./\\@])(_*[a-z][a-z\d]*_\w+\b(?![./\\]\w)|\w{3,}(?=\(\)))")
_FOR_ACTIONS: dict[Action | None, list[tuple[str, str, dict[str, Any]]]] = {
    "use_variables": [("The console's variables", "get_variables", {})],
    "use_console": [("The console's output", "get_console_output", {})],
    "review_changes": [
        ("Git's status", "git_status", {}),
        ("Changes that are not staged", "git_diff", {}),
        ("Staged changes", "git_diff", {"staged": True}),
    ],
}


async def project(calls: Calls) -> list[Section]:
    tree, tabs = await calls.peek("get_project_tree", Tree), await calls.peek("get_open_files", OpenFiles)
    sections = [Section("The project's files", ", ".join(tree.entries))] if tree and tree.entries else []
    others = [tab.path for tab in tabs.files if not tab.current] if tabs else []
    return sections + [Section("Other open tabs", ", ".join(others))] * bool(others)


def editor(calls: Calls, current: CurrentText, question: str) -> list[Section]:
    """Without code that the question already holds."""
    sections = []
    if current.text.strip() not in question:
        sections.append(code_section(current, f"The open file, with the cursor on line {current.cursor_line}, is "))
    if current.cut:
        calls.leave_out(f"Only lines {current.start_line} to {current.end_line} of {current.path} were sent.")
    if (chosen := current.selection) and chosen.text.strip() not in question:
        sections.append(Section(f"Selected, lines {chosen.start_line} to {chosen.end_line}", chosen.text, ""))
    if chosen and chosen.cut:
        calls.leave_out("Only the start of the selection was sent.")
    return sections


async def notebook(calls: Calls, current: CurrentText, max_chars: int) -> list[Section]:
    """A cell means little without the others."""
    path = current.notebook
    found = await calls.peek("read_project_file", Excerpt, path=path, max_chars=max_chars) if path else None
    if found and found.cut:
        calls.leave_out(f"Only the first cells of {path} were sent.")
    return [code_section(found, "The open notebook, ")] if found else []


async def for_action(calls: Calls, action: Action | None) -> list[Section]:
    return [await _looked_up(calls, *wanted) for wanted in _FOR_ACTIONS.get(action, [])]


async def attached(calls: Calls, attachment: Attachment, max_chars: int) -> Section:
    name = attachment.name
    if attachment.kind == "text":
        return Section(calls.context.redact(name), calls.context.redact(attachment.text), "")
    if attachment.kind == "variable":
        return await _looked_up(calls, f"The variable `{name}`", "inspect_variable", {"name": name})
    return await _looked_up(calls, name, "read_project_file", {"path": name, "max_chars": max_chars})


async def named_files(calls: Calls, question: str) -> list[str]:
    """Those that exist. A bare name is looked for in every folder."""
    paths = []
    for name in list(dict.fromkeys(_FILE.findall(_FENCED.sub("", question))))[:MOST_NAMED_FILES]:
        label = calls.context.policy.label(name).replace("\\", "/").removeprefix("./")
        listed = await calls.peek("list_project_files", FileList, glob=f"**/{label}")
        found = listed.files if listed else []
        paths += [label] if label in found else found[:2]
    return paths


async def named_symbols(calls: Calls, question: str, shown: str) -> list[Section]:
    """Searching first means that even a model without tools knows whether they exist."""
    names = dict.fromkeys(quoted or bare for quoted, bare in _SYMBOL.findall(_FENCED.sub("", question)))
    sections = []
    for name in [name for name in names if name not in shown][:MOST_NAMED_SYMBOLS]:
        if found := await calls.peek("search_project", Matches, pattern=rf"\b{name}\b", max_results=10):
            lines = [f"{one.path}:{one.line}: {one.text}" for one in found.matches] or ["It occurs nowhere."]
            more = [f"{found.total} lines in all."] * found.cut
            sections.append(Section(f"A search of the project for `{name}`", "\n".join([*lines, *more, found.note])))
    return sections


async def _looked_up(calls: Calls, title: str, tool: str, arguments: dict[str, Any]) -> Section:
    title = calls.context.redact(title)
    try:
        result: Result = await calls.run(tool, arguments)
    except SilklineError as error:
        calls.leave_out(f"{title} could not be sent. {error.problem.message}")
        return Section(title, f"Not available. {error.problem.message}")
    if getattr(result, "cut", False):
        calls.leave_out(f"{title}: only a part was sent.")
    if isinstance(result, Excerpt):
        return code_section(result)
    plain = getattr(result, "diff", None) or getattr(result, "text", None)
    return Section(title, plain or result.as_text(), "")
