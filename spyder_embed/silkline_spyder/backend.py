"""Runs the backend process, and starts it again when it dies."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from qtpy.QtCore import QObject, QProcess, QProcessEnvironment, QUrl, Signal  # type: ignore[attr-defined]
from spyder.utils.misc import get_python_executable  # type: ignore[import-untyped]

from silkline_spyder.timers import single_shot

RESTART_DELAYS_MS = (200, 1000, 3000)
STEADY_SECONDS = 60  # a backend that lived this long has all its restarts back
START_LIMIT_MS = 60_000
EXIT_LIMIT_MS = 3000
KEPT_STDERR_BYTES = 2000


class Backend(QObject):
    serving = Signal(QUrl)  # the page's address, with the token
    restarting = Signal()
    gave_up = Signal(str)  # the reason

    def __init__(self, parent: QObject, folder: Callable[[], str]) -> None:
        super().__init__(parent)
        self._folder = folder
        self._deaths = 0
        self._launched = 0.0
        self._stderr = b""
        self._relaunch = single_shot(self, self._launch)
        self._start_limit = single_shot(self, self._on_slow_start)

        environment = QProcessEnvironment.systemEnvironment()
        environment.remove("PYTHONPATH")  # Spyder too keeps the user's modules from shadowing its own
        environment.insert("PYTHONIOENCODING", "utf-8")
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setWorkingDirectory(os.path.expanduser("~"))  # Windows locks a working directory
        self.process.readyReadStandardOutput.connect(self._on_stdout)
        self.process.readyReadStandardError.connect(self._on_stderr)
        self.process.finished.connect(self._on_exit)
        self.process.errorOccurred.connect(self._on_error)

    def start(self) -> None:
        self._deaths = 0
        self.process.blockSignals(False)
        self._launch()

    def stop(self) -> None:
        """For Spyder's exit. It waits a moment, because Qt would kill the backend while that cleans up."""
        self._relaunch.stop()
        self._start_limit.stop()
        self.process.blockSignals(True)
        self.process.closeWriteChannel()  # a hosted backend exits when its stdin closes
        if not self.process.waitForFinished(EXIT_LIMIT_MS):
            self.process.kill()

    def _launch(self) -> None:
        self._stderr = b""
        self._launched = time.monotonic()
        self._start_limit.start(START_LIMIT_MS)
        serve = ["serve", self._folder(), "--port", "0", "--no-browser", "--hosted"]
        # python.exe in place of pythonw.exe: Qt hides its console, and the backend's children share that one.
        self.process.start(get_python_executable(), ["-P", "-m", "silkline", *serve])

    def _on_stdout(self) -> None:
        while self.process.canReadLine():
            url = QUrl(bytes(self.process.readLine()).decode(errors="replace").strip())
            # Python's own start-up files may print first.
            if self._start_limit.isActive() and url.query().startswith("token="):
                self._start_limit.stop()
                self.serving.emit(url)

    def _on_stderr(self) -> None:
        self._stderr = (self._stderr + self.process.readAllStandardError().data())[-KEPT_STDERR_BYTES:]

    def _on_slow_start(self) -> None:
        self._stderr += f"\nIt did not start within {START_LIMIT_MS // 1000} seconds.".encode()
        self._deaths = len(RESTART_DELAYS_MS)
        self._launched = time.monotonic()  # a long wait is not a steady run
        self.process.kill()

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # the one failure that has no `finished`
            self._on_death(f"{self.process.program()} could not be run: {self.process.errorString()}")

    def _on_exit(self, code: int, status: QProcess.ExitStatus) -> None:
        crashed = status == QProcess.ExitStatus.CrashExit
        how = "It crashed or was killed." if crashed else f"It exited with code {code}."
        self._on_death(f"{self._stderr.decode(errors='replace').strip()}\n{how}".strip())

    def _on_death(self, reason: str) -> None:
        self._start_limit.stop()
        if time.monotonic() - self._launched > STEADY_SECONDS:
            self._deaths = 0
        if self._deaths == len(RESTART_DELAYS_MS):
            self.gave_up.emit(reason)
            return
        self._relaunch.start(RESTART_DELAYS_MS[self._deaths])
        self._deaths += 1
        self.restarting.emit()
