"""Settles who goes first, ghost text or Spyder's own list. A list that the user asks for always opens."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from qtpy.QtCore import QTimer

if TYPE_CHECKING:
    from silkline_spyder.writing.ghost import Ghost

LONGEST_HOLD_MS = 1500  # a slow model must not keep the list away


class Popup:
    def __init__(self, ghost: Ghost) -> None:
        self._ghost = ghost
        self._held: Callable[[], None] | None = None

    def watch(self, editor: Any) -> None:
        # Spyder has no signal before its list opens, and by then the list has taken the keyboard.
        widget = editor.completion_widget
        widget.show_list = partial(self._show_list, editor, widget.show_list)

    def gives_way(self, editor: Any, manual: bool) -> bool:
        """Whether a suggestion may show now. If so, the list is closed, and one that was held back is dropped."""
        widget = editor.completion_widget
        if widget.isVisible():
            if not manual and (self._ghost.policy == "popup_first" or not widget.automatic):
                return False
            widget.hide()
        self.forget()
        return True

    def release(self) -> None:
        """The model had nothing, so a list that was held back for it opens after all."""
        held, self._held = self._held, None
        if held is not None:
            held()

    def forget(self) -> None:
        self._held = None

    def _show_list(self, editor: Any, show: Callable[..., None], items: Any, position: int, automatic: bool) -> None:
        ghost = self._ghost
        if automatic and ghost.place is not None and ghost.place.editor is editor:
            if ghost.suggestions and ghost.policy != "popup_first":
                return
            if ghost.policy == "ghost_first" and ghost.expects_answer:
                held = self._held = partial(show, items, position, automatic)
                QTimer.singleShot(LONGEST_HOLD_MS, lambda: self.release() if self._held is held else None)
                return
        show(items, position, automatic)
        if not automatic or (ghost.suggestions and editor.completion_widget.isVisible()):
            ghost.leave(editor)
