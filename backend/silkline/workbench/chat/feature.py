"""The commands of the Chat view."""

import asyncio
from contextlib import suppress
from typing import Any, assert_never

from silkline.protocol import chat as c
from silkline.protocol import review as r
from silkline.protocol.errors import SilklineError, Unavailable
from silkline.protocol.messages import ServerMessage, StatusChanged
from silkline.protocol.settings import ChatSettings
from silkline.store import chats
from silkline.workbench.background import Background
from silkline.workbench.chat.actions import describe_setup, edits_only
from silkline.workbench.chat.archive import Archive
from silkline.workbench.chat.checking import check_review
from silkline.workbench.chat.drafts import Drafts
from silkline.workbench.chat.history import History
from silkline.workbench.chat.questions import Questions
from silkline.workbench.chat.reviews import Reviews
from silkline.workbench.chat.tabs import Tabs
from silkline.workbench.chat.testing import Testing
from silkline.workbench.models.feature import Models
from silkline.workbench.parts import Parts


class Chat:
    commands: Any = c.ChatCommand

    def __init__(self, parts: Parts, models: Models) -> None:
        self._parts, self._models = parts, models
        self.reviews = Reviews(parts)
        self._testing = Testing(parts, self.reviews)
        self._archive = Archive(parts)
        self._tabs = Tabs(parts, self._archive, self.reviews)
        self._questions = Questions(parts, models, self._tabs, self._archive, self.reviews)
        self._history = History(parts, self._tabs, self._archive)
        self._drafts = Drafts(parts.board, self._tabs, self._archive)
        self._importable = 0
        self._was_typed_in = False
        self._work = Background(lambda text: parts.board.note(text, failed=True))
        self._unsubscribe = parts.board.subscribe(self._notice_project)

    async def start(self) -> None:
        self._work.start(self._follow_project())

    def catch_up(self) -> list[ServerMessage]:
        return [self._setup(), *self.reviews.catch_up(), self._tabs.catch_up(), self._drafts.catch_up()]

    async def carry_out(self, command: c.ChatCommand) -> dict[str, Any]:
        await self._tabs.follow_project()
        if isinstance(command, r.ReviewCommand):
            return {"chat": await self._on_review(command)}
        if isinstance(command, c.TabCommand):
            return {"chat": await self._on_tab(command)}
        reply = await self._history.carry_out(command)
        if isinstance(command, c.ImportChats):
            await self._change_settings(self._parts.settings.current.chat.model_copy(update={"import_offered": True}))
        return {"chat": reply}

    async def close(self) -> None:
        self._unsubscribe()
        await self._work.close()
        await asyncio.gather(*(tab.answer.stop("interrupted") for tab in self._tabs.open.values() if tab.answer))
        await self._archive.close()

    async def _on_tab(self, command: c.TabCommand) -> c.ChatReply:
        tabs, questions = self._tabs, self._questions
        match command:
            case c.NewChat():
                return c.ChatReply(chat=tabs.new().info.id)
            case c.CloseChat():
                if command.chat in tabs.open and not tabs.open[command.chat].exchanges:
                    self._drafts.drop(command.chat)  # there is no chat to reopen it in
                await tabs.close(command.chat)
            case c.KeepDraft():
                self._drafts.keep(command.box, command.draft)
                if not self._was_typed_in:
                    self._was_typed_in = True
                    self._work.start(self._models.get_ready())
            case c.SetTabOptions():
                questions.set_options(tabs.get(command.chat), command.options)
            case c.AskChat():
                tab = questions.ask(command)
                await self._archive.settle()  # the reply makes the panel drop its draft
                return c.ChatReply(chat=tab.info.id)
            case c.StopAnswer():
                if answer := tabs.get(command.chat).answer:
                    await answer.stop()
            case c.Regenerate():
                questions.regenerate(command.chat, command.consent)
            case c.DeleteExchange():
                await tabs.delete_exchange(tabs.get(command.chat), command.exchange)
            case c.SendPytestResults():
                questions.send_results(command.chat, command.review)
            case c.SuggestAttachments():
                from silkline.workbench.chat.suggestions import suggest

                console = tabs.get(command.chat).info.options.console if command.chat else None
                return c.ChatReply(suggestions=await suggest(self._parts, console, command.typed))
            case c.ProposeCode():
                return c.ChatReply(review=await self._propose(command))
            case c.ShowSent():
                return c.ChatReply(sent=await self._archive.run(chats.load_sent, command.chat, command.exchange))
            case c.ExportChat():
                return c.ChatReply(export=await self._export(command.chat))
            case c.ChangeChatSettings():
                await self._change_settings(edits_only(command.settings))
            case _:
                assert_never(command)
        return c.ChatReply()

    async def _on_review(self, command: r.ReviewCommand) -> c.ChatReply:
        match command:
            case r.CheckReview():
                await check_review(self._parts, self.reviews, command)
            case r.StopReviewCheck():
                self.reviews.get(command.review).stop_checking()
            case r.ApplyReview():
                await self.reviews.apply(command.review, command.paths)
            case r.UndoReview():
                await self.reviews.undo(command.review)
            case r.DiscardReview():
                if all(one.review != command.review for tab in self._tabs.open.values() for one in tab.exchanges):
                    self.reviews.discard(command.review)
            case r.PlanPytest():
                return c.ChatReply(plan=await self._testing.plan(command))
            case r.RunPytest():
                self._testing.start(command.plan)
            case r.CancelPytest():
                self._testing.cancel()
            case _:
                assert_never(command)
        return c.ChatReply()

    async def _export(self, key: str) -> c.ChatExport:
        from silkline.workbench.chat.export import export_chat
        from silkline.workbench.tooling.context import make_context

        chat: chats.StoredChat = self._tabs.open.get(key) or await self._archive.run(chats.load, key)
        redact = make_context(self._parts, None, may_see_values=False).redact
        return await asyncio.to_thread(export_chat, chat, self._parts.settings.current.chat, redact)

    async def _propose(self, command: c.ProposeCode) -> str:
        from silkline.workbench.chat.code_blocks import place_code
        from silkline.workbench.tooling.context import make_context

        context = make_context(self._parts, None, may_see_values=False)
        view = await context.editor()
        if view is None or view.current is None:
            raise Unavailable("No file is open in an editor.", "Open one, or copy the code.")
        change = await asyncio.to_thread(place_code, view.current, context.restore(command.code), command.mode)
        return (await self.reviews.offer("", [change])).id

    def _notice_project(self, message: ServerMessage) -> None:
        if isinstance(message, StatusChanged) and self._tabs.is_behind:
            self._work.start(self._follow_project())

    async def _follow_project(self) -> None:
        await self._tabs.follow_project()
        with suppress(SilklineError):  # the tabs have said why the store cannot be read
            await self._drafts.restore()
        await self._count_importable()

    async def _change_settings(self, settings: ChatSettings) -> None:
        await asyncio.to_thread(self._parts.settings.update, chat=settings)
        self._parts.board.tell(self._setup())
        await self._count_importable()

    async def _count_importable(self) -> None:
        importable = await self._history.importable()
        if importable != self._importable:
            self._importable = importable
            self._parts.board.tell(self._setup())

    def _setup(self) -> c.ChatSetupChanged:
        return c.ChatSetupChanged(setup=describe_setup(self._parts.settings.current.chat, self._importable))
