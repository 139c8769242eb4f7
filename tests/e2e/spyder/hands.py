"""What a user can do and see in Spyder. These functions run inside it: see inside.py."""

from concurrent.futures import Future
from typing import ClassVar
from unittest import mock

from qtpy.QtCore import QObject, QPoint, Qt, QTimer, QUrl, Slot
from qtpy.QtGui import QDesktopServices, QKeySequence, QTextCursor
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QPlainTextEdit, QPushButton
from spyder.api.plugin_registration.registry import PLUGIN_REGISTRY

from tests.e2e.spyder.hands_remote import *  # noqa: F403
from tests.e2e.spyder.hands_replay import *  # noqa: F403
from tests.e2e.spyder.hands_writing import *  # noqa: F403


def plugin(name):
    return PLUGIN_REGISTRY.get_plugin(name)


def window():
    return plugin("editor").get_main()


def pane():
    return plugin("silkline").get_widget()


def editor():
    return plugin("editor").get_current_editor()


def shell():
    return plugin("ipython_console").get_current_shellwidget()


# The window


def is_up():
    return "editor" in PLUGIN_REGISTRY and not window().is_setting_up


def arrange():
    """With no window manager, nothing else sizes the window or makes it the active one."""
    window().setGeometry(0, 0, 1400, 900)
    window().activateWindow()


def quit_spyder():
    for info in plugin("editor").get_current_editorstack().data:
        info.editor.document().setModified(False)
    QTimer.singleShot(200, window().close)


def internal_errors():
    """What Spyder would offer to report since the last call: it catches each exception that a plugin lets escape."""
    dialog = plugin("internal_console").get_widget().error_dlg
    if dialog is None:
        return ""
    errors, dialog.error_traceback = dialog.error_traceback, ""
    dialog.hide()
    return errors


def press(keys):
    focused = QApplication.focusWidget()
    QTest.keySequence(focused, QKeySequence(keys))


def type_text(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def focused_pane():
    names = [name for name, _ in window().get_dockable_plugins()]
    focused = QApplication.focusWidget()
    return next((name for name in names if plugin(name).get_widget().isAncestorOf(focused)), None)


def raise_pane(name):
    plugin(name).get_widget().toggle_view(True)


def panes_menu():
    menu = plugin("layout").plugins_menu
    menu.render()
    return [action.text() for action in menu.actions()]


def screenshot(path):
    QApplication.primaryScreen().grabWindow(window().winId()).save(path)


def open_project(path):
    plugin("project_explorer").create_project(path)


def close_project():
    plugin("project_explorer").close_project()


# The editor


def open_file(path, line=None):
    plugin("editor").load(path, goto=line, processevents=False)
    # Spyder's language client breaks if a file is closed while it asks for the details of a list's entry.
    editor().resolve_completion_item = lambda item: None


def new_file(text):
    plugin("editor").new(text=text)


def close_files():
    stack = plugin("editor").get_current_editorstack()
    for index in reversed(range(len(stack.data))):
        stack.data[index].editor.document().setModified(False)
        stack.close_file(index, force=True)


def save():
    plugin("editor").get_current_editorstack().save()


def split_editor():
    plugin("editor").get_current_editorstack().sig_split_vertically.emit()


def close_split():
    plugin("editor").get_widget().editorstacks[-1].close_split()


def make_read_only():
    editor().setReadOnly(True)


def buffer():
    return editor().document().toRawText().replace("\u2029", "\n")


def place():
    """The current file, the cursor's line from 1 and column from 0, and the scroll position."""
    cursor = editor().textCursor()
    scroll = editor().verticalScrollBar().value()
    return editor().filename, cursor.blockNumber() + 1, cursor.positionInBlock(), scroll


def select_line(line):
    editor().go_to_line(line)
    editor().moveCursor(QTextCursor.EndOfBlock, QTextCursor.KeepAnchor)


def toggle_breakpoint(line):
    editor().breakpoints_manager.toogle_breakpoint(line)


def breakpoints():
    return [line for line, _ in editor().breakpoints_manager.get_breakpoints()]


# The console


def console_is_idle():
    console = shell()
    return bool(console and console.spyder_kernel_ready and console._prompt_html and not console._executing)


def debugger_is_waiting():
    return shell().is_waiting_pdb_input()


def execute(code):
    """As if typed at the prompt."""
    shell().execute(code)


def set_console_input(text):
    shell().input_buffer = text


def console_text():
    return shell()._control.toPlainText()


def console_name():
    return plugin("ipython_console").get_current_client().get_name()


def connection_file():
    return plugin("ipython_console").get_current_client().connection_file


def new_console():
    plugin("ipython_console").create_new_client()


def close_console():
    plugin("ipython_console").close_client()


def restart_kernel():
    plugin("ipython_console").restart_kernel()


def rename_console(name):
    plugin("ipython_console").get_widget().tabwidget.tabBar().sig_name_changed.emit(name)


# Silkline's pane


def pane_is_visible():
    return not pane().visibleRegion().isEmpty()


def notice():
    labels = [label.text() for label in pane().content.findChildren(QLabel)]
    return "\n".join(labels + [log.toPlainText() for log in pane().content.findChildren(QPlainTextEdit)])


def click_notice(label):
    [button] = [button for button in pane().content.findChildren(QPushButton) if button.text() == label]
    QTest.mouseClick(button, Qt.LeftButton)


def script(source):
    """The value of JavaScript in the page, or None while the pane shows no page."""
    if not hasattr(pane().content, "page"):
        return None
    result = Future()
    pane().content.page().runJavaScript(source, result.set_result)
    return result


def click_page(x, y):
    QTest.mouseClick(pane().content.focusProxy(), Qt.LeftButton, pos=QPoint(round(x), round(y)))


def answer_save_dialog(path):
    """Waits for the dialog that asks where to save, and names this file."""
    timer = QTimer(window())

    def answer():
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            timer.stop()
            name = dialog.findChild(QLineEdit, "fileNameEdit")
            name.setText(path)
            QTest.keyClick(name, Qt.Key_Return)

    timer.timeout.connect(answer)
    timer.start(50)


def page_is_off_the_record():
    return pane().content.page().profile().isOffTheRecord()


def renderer_pid():
    return pane().content.page().renderProcessPid()


def backend_pid():
    return plugin("silkline").host.backend.process.processId()


def host_is_linked():
    return plugin("silkline").host.link.is_open()


def host_state():
    return plugin("silkline").host.state.message()


def reported_state():
    return plugin("silkline").host._reported


def host_answer(request):
    return plugin("silkline").host.answer(request)


def drop_link():
    plugin("silkline").host.link.socket.abort()


def would_follow(url):
    """Whether the page would follow a link to this address."""
    page = pane().content.page()
    return page.acceptNavigationRequest(page.url().resolved(QUrl(url)), page.NavigationTypeLinkClicked, True)


class Browser(QObject):
    """Takes the place of the user's browser, and of whatever opens files."""

    opened: ClassVar[list[str]] = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(url.toString())


def catch_links():
    browser = Browser(pane())
    for scheme in ("http", "https", "file", "mailto"):
        QDesktopServices.setUrlHandler(scheme, browser, "open")


def opened_links():
    return Browser.opened


def start_as_version(version):
    """Starts the plugin again, as if in that version of Spyder."""
    plugin("silkline").on_close()
    plugin("silkline").on_initialize()
    with mock.patch("spyder.__version__", version):
        plugin("silkline").on_mainwindow_visible()


def undock():
    pane().undock_action.trigger()


def dock():
    pane().dock_action.trigger()


def clipboard():
    return QApplication.clipboard().text()
