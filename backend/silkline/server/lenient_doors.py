from pathlib import Path

from silkline.server.address import Address
from silkline.server.mcp.doors import Doors
from silkline.workbench.workbench import Workbench


class LenientDoors(Doors):
    """A backend that cannot announce itself to outside agents, as on a full disk, still serves its panel."""

    def __init__(self, workbench: Workbench, address: Address | None) -> None:
        super().__init__(workbench.mcp, workbench.parts.home, address)
        self._parts = workbench.parts
        self._failed_for: Path | None = None

    def announce(self, project: Path) -> None:
        try:
            if project != self._failed_for:
                super().announce(project)
        except OSError as error:
            self._failed_for = project
            cause = f"Silkline cannot write in {self._parts.home}: {error.strerror}."
            self._parts.board.note(f"{cause} Outside agents will not find it until it is restarted.", failed=True)
