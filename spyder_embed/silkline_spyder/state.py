"""What the backend is told about Spyder: its consoles, project, current file and theme."""

from __future__ import annotations

import os
from typing import Any

from qtpy.QtCore import QObject, Signal  # type: ignore[attr-defined]
from qtpy.QtGui import QFontInfo
from spyder.api.fonts import SpyderFontType  # type: ignore[import-untyped]
from spyder.api.plugins import Plugins  # type: ignore[import-untyped]
from spyder.config.gui import is_dark_interface  # type: ignore[import-untyped]

from silkline_spyder.timers import single_shot
from silkline_spyder.writing.colours import syntax_colours

UNWATCHED = "silkline_unwatched"  # the Qt property of a console that the backend is not told about


class State(QObject):
    changed = Signal()

    def __init__(self, plugin: Any) -> None:
        super().__init__(plugin)
        self._plugin = plugin
        self._consoles = plugin.get_plugin(Plugins.IPythonConsole)
        self._editor = plugin.get_plugin(Plugins.Editor)
        self._projects = plugin.get_plugin(Plugins.Projects, error=False)
        self._directory = plugin.get_plugin(Plugins.WorkingDirectory, error=False)
        self.dark: bool = is_dark_interface()  # Spyder restarts to change it

        # Spyder signals in the middle of a change, and often several times. Look once it is over.
        self._settle = single_shot(self, self.changed)

        self._consoles.sig_shellwidget_created.connect(self._follow)
        self._consoles.sig_shellwidget_deleted.connect(self.touch)
        self._consoles.sig_shellwidget_changed.connect(self.touch)
        self._consoles.get_widget().tabwidget.tabBar().sig_name_changed.connect(self.touch)
        for client in self._consoles.get_clients():
            self._follow(client.shellwidget)
        self._editor.sig_codeeditor_changed.connect(self.touch)  # another tab, not another key
        self._editor.sig_file_opened_closed_or_updated.connect(self.touch)
        if self._projects is not None:
            self._projects.sig_project_loaded.connect(self.touch)
            self._projects.sig_project_closed.connect(self.touch)
        if self._directory is not None:
            self._directory.sig_current_directory_changed.connect(self.touch)

    def touch(self, *_: object) -> None:
        self._settle.start(0)

    def folder(self) -> str:
        project = self._projects and self._projects.get_active_project_path()
        folder: str = project or (self._directory and self._directory.get_workdir()) or ""
        return folder if os.path.isdir(folder) else os.path.expanduser("~")

    def message(self) -> dict[str, Any]:
        theme = {
            "dark": self.dark,
            "font_size": QFontInfo(self._plugin.get_font(SpyderFontType.Interface)).pixelSize(),
            "code_font": self._plugin.get_font(SpyderFontType.Monospace).family(),
            "syntax": syntax_colours(self.dark),
        }
        return {
            "type": "host_state",
            "name": "Spyder",
            "project": self.folder(),
            "has_project": bool(self._projects and self._projects.get_active_project_path()),
            "current_file": self._editor.get_current_filename() or None,
            "theme": theme,
            "consoles": self._watched_consoles(),
        }

    def shell_of(self, console: str) -> Any:
        return next((one.shellwidget for one in self._consoles.get_clients() if _id_of(one) == console), None)

    def _follow(self, shell: Any) -> None:
        shell.sig_config_spyder_kernel.connect(self.touch)  # after a restart, which changes the connection file
        self.touch()

    def _watched_consoles(self) -> list[dict[str, Any]]:
        active = self._consoles.get_current_client()
        by_kernel: dict[str, dict[str, Any]] = {}  # consoles that share a kernel would show each error twice
        for client in self._consoles.get_clients():
            # A remote console's file is for the other end of a tunnel, if it has one. It is relayed instead.
            is_remote = client.hostname is not None
            file = "" if is_remote else client.connection_file
            if (file or is_remote) and not client.property(UNWATCHED):
                console = {"id": _id_of(client), "label": client.get_name(), "connection_file": file, "active": False}
                by_kernel.setdefault(file or _id_of(client), console)["active"] |= client is active
        return list(by_kernel.values())


def _id_of(client: Any) -> str:
    return "{int_id}/{str_id}".format_map(client.id_)
