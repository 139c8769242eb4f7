"""What the tools may reach during one request.

A tool's result is fit to send to the model. What these members give is not: it is the user's own text and values.
"""

from dataclasses import dataclass
from typing import Any, Protocol

from silkline.protocol.cards import Card
from silkline.protocol.cells import Cell
from silkline.protocol.evidence import Evidence
from silkline.protocol.host import EditorView
from silkline.protocol.messages import Console
from silkline.protocol.probe import Probe
from silkline.protocol.runs import RunResult
from silkline.workspace.policy import Policy


@dataclass(frozen=True)
class Failure:
    card: Card
    evidence: Evidence


class LiveConsole(Probe, Protocol):
    def output(self) -> tuple[int, str]:
        """How many characters of its output have been dropped, and the text since then."""


class Recording(Protocol):
    result: RunResult

    async def query(self, name: str, **arguments: Any) -> Any: ...

    async def opening_step(self) -> int: ...


class ToolContext(Protocol):
    may_see_values: bool
    files_read: dict[str, str]  # by absolute path: the whole, unredacted text of each file shown in this request

    @property
    def policy(self) -> Policy:
        """Its `root` is the folder that paths are relative to."""

    async def read(self, path: str) -> tuple[str, str]:
        """A file's absolute path and text, from its buffer if it is open. It obeys the policy, and counts as read.

        A cell is named by its address or label, and the label of a new cell gives a new address and no text.
        """

    async def cells(self, path: str) -> tuple[str, list[Cell]]:
        """A notebook's absolute path and cells, likewise, but none counts as read."""

    async def buffers(self) -> dict[str, str]:
        """The text of every open file."""

    async def opened(self, paths: list[str] | None = None) -> tuple[dict[str, str], dict[str, list[Cell]]]:
        """The same, and the cells of the open notebooks, in one question to the editor."""

    async def editor(self) -> EditorView | None:
        """None where no editor is connected."""

    def consoles(self) -> list[Console]: ...

    def console(self, shell_id: str | None = None) -> LiveConsole:
        """By default the pinned console, or else the active one. Raises NotFound or Unavailable."""

    def failure(self, card: str | None = None, shell_id: str | None = None) -> Failure:
        """By default the error that the request is about, or else the latest. Raises NotFound."""

    async def act(self, name: str, given: Any) -> Any:
        """The result of a tool that does more than look. Raises Refused unless an outside agent asks."""

    def recording(self) -> Recording:
        """That of the replay. Raises NotFound."""

    def redact(self, text: str) -> str:
        """Puts placeholders where secrets are. Lines keep their numbers, and redacting twice changes nothing."""

    def restore(self, text: str) -> str:
        """Puts the secrets back into text from the model. Raises BadInput for a placeholder that is not known."""
