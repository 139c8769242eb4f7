"""Puts a question in its tab, and has the agent answer it."""

import re
import time

from silkline.protocol.agent import Attachment, Proposal, Turn
from silkline.protocol.chat import AskChat, Exchange, TabOptions
from silkline.protocol.conversation import LanguageModel, Message
from silkline.protocol.errors import BadInput, Refused
from silkline.store import chats
from silkline.text.lines import shortened
from silkline.workbench.chat.actions import ACTION_LABELS
from silkline.workbench.chat.answer import Answer
from silkline.workbench.chat.archive import Archive
from silkline.workbench.chat.reviews import Reviews
from silkline.workbench.chat.tabs import Tab, Tabs
from silkline.workbench.chat.testing import results_as_text
from silkline.workbench.models.feature import Models
from silkline.workbench.parts import Parts

LONGEST_QUESTION = 500_000
LONGEST_TITLE = 60
QUESTION_FIELDS = ("question", "is_from_template", "may_hold_values", "attached", "action", "card", "pytest_run")
ANSWER_FIELDS = ("model", "answer", "reasoning", "plan", "tools", "review")
ABOUT_RESULTS = "Here are the results of the tests. What do they show, and what should change?"
NO_VALUES = "The tests' messages and output were left out, since this model may not see values."
HELD_BACK = "Earlier answers that may quote your values were not sent, since this model may not see values."
ERROR_GONE = "The error that this was about is no longer listed, so it was not sent."
EARLIER_KEPT = "The new attempt gave no answer, so this is the earlier one."
_FIX_IT = re.compile(r"\b(fix|repair|mend|correct|solve) (it|this|that)\b", re.IGNORECASE)


