"""The plugin that Spyder loads."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import spyder  # type: ignore[import-untyped]
from qtpy.QtGui import QIcon
from spyder.api.config.decorators import on_conf_change  # type: ignore[import-untyped]
from spyder.api.plugins import Plugins, SpyderDockablePlugin  # type: ignore[import-untyped]

from silkline_spyder.pane import Pane
from silkline_spyder.support import why_unsupported

if TYPE_CHECKING:
    from silkline_spyder.host import Host


class SilklinePlugin(SpyderDockablePlugin):  # type: ignore[misc]
    NAME = "silkline"
    REQUIRES = [Plugins.Editor, Plugins.IPythonConsole]
    OPTIONAL = [Plugins.Projects, Plugins.WorkingDirectory, Plugins.Shortcuts, Plugins.StatusBar]
    TABIFY = [Plugins.VariableExplorer, Plugins.Help]
    WIDGET_CLASS = Pane
    CONF_SECTION = NAME
    CONF_FILE = False

    host: Host | None = None

    @staticmethod
    def get_name() -> str:
        return "Silkline"

    @staticmethod
    def get_description() -> str:
        return "Names the cause of an error, offers a fix and checks it in a sandbox."

    @classmethod
    def get_icon(cls) -> QIcon:
        icon: QIcon = cls.create_icon("bug")
        return icon

    def on_initialize(self) -> None:
        self._first_start = self.get_conf("first_time", True)  # Spyder clears it when it places the pane

    def on_mainwindow_visible(self) -> None:
        if self._first_start:
            self.get_widget().toggle_view(True)
        reason = why_unsupported(spyder.__version__, sys.version_info[:2])
        if reason is not None:
            self.get_widget().show_notice("Silkline cannot run in this Spyder", reason)
            return
        from silkline_spyder.host import Host  # it relies on the versions just checked

        self.host = self.host or Host(self)
        self.host.start()

    def update_font(self) -> None:
        if self.host is not None:
            self.host.state.touch()

    @on_conf_change(section="appearance")  # type: ignore[untyped-decorator]
    def _follow_colours(self, _options: object) -> None:
        self.update_font()  # the same message has both

    def on_close(self, cancelable: bool = False) -> None:
        if self.host is not None:
            self.host.stop()
