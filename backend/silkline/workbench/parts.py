"""What the workbench's features share, and what each of them provides."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from silkline.protocol.locks import current_locks
from silkline.protocol.messages import ServerMessage, Status
from silkline.sandbox.sandbox import Sandbox
from silkline.store.settings import SettingsStore
from silkline.workbench.background import Background
from silkline.workbench.board import Board
from silkline.workbench.consoles import Consoles
from silkline.workbench.fixing import Fixing
from silkline.workbench.host import Host
from silkline.workspace.workspace import Workspace

if TYPE_CHECKING:
    from silkline.assist.tools.context import Recording


@dataclass
class Parts:
    home: Path
    python: str  # for the user's code, where no console says otherwise
    board: Board
    background: Background
    settings: SettingsStore
    workspace: Workspace
    sandbox: Sandbox
    fixing: Fixing
    consoles: Consoles
    panels: int = 0  # how many are connected
    host: Host | None = None  # the editor, while one is connected
    recording: "Recording | None" = None  # that of the replay

    @classmethod
    def assemble(cls, home: Path, folder: Path, python: str) -> "Parts":
        board, locks = Board(Status(project=str(folder), layer="guard")), current_locks()
        board.set_status(os_sandbox_locked=locks.require_os_sandbox, allowed_endpoints=locks.allowed_endpoints)
        background = Background(lambda text: board.note(text, failed=True))
        settings, workspace, sandbox = SettingsStore(home), Workspace(home), Sandbox(home)
        fixing = Fixing(board, workspace, sandbox, settings, background)
        consoles = Consoles(board, fixing, background)
        return cls(home, python, board, background, settings, workspace, sandbox, fixing, consoles)

    @property
    def project(self) -> Path:
        return Path(self.board.status.project)

    async def close(self) -> None:
        self.board.remove(list(self.board.entries))
        await self.consoles.close()
        await self.background.close()
        await self.sandbox.close()


class Feature(Protocol):
    """A group of use cases with its own commands. It tells panels of changes through `Board.tell`."""

    commands: Any  # their classes, as a union

    async def start(self) -> None:
        """The server waits for this, so slow work goes to the background."""

    def catch_up(self) -> list[ServerMessage]:
        """The feature's whole state, for a panel that has just connected."""

    async def carry_out(self, command: Any) -> dict[str, Any]:
        """Returns the fields of the reply."""

    async def close(self) -> None: ...