class Questions:
    def __init__(self, parts: Parts, models: Models, tabs: Tabs, archive: Archive, reviews: Reviews) -> None:
        self._parts, self._models, self._tabs, self._archive, self._reviews = parts, models, tabs, archive, reviews

    def ask(self, command: AskChat) -> Tab:
        question = command.question if command.question.strip() else ACTION_LABELS.get(command.action, "")
        if not question:
            raise BadInput("Type a question first.")
        if len(question) > LONGEST_QUESTION:
            raise BadInput(f"A question can have {LONGEST_QUESTION:,} characters at most.", "Attach a file with @.")
        if command.card:
            self._parts.board.entry(command.card)
        tab = self._idle(command.chat) if command.chat else self._tabs.new()
        if command.model is not None:
            self.set_options(tab, tab.info.options.model_copy(update={"model": command.model}))
        exchange = _new(question=question, attached=command.attached, action=command.action, card=command.card)
        exchange.is_from_template = not command.question.strip()
        if tab.exchanges and not (command.card or command.action) and _FIX_IT.search(question):
            exchange.card = tab.exchanges[-1].card
        self._begin(tab, exchange, command.consent)
        return tab

    def send_results(self, chat: str, review: str) -> None:
        run = self._reviews.get(review).review.run
        if run is None or run.status == "running":
            raise BadInput("There are no results to send yet.")
        self._begin(self._idle(chat), _new(question=ABOUT_RESULTS, pytest_run=run), consent=False)

    def regenerate(self, chat: str, consent: bool) -> None:
        tab = self._idle(chat)
        if not tab.exchanges:
            raise BadInput("Nothing has been asked in this chat yet.")
        last = tab.exchanges[-1]
        exchange = _new(**{name: getattr(last, name) for name in QUESTION_FIELDS})
        if last.review and any(file.applied for file in self._reviews.get(last.review).review.files):
            self._begin(tab, exchange, consent)  # the earlier answer stays, and its Undo with it
            return
        exchange.id, exchange.time, exchange.requests = last.id, last.time, last.requests
        self._begin(tab, exchange, consent, tab.exchanges.pop(), tab.proposals.pop(last.id, None))

    def set_options(self, tab: Tab, options: TabOptions) -> None:
        if options != tab.info.options:
            self._edit(tab, options=options)

    def _edit(self, tab: Tab, **fields: object) -> None:
        tab.info = tab.info.model_copy(update=fields)
        self._archive.save(chats.edit, [tab.info.id], lambda info: info.model_copy(update=fields))
        self._tabs.show(tab)

    def _idle(self, chat: str) -> Tab:
        tab = self._tabs.get(chat)
        if tab.answer:
            raise Refused("This chat is still answering.", "Wait for it, stop it, or ask in a new tab.")
        return tab

    def _begin(
        self,
        tab: Tab,
        exchange: Exchange,
        consent: bool,
        replaced: Exchange | None = None,
        its_proposal: Proposal | None = None,
    ) -> None:
        if not tab.info.title:
            self._edit(tab, title=_title(exchange.question))
        tab.exchanges.append(exchange)
        self._tabs.show_exchange(tab, exchange)

        def settle_replaced() -> None:
            if replaced is None:
                return
            if exchange.answer or exchange.review or not (replaced.answer or replaced.review):
                self._reviews.discard(replaced.review)
                return
            for name in ANSWER_FIELDS:
                setattr(exchange, name, getattr(replaced, name))
            exchange.may_hold_values |= replaced.may_hold_values
            exchange.notices = list(dict.fromkeys([*replaced.notices, EARLIER_KEPT]))
            tab.proposals |= {exchange.id: its_proposal} if its_proposal else {}

        answer = Answer(tab, exchange, self._tabs, self._archive, self._parts.board, is_retry=replaced is not None)
        answer.start(lambda: self._answer(tab, answer, consent), settle_replaced)

    async def _answer(self, tab: Tab, answer: Answer, consent: bool) -> None:
        from silkline.workbench.asking import ERROR_ACTIONS, ask, card_of

        exchange = answer.exchange
        model = await self._models.model(tab.info.options.model)
        if exchange.is_from_template and exchange.may_hold_values and not model.may_see_values:
            exchange.question = ACTION_LABELS[exchange.action]  # it may quote a data file, so it is filled in anew
        exchange.model, exchange.may_hold_values = model.name, model.may_see_values
        if exchange.card and exchange.card not in self._parts.board.entries and exchange.action not in ERROR_ACTIONS:
            exchange.card = None
            exchange.notices.append(ERROR_GONE)
        turn = self._turn(tab, exchange, _earlier(tab, exchange, model), consent)
        exchange.card = turn.card = card_of(self._parts, turn)
        if exchange.pytest_run:
            text = results_as_text(exchange.pytest_run, model.may_see_values)
            turn.attachments.append(Attachment(kind="text", name="Test results", text=text))
            exchange.notices += [NO_VALUES] * (not model.may_see_values)
        result = await ask(self._parts, model, turn, answer.hear)
        exchange.question = result.question or exchange.question
        if result.proposal:
            exchange.review = await self._tabs.offer(tab, result.proposal)
            tab.proposals[exchange.id] = result.proposal

    def _turn(self, tab: Tab, exchange: Exchange, earlier: list[Message], consent: bool) -> Turn:
        defaults, options = self._parts.settings.current.chat, tab.info.options
        return Turn(
            # An action's label stands in for the question until its template has been filled.
            question="" if exchange.question == ACTION_LABELS.get(exchange.action) else exchange.question,
            earlier=earlier,
            mode=options.mode or defaults.mode,
            system_prompt=defaults.system_prompt,
            temperature=defaults.temperature if options.temperature is None else options.temperature,
            max_tokens=options.max_tokens or defaults.max_tokens,
            attachments=[Attachment(kind=one.kind, name=one.name) for one in exchange.attached],
            card=exchange.card,
            action=exchange.action,
            templates=defaults.templates,
            console=options.console,
            steps=defaults.step_budget,
            consent=consent,
        )


def _earlier(tab: Tab, exchange: Exchange, model: LanguageModel) -> list[Message]:
    """The tab's exchanges that this model may see. The new one gets a notice if any are held back."""
    earlier = []
    for one in tab.exchanges:
        said = one.answer or (tab.proposals[one.id].summary if one.id in tab.proposals else "")
        if said and (model.may_see_values or not one.may_hold_values):
            earlier += [Message(role="user", content=one.question), Message(role="assistant", content=said)]
        elif said and HELD_BACK not in exchange.notices:
            exchange.notices.append(HELD_BACK)
    return earlier


def _new(**fields: object) -> Exchange:
    return Exchange.model_validate({"id": chats.new_id(), "time": time.time(), **fields})


def _title(question: str) -> str:
    return shortened(question.strip().partition("\n")[0].strip(), LONGEST_TITLE)
