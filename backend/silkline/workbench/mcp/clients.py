"""The connected agents, and the approvals that they wait for."""

import asyncio
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from silkline.protocol.errors import NotFound, Refused
from silkline.protocol.mcp import AnswerApproval, ApprovalWaiting, McpApproval, McpClient, McpPower
from silkline.workbench.parts import Parts

ANSWER_SECONDS = 45  # some clients give up on a call after a minute, and need not say so
LONGEST_NAME = 40


@dataclass(eq=False)
class Client:
    name: str
    transport: Literal["stdio", "http"]
    allowed: Collection[McpPower] = ()  # by the user's command line, for when there is no panel
    has_session: bool = True  # whether its leaving is noticed
    folder: Path | None = None  # the one that `silkline mcp` was started for
    granted: set[McpPower] = field(default_factory=set)
    id: str = field(default_factory=lambda: secrets.token_hex(6))

    def __post_init__(self) -> None:
        # It goes into prose, where it must not pass for Silkline's own words or code.
        plain = "".join(one for one in self.name[:LONGEST_NAME] if one.isalnum() or one in " ._-")
        self.name = plain.strip() or "An agent"

    def describe(self) -> McpClient:
        return McpClient.model_validate(vars(self) | {"granted": sorted(self.granted)})


class Approve(Protocol):
    async def __call__(self, power: McpPower, wish: str, **shown: Any) -> None:
        """`Approvals.require` for one client."""


@dataclass(frozen=True)
class Waiting:
    approval: McpApproval
    client: Client
    answer: asyncio.Future[bool]


class Approvals:
    def __init__(self, parts: Parts, show: Callable[[], None]) -> None:
        self.waiting: dict[str, Waiting] = {}
        self._parts = parts
        self._show = show

    async def require(self, client: Client, power: McpPower, wish: str, **shown: Any) -> None:
        """Returns only on a yes. The question is withdrawn as soon as the call ends, for whatever reason."""
        if not self._parts.panels:
            if power in client.allowed:
                return
            raise Refused(
                "This needs the user's approval, and no Silkline panel is open.",
                f"Ask the user to open the panel, or to start `silkline mcp` with `--allow {power}`.",
            )
        if power in client.granted:
            return
        key, answer = secrets.token_hex(8), asyncio.get_running_loop().create_future()
        approval = McpApproval(
            id=key, client=client.name, power=power, wish=wish, can_grant=client.has_session, **shown
        )
        self.waiting[key] = Waiting(approval, client, answer)
        self._show()
        if self._parts.host:
            self._parts.host.tell(ApprovalWaiting())
        try:
            is_approved = await asyncio.wait_for(answer, ANSWER_SECONDS)
        except TimeoutError:
            self._parts.board.note(f"{client.name} asked to {wish}, but had no answer. Nothing was done.", failed=True)
            advice = "Ask the user to watch Silkline's panel, then call again."
            raise Refused(f"Nobody answered in {ANSWER_SECONDS} seconds, so nothing was done.", advice) from None
        finally:
            del self.waiting[key]
            self._show()
        if not is_approved:
            raise Refused("The user said no, so nothing was done.", "Ask them what they want instead.")
        self._parts.board.note(f"You allowed {client.name} to {wish}")

    def answer(self, command: AnswerApproval) -> None:
        waiting = self.waiting.get(command.approval)
        if waiting is None or waiting.answer.done():
            raise NotFound("The agent is no longer waiting for this, so nothing was done.")
        if command.answer == "grant" and waiting.approval.can_grant:
            waiting.client.granted.add(waiting.approval.power)
        waiting.answer.set_result(command.answer != "no")

    def refuse_all(self) -> None:
        for waiting in self.waiting.values():
            if not waiting.answer.done():
                waiting.answer.set_result(False)
