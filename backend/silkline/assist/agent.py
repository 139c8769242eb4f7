"""One turn: a question, the model's reply, and a change that has been validated and, for an error, checked."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from silkline.assist.briefing.opening import Opening, open_turn
from silkline.assist.briefing.sections import fit
from silkline.assist.budget import clip
from silkline.assist.callers import unread_callers
from silkline.assist.calls import Calls
from silkline.assist.dialogue import Dialogue
from silkline.assist.edits.draft import Document, draft
from silkline.assist.edits.reading import read_edits, suggested_tests, summary_of
from silkline.assist.instructions import CALLERS, START_OVER
from silkline.assist.tools.context import ToolContext
from silkline.protocol.agent import CallEnded, Emit, PlanMade, Proposal, Turn, TurnResult
from silkline.protocol.cards import Check
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import BadInput, NotFound, SilklineError
from silkline.protocol.patches import Change

MOST_RETRIES = 2
FIX_PLAN = ["Read the error and its values", "Write a fix", "Check it in the sandbox"]
# Takes the error's card. None where the check waits for the user to ask.
CheckFix = Callable[[str, list[Change]], Awaitable[Check] | None]
_ACTIONS_THAT_EDIT = ("fix_error", "fix_code", "add_docstring")
_ASKS_FOR_A_CHANGE = re.compile(r"\b(fix|repair|mend|correct|rewrite|refactor|change|update)\b", re.IGNORECASE)
_VERDICTS = {"verified": "It failed before, and now runs to the end."}


async def take_turn(model: LanguageModel, context: ToolContext, turn: Turn, emit: Emit, check: CheckFix) -> TurnResult:
    believed = await model.abilities()
    calls = Calls(context, emit, turn.steps)
    dialogue = await Dialogue.begin(model, calls, turn)
    try:
        return await _answer(dialogue, calls, turn, check)
    except SilklineError as error:
        # Some servers tell of their limits only by refusing a request.
        if error.code not in ("no_tools", "too_long") or dialogue.answer or await model.abilities() == believed:
            raise
    context.files_read.clear()
    return await _answer(await Dialogue.begin(model, calls, turn), calls, turn, check)


async def _answer(dialogue: Dialogue, calls: Calls, turn: Turn, check: CheckFix) -> TurnResult:
    if turn.action == "fix_error":
        calls.emit(PlanMade(steps=FIX_PLAN))
    # The rest of the room is for tool results and second tries.
    opening = await open_turn(
        calls, turn, dialogue.window.free * (2 if dialogue.tools else 3) // 4, bool(dialogue.tools)
    )
    proposal = await _Proposing(dialogue, calls, turn, opening, check).run()
    asked = [one.prompt_tokens for one in dialogue.completions if one.prompt_tokens is not None]
    answered = [one.answer_tokens for one in dialogue.completions if one.answer_tokens is not None]
    return TurnResult(
        question=opening.question,
        answer=dialogue.answer,
        proposal=proposal,
        prompt_tokens=sum(asked) if asked else None,
        answer_tokens=sum(answered) if answered else None,
    )


class _Proposing:
    def __init__(self, dialogue: Dialogue, calls: Calls, turn: Turn, opening: Opening, check: CheckFix) -> None:
        self._dialogue = dialogue
        self._calls = calls
        self._context = calls.context
        self._turn = turn
        self._opening = opening
        self._check = check
        self._has_seen_callers = False

    async def run(self) -> Proposal | None:
        message, last, refusal = self._opening.text, None, None
        for _ in range(1 + MOST_RETRIES):
            try:
                proposal = await self._with_callers(await self._proposal(await self._dialogue.say(message)))
            except _Unusable as unusable:
                refusal = unusable.problem.message
                self._calls.emit(
                    CallEnded(id=self._calls.start("edit", "Refused an edit"), failed=True, detail=refusal)
                )
                message = f"{self._context.redact(str(unusable))} {START_OVER}"
                continue
            if proposal is None or (last and proposal.changes == last.changes):
                break
            last = await self._checked(proposal)
            if last.check.status != "failed":
                break
            message = self._failure(last)
        if refusal and not last:  # or the model's own words would be the last, and they may say that it is done
            self._dialogue.show(f"**No change is proposed.** {refusal}")
        return last

    async def _proposal(self, reply: str, is_afterthought: bool = False) -> Proposal | None:
        """Code that is not marked as an edit must be one, may be one or is none, by what was asked."""
        turn = self._turn
        asks_for_one = turn.action is None and bool(turn.card or _ASKS_FOR_A_CHANGE.search(turn.question))
        may_edit = asks_for_one or turn.action in _ACTIONS_THAT_EDIT
        must_edit = turn.action in _ACTIONS_THAT_EDIT and not is_afterthought
        try:
            changes = await self._changes(reply, must_edit)
        except BadInput as error:
            raise _Unusable(error.problem.message, error.problem.next_step) from error
        if not changes and may_edit:
            try:
                changes = await self._changes(reply, plain_code=True)
            except BadInput:  # it was an example after all
                return None
        card = self._turn.card or self._calls.error_seen
        proposal = Proposal(summary=summary_of(reply), changes=changes, card=card, tests=suggested_tests(reply))
        return proposal if changes else None

    async def _changes(self, reply: str, plain_code: bool) -> list[Change]:
        restore, failure = self._context.restore, self._opening.failure
        edits = [
            replace(edit, old=edit.old and restore(edit.old), new=restore(edit.new))
            for edit in read_edits(reply, plain_code)
        ]
        label = self._context.policy.label
        files = [Document(path, label(path), text) for path, text in self._context.files_read.items()]
        return await asyncio.to_thread(draft, edits, files + failure.unfiled, failure.passage) if edits else []

    async def _with_callers(self, proposal: Proposal | None) -> Proposal | None:
        if proposal is None or self._has_seen_callers:
            return proposal
        sent = "\n".join(message.content for message in self._dialogue.window.turn if message.role != "assistant")
        sections = await unread_callers(self._calls, proposal.changes, sent)
        if not sections:
            return proposal
        self._has_seen_callers = True
        callers = fit(sections, self._dialogue.window.room // 8, self._calls.leave_out)
        amended = await self._proposal(await self._dialogue.say(f"{callers}\n\n{CALLERS}"), is_afterthought=True)
        if amended is None:
            return proposal
        # Models tend to write only the edits that are new.
        again = {change.source for change in amended.changes}
        changes = [change for change in proposal.changes if change.source not in again] + amended.changes
        return proposal.model_copy(update={"changes": changes, "tests": amended.tests or proposal.tests})

    async def _checked(self, proposal: Proposal) -> Proposal:
        checking = self._check(proposal.card, proposal.changes) if proposal.card else None
        if checking is None:
            return proposal
        call_id = self._calls.start("check", "Checked the change in the sandbox")
        try:
            check = await checking
        except NotFound as error:  # the card was dismissed meanwhile
            check = Check(reason=error.problem.message)
        verdict = f"{_VERDICTS.get(check.status, check.reason)} {check.choice}".strip()
        self._calls.emit(CallEnded(id=call_id, failed=check.status in ("failed", "unchecked"), detail=verdict))
        return proposal.model_copy(update={"check": check})

    def _failure(self, proposal: Proposal) -> str:
        """The changed code may word the new error's message itself, and so put any value into it."""
        check, redact = proposal.check, self._context.redact
        error = f"\n{check.error.type}: {check.error.message}" if check.error and self._context.may_see_values else ""
        return f"That does not work. {redact(check.reason)}{clip(redact(error), 200)}\n{START_OVER}"


class _Unusable(BadInput):
    """An edit of the model's, as against a fault in the request to it."""
