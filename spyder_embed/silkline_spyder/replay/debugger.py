"""Spyder's own debugger: whether it is running, and starting it on a replay's call."""

from __future__ import annotations

from typing import Any

from qtpy.QtCore import QObject, Signal  # type: ignore[attr-defined]
from spyder.api.plugins import Plugins  # type: ignore[import-untyped]
from spyder.config.manager import CONF  # type: ignore[import-untyped]
from spyder.utils.misc import get_python_executable  # type: ignore[import-untyped]

from silkline_spyder.state import UNWATCHED
from silkline_spyder.timers import single_shot


class Debugger(QObject):
    """That of the current console, which is the one that Spyder's stepping keys go to."""

    changed = Signal()

    def __init__(self, plugin: Any) -> None:
        super().__init__(plugin)
        self.is_running = False
        self._consoles = plugin.get_plugin(Plugins.IPythonConsole)
        self._consoles.sig_shellwidget_created.connect(self._follow)
        self._consoles.sig_shellwidget_changed.connect(self._look)
        for client in self._consoles.get_clients():
            self._follow(client.shellwidget)

    def _follow(self, shell: Any) -> None:
        shell.sig_pdb_state_changed.connect(self._look)
        shell.sig_prompt_ready.connect(self._look)
        self._look()

    def _look(self, *_: object) -> None:
        shell = self._consoles.get_current_shellwidget()
        if self.is_running != (shell is not None and shell.is_debugging()):
            self.is_running = not self.is_running
            self.changed.emit()


def start_debugger(plugin: Any, message: dict[str, Any]) -> None:
    consoles = plugin.get_plugin(Plugins.IPythonConsole).get_widget()
    client = consoles.create_new_client(
        given_name=f"Debug {message['title']}",
        initial_cwd=message["folder"],
        path_to_custom_interpreter=None if message["python"] == _usual_python() else message["python"],
    )
    consoles.toggle_view(True)
    if client is None:  # Spyder 6.0 could not start the kernel, and says why in the new tab
        return
    client.setProperty(UNWATCHED, True)  # its fakes and guard would mislead whatever asks it about the user's Python
    shell = client.shellwidget

    def call(_: object) -> None:
        # The code is long, so it is kept out of the console and its history.
        shell.silent_execute(f"_silkline_debug = lambda: eval({message['code']!a}, {{}})")
        shell.execute("_silkline_debug()")

    def call_if_ready() -> None:
        if shell.spyder_kernel_ready and shell._prompt_html is not None:
            soon.timeout.disconnect()
            shell.call_kernel(callback=call).get_syspath()  # answered once the debugger's settings have arrived

    # The first prompt and the kernel's set-up come in either order, and each is signalled before it is over.
    soon = single_shot(shell, call_if_ready)
    shell.sig_prompt_ready.connect(soon.start)
    shell.sig_config_spyder_kernel.connect(soon.start)


def _usual_python() -> Any:
    """Spyder keeps a kernel of it ready. Naming an interpreter makes Spyder stop to check it."""
    is_spyders_own = CONF.get("main_interpreter", "default")
    return get_python_executable() if is_spyders_own else CONF.get("main_interpreter", "executable")
