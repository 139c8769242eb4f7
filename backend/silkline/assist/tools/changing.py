"""Tools that change files or run code outside the sandbox. Each waits for the user's approval."""

from typing import Literal

from pydantic import Field

from silkline.assist.tools.console import InConsole
from silkline.assist.tools.tool import Arguments, Result, action
from silkline.assist.tools.trying import Replacement
from silkline.protocol.review import DEFAULT_TEST_SECONDS, MOST_TARGETS, MOST_TEST_SECONDS, PytestResult

LONGEST_CODE = 200_000
_POSITION = "In characters from the file's start; -1 takes the editor's"


class Previewing(Arguments):
    code: str = Field(max_length=LONGEST_CODE)
    mode: Literal["insert", "replace", "replace_definition"] = Field(
        "insert", description="At the cursor, over the selection, or over the functions and classes of the same names"
    )
    filename: str = Field("", description="By default the file in the editor")
    cursor_position: int = Field(-1, ge=-1, description=_POSITION)
    selection_start: int = Field(-1, ge=-1, description=_POSITION)
    selection_end: int = Field(-1, ge=-1, description=_POSITION)


class Preview(Result):
    filename: str
    diff: str
    document_sha256: str  # for `expected_document_sha256`


preview_file_edit = action(
    "preview_file_edit",
    "previews",
    Previewing,
    Preview,
    lambda given: f"Previewed an edit of `{given.filename}`" if given.filename else "Previewed an edit",
    "The diff of an edit, and the hash that apply_file_edit needs. Nothing is changed.",
)


class Applying(Previewing):
    expected_document_sha256: str = Field("", description="From preview_file_edit")
    confirm: bool = False
    save: bool = Field(False, description="Also save an open file. One that is not open is always written")


class Applied(Result):
    filename: str
    saved: bool
    note: str = ""


apply_file_edit = action(
    "apply_file_edit",
    "changes",
    Applying,
    Applied,
    lambda given: f"Edited `{given.filename}`" if given.filename else "Edited the open file",
    """Makes exactly the edit that preview_file_edit showed, once the user approves. Give the same arguments, with
    confirm and the hash.""",
)


class NamedReplacement(Replacement):
    path: str = Field(description='A file, "a.ipynb, cell 3" or "a.ipynb, new cell below cell 3"')


class Proposing(Arguments):
    edits: list[NamedReplacement] = Field(min_length=1, max_length=50)


class Made(Result):
    changed: list[str]
    diff: str


propose_edits = action(
    "propose_edits",
    "changes",
    Proposing,
    Made,
    lambda given: f"Edited {', '.join(dict.fromkeys(f'`{edit.path}`' for edit in given.edits))}",
    """Shows edits to several files and notebook cells as one review, and makes all or none once the user approves.
    What is open in the editor is changed there, and not saved.""",
)


class Executing(InConsole):
    code: str = Field(max_length=LONGEST_CODE)
    hidden: bool = Field(False, description="Keep it out of the console's window and history")
    seconds: float = Field(10, gt=0, le=600, description="How long to wait. The code is not stopped after that")


class Executed(Result):
    status: Literal["ok", "error", "running"]
    output: str
    output_cut: bool = False  # only its end is given
    note: str = ""


execute_console_code = action(
    "execute_console_code",
    "changes",
    Executing,
    Executed,
    lambda given: f"Ran `{given.code}`",
    "Runs code in the user's live console, once the user approves. This is no sandbox: it can change their variables.",
)


class Testing(Arguments):
    targets: list[str] = Field(
        ["."], min_length=1, max_length=MOST_TARGETS, description="Such as tests or tests/test_io.py::test_load"
    )
    seconds: float = Field(DEFAULT_TEST_SECONDS, ge=1, le=MOST_TEST_SECONDS)


class Tested(Result):
    status: str
    summary: str
    results: list[PytestResult]
    results_cut: int = 0  # failures are the last to be left out
    output: str
    output_cut: bool = False  # only its end is given
    unsaved: list[str] = []  # open files whose edits were not tested


run_tests = action(
    "run_tests",
    "changes",
    Testing,
    Tested,
    lambda given: f"Ran pytest on `{' '.join(given.targets)}`",
    """Runs pytest on the saved files with the console's Python, once the user approves. This is no sandbox. Where a
    result is cut, run fewer targets.""",
)
