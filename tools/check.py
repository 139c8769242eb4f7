"""Runs all checks, or those named, in .venv. A failure does not stop the later ones."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from tools import ROOT, interpreters, panel
from tools.environment import PYTHON, VENV


def _run(program: str, *arguments: str) -> None:
    path = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    subprocess.run([PYTHON.parent / program, *arguments], cwd=ROOT, env={**os.environ, "PATH": path}, check=True)


def _mypy_for(platform: str) -> None:
    _run("mypy", f"--platform={platform}", f"--cache-dir=.mypy_cache/{platform}", "--exclude=sandboxed/linux/")


def _build() -> None:
    panel.build()
    # An editable install links the code, but has only a copy of this.
    installed = VENV / "share/jupyter/labextensions/silkline"
    shutil.rmtree(installed, ignore_errors=True)
    shutil.copytree(panel.LAB_EXTENSION, installed)


def _pytest() -> None:
    panel.install(for_checks=True)
    if not panel.is_built():
        _build()
    for version in (interpreters.OLDEST, interpreters.NEWEST):
        interpreters.bare_python(version)  # a download must not count against a test's time limit
    _run("pytest", "-q", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup", "--durations=10")


CHECKS: dict[str, Callable[[], None]] = {
    "ruff": partial(_run, "ruff", "check"),
    "format": partial(_run, "ruff", "format", "--check"),
    "mypy": partial(_run, "mypy"),
    "windows": partial(_mypy_for, "win32"),
    "macos": partial(_mypy_for, "darwin"),
    "imports": partial(_run, "lint-imports", "--no-logo"),
    "eslint": partial(panel.run, "lint"),
    "tsc": partial(panel.run, "typecheck"),
    "vitest": partial(panel.run, "test"),
    "build": _build,
    "pytest": _pytest,
}


def _passes(name: str) -> bool:
    print(f"\n== {name}", flush=True)
    start = time.monotonic()
    try:
        CHECKS[name]()
        passed = True
    except subprocess.CalledProcessError:  # the tool has said what is wrong
        passed = False
    print(f"== {name} {'passed' if passed else 'FAILED'} in {time.monotonic() - start:.0f} s", flush=True)
    return passed


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in CHECKS]:
        sys.exit(f"There is no check {unknown[0]!r}. Choose from: {', '.join(CHECKS)}.")
    if failed := [name for name in names or CHECKS if not _passes(name)]:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    print("\nAll checks passed.")


if __name__ == "__main__":
    main(sys.argv[1:])
