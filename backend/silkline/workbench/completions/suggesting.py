"""From a cursor to its suggestions: live names, then recent answers, then the model."""

import asyncio
import re
import time
from contextlib import suppress

from silkline.assist.completion.asking import AFTER, BEFORE, Question, continuations, hide_secrets
from silkline.assist.completion.background import background, structure_of
from silkline.assist.completion.columns import key_place
from silkline.assist.completion.cursor import Around
from silkline.assist.completion.recent import Recent
from silkline.assist.completion.trimming import trim
from silkline.protocol.completions import Complete
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import Refused, SilklineError
from silkline.protocol.settings import Settings
from silkline.workbench.background import Background
from silkline.workbench.completions.keeper import Keeper
from silkline.workbench.completions.live import Live
from silkline.workbench.completions.neighbours import Neighbours
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.context import make_context

_ONLY_CLOSERS = re.compile(r"""[\s)\]}"':,]*(?:#.*)?""")
WAITING = "The first request waits for your yes in the panel."


class Suggester:
    def __init__(self, parts: Parts, keeper: Keeper, live: Live, work: Background) -> None:
        self._parts, self._keeper, self._live, self._work = parts, keeper, live, work
        self._neighbours = Neighbours(parts)
        self._recent = Recent()
        self._consenting: asyncio.Task[None] | None = None

    async def suggest(self, request: Complete) -> list[str]:
        began, settings = time.monotonic(), self._parts.settings.current
        around, mode = Around(request.before, request.after), settings.completions.mode
        self._keeper.show(settings=settings.completions)
        if mode == "off" or (mode == "manual" and not request.manual):
            return []
        place = key_place(around)
        if place and (value := await self._live.value(request.path, place.holder)) and (names := place.offers(value)):
            return names
        if not request.manual and not (around.before.strip() and _ONLY_CLOSERS.fullmatch(around.line_after)):
            return []

        model = await self._keeper.model(settings, insist=request.manual)
        known_names = structure_of(await self._live.variables(request.path))
        source = request.path, model.endpoint, model.name, settings.completions.max_tokens, known_names
        known = self._recent.find(source, around)
        if known is not None and not request.manual:  # asking by hand is how to get a fresh answer
            return _offers(known, around)
        if not request.manual:
            await asyncio.sleep(settings.completions.delay_ms / 1000 - (time.monotonic() - began))
        if (question := await self._question(model, request, settings)) is None:
            return []
        if not model.is_local and not _may_send(settings, model):
            # The panel's question must outlast the typing, so this request runs by itself, and is not shown.
            if self._consenting is None or self._consenting.done():
                self._consenting = self._work.start(self._ask_with_consent(model, question))
            raise Refused(WAITING)
        async with self._keeper.generating():
            offered = _offers(await continuations(model, question), around)
        self._recent.add(source, around, offered)
        return offered

    def withdraw_question(self) -> None:
        """The opt-in may be gone, so a late yes must send nothing."""
        if self._consenting:
            self._consenting.cancel()

    async def _question(self, model: LanguageModel, request: Complete, settings: Settings) -> Question | None:
        context = make_context(self._parts, None, model.may_see_values)
        context.policy.require_showable(request.path)
        before = await self._neighbours.cells_above(request.path) + request.before
        around = await asyncio.to_thread(hide_secrets, Around(before, request.after), context.redact)
        if around is None:
            return None
        variables, definitions = (
            await self._live.variables(request.path),
            await self._neighbours.definitions(request, context),
        )

        def about(near: Around, room: int) -> str:
            return context.redact(background(near, variables, definitions, room))

        return Question(around, about, settings.completions.max_tokens, several=request.manual)

    async def _ask_with_consent(self, model: LanguageModel, question: Question) -> None:
        self._keeper.show(state="needs_permission", detail=WAITING)
        with suppress(SilklineError):  # the status shows it
            try:
                async with self._keeper.generating():
                    await continuations(model, question)
            except Refused:
                await self._withdraw(model.endpoint)

    async def _withdraw(self, url: str) -> None:
        """After a no, typing must not ask again."""
        settings = self._parts.settings.current.completions
        settings.allowed_endpoints = [one for one in settings.allowed_endpoints if one != url]
        await asyncio.to_thread(self._parts.settings.update, completions=settings)
        self._keeper.refresh()


def _may_send(settings: Settings, model: LanguageModel) -> bool:
    permission = settings.models.permissions.get(model.endpoint)
    return permission is not None and permission.send


def _offers(texts: list[str], around: Around) -> list[str]:
    """Each trimmed, and then the first line of each as a shorter alternative."""
    near = around.narrowed(BEFORE, AFTER)
    whole = [trim(text, near) for text in texts]
    first_lines = [found[0] for text in whole if (found := re.match(r"\s*.+", text))]
    return [text for text in dict.fromkeys(whole + first_lines) if text]
