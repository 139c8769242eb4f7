"""Puts a turn's first message together. All that varies goes here, after the chat's unchanged start."""

import re
from dataclasses import dataclass

from silkline.assist.briefing import surroundings
from silkline.assist.briefing.failure import FailureBrief, brief_failure
from silkline.assist.briefing.sections import fit
from silkline.assist.budget import tokens
from silkline.assist.calls import Calls
from silkline.assist.instructions import WRITE_IT_AGAIN
from silkline.assist.templates import TEMPLATES, fill
from silkline.assist.tools.editor import CurrentText
from silkline.assist.tools.files import MOST_CHARS, PAGE_CHARS
from silkline.protocol.agent import Attachment, Turn
from silkline.protocol.errors import BadInput, NotFound

_OF_AN_ERROR = re.compile(r"\b(this|that|the|my|last|latest) (error|exception|traceback|crash)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Opening:
    question: str
    text: str
    failure: FailureBrief


async def open_turn(calls: Calls, turn: Turn, room: int, has_tools: bool) -> Opening:
    """`room` is in tokens."""
    context, max_chars = calls.context, max(500, min(2 * room, MOST_CHARS))
    card = turn.card or _latest_error(calls, turn.question)
    failure = await brief_failure(calls, card) if card else FailureBrief()
    # A small model does best with nothing but the evidence.
    is_bare = turn.action == "fix_error" and not has_tools
    current = None
    if not is_bare or _is_about_code(_template(turn)):
        wanted = max_chars if turn.action else min(max_chars // 2, PAGE_CHARS)
        current = await calls.peek("get_current_file", CurrentText, max_chars=wanted)
    question = _question(turn, current)
    asked = context.redact(question) + f" {WRITE_IT_AGAIN}" * is_bare

    sections = [] if is_bare else await surroundings.project(calls)
    if current and not is_bare:
        sections += await surroundings.notebook(calls, current, min(max_chars // 2, PAGE_CHARS))
        sections += surroundings.editor(calls, current, "\n".join([asked, *(one.text for one in failure.sections)]))
    named = [
        one
        for one in await surroundings.named_files(calls, asked)
        if not current or one not in (current.path, current.notebook)
    ]
    files = [Attachment(kind="file", name=path) for path in named]
    for attachment in [*turn.attachments, *(one for one in files if one not in turn.attachments)]:
        sections.append(await surroundings.attached(calls, attachment, max_chars))
    sections += await surroundings.for_action(calls, turn.action)
    sections += failure.sections
    sections += await surroundings.named_symbols(calls, asked, "\n".join(one.text for one in sections))
    background = fit(sections, room - tokens(asked), calls.leave_out)
    return Opening(question, f"{background}\n\n{asked}".lstrip(), failure)


def _latest_error(calls: Calls, question: str) -> str | None:
    try:
        return calls.context.failure().card.id if _OF_AN_ERROR.search(question) else None
    except NotFound:
        return None


def _template(turn: Turn) -> str:
    return (turn.templates.get(turn.action) or TEMPLATES[turn.action]) if turn.action else ""


def _is_about_code(template: str) -> bool:
    return "{code}" in template or "{filename}" in template


def _question(turn: Turn, current: CurrentText | None) -> str:
    if turn.question.strip():
        return turn.question
    template = _template(turn)
    if not template:
        raise BadInput("The question is empty.")
    if current is None and "{code}" in template:
        raise NotFound("No file is open that the model may see.", "Open one, or attach it with @.")
    if current is None:
        return fill(template, "this project", "")
    return fill(template, current.path, (current.selection or current).text.rstrip())
