"""Chats: their tabs, exchanges and history. Which tab is showing is the panel's own."""

from typing import Literal

from pydantic import Field

from silkline.protocol.agent import Action, Mode
from silkline.protocol.base import Model
from silkline.protocol.errors import Problem
from silkline.protocol.review import PytestPlan, PytestRun, ReviewCommand, ReviewEvent
from silkline.protocol.settings import ChatScope, ChatSettings


class TabOptions(Model):
    """None is the default, so a tab is marked wherever a value is set."""

    model: str | None = None  # the picker's choice
    mode: Mode | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, gt=0)
    console: str | None = None  # pinned, by its id in Status.consoles; None follows the active one


class Attached(Model):
    kind: Literal["variable", "file"]
    name: str  # a variable's, or a path relative to the project


class Draft(Model):
    """A question that has not been sent."""

    text: str = ""
    picked: list[Attached] = []


class ToolUse(Model):
    id: str
    name: str
    line: str  # for people: "Searched `load_plate`"
    state: Literal["running", "done", "failed"] = "running"
    detail: str = ""  # why it failed, or a check's verdict


class Exchange(Model):
    """A question and its answer. Both are kept whatever goes wrong."""

    id: str
    time: float
    question: str
    attached: list[Attached] = []
    action: Action | None = None  # the quick action that asked it
    card: str | None = None  # the error that it is about
    pytest_run: PytestRun | None = None  # the results that the user sent with it
    is_from_template: bool = False  # the question was filled in from the editor
    model: str = ""  # the name of the one that answered
    may_hold_values: bool = True  # False only where that model was shown none
    # "interrupted": the backend ended while it was answering.
    status: Literal["answering", "done", "stopped", "failed", "interrupted"] = "answering"
    problem: Problem | None = None  # where it failed; offer Retry
    answer: str = ""  # Markdown, and untrusted
    reasoning: str = ""
    plan: list[str] = []
    tools: list[ToolUse] = []
    notices: list[str] = []  # what was left out or cut short, in sentences
    requests: int = 0  # how many ShowSent can show
    review: str | None = None  # the id of its proposal's Review


class ChatInfo(Model):
    id: str
    title: str = ""  # empty until the first question
    project: str | None = None  # None for a global chat
    created: float
    updated: float
    pinned: bool = False
    labels: list[str] = []
    options: TabOptions = Field(default_factory=TabOptions)


class ChatTab(Model):
    info: ChatInfo
    exchanges: list[Exchange] = []


class QuickAction(Model):
    id: Action
    label: str
    template: str  # as in use; `{filename}` and `{code}` are filled in
    default_template: str


class ChatSetup(Model):
    settings: ChatSettings
    default_system_prompt: str
    actions: list[QuickAction]
    importable: int = 0  # another assistant's chats that are not in the history yet


class HistoryRow(Model):
    info: ChatInfo
    exchanges: int
    excerpt: str  # around the words searched for, or the start of the chat


class HistoryPage(Model):
    rows: list[HistoryRow]
    total: int
    labels: list[str]  # all that are in use


class SentMessage(Model):
    role: str
    text: str  # with any tool calls, as `name(arguments)`


class SentPrompt(Model):
    """One request to a model, as it was sent."""

    time: float
    model: str
    endpoint: str
    messages: list[SentMessage]
    tools: list[str]  # the names of those offered


class Suggestion(Model):
    attached: Attached
    detail: str = ""  # "DataFrame"


class ChatExport(Model):
    filename: str
    markdown: str


class ChatReply(Model):
    chat: str | None = None  # for NewChat, AskChat and ReopenChat: the tab to show
    suggestions: list[Suggestion] | None = None
    history: HistoryPage | None = None
    sent: list[SentPrompt] | None = None
    export: ChatExport | None = None
    review: str | None = None  # for ProposeCode
    plan: PytestPlan | None = None  # for PlanPytest
    imported: int | None = None


class TabsChanged(Model):
    """All the open tabs, in order. There may be none."""

    type: Literal["chat_tabs"] = "chat_tabs"
    tabs: list[ChatTab]


class TabChanged(Model):
    """The whole of one tab. A new one goes last."""

    type: Literal["chat_tab"] = "chat_tab"
    tab: ChatTab


class TabsClosed(Model):
    type: Literal["chat_closed"] = "chat_closed"
    ids: list[str]


class ExchangeChanged(Model):
    """The whole of one exchange. A new one goes last."""

    type: Literal["chat_exchange"] = "chat_exchange"
    chat: str
    exchange: Exchange


class AnswerGrew(Model):
    """To be appended. These come some 20 times a second at most."""

    type: Literal["chat_delta"] = "chat_delta"
    chat: str
    exchange: str
    answer: str = ""
    reasoning: str = ""


