"""A notebook that is open in the scripted editor, and whose cells run in a real kernel as JupyterLab runs them."""

from contextlib import asynccontextmanager
from itertools import count

from silkline.protocol import messages as m
from silkline.protocol.cells import Cell, cell_address
from silkline.protocol.host import HostConsole, HostState
from silkline.workbench.workbench import Workbench
from tests.kernels.consoles import IPYKERNEL, started, until
from tests.workbench.desk import Desk


class Notebook(Desk):
    def __init__(self, folder, workbench, console):
        super().__init__(folder, workbench, console)
        self.path = str(folder / "analysis.ipynb")
        self.cells = self.editor.open_notebooks[self.path] = []
        self._ids, self._counts = count(), count(1)

    async def attach(self, notebooks=None, **state):
        notebooks = notebooks or {"own": self.path}
        about = HostConsole(id="1", label="analysis.ipynb", connection_file=str(self.console.file), notebooks=notebooks)
        self.editor.client.receive(HostState(name="Lab", project=str(self.folder), consoles=[about], **state))
        await until(lambda: [one.state for one in self.panel.status.consoles] == ["idle"])

    def add(self, text, kind="code"):
        self.cells.append(Cell(id=f"id{next(self._ids)}", text=text, kind=kind))
        return self.cells[-1].id

    def cell(self, cell_id):
        return next(cell for cell in self.cells if cell.id == cell_id)

    def address(self, cell_id):
        return cell_address(self.path, cell_id)

    async def run(self, cell_id):
        client, cell = self.console.client, self.cell(cell_id)
        content = {"code": cell.text, "silent": False, "store_history": True}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        client.shell_channel.send(request)
        shown = await self.console.shown(request["header"]["msg_id"])
        cell.execution_count = next(self._counts)
        return shown

    async def run_new(self, *texts):
        ids = [self.add(text) for text in texts]
        for cell_id in ids:
            await self.run(cell_id)
        return ids

    async def fail_in(self, cell_id):
        """The card, once it has been tied to the notebook."""
        before = max((card.time for card in self.panel.cards.values()), default=0)
        await self.run(cell_id)
        await until(lambda: self.panel.cards and self.panel.card.time > before)
        await until(lambda: ".ipynb" in self.panel.card.error.location.label)
        await self.workbench.parts.fixing.find_cells(self.workbench.parts.board.entry(self.panel.card.id))
        return self.panel.card

    async def jump(self, card, location):
        self.editor.opened.clear()
        await self.panel.do(m.Jump(card=card.id, location=location))
        await until(lambda: self.editor.opened)
        return self.editor.opened[0]


@asynccontextmanager
async def open_notebook(folder):
    workbench = Workbench(folder, None, lambda: None)
    await workbench.start()
    try:
        async with started(IPYKERNEL, folder) as console:
            yield Notebook(folder, workbench, console)
    finally:
        await workbench.close()
