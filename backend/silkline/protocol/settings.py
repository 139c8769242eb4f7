"""Every command reads these, so this imports none of the larger parts of the protocol."""

from typing import Literal

from pydantic import Field

from silkline.protocol.agent import DEFAULT_STEPS, Action, Mode
from silkline.protocol.base import Model
from silkline.protocol.completions import CompletionsSettings
from silkline.protocol.mcp import McpSettings
from silkline.protocol.models import ModelsSettings
from silkline.protocol.tools import ToolsSettings

ChatScope = Literal["project", "global"]


class ChatSettings(Model):
    """The defaults of all tabs."""

    mode: Mode = "coding"
    temperature: float | None = Field(default=None, ge=0, le=2)  # None is the mode's own
    max_tokens: int | None = Field(default=None, gt=0)
    step_budget: int = Field(default=DEFAULT_STEPS, ge=1, le=100)
    scope: ChatScope = "project"  # where new chats are kept
    system_prompt: str | None = None  # None is the built-in one
    templates: dict[Action, str] = {}  # those that were edited
    import_offered: bool = False  # the offer to import another assistant's chats has been answered


class SpotSettings(Model):
    seconds: float = Field(default=30, gt=0, le=3600)
    extra_paths: list[str] = []  # for imports; relative ones start from the working folder
    dig_deep: bool = False  # a model may look things up in the project before it proposes inputs


class Settings(Model):
    require_os_sandbox: bool = False  # refuse re-runs that only the in-process guard would hold
    auto_check_projects: list[str] = []  # folders whose fixes are checked without a click
    check_seconds: float = Field(30, gt=0, allow_inf_nan=False)
    check_memory_mb: int = Field(4096, gt=0)
    tour_seen: bool = False
    models: ModelsSettings = Field(default_factory=ModelsSettings)
    chat: ChatSettings = Field(default_factory=ChatSettings)
    tools: ToolsSettings = Field(default_factory=ToolsSettings)
    spot: SpotSettings = Field(default_factory=SpotSettings)
    mcp: McpSettings = Field(default_factory=McpSettings)
    completions: CompletionsSettings = Field(default_factory=CompletionsSettings)
