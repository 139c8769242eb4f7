"""The keys and menu entries of a replay. It borrows the debugger's keys, which are off while no debugger runs."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from qtpy.QtCore import QObject, Qt
from qtpy.QtGui import QKeySequence
from qtpy.QtWidgets import QShortcut
from spyder.config.manager import CONF  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from silkline_spyder.host import Host


def _step(how: str) -> dict[str, str]:
    return {"type": "step_replay", "how": how}


STOP = "debug stop"
BORROWED = {
    "debug current line": _step("over"),
    "debug step into": _step("forward"),
    "debug step return": _step("out"),
    "debug continue": _step("end"),
    STOP: {"type": "close_replay"},
}


class Stepping(QObject):
    def __init__(self, plugin: Any, host: Host) -> None:
        super().__init__(plugin)
        self._link = host.link
        self._offered = (False, False)

        add = host.editors.add_action
        self._for_steps = [
            add("Step back", lambda _: self._link.request(_step("back_over")), keys="Ctrl+Shift+F10"),
            add("Step back into", lambda _: self._link.request(_step("back")), keys="Alt+Shift+F11"),
            add("Replay to this line", self._seek_line, in_menu=True),
            add("Open in debugger", lambda _: self._link.request({"type": "open_in_debugger"}), in_menu=True),
        ]
        self._for_cases = [
            add("Next edge case", lambda _: self._move_case(1), keys="Alt+PgDown"),
            add("Previous edge case", lambda _: self._move_case(-1), keys="Alt+PgUp"),
        ]

        self._keys = {name: QShortcut(plugin.get_main()) for name in BORROWED}
        for name, key in self._keys.items():
            key.setContext(Qt.ShortcutContext.ApplicationShortcut)
            key.activated.connect(functools.partial(self._link.request, BORROWED[name]))
        self._enable()

    def offer(self, has_replay: bool, can_step: bool) -> None:
        if self._offered != (has_replay, can_step):
            self._offered = (has_replay, can_step)
            self._enable()

    def _enable(self) -> None:
        has_replay, can_step = self._offered
        for action in self._for_steps:
            action.setVisible(can_step)  # which disables it too
        for action in self._for_cases:
            action.setVisible(has_replay)  # a case may have no steps
        for name, key in self._keys.items():
            key.setEnabled(has_replay if name == STOP else can_step)
            if key.isEnabled():
                key.setKey(QKeySequence(CONF.get_shortcut("_", name)))

    def _move_case(self, offset: int) -> None:
        self._link.request({"type": "move_case", "offset": offset})

    def _seek_line(self, editor: Any) -> None:
        line = editor.textCursor().blockNumber() + 1
        self._link.request({"type": "seek_line", "path": editor.filename, "line": line})
