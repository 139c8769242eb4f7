"""Tools for what the user is looking at."""

import os

from pydantic import Field

from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.files import MOST_CHARS, PAGE_CHARS, Excerpt, excerpt
from silkline.assist.tools.tool import Arguments, Result, tool
from silkline.protocol.base import Model
from silkline.protocol.cells import split_address
from silkline.protocol.errors import NotFound, Unavailable
from silkline.protocol.host import CurrentFile, EditorView
from silkline.text.lines import line_number
from silkline.workspace.pacing import by_size


class Looking(Arguments):
    start_line: int | None = Field(None, ge=1, description="By default, a long file is shown around the cursor")
    max_chars: int = Field(PAGE_CHARS, ge=1, le=MOST_CHARS)
    offset: int = Field(0, ge=0, description="Characters of the first line to skip")


class Selection(Model):
    start: int  # in characters from the file's start, as is `cursor_position`
    end: int
    start_line: int
    end_line: int
    text: str
    cut: bool = False


class CurrentText(Excerpt):
    modified: bool = False
    cursor_position: int
    cursor_line: int
    selection: Selection | None = None
    notebook: str | None = None  # where the text is one of its cells


@tool(lambda _: "Read the open file")
async def get_current_file(context: ToolContext, given: Looking) -> CurrentText:
    """The file or cell in the editor, with unsaved changes, the cursor and the selection."""
    view = await _view(context)
    if (current := view.current) is None:
        raise NotFound("No file is open in the editor.", "Use list_project_files.")
    context.policy.require_showable(current.path)
    file, cell_id = split_address(current.path)
    modified = any(tab.modified for tab in view.tabs if tab.path == file)
    result = await by_size(len(current.text), _current_text, context, current, given, modified)
    result.notebook = context.policy.label(file) if cell_id else None
    context.files_read[os.path.realpath(current.path)] = current.text
    return result


def _current_text(context: ToolContext, current: CurrentFile, given: Looking, modified: bool) -> CurrentText:
    text = context.redact(current.text)
    line = line_number(current.text, current.cursor)
    start_line = given.start_line or _first_line_around(text, line, given.max_chars)
    fields = excerpt(text, start_line, None, given.max_chars, given.offset)
    if given.start_line is None and start_line > 1:
        fields.update(cut=True, next_page={"start_line": 1, "offset": 0})
    return CurrentText(
        path=context.policy.label(current.path),
        modified=modified,
        cursor_position=current.cursor,
        cursor_line=line,
        selection=_selection(current, text, given.max_chars),
        **fields,
    )


def _first_line_around(text: str, line: int, max_chars: int) -> int:
    cursor = sum(len(one) + 1 for one in text.split("\n", line)[: line - 1])
    start = max(0, min(cursor - max_chars // 2, len(text) - max_chars))
    return min(text.count("\n", 0, start - 1) + 2, line, text.count("\n", 0, -1) + 1) if start else 1


def _selection(current: CurrentFile, redacted: str, max_chars: int) -> Selection | None:
    start, end = current.selection_start, current.selection_end
    if start == end:
        return None
    first, last = (current.text.count("\n", 0, at) for at in (start, end - 1))
    real, shown = (whole.split("\n")[first : last + 1] for whole in (current.text, redacted))
    # A secret that is selected without its name could not be told from other text, so its whole line is given.
    text = current.text[start:end] if real == shown else "\n".join(shown)
    lines = {"start_line": first + 1, "end_line": last + 1}
    return Selection(start=start, end=end, text=text[:max_chars], cut=len(text) > max_chars, **lines)


class OpenFile(Model):
    path: str
    current: bool = False
    modified: bool = False
    readable: bool = True  # through read_project_file


class OpenFiles(Result):
    files: list[OpenFile]


@tool(lambda _: "Looked at the open tabs")
async def get_open_files(context: ToolContext, given: Arguments) -> OpenFiles:
    """The editor's tabs."""
    view, policy = await _view(context), context.policy
    files = [
        OpenFile(
            path=policy.label(tab.path),
            current=view.current is not None and tab.path == split_address(view.current.path)[0],
            modified=tab.modified,
            readable=policy.can_open(tab.path),
        )
        for tab in view.tabs
    ]
    return OpenFiles(files=files)


async def _view(context: ToolContext) -> EditorView:
    if (view := await context.editor()) is None:
        raise Unavailable("No editor is connected.", "Use list_project_files and read_project_file.")
    return view
