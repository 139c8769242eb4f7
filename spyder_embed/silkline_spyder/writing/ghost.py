"""Asks for suggestions as the user types, and keeps the one on show. There is one at most, in the focused editor."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from qtpy.QtCore import QObject
from qtpy.QtGui import QTextCursor
from qtpy.QtWidgets import QApplication

from silkline_spyder.buffers import replace_as_one_step
from silkline_spyder.timers import single_shot
from silkline_spyder.writing.overlay import Overlay
from silkline_spyder.writing.popup import Popup

if TYPE_CHECKING:
    from silkline_spyder.host import Host

BEFORE, AFTER = 12_000, 4_000  # characters; the cost of a key does not grow with the file
ALL, WORD, LINE = (re.compile(one) for one in (r"(?s).*", r"\s*(?:\w+|[^\w\s]+)?", r"\s*.*"))


@dataclass
class Place:
    """A cursor that has been asked about."""

    editor: Any
    position: int
    size: int  # of the document

    @classmethod
    def of(cls, editor: Any) -> Place:
        return cls(editor, editor.textCursor().position(), editor.document().characterCount())


class Ghost(QObject):
    def __init__(self, plugin: Any, host: Host) -> None:
        super().__init__(plugin)
        self.suggestions: list[str] = []  # the first is on show
        self.place: Place | None = None  # of those, or of the request that is under way
        self._host = host
        self._status: dict[str, Any] | None = None
        self._typed_in: Any = None
        self._after_key = single_shot(self, self._on_typed)
        self._popup = Popup(self)
        host.editors.for_each(self._watch)

    @property
    def policy(self) -> str:
        return self._status["settings"]["popup"] if self._status else "popup_first"

    @property
    def expects_answer(self) -> bool:
        return self.place is not None and self._status is not None and self._status["state"] in ("ready", "generating")

    def follow(self, status: dict[str, Any] | None) -> None:
        self._status = status
        if status is None or status["settings"]["mode"] == "off":
            self.dismiss()

    def typed(self, editor: Any) -> None:
        """Spyder may yet add a bracket or an indent, so this looks once the key has been dealt with."""
        if self._status and self._status["settings"]["mode"] == "automatic":
            self._typed_in = editor
            self._after_key.start(0)

    def ask(self, editor: Any, manual: bool = False) -> None:
        self._forget()
        if not _can_complete(editor):
            return
        if manual:
            editor.ensureCursorVisible()  # Tab must never accept what cannot be seen
        self.place = Place.of(editor)
        self._host.link.request(self._command(self.place, manual), partial(self._on_reply, self.place, manual))

    def accept(self, part: re.Pattern[str]) -> None:
        if self.place is None or not self.suggestions:
            return
        editor, position = self.place.editor, self.place.position
        text = part.findall(self.suggestions[0])[0]
        replace_as_one_step(editor.document(), [(position, position, text)])
        editor.ensureCursorVisible()
        editor._last_key_pressed_text = ""  # or Spyder would open its list, as if this had been typed

    def cycle(self) -> None:
        """Only where there is no other suggestion is the model asked for some."""
        if len(self.suggestions) > 1:
            self._show(self.suggestions[1:] + self.suggestions[:1])
        elif self.place is not None:
            self._host.link.request(self._command(self.place, manual=True), partial(self._on_others, self.place))

    def dismiss(self) -> None:
        """Until the next typing."""
        self._after_key.stop()
        if self.place is not None and not self.suggestions:
            self._host.link.request({"type": "cancel_completion"}, lambda _: None)
        self._forget()

    def leave(self, editor: Any) -> None:
        if self.place is not None and self.place.editor is editor:
            self.dismiss()

    def _command(self, place: Place, manual: bool) -> dict[str, Any]:
        return {
            "type": "complete",
            "path": place.editor.filename,
            "before": _text(place.editor, max(0, place.position - BEFORE), place.position),
            "after": _text(place.editor, place.position, min(place.position + AFTER, place.size - 1)),
            "open_files": self._host.editors.plugin.get_filenames(),
            "manual": manual,
        }

    def _watch(self, editor: Any) -> None:
        self._popup.watch(editor)
        editor.cursorPositionChanged.connect(partial(self._on_change, editor))
        editor.selectionChanged.connect(partial(self._on_change, editor))
        editor.textChanged.connect(partial(self._on_change, editor))
        for bar in (editor.verticalScrollBar(), editor.horizontalScrollBar()):
            bar.actionTriggered.connect(lambda _: self.leave(editor))  # the user's own scrolling
            bar.valueChanged.connect(lambda _: self._on_scroll(editor))

    def _on_scroll(self, editor: Any) -> None:
        """Typing at the window's edge scrolls too, and then the suggestion moves along."""
        if self.place is None or self.place.editor is not editor:
            return
        if not editor.viewport().rect().contains(editor.cursorRect().center()):
            self.dismiss()
        elif self.suggestions:
            Overlay.of(editor).hide()
            self._show(self.suggestions)

    def _on_typed(self) -> None:
        editor, self._typed_in = self._typed_in, None
        if not self.suggestions and editor is self._host.editors.current():
            self.ask(editor)

    def _on_change(self, editor: Any) -> None:
        old = self.place
        if old is None or old.editor is not editor:
            return
        new = Place.of(editor)
        if editor.textCursor().hasSelection():
            self._give_up()
        elif new != old:
            is_insertion = new.position - old.position == new.size - old.size > 0
            typed = _text(editor, old.position, new.position) if is_insertion and self.suggestions else ""
            rests = [one.removeprefix(typed) for one in self.suggestions if typed and one.startswith(typed)]
            if rests and rests[0]:
                self.place = new
                self._show(list(filter(None, rests)))
            else:
                self._give_up()

    def _give_up(self) -> None:
        if self._after_key.isActive():  # the next request ends this one
            self._forget()
        else:
            self.dismiss()

    def _on_reply(self, place: Place, manual: bool, reply: dict[str, Any]) -> None:
        if place is not self.place:
            return
        suggestions = [] if reply["problem"] else reply["completions"]["suggestions"]
        if suggestions and self._popup.gives_way(place.editor, manual):
            self._show(suggestions)
            return
        self.place = None
        self._popup.release()
        if manual and not suggestions:
            self._host.show_problem(reply["problem"] or {"message": "No suggestion here.", "next_step": ""})

    def _on_others(self, place: Place, reply: dict[str, Any]) -> None:
        if place is not self.place:
            return
        offered = [] if reply["problem"] else reply["completions"]["suggestions"]
        if others := [one for one in offered if one not in self.suggestions]:
            self._show(others + self.suggestions)
        elif offered or reply["problem"]:  # and else a second press took its place
            self._host.show_problem(reply["problem"] or {"message": "No other suggestion here.", "next_step": ""})

    def _show(self, suggestions: list[str]) -> None:
        if self.place is not None and suggestions:
            self.suggestions = suggestions
            Overlay.of(self.place.editor).present(suggestions[0])

    def _forget(self) -> None:
        place, shown, self.place, self.suggestions = self.place, self.suggestions, None, []
        self._popup.forget()
        if place is not None and shown:
            Overlay.of(place.editor).hide()


def _can_complete(editor: Any) -> bool:
    cursor = editor.textCursor()
    return (
        editor.is_python_like()
        and QApplication.focusWidget() in (editor, editor.completion_widget)
        and not (editor.isReadOnly() or cursor.hasSelection() or getattr(editor, "extra_cursors", None))
        and not cursor.block().layout().preeditAreaText()
        and not _is_folded(cursor.block())
    )


def _is_folded(block: Any) -> bool:
    """Spyder takes no typing on a fold's first line. A new line there would leave the rest hidden, with no arrow."""
    return any(one.isValid() and not one.isVisible() for one in (block, block.next()))


def _text(editor: Any, start: int, end: int) -> str:
    cursor = QTextCursor(editor.document())
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    # The far end may cut an emoji in two.
    return cursor.selectedText().replace("\u2029", "\n").encode(errors="ignore").decode()
