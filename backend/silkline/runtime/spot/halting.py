"""Stops a run where it stands. An exception would not do, since the code could catch it and carry on."""

from __future__ import annotations

import _thread
import sys
import threading
from collections.abc import Callable
from traceback import walk_stack
from typing import Any

from ..recorder.recording import Recording

_SETTLE_SECONDS, _MOST_WAITS = 0.1, 100
_RECORDER = Recording.__module__.rpartition(".")[0]


def wait_for_ever(*_: object) -> None:
    threading.Event().wait()


def after(seconds: float, act: Callable[[], None]) -> None:
    """Acts in a thread that `threading` does not know, so the code finds itself alone. `time.sleep` is faked."""

    def wait() -> None:
        threading.Event().wait(seconds)
        act()

    _thread.start_new_thread(wait, ())


class HaltingRecording(Recording):
    def __init__(self) -> None:
        super().__init__()
        self._main = threading.get_ident()

    def halt(self) -> None:
        """Stops recording. Every other thread waits for good at its next step."""
        caller, has_waited = threading.get_ident(), threading.Event()

        def hold_back(entries: Any) -> None:
            if threading.get_ident() != caller:
                has_waited.set()
                wait_for_ever()

        self.divert(hold_back)
        for _ in range(_MOST_WAITS if caller != self._main else 0):
            if has_waited.wait(_SETTLE_SECONDS) or not self._is_main_in_the_recorder():
                break
        self.stop(hold_back)

    def _is_main_in_the_recorder(self) -> bool:
        """Then the log may be half changed, as it is for a second or so while its start is dropped."""
        frames = walk_stack(sys._current_frames()[self._main])
        return any(frame.f_globals.get("__package__") == _RECORDER for frame, _ in frames)
