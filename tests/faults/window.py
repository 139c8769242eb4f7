"""What one user has open: a backend, its panel and its editor."""

import asyncio

from silkline.protocol import chat as c
from silkline.protocol import messages as m
from silkline.protocol.host import HostConsole, HostState
from silkline.protocol.spot import ReplayChanged
from tests.faults.backend import Backend
from tests.kernels.consoles import until
from tests.workbench.chat.chatting import ChatPanel
from tests.workbench.desk import Editor


class Panel(ChatPanel):
    status = replay = None

    def __init__(self, backend):
        self.on_event = lambda message: None
        super().__init__(backend)

    def _receive(self, message):
        super()._receive(message)
        match message:
            case m.Snapshot():
                self.activity = message.activity
            case ReplayChanged():
                self.replay = message.replay
        self.on_event(message)

    async def attempt(self, command):
        """The reply, or None if the line is lost first."""
        sending = asyncio.create_task(self.send(command))
        await until(lambda: sending.done() or self.client.is_closed)
        await asyncio.wait([sending], timeout=0.02)
        return None if sending.cancel() else sending.result()

    def alerts(self, *words: str) -> bool:
        """Whether the notes that the panel puts in front of the user have all these words."""
        return all(any(one.failed and word in one.text for one in self.activity) for word in words)


class Window:
    def __init__(self, project, variables, console):
        self.project, self._variables, self.console = project, variables, console
        self.buffers, self.notebooks = {}, {}  # the editor's, which outlive a backend

    async def start(self) -> "Window":
        self.backend = await Backend(self.project, self._variables).started()
        await self.connect_panel()
        await self.connect_editor()
        return self

    async def restart(self) -> None:
        """After the backend's death, as Spyder does."""
        await until(lambda: not self.backend.process.is_alive())
        await self.close()
        await self.start()

    async def connect_panel(self) -> None:
        self.panel = Panel(self.backend)
        assert await self.panel.attempt(c.SearchHistory(limit=1)), "The backend did not start"

    async def connect_editor(self) -> None:
        await until(lambda: self.panel.status.host is None)
        self.editor = Editor(self.backend)
        self.editor.buffers, self.editor.open_notebooks = self.buffers, self.notebooks
        about = HostConsole(id="1", label="Console 1/A", connection_file=str(self.console.file))
        self.editor.client.receive(HostState(name="Editor", project=str(self.project), consoles=[about]))
        await until(lambda: self.panel.status.host)

    async def console_is(self, state: str) -> None:
        await until(lambda: [one.state for one in self.panel.status.consoles] == [state])

    def interrupt_next_edit(self, mishap, after_editing: bool) -> None:
        """The mishap comes while the backend waits for the editor's answer."""
        edit = self.editor.edit

        async def interrupted(buffers):
            if after_editing:
                await edit(buffers)
            mishap()
            raise asyncio.CancelledError  # it never answers

        self.editor.edit = interrupted

    async def close(self) -> None:
        self.panel.client.close()
        self.editor.client.close()
        await self.backend.stop()
