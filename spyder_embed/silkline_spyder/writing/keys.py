"""The keys and other events of an editor, as they bear on ghost text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from qtpy.QtCore import QEvent, QObject, Qt
from qtpy.QtGui import QKeyEvent, QKeySequence
from qtpy.QtWidgets import QAction, QApplication
from spyder.api.plugins import Plugins  # type: ignore[import-untyped]
from spyder.config.manager import CONF  # type: ignore[import-untyped]

from silkline_spyder.editors import Editors
from silkline_spyder.writing.ghost import ALL, LINE, WORD, Ghost

Type = QEvent.Type
_KEYS = (Type.ShortcutOverride, Type.KeyPress)
_LAYOUT = (Type.Resize, Type.FontChange, Type.StyleChange, Type.Hide)
_OF_INTEREST = frozenset([*_KEYS, *_LAYOUT, Type.FocusOut, Type.InputMethod])


class _Neighbours(QObject):
    """What the editor is not told of: Esc in Spyder's list, and a click on a fold's arrow, which moves the lines."""

    def __init__(self, ghost: Ghost) -> None:
        super().__init__(ghost)
        self._ghost = ghost

    def eventFilter(self, _widget: Any, event: Any) -> bool:
        kind = event.type()
        if kind == Type.MouseButtonPress or (kind == Type.KeyPress and event.key() == Qt.Key.Key_Escape):
            self._ghost.dismiss()
        return False


class Keys(QObject):
    def __init__(self, plugin: Any, editors: Editors, ghost: Ghost) -> None:
        super().__init__(plugin)
        self._ghost = ghost
        self._neighbours = _Neighbours(ghost)
        self._shortcuts = plugin.get_plugin(Plugins.Shortcuts, error=False)
        editors.add_action("Suggest code", partial(ghost.ask, manual=True), keys="Ctrl+Shift+Space")
        self._fixed: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Tab: partial(ghost.accept, ALL),
            Qt.Key.Key_Escape: ghost.dismiss,
        }
        self._chosen: dict[QAction, Callable[[], None]] = {
            self._shortcut("accept word of suggestion", "Alt+Right"): partial(ghost.accept, WORD),
            self._shortcut("accept line of suggestion", "Alt+Shift+Right"): partial(ghost.accept, LINE),
            self._shortcut("next suggestion", "Alt+]"): ghost.cycle,
        }
        editors.for_each(self._watch)

    def _shortcut(self, name: str, default: str) -> QAction:
        """It only holds the keys. They have their own context, since they win over the editor's while text shows."""
        action = QAction(name, self)
        action.setShortcut(QKeySequence(CONF.get("shortcuts", f"silkline/{name}", default)))
        if self._shortcuts is not None:
            self._shortcuts.register_shortcut(action, "silkline", name, add_shortcut_to_tip=False)
        return action

    def _watch(self, editor: Any) -> None:
        editor.installEventFilter(self)
        for widget in (editor.completion_widget, editor.folding_panel):
            widget.installEventFilter(self._neighbours)
        editor.sig_key_pressed.connect(partial(self._on_key, editor))  # also those that Spyder's list passes on

    def _on_key(self, editor: Any, event: QKeyEvent) -> None:
        text = event.text()
        if text == "\r" or (text and text.isprintable()):
            self._ghost.typed(editor)

    def eventFilter(self, editor: Any, event: Any) -> bool:
        kind, ghost = event.type(), self._ghost
        if kind not in _OF_INTEREST:
            return False
        if kind == Type.InputMethod:
            if event.preeditString():
                ghost.leave(editor)
            elif event.commitString():
                ghost.typed(editor)
        elif ghost.place is None or ghost.place.editor is not editor:
            return False
        elif kind in _KEYS:
            return self._take(editor, event)
        elif kind in _LAYOUT or QApplication.focusWidget() is not editor.completion_widget:
            ghost.leave(editor)
        return False

    def _take(self, editor: Any, event: QKeyEvent) -> bool:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        pressed = QKeySequence(int(getattr(modifiers, "value", modifiers)) | event.key())  # a flag in Qt 6
        if pressed.isEmpty():  # it would equal a shortcut that the user has cleared
            return False
        # A call's tip takes the press of Esc, so only Qt's question before it is seen here.
        if event.key() == Qt.Key.Key_Escape and (editor.calltip_widget.isVisible() or not self._ghost.suggestions):
            self._ghost.dismiss()
        # Spyder's list may come late, and marked as automatic, so nothing must be left to hold it back.
        if modifiers and pressed == QKeySequence(CONF.get_shortcut("editor", "code completion")):
            self._ghost.dismiss()
        if not self._ghost.suggestions:
            return False
        respond = next((one for action, one in self._chosen.items() if action.shortcut() == pressed), None)
        if respond is None and not modifiers:
            respond = self._fixed.get(event.key())
        if respond is None:
            return False
        event.accept()
        if event.type() == Type.KeyPress:
            respond()
        return True
