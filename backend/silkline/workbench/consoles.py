"""The consoles that are watched: the editor's own, running kernels that the user picks, and a Jupyter Server's."""

import asyncio
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from jupyter_core.paths import jupyter_runtime_dir

from silkline.kernels.transports import Route
from silkline.kernels.transports.connection_file import ByFile
from silkline.kernels.transports.relay import ByHost, Relay, Send
from silkline.kernels.watch import KernelWatch
from silkline.protocol.errors import NotFound, SilklineError
from silkline.protocol.host import HostConsole, KernelMessage
from silkline.protocol.messages import Console, RunningKernel
from silkline.workbench.background import Background
from silkline.workbench.board import Board
from silkline.workbench.fixing import Fixing
from silkline.workbench.watched import Origin, Watched

if TYPE_CHECKING:
    from silkline.kernels.jupyter_server import JupyterServer

ERRORS_REMEMBERED = 1000


class Consoles:
    def __init__(self, board: Board, fixing: Fixing, background: Background) -> None:
        self._board = board
        self._fixing = fixing
        self._background = background
        self._watched: dict[str, Watched] = {}
        self._told: deque[tuple[str, int]] = deque(maxlen=ERRORS_REMEMBERED)

    def follow(self, consoles: list[HostConsole], tell_host: Send) -> None:
        """Watches these of the editor's consoles, and no others of its."""
        files = {_connection_file(console) for console in consoles}
        for key, one in list(self._watched.items()):
            if one.origin == "picked" and _connection_file(one.about) in files:
                self._drop(key)
        self._keep("editor", consoles, _editors_route)
        self._relay_through(tell_host)
        self._fixing.follow_renamed({key: path for console in consoles for key, path in console.notebooks.items()})

    def forget_host(self) -> None:
        self._relay_through(None)

    def take(self, message: KernelMessage) -> None:
        if (one := self._watched.get(message.console)) and one.relay:
            one.relay.take(message)

    def follow_server(self, server: "JupyterServer") -> None:
        from silkline.kernels.server_kernels import ServerKernels
        from silkline.kernels.transports.websocket import ByServer

        def on_kernels(labels: dict[str, str]) -> None:
            consoles = [HostConsole(id=key, label=label) for key, label in labels.items()]
            self._keep("server", consoles, lambda console: ByServer(server, console.id))

        def on_problem(problem: SilklineError | None) -> None:
            self._board.note(str(problem or f"The Jupyter Server at {server.base} is back."), failed=bool(problem))

        self._board.note(f"Watching the kernels at {server.base}")
        self._background.start(ServerKernels(server, on_kernels, on_problem).follow())

    def is_editors(self, console_id: str) -> bool:
        return self._watched[console_id].origin == "editor"

    async def running(self) -> list[RunningKernel]:
        from silkline.kernels.discovery import running_kernels

        return [
            found.kernel.model_copy(update={"attached": self._is_watching(found.connection_file)})
            for found in await asyncio.to_thread(running_kernels)
        ]

    async def attach(self, kernel_id: str) -> None:
        from silkline.kernels.discovery import running_kernels

        found = next((one for one in await asyncio.to_thread(running_kernels) if one.kernel.id == kernel_id), None)
        if found is None:
            raise NotFound("That kernel is no longer running.", "Pick another one.")
        if self._is_watching(found.connection_file):
            return
        label = f"{found.kernel.label} in {Path(found.kernel.folder).name or found.kernel.folder}"
        twins = sum(one.about.label.startswith(label) for one in self._watched.values())
        label += f" ({twins + 1})" if twins else ""
        about = HostConsole(id=kernel_id, label=label, connection_file=str(found.connection_file))
        self._add(about, "picked", ByFile(found.connection_file))
        self._board.note(f"Watching {label}")
        self.show()

    def detach(self, console_id: str) -> None:
        if console_id in self._watched and self._watched[console_id].origin == "picked":
            self._drop(console_id)
            self.show()

    def pick(self, console_id: str | None) -> str:
        """That console, or with None the active one. Where none is active, the one that was added last."""
        if console_id is not None and console_id not in self._watched:
            raise NotFound(f"Console {console_id} is no longer open.", "Choose another console.")
        if not self._watched:
            raise NotFound("No console is connected.", "Open one in the editor, or pick a kernel in the panel.")
        active = (key for key, one in self._watched.items() if one.about.active)
        return console_id or next(active, next(reversed(self._watched)))

    def probe(self, console_id: str) -> KernelWatch:
        if console_id not in self._watched:
            raise NotFound("That console is no longer watched.")
        return self._watched[console_id].watch

    async def close(self) -> None:
        await asyncio.gather(*(one.watch.close() for one in self._watched.values()))

    def show(self) -> None:
        consoles = [
            Console(
                id=key,
                label=one.about.label,
                state=one.watch.state or "connecting",
                active=one.about.active,
                detachable=one.origin == "picked",
            )
            for key, one in self._watched.items()
        ]
        self._board.set_status(consoles=consoles)

    def _keep(self, origin: Origin, consoles: list[HostConsole], route_to: Callable[[HostConsole], Route]) -> None:
        files = {console.id: _connection_file(console) for console in consoles}
        for key, one in list(self._watched.items()):
            if one.origin == origin and (key not in files or files[key] != _connection_file(one.about)):
                self._drop(key)
        for console in consoles:
            if console.id not in self._watched:
                self._add(console, origin, route_to(console))
            self._watched[console.id].about = console
        self.show()

    def _add(self, about: HostConsole, origin: Origin, route: Route) -> None:
        one = self._watched[about.id] = Watched(about, origin, self._board, self._fixing, self._background)
        one.start(route, self.show, self._told)

    def _relay_through(self, tell_host: Send | None) -> None:
        for one in self._watched.values():
            if one.relay:
                one.relay.use(tell_host)

    def _is_watching(self, connection_file: Path) -> bool:
        return any(_connection_file(one.about) == connection_file for one in self._watched.values())

    def _drop(self, key: str) -> None:
        one = self._watched.pop(key)
        if one.relay:
            one.relay.stop()  # now, since another kernel may be relayed under the same id
        self._background.start(one.watch.close())


def _connection_file(console: HostConsole) -> Path | None:
    """Under Jupyter Server, the runtime folder is the server's."""
    if console.jupyter_kernel:
        return Path(jupyter_runtime_dir(), f"kernel-{console.jupyter_kernel}.json")
    return Path(console.connection_file) if console.connection_file else None


def _editors_route(console: HostConsole) -> Route:
    file = _connection_file(console)
    return ByFile(file) if file and not console.jupyter_kernel else ByHost(Relay(console.id), file)
