from pydantic import Field

from silkline.protocol.base import Model
from silkline.protocol.chat import ChatSettings
from silkline.protocol.completions import CompletionsSettings
from silkline.protocol.mcp import McpSettings
from silkline.protocol.models import ModelsSettings
from silkline.protocol.spot import SpotSettings
from silkline.protocol.tools import ToolsSettings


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
