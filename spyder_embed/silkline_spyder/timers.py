from typing import Any

from qtpy.QtCore import QObject, QTimer


def single_shot(parent: QObject, slot: Any) -> QTimer:
    """A timer that calls `slot`, or emits that signal, once for each start. Starting it again puts that off."""
    timer = QTimer(parent)
    timer.setSingleShot(True)
    timer.timeout.connect(slot)
    return timer
