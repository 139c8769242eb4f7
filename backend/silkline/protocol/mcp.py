"""Outside agents: the settings, who is connected, and what waits for the user's approval."""

from typing import Literal

from pydantic import Field

from silkline.protocol.base import Model
from silkline.protocol.patches import FileDiff

USUAL_PORT = 8779
McpPower = Literal["sandbox", "edits", "tests", "console"]
McpProgram = Literal["claude", "codex", "opencode"]


class McpSettings(Model):
    enabled: bool = True
    http: bool = False  # whether `port` is opened; `silkline mcp` does without it
    port: int = Field(default=USUAL_PORT, ge=1, le=65535)


class McpClient(Model):
    id: str
    name: str  # as it calls itself
    transport: Literal["stdio", "http"]
    granted: list[McpPower] = []
    has_session: bool = True  # without one, it may have left unseen


class McpApproval(Model):
    id: str
    client: str  # its name
    power: McpPower
    wish: str  # follows "wants to": "edit and save `a.py`"
    code: str = ""
    diffs: list[FileDiff] = []
    note: str = ""
    can_grant: bool  # False for a client whose leaving cannot be noticed


class McpEdit(Model):
    """One that an agent made, and that can be undone."""

    id: str
    client: str
    label: str


class McpDoor(Model):
    """The HTTP port, while it is wanted."""

    url: str = ""
    token: str = ""
    problem: str = ""


class McpSetup(Model):
    program: McpProgram
    label: str
    where: str  # what to do with the snippet
    snippet: str


class McpReply(Model):
    setups: list[McpSetup] = []


class McpChanged(Model):
    type: Literal["mcp"] = "mcp"
    settings: McpSettings
    door: McpDoor
    clients: list[McpClient]
    approvals: list[McpApproval]  # oldest first
    edits: list[McpEdit]  # newest first


class ApprovalWaiting(Model):
    """For an editor host, which brings the panel into view."""

    type: Literal["approval_waiting"] = "approval_waiting"


class ListMcpSetups(Model):
    type: Literal["list_mcp_setups"] = "list_mcp_setups"


class ConfigureMcp(Model):
    type: Literal["configure_mcp"] = "configure_mcp"
    settings: McpSettings


class AnswerApproval(Model):
    type: Literal["answer_approval"] = "answer_approval"
    approval: str
    answer: Literal["no", "once", "grant"]  # a grant covers that power until the client disconnects


class RevokeGrants(Model):
    type: Literal["revoke_grants"] = "revoke_grants"
    client: str


class UndoAgentEdit(Model):
    type: Literal["undo_agent_edit"] = "undo_agent_edit"
    edit: str


class LaunchAgent(Model):
    type: Literal["launch_agent"] = "launch_agent"
    program: McpProgram


McpCommand = ListMcpSetups | ConfigureMcp | AnswerApproval | RevokeGrants | UndoAgentEdit | LaunchAgent
McpEvent = McpChanged | ApprovalWaiting
