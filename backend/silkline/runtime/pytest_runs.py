"""Runs the user's own pytest, and writes a line of JSON as each test ends, so that a stopped run keeps its results."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import signal
import sys
import threading
from typing import Any, TextIO

LONGEST_MESSAGE = 2000


class Reporter:
    """A pytest plugin."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, **fields: Any) -> None:
        print(json.dumps(fields), file=self._file, flush=True)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._write_result(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            self._write_result(report)

    def _write_result(self, report: Any) -> None:
        message = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
        self.write(
            test=_encodable(report.nodeid[:LONGEST_MESSAGE]),
            outcome="error" if report.failed and report.when != "call" else report.outcome,
            seconds=getattr(report, "duration", 0),
            message=_encodable(message[-LONGEST_MESSAGE:]),
        )


def main(report_path: str, targets: list[str]) -> None:
    # The watch takes the standard input for itself. On Windows, any other use would hang while it reads.
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    threading.Thread(target=_end_with_backend, args=[pipe], daemon=True).start()
    sys.path[:] = [entry or os.getcwd() for entry in sys.path]  # as `python -m pytest` has it
    with open(report_path, "w", encoding="utf-8") as file:
        reporter = Reporter(file)
        if importlib.util.find_spec("pytest") is None:
            reporter.write(ending="no_pytest")
            return
        arguments = ["--color=no", "--tb=short", *targets]
        reporter.write(ending=int(importlib.import_module("pytest").main(arguments, plugins=[reporter])))


def _end_with_backend(pipe: int) -> None:
    os.read(pipe, 1)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
