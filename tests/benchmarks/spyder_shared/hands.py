"""Stopwatches for both panes. These run inside Spyder, beside the functions of the end-to-end tests."""

import time

from qtpy.QtCore import Qt

from tests.benchmarks.spyder_shared.stopwatch import PAGE_STOPWATCH
from tests.e2e.spyder.hands import *  # noqa: F403
from tests.e2e.spyder.hands import plugin, script, shell, window

peer_stamps = []


def peer_text():
    return plugin("code_agent").get_widget().chat_display


def time_page():
    return script(PAGE_STOPWATCH)


def time_peer():
    """Also moves the peer's pane out from behind ours, so that both are on the screen."""
    window().addDockWidget(Qt.LeftDockWidgetArea, plugin("code_agent").dockwidget)
    plugin("code_agent").dockwidget.show()

    def stamp():
        now = time.time()
        if not peer_stamps and "Local diagnosis:" in peer_text().toPlainText():
            peer_stamps.append(now)

    peer_text().textChanged.connect(stamp)


def reset_peer():
    peer_text().clear()
    peer_stamps.clear()


def peer_shown():
    return peer_stamps[0] if peer_stamps else None


def kernel_value(name):
    return shell().get_value(name)