class ChatSetupChanged(Model):
    type: Literal["chat_setup"] = "chat_setup"
    setup: ChatSetup


class DraftsKnown(Model):
    """By box, as in KeepDraft. A panel takes those of the boxes that it has not typed in."""

    type: Literal["chat_drafts"] = "chat_drafts"
    drafts: dict[str, Draft]


class KeepDraft(Model):
    type: Literal["keep_draft"] = "keep_draft"
    box: str  # the id of its chat or card; "" where no tab is open
    draft: Draft


class NewChat(Model):
    type: Literal["new_chat"] = "new_chat"


class CloseChat(Model):
    """Stops its answer. The chat stays in the history."""

    type: Literal["close_chat"] = "close_chat"
    chat: str


class SetTabOptions(Model):
    type: Literal["set_tab_options"] = "set_tab_options"
    chat: str
    options: TabOptions


class AskChat(Model):
    """Answered as soon as the question is in its tab. With a problem, it was not taken: keep the draft."""

    type: Literal["ask_chat"] = "ask_chat"
    chat: str | None = None  # None opens a new tab
    question: str = ""  # may be empty with an action
    attached: list[Attached] = []
    action: Action | None = None
    card: str | None = None  # actions on an error take the latest where this is None
    model: str | None = None  # becomes the tab's choice
    consent: bool = False  # to check a proposal where no OS sandbox works


class StopAnswer(Model):
    type: Literal["stop_answer"] = "stop_answer"
    chat: str


class Regenerate(Model):
    """Asks the last question again, with the tab's present options. This is also Retry."""

    type: Literal["regenerate"] = "regenerate"
    chat: str
    consent: bool = False  # as in AskChat


class DeleteExchange(Model):
    type: Literal["delete_exchange"] = "delete_exchange"
    chat: str
    exchange: str


class SendPytestResults(Model):
    """Asks about a review's latest run. Results reach a model in no other way."""

    type: Literal["send_pytest_results"] = "send_pytest_results"
    chat: str
    review: str


class SuggestAttachments(Model):
    type: Literal["suggest_attachments"] = "suggest_attachments"
    chat: str | None = None
    typed: str  # what follows the `@`


class ProposeCode(Model):
    """Makes a Review of a code block in the editor's current file. Nothing is written before ApplyReview."""

    type: Literal["propose_code"] = "propose_code"
    code: str
    mode: Literal["insert", "replace", "replace_definition"]


class ShowSent(Model):
    type: Literal["show_sent"] = "show_sent"
    chat: str
    exchange: str


class ExportChat(Model):
    type: Literal["export_chat"] = "export_chat"
    chat: str


class ChangeChatSettings(Model):
    type: Literal["change_chat_settings"] = "change_chat_settings"
    settings: ChatSettings


class SearchHistory(Model):
    """Pinned chats come first."""

    type: Literal["search_history"] = "search_history"
    words: str = ""  # each must start a word of the title, a label, a question or an answer
    where: Literal["project", "global", "all"] = "all"
    pinned_only: bool = False
    label: str | None = None
    mode: Mode | None = None
    order: Literal["newest", "oldest", "title", "longest"] = "newest"
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=50, ge=1, le=500)


class ReopenChat(Model):
    type: Literal["reopen_chat"] = "reopen_chat"
    chat: str


class EditChats(Model):
    """For open tabs and the history alike. None leaves a field as it is."""

    type: Literal["edit_chats"] = "edit_chats"
    chats: list[str]
    title: str | None = None
    pinned: bool | None = None
    scope: ChatScope | None = None
    add_labels: list[str] = []
    remove_labels: list[str] = []


class DuplicateChats(Model):
    type: Literal["duplicate_chats"] = "duplicate_chats"
    chats: list[str]


class DeleteChats(Model):
    """For good, so the panel asks first."""

    type: Literal["delete_chats"] = "delete_chats"
    chats: list[str]


class ImportChats(Model):
    """Copies spyder-ai-assistant's chats into the history, and leaves its files alone."""

    type: Literal["import_chats"] = "import_chats"


TabCommand = (
    NewChat | CloseChat | SetTabOptions | AskChat | StopAnswer | Regenerate | DeleteExchange | SendPytestResults
    | SuggestAttachments | ProposeCode | ShowSent | ExportChat | ChangeChatSettings | KeepDraft
)  # fmt: skip
HistoryCommand = SearchHistory | ReopenChat | EditChats | DuplicateChats | DeleteChats | ImportChats
ChatCommand = TabCommand | HistoryCommand | ReviewCommand
ChatEvent = (
    TabsChanged | TabChanged | TabsClosed | ExchangeChanged | AnswerGrew | ChatSetupChanged | DraftsKnown | ReviewEvent
)
