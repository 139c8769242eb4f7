"""The tool for the recording that the Replay view shows."""

from typing import Any, Literal

from pydantic import Field

from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.tool import Arguments, Page, tool
from silkline.protocol.errors import BadInput, Refused

CHANGES_PER_PAGE = 200
_TAKES = {
    "state": ("step",),
    "watch": ("expression", "step", "after"),
    "origin": ("expression", "step"),
    "parts": ("expression", "step"),
    "lines": (),
}


class Question(Arguments):
    question: Literal["state", "watch", "origin", "parts", "lines"] = "state"
    step: int | None = Field(None, ge=1, description="By default the failing step, or the end")
    expression: str = Field("", max_length=500, description="A name, attribute or item")
    after: int = Field(0, ge=0, description="For a watch: the step to go on from")


class Answer(Page):
    outcome: str
    steps: int
    step: int
    answer: Any


@tool(lambda given: f"Asked the recording about `{given.expression}`" if given.expression else "Read the recording")
async def query_recording(context: ToolContext, given: Question) -> Answer:
    """Ask about the latest recorded run: a step's state, every change of an expression (watch), the step that
    wrote it (origin), its parts, or the lines reached."""
    run = context.recording()
    if not context.may_see_values and given.question not in ("origin", "lines"):
        raise Refused("The user has not allowed this model to see values.", "Ask for origin or lines instead.")
    if "expression" in _TAKES[given.question] and not given.expression:
        raise BadInput(f"The question {given.question} needs an expression.", "Give a name as `expression`.")
    result = run.result
    step = given.step or (result.steps + 1 if result.outcome == "returned" else await run.opening_step())
    arguments = {"step": step, "expression": given.expression, "after": given.after}
    answer = await run.query(given.question, **{name: arguments[name] for name in _TAKES[given.question]})
    page = _page_of_changes(answer) if given.question == "watch" else {"answer": answer}
    return Answer(outcome=result.outcome, steps=result.steps, step=step, **page)


def _page_of_changes(watch: dict[str, Any]) -> dict[str, Any]:
    shown = watch["changes"][:CHANGES_PER_PAGE]
    cut = watch["cut"] or len(shown) < len(watch["changes"])
    after = shown[-1]["step"] if cut and shown else None
    return {
        "answer": watch | {"changes": shown, "cut": cut},
        "cut": cut,
        "next_page": {"after": after} if after else None,
    }
