"""Marks an error's failing line and its origin, with the cause on hover, until the text changes."""

from __future__ import annotations

import os
import re
from typing import Any

from qtpy.QtCore import QEvent, QObject
from qtpy.QtGui import QColor, QTextCharFormat, QTextCursor
from qtpy.QtWidgets import QToolTip
from spyder.utils.palette import SpyderPalette  # type: ignore[import-untyped]

from silkline_spyder.buffers import text_of
from silkline_spyder.editors import Editors
from silkline_spyder.status import as_tip
from silkline_spyder.timers import single_shot

KEY = "silkline_marks"
TINT = 0.22
_CODE = re.compile(r"`([^`]+)`")

Mark = dict[str, Any]


class Marks(QObject):
    def __init__(self, editors: Editors) -> None:
        super().__init__(editors)
        self._editors = editors
        self._marks: list[Mark] = []
        # A new editor gets its text after it is announced.
        self._settle = single_shot(self, lambda: self.show(self._marks))
        editors.for_each(lambda _: self._settle.start(0) if self._marks else None)

    def show(self, marks: list[Mark]) -> None:
        self._marks = marks
        for editor in self._editors.all():
            if old := editor.findChild(Marked):
                old.remove()
            path = os.path.normcase(os.path.realpath(editor.filename))
            own = [mark for mark in marks if os.path.normcase(os.path.realpath(mark["path"])) == path]
            lines = editor.document().findBlockByNumber
            if own := [mark for mark in own if lines(mark["line"] - 1).text().strip() == mark["code"]]:
                Marked(editor, own, self)

    def drop(self, marks: list[Mark]) -> None:
        self._marks = [mark for mark in self._marks if mark not in marks]


class Marked(QObject):
    """The marks in one editor."""

    def __init__(self, editor: Any, marks: list[Mark], owner: Marks) -> None:
        super().__init__(editor)
        self.marks = marks
        self._editor, self._owner = editor, owner
        self._size, self._text = editor.document().characterCount(), text_of(editor)
        editor.set_extra_selections(KEY, [self._decoration(mark) for mark in marks])
        editor.viewport().installEventFilter(self)
        editor.textChanged.connect(self._on_change)

    def remove(self) -> None:
        self._editor.textChanged.disconnect(self._on_change)
        self._editor.viewport().removeEventFilter(self)
        self._editor.clear_extra_selections(KEY)
        self.setParent(None)

    def eventFilter(self, viewport: Any, event: Any) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return False
        editor = self._editor
        block = editor.cursorForPosition(event.pos()).block()
        area = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).toRect()
        tips = [mark["tip"] for mark in self.marks if mark["line"] == block.blockNumber() + 1]
        if not tips or event.pos().y() > area.bottom():
            return False
        editor.hide_tooltip()  # Spyder's own, for the word under the mouse
        QToolTip.showText(event.globalPos(), _CODE.sub(r"<code>\1</code>", as_tip(tips[0])), viewport, area)
        return True

    def _on_change(self) -> None:
        # Colouring the text again signals a change too.
        if self._editor.document().characterCount() != self._size or text_of(self._editor) != self._text:
            self._owner.drop(self.marks)
            self.remove()

    def _decoration(self, mark: Mark) -> Any:
        block = self._editor.document().findBlockByNumber(mark["line"] - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + block.text().index(mark["code"]))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        is_failing, styles = mark["kind"] == "failing", QTextCharFormat.UnderlineStyle
        colour = QColor(SpyderPalette.COLOR_ERROR_2 if is_failing else SpyderPalette.COLOR_WARN_2)
        tint = QColor(colour)
        tint.setAlphaF(TINT)
        style = styles.WaveUnderline if is_failing else styles.DotLine
        return self._editor.get_selection(cursor, background_color=tint, underline_color=colour, underline_style=style)
