"""The websocket protocol. The panel's TypeScript types are generated from it."""

from typing import Annotated, Literal

from pydantic import Field

from silkline.protocol.base import Model
from silkline.protocol.cards import Card, Layer, Location
from silkline.protocol.chat import ChatCommand, ChatEvent, ChatReply
from silkline.protocol.completions import CompletionsCommand, CompletionsEvent, CompletionsReply
from silkline.protocol.errors import Problem
from silkline.protocol.host import HostMessage, HostRequest, Theme
from silkline.protocol.mcp import McpCommand, McpEvent, McpReply
from silkline.protocol.models import ModelsCommand, ModelsEvent, ModelsReply
from silkline.protocol.spot import SpotCommand, SpotEvent, SpotReply
from silkline.protocol.tools import ToolsCommand, ToolsEvent


class Console(Model):
    id: str
    label: str
    state: Literal["connecting", "idle", "busy", "lost"]
    active: bool = False
    detachable: bool = False  # picked in the panel, and not one of the editor's own


class RunningKernel(Model):
    id: str
    label: str  # "Spyder console", "Jupyter kernel"
    folder: str
    executable: str
    started: float
    attached: bool = False


class Activity(Model):
    time: float
    text: str
    failed: bool = False


class Status(Model):
    consoles: list[Console] = []
    host: str | None = None  # the editor's name, where one is connected
    theme: Theme | None = None
    project: str
    layer: Layer  # with "guard" there is no OS sandbox
    auto_check: bool = False
    require_os_sandbox: bool = False
    os_sandbox_locked: bool = False  # by an administrator
    allowed_endpoints: list[str] | None = None  # for models, where an administrator has listed them
    tour_seen: bool = True


class Snapshot(Model):
    """All the state there is. It is the first message on every connection."""

    type: Literal["snapshot"] = "snapshot"
    status: Status
    cards: list[Card]
    activity: list[Activity]


class StatusChanged(Model):
    type: Literal["status"] = "status"
    status: Status


class CardChanged(Model):
    """A new card, or the whole of one with this id. Panels order cards by their time."""

    type: Literal["card"] = "card"
    card: Card


class CardsRemoved(Model):
    type: Literal["cards_removed"] = "cards_removed"
    ids: list[str]


class ActivityAdded(Model):
    type: Literal["activity"] = "activity"
    activity: Activity


class Excerpt(Model):
    location: Location
    first_line: int
    lines: list[str]


class Fact(Model):
    group: str
    name: str
    value: str


class Reply(Model):
    """Ends the request with this id. The id is None where the request could not be read."""

    type: Literal["reply"] = "reply"
    id: int | None
    problem: Problem | None = None
    kernels: list[RunningKernel] | None = None  # for ListKernels
    excerpt: Excerpt | None = None  # for Jump, where no editor can show the place
    environment: list[Fact] | None = None  # for DescribeConsole
    models: ModelsReply | None = None
    chat: ChatReply | None = None
    spot: SpotReply | None = None
    mcp: McpReply | None = None
    completions: CompletionsReply | None = None
    card: str | None = None  # for ExplainPaste, RunExample and GoOn: the card to show


class CheckFixes(Model):
    """Checks all of a card's fixes. With no OS sandbox it fails with needs_consent unless `consent` is set."""

    type: Literal["check_fixes"] = "check_fixes"
    card: str
    consent: bool = False


class StopCheck(Model):
    type: Literal["stop_check"] = "stop_check"
    card: str


class ApplyFix(Model):
    type: Literal["apply_fix"] = "apply_fix"
    card: str
    fix: str
    run: bool = False  # then run the fix's cells in the user's kernel


class UndoFix(Model):
    type: Literal["undo_fix"] = "undo_fix"
    card: str
    fix: str


class GoOn(Model):
    """Diagnoses the next error that a fix uncovered. The new card's fixes include that fix."""

    type: Literal["go_on"] = "go_on"
    card: str
    fix: str
    consent: bool = False


class Dismiss(Model):
    type: Literal["dismiss"] = "dismiss"
    cards: list[str]


class Jump(Model):
    type: Literal["jump"] = "jump"
    card: str
    location: Location


class ExplainPaste(Model):
    type: Literal["explain_paste"] = "explain_paste"
    text: str


class RunExample(Model):
    type: Literal["run_example"] = "run_example"


class ListKernels(Model):
    type: Literal["list_kernels"] = "list_kernels"


class AttachKernel(Model):
    type: Literal["attach_kernel"] = "attach_kernel"
    kernel: str


class DetachKernel(Model):
    type: Literal["detach_kernel"] = "detach_kernel"
    console: str


class DescribeConsole(Model):
    type: Literal["describe_console"] = "describe_console"
    console: str


class ChangeSettings(Model):
    type: Literal["change_settings"] = "change_settings"
    auto_check: bool | None = None  # for this project; only where an OS sandbox works
    require_os_sandbox: bool | None = None
    tour_seen: bool | None = None


class OpenBrowser(Model):
    """The backend opens the tab itself, so that the token is in no process's arguments."""

    type: Literal["open_browser"] = "open_browser"


ErrorsCommand = (
    CheckFixes | StopCheck | ApplyFix | UndoFix | GoOn | Dismiss | Jump | ExplainPaste | RunExample
    | ListKernels | AttachKernel | DetachKernel | DescribeConsole | ChangeSettings
)  # fmt: skip
Command = Annotated[
    ErrorsCommand
    | ModelsCommand
    | ChatCommand
    | ToolsCommand
    | SpotCommand
    | McpCommand
    | CompletionsCommand
    | OpenBrowser,
    Field(discriminator="type"),
]


class Request(Model):
    type: Literal["request"] = "request"
    id: int
    command: Command


Event = (
    Snapshot
    | StatusChanged
    | CardChanged
    | CardsRemoved
    | ActivityAdded
    | ModelsEvent
    | ChatEvent
    | ToolsEvent
    | CompletionsEvent
    | McpEvent
    | SpotEvent
    | Reply
)
ClientMessage = Annotated[Request | HostMessage, Field(discriminator="type")]
ServerMessage = Annotated[Event | HostRequest, Field(discriminator="type")]
