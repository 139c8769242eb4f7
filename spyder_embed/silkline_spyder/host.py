"""The editor host: keeps a backend running, tells it about Spyder, and carries out its requests.

The messages are those of silkline.protocol.host, as plain JSON: pydantic would slow Spyder's start.
"""

from __future__ import annotations

import logging
from typing import Any

from qtpy.QtCore import QObject, QUrl
from spyder.api.plugins import Plugins  # type: ignore[import-untyped]

from silkline_spyder.backend import Backend
from silkline_spyder.buffers import Buffers, Refusal
from silkline_spyder.editors import Editors
from silkline_spyder.link import Link
from silkline_spyder.pane import Pane
from silkline_spyder.relay import Relays
from silkline_spyder.replay.feature import Replay
from silkline_spyder.state import State
from silkline_spyder.writing.feature import Writing

logger = logging.getLogger(__name__)


class Host(QObject):
    def __init__(self, plugin: Any) -> None:
        super().__init__(plugin)
        self._plugin = plugin
        self._pane: Pane = plugin.get_widget()
        self._reported: dict[str, Any] | None = None
        self.buffers = Buffers(plugin.get_plugin(Plugins.Editor))
        self.editors = Editors(plugin)
        self.state = State(plugin)
        self.link = Link(self)
        self.backend = Backend(self, self.state.folder)

        self.state.changed.connect(self._report_state)
        self.link.opened.connect(self._on_link_opened)
        self.link.refused.connect(self.show_problem)
        for kind in ("read_buffers", "read_view", "edit_buffers", "save_buffer", "run_in_console"):
            self.link.subscribe(kind, self._send_answer)
        self.link.subscribe("approval_waiting", lambda _: self._pane.bring_forward())
        self.link.subscribe("open_file", lambda request: self.buffers.show(request["path"], request["line"]))
        self.backend.serving.connect(self._on_serving)
        self.backend.restarting.connect(self._on_restarting)
        self.backend.gave_up.connect(self._on_gave_up)
        self._pane.browser_requested.connect(self._open_browser)

        self._relays = Relays(self, self.link, self.state)
        self.replay = Replay(plugin, self)
        self.writing = Writing(plugin, self)

    def start(self) -> None:
        self._pane.show_notice("Starting Silkline…")
        self.backend.start()

    def stop(self) -> None:
        self.link.close()
        self.backend.stop()

    def _on_serving(self, url: QUrl) -> None:
        self.link.open(url)
        self._pane.show_panel(url, self.state.dark)

    def _on_restarting(self) -> None:
        self.link.close()
        self._pane.show_notice("Silkline stopped, and is starting again…")

    def _on_gave_up(self, reason: str) -> None:
        self.link.close()
        self._pane.show_notice(
            "Silkline stopped, and could not start again",
            "Run “silkline doctor” in a terminal to check the set-up.",
            log=reason,
            button=("Try again", self.start),
        )

    def _on_link_opened(self) -> None:
        self._reported = None
        self._report_state()

    def _report_state(self) -> None:
        if self.link.is_open() and (state := self.state.message()) != self._reported:
            self._reported = state
            self.link.send(state)

    def _open_browser(self) -> None:
        # The backend opens it, in a way that keeps the token out of the browser's command line.
        self.link.request({"type": "open_browser"})

    def show_problem(self, problem: dict[str, Any]) -> None:
        self._plugin.show_status_message(f"Silkline: {problem['message']} {problem['next_step']}", 15_000)

    def _send_answer(self, request: dict[str, Any]) -> None:
        self.link.send({"type": "host_answer", "id": request["id"], **self.answer(request)})

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._carry_out(request)
        except Refusal as refusal:
            return {"problem": refusal.problem}
        except Exception as error:  # the backend is waiting, and shows this in the panel
            logger.exception("Could not carry out %s", request["type"])
            return {"problem": Refusal("failed", f"Spyder's editor failed: {error!r}").problem}

    def _carry_out(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["type"] == "read_buffers":
            return {"buffers": self.buffers.read(request["paths"])}
        if request["type"] == "read_view":
            return {"view": self.buffers.view()}
        if request["type"] == "save_buffer":
            self.buffers.save(request["path"])
        elif request["type"] == "run_in_console":
            run_as_typed(self.state.shell_of(request["console"]), request["code"])
        else:
            self.buffers.edit(request["buffers"])
            if request["buffers"] and self._pane.holds_focus():
                # The user has just applied a fix, so their next Ctrl+Z is meant for that file.
                self.buffers.show(request["buffers"][0]["path"])
        return {}


def run_as_typed(shell: Any, code: str) -> None:
    if shell is None or not shell.spyder_kernel_ready or shell._executing or shell.is_debugging():
        raise Refusal("unavailable", "The console is busy or closed.", "Try when it shows its prompt.")
    typed = shell.input_buffer
    shell.execute(code)
    shell.input_buffer = typed  # it comes back at the next prompt
