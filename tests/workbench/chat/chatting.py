"""A real workbench, with a panel that builds its state from the events alone."""

from contextlib import asynccontextmanager

from silkline.protocol import chat as c
from silkline.protocol import review as r
from silkline.protocol.host import HostState
from silkline.workbench.chat.feature import Chat
from silkline.workbench.workbench import Workbench
from tests.kernels.consoles import until
from tests.workbench.desk import Editor, Panel


class ChatPanel(Panel):
    def __init__(self, workbench):
        self.workbench, self.tabs, self.reviews, self.deltas = workbench, {}, {}, []
        self.drafts = {}
        super().__init__(workbench)

    def _receive(self, message):
        message = type(message).model_validate_json(message.model_dump_json())
        match message:
            case c.TabsChanged():
                self.tabs = {tab.info.id: tab for tab in message.tabs}
            case c.TabChanged():
                self.tabs[message.tab.info.id] = message.tab
            case c.TabsClosed():
                self.tabs = {key: tab for key, tab in self.tabs.items() if key not in message.ids}
            case c.ExchangeChanged():
                tab = self.tabs[message.chat]
                tab.exchanges = list({one.id: one for one in [*tab.exchanges, message.exchange]}.values())
            case c.AnswerGrew():
                self.deltas.append(message)
                exchange = next(one for one in self.tabs[message.chat].exchanges if one.id == message.exchange)
                exchange.answer += message.answer
                exchange.reasoning += message.reasoning
            case c.DraftsKnown():
                self.drafts = message.drafts
            case c.ChatSetupChanged():
                self.setup = message.setup
            case r.ReviewChanged():
                self.reviews[message.review.id] = message.review
            case r.ReviewsRemoved():
                self.reviews = {key: one for key, one in self.reviews.items() if key not in message.ids}
            case r.PytestProgressed():
                self.reviews[message.review].run.output = message.output
            case _:
                super()._receive(message)

    async def chat(self, command):
        return (await self.do(command)).chat

    async def refusal(self, command):
        return (await self.send(command)).problem

    async def ask(self, question="", chat=None, **more):
        """Returns the chat's id once the answer has ended."""
        chat = (await self.chat(c.AskChat(question=question, chat=chat, **more))).chat
        await self.ended(chat)
        return chat

    async def ended(self, chat):
        await until(lambda: self.last(chat).status != "answering")
        return self.last(chat)

    def last(self, chat):
        return self.tabs[chat].exchanges[-1]

    async def search(self, **wanted):
        return (await self.chat(c.SearchHistory(**wanted))).history

    async def offer(self, changes, **more):
        """As another feature would."""
        reviews = next(one for one in self.workbench._features if isinstance(one, Chat)).reviews
        return (await reviews.offer("A change", changes, **more)).id

    def connect_editor(self, **state):
        editor = Editor(self.workbench)
        editor.client.receive(HostState(name="Editor", **state))
        return editor


@asynccontextmanager
async def open_panel(folder):
    workbench = Workbench(folder, None, lambda: None)
    await workbench.start()
    try:
        panel = ChatPanel(workbench)
        await panel.search()  # by its reply, the tabs are back
        yield panel
    finally:
        await workbench.close()
