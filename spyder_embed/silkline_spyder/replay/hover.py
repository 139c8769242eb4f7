"""A tooltip with the value, at the step that shows, of what the pointer rests on."""

from __future__ import annotations

import re
from typing import Any

from qtpy.QtCore import QEvent, QObject, QPoint
from qtpy.QtGui import QMouseEvent
from qtpy.QtWidgets import QToolTip

from silkline_spyder.buffers import characters_before
from silkline_spyder.link import Link
from silkline_spyder.status import as_tip
from silkline_spyder.timers import single_shot

REST_MS = 150  # Spyder asks for a name's documentation after 350
LONGEST_EXPRESSION = 200
_REST_OF_IT = re.compile(r"""\]|\w*["']\]|\w+""")
_EXPRESSION = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.\w+|\[[^\[\]]*\])*$")


def expression_at(line: str, column: int) -> str | None:
    """The name, attribute or item that ends with the word or bracket at this column."""
    rest = _REST_OF_IT.match(line, column)
    found = rest and _EXPRESSION.search(line, max(0, rest.end() - LONGEST_EXPRESSION), rest.end())
    return found[0] if found else None


class Hover(QObject):
    def __init__(self, editor: Any, link: Link) -> None:
        super().__init__(editor)
        self._editor = editor
        self._link = link
        self._place: dict[str, Any] | None = None
        self._point: QPoint | None = None
        self._is_showing = False
        self._rest = single_shot(self, self._look)
        editor.destroyed.connect(lambda: setattr(self, "_point", None))  # a reply may be on its way

    def follow(self, place: dict[str, Any] | None) -> None:
        self._place, self._point = place, None
        self._say("")
        if place is None:
            self._editor.viewport().removeEventFilter(self)
        else:
            self._editor.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._point = None if event.buttons() else event.pos()
            self._rest.start(REST_MS)
        elif event is not None and event.type() == QEvent.Type.Leave:
            self._point = None
        return False

    def _look(self) -> None:
        place, point = self._place, self._point
        if place is None or point is None:
            return
        cursor = self._editor.cursorForPosition(point)  # the nearest gap between characters
        gap, text, line = self._editor.cursorRect(cursor), cursor.block().text(), cursor.blockNumber() + 1
        column = characters_before(text, cursor.positionInBlock()) - (point.x() < gap.left())
        expression = expression_at(text, column) if column >= 0 else None
        if point.y() > gap.bottom():
            self._say("")
        elif column == len(text):
            self._say(place["values"].get(str(line), ""))  # the editor may be too narrow for them
        elif expression and (expression.endswith("]") or not self._editor.in_comment_or_string(cursor)):

            def on_reply(reply: dict[str, Any]) -> None:
                if self._point is point:
                    value = not reply["problem"] and reply["spot"]["value"]
                    self._say(f"{expression} = {value}" if value else "")

            command = {"type": "read_value", "expression": expression, "path": place["path"], "line": line}
            self._link.request(command, on_reply)
        else:
            self._say("")

    def _say(self, text: str) -> None:
        if text and self._point is not None:
            self._editor._timer_mouse_moving.stop()  # or the documentation would cover the value
            self._editor.hide_tooltip()
            viewport = self._editor.viewport()
            QToolTip.showText(viewport.mapToGlobal(self._point), as_tip(text), viewport)
        elif self._is_showing:
            QToolTip.hideText()
        self._is_showing = bool(text)
