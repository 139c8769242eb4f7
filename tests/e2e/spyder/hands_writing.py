"""Ghost text, the right-click actions and the marks, as a user sees them. These run inside Spyder."""

from concurrent.futures import Future

import spyder
from qtpy import API_NAME
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QHelpEvent, QInputMethodEvent, QTextCursor, QWheelEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QToolTip
from spyder.api.plugin_registration.registry import PLUGIN_REGISTRY
from spyder.config.manager import CONF


def _host():
    return PLUGIN_REGISTRY.get_plugin("silkline").host


def _editor():
    return PLUGIN_REGISTRY.get_plugin("editor").get_current_editor()


def _overlays():
    found = (child for editor in _host().editors.all() for child in editor.children())
    return [one for one in found if type(one).__module__ == "silkline_spyder.writing.overlay" and one.isVisible()]


def set_completions(**settings):
    done = Future()
    _host().link.request({"type": "change_completions_settings", "settings": settings}, done.set_result)
    return done


def go_to(line, column=None):
    """With no column, to the line's end."""
    editor = _editor()
    cursor = QTextCursor(editor.document().findBlockByNumber(line - 1))
    if column is None:
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
    else:
        cursor.setPosition(cursor.position() + column)
    editor.setTextCursor(cursor)
    editor.setFocus()


def ghost_text():
    return "".join(one.text for one in _overlays())


def awaits_suggestion():
    ghost = _host().writing.ghost
    return ghost._after_key.isActive() or (ghost.place is not None and not ghost.suggestions)


def completion_status():
    status = _host().writing.status
    return status.label_value.text() if status is not None and status.isVisible() else ""


def click_completion_status():
    QTest.mouseClick(_host().writing.status, Qt.MouseButton.LeftButton)


def line_top(line):
    editor = _editor()
    block = editor.document().findBlockByNumber(line - 1)
    return round(editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top())


def strip_of_editor(top, height):
    """The pixels of these rows of the text area."""
    editor = _editor()
    view = editor.viewport().geometry()
    image = editor.grab().toImage()
    return [
        image.pixel(x, view.top() + y) for y in range(top, top + height) for x in range(view.left(), view.right() // 2)
    ]


def click_editor(y):
    editor = _editor()
    point = editor.viewport().pos() + QPoint(30, y)
    target = editor.childAt(point)
    QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=target.mapFrom(editor, point))


def turn_wheel():
    point, none = QPointF(5, 5), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    event = QWheelEvent(point, point, QPoint(), QPoint(0, -120), *none, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(_overlays()[0], event)


def compose(preedit="", commit=""):
    """As an input method does."""
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(_editor(), event)


def wrap_lines(on):
    _editor().toggle_wrap_mode(on)


def popup_is_open():
    return _editor().completion_widget.isVisible()


def answer_popup_request(*names):
    """As Spyder's language server does, some time after a key."""
    items = [
        {"label": name, "insertText": name, "filterText": name, "sortText": (0, name), "kind": 6, "provider": "test"}
        | {"documentation": "", "detail": ""}
        for name in names
    ]
    _editor().completion_widget.show_list(items, _editor().textCursor().position(), True)


def set_automatic_popup(on):
    _editor().toggle_automatic_completions(on)


def set_shortcut(context, name, keys):
    """As Preferences does. Gives the conflicts that it would warn of."""
    CONF.set_shortcut(context, name, keys)
    PLUGIN_REGISTRY.get_plugin("shortcuts").apply_shortcuts()
    return [other for where, other, same in CONF.iter_shortcuts() if same == keys and where in (context, "_")]


def marked_code():
    return [one.cursor.selectedText() for one in _editor().get_extra_selections("silkline_marks")]


def hover_over_line(line):
    viewport, point = _editor().viewport(), QPoint(40, line_top(line) + 4)
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
    return QToolTip.text()


def colour_of(kind):
    return CONF.get("appearance", f"{CONF.get('appearance', 'selected')}/{kind}")[0]


def versions():
    return spyder.__version__[:3], API_NAME


def fold(line):
    """Clicks its arrow. False until the language server has said what can be folded."""
    editor = _editor()
    if line in editor.folding_panel.folding_regions:
        editor.folding_panel._mouse_over_line = line  # as a move of the mouse sets it
        QTest.mouseClick(editor.folding_panel, Qt.MouseButton.LeftButton, pos=QPoint(5, line_top(line) + 5))
    return not editor.document().findBlockByNumber(line).isVisible()


def hidden_lines():
    document = _editor().document()
    return [n + 1 for n in range(document.blockCount()) if not document.findBlockByNumber(n).isVisible()]


def show_call_tip(signature):
    _editor().show_calltip(signature)


def set_scheme(name):
    CONF.set("appearance", "selected", name)
