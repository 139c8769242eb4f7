"""Tools that run the user's code in the sandbox, where it can change nothing."""

from pydantic import Field

from silkline.assist.tools.failures import AboutError
from silkline.assist.tools.tool import Arguments, Page, Result, action
from silkline.protocol.cards import Check
from silkline.protocol.runs import Intercepted, Invented, RunError, RunOutcome

CASES_PER_PAGE = 10
_INPUTS = "A Python expression for each parameter, such as {'rows': '[1, 2]'}. The others are invented"
_VALUES = "A Python expression for each `invented` expression that should have another value"


class Replacement(Arguments):
    path: str = Field("", description="A file, or a cell's label. By default the failing code that it fits")
    old: str | None = Field(None, description="The exact text to replace. Without it, `new` is whole definitions")
    new: str


class Verifying(AboutError):
    edits: list[Replacement] = Field(min_length=1, max_length=50)


class Verdict(Result):
    error_id: str
    check: Check
    diff: str


verify_fix = action(
    "verify_fix",
    "tries",
    Verifying,
    Verdict,
    lambda _: "Checked a fix",
    """Checks edits against the latest error, in a sandbox. Nothing is written. "verified" means that the code as it was
    raised the same error, and the edited code ran to its end. An edit that only silences the error fails.""",
)


class Calling(Arguments):
    path: str = Field(description="A file or notebook, or a cell's label")
    function: str = Field(description="Such as load or Plate.mean")
    inputs: dict[str, str] = Field({}, description=_INPUTS)
    values: dict[str, str] = Field({}, description=_VALUES)


class Ran(Result):
    inputs: dict[str, str]
    outcome: RunOutcome
    value: str | None = None  # a bounded repr
    error: RunError | None = None
    reason: str = ""
    failed_input: str | None = None  # the parameter whose expression raised `error`
    items_cut: bool = False  # a generator was left after its first 1,000 items
    steps: int = 0
    output: str = ""
    output_cut: bool = False
    intercepted: list[Intercepted] = []
    invented: list[Invented] = []


run_function = action(
    "run_function",
    "tries",
    Calling,
    Ran,
    lambda given: f"Ran `{given.function}` in the sandbox",
    """Runs one function in a sandbox, with unsaved changes, and records it for query_recording. Calls to the outside
    world are faked, and `invented` lists the values that they gave.""",
)


class Answering(Arguments):
    expression: str = Field(description="From `invented`, or the start of one")
    value: str = Field(description="A Python expression")


answer_value = action(
    "answer_value",
    "tries",
    Answering,
    Ran,
    lambda given: f"Gave a value for `{given.expression}`",
    "Repeats your last run_function, with your own value for something that a fake invented.",
)


class Case(Arguments):
    title: str
    inputs: dict[str, str] = Field(default={}, description="Those that differ from the typical ones")
    values: dict[str, str] = Field(default={}, description=_VALUES)


class SeekingEdges(Calling):
    cases: list[Case] = Field([], max_length=100, description="Your own. By default they are derived from the code")
    offset: int = Field(0, ge=0)


class RanCase(Ran):
    title: str


class Edges(Page):
    cases: list[RanCase]
    unreached_lines: list[int]  # by any case of this page


find_edge_cases = action(
    "find_edge_cases",
    "tries",
    SeekingEdges,
    Edges,
    lambda given: f"Tried edge cases of `{given.function}`",
    """Runs one function in a sandbox on typical inputs and on edge cases, such as empty, zero and missing. It says what
    each gave, and which lines none reached.""",
)
