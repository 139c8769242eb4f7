"""What IPython and Spyder know about the code that ran: its cells, its editor text and its history."""

from __future__ import annotations

import os
import re
import shlex
import sys
from traceback import walk_tb
from types import TracebackType
from typing import Any

from .sources import file_source, is_user_file, read_source, timed_cell_text, with_plain_line_ends

LONGEST_HISTORY = 1000
_RUN_MAGIC = re.compile(
    r"""get_ipython\(\)\.run_line_magic\('(?:run|runfile|runcell)', ["'].*?(?P<path>(?:[A-Z]:)?/.+?\.py)\b"""
)

# By the cell's place in the history: its id in a notebook, and its text.
_cell_ids: dict[int, tuple[str | None, str]] = {}


def remember_cell(ipython: Any, info: Any) -> None:
    """For IPython's `pre_run_cell`, which comes before the cell is added to the history."""
    if info.store_history:
        cell_id = getattr(info, "cell_id", None)
        place = len(ipython.history_manager.input_hist_raw)
        _cell_ids[place] = cell_id if isinstance(cell_id, str) else None, info.raw_cell


class Shell:
    """The console that ran the failing code. Outside IPython it knows no cells."""

    def __init__(self, traceback: TracebackType | None) -> None:
        module = sys.modules.get("IPython.core.interactiveshell")
        self._ipython = module.InteractiveShell._instance if module else None
        self._spyder = _spyder_run(traceback)
        self._timed = _timed_cell(traceback)

    def source(self, filename: str) -> dict[str, Any]:
        if self._timed and filename.startswith("<timed "):
            return {**self.source(self._timed[0]), "text": self._timed[1]}
        number = getattr(getattr(self._ipython, "compile", None), "_filename_map", {}).get(filename)
        if number is not None:
            return _cell(number, read_source(filename))
        if filename.startswith("<cell "):
            return _cell(filename[6:-1], read_source(filename))
        source = file_source(filename)
        if self._spyder and self._spyder["path"] == source["path"]:
            source["text"] = self._spyder["text"]
        return source

    def unparsed_source(self) -> dict[str, Any] | None:
        """The source of a syntax error that names no file."""
        if self._spyder:
            return self.source(self._spyder["path"])
        cells = self._cells()
        return cells[-1] if cells else None

    def run(self, entry: dict[str, Any], sources: dict[str, Any]) -> dict[str, Any]:
        """How `entry`, the outermost source of the failure, was run. Adds the history to `sources`."""
        run: dict[str, Any] = {
            "kind": "script",
            "passage": {"source": entry["name"]},
            "argv": [entry["name"]],
        }
        if self._spyder:
            run.update(self._spyder["run"])
        elif entry["path"] is None:
            run.update(kind="cell", argv=[""])
        elif self._ipython is None:
            run.update(argv=list(sys.argv))
        if run["kind"] == "cell":
            earlier = self._history_before(entry)
            run["history"] = [{"source": sources.setdefault(one["name"], one)["name"]} for one in earlier]
        return run

    def _history_before(self, entry: dict[str, Any]) -> list[dict[str, Any]]:
        history = []
        files: dict[str, dict[str, Any]] = {}
        for cell in self._cells():
            magic = _RUN_MAGIC.match(cell["text"])
            if magic and magic["path"] not in files:
                files[magic["path"]] = self.source(magic["path"])
            history.append(files[magic["path"]] if magic else cell)
        last = max((i for i, one in enumerate(history) if one["name"] == entry["name"]), default=len(history))
        # Earlier cells of the failing file are found in that file itself.
        return [one for one in history[:last] if one["name"] != entry["name"]]

    def _cells(self) -> list[dict[str, Any]]:
        if self._ipython is None:
            return []
        texts = self._ipython.history_manager.input_hist_parsed[1:][-LONGEST_HISTORY:]
        # IPython versions differ on when the count goes up, and %reset shortens the list.
        count = self._ipython.execution_count
        newest = count if f"_i{count}" in self._ipython.user_ns else count - 1
        return [_cell(number, text + "\n") for number, text in enumerate(texts, newest - len(texts) + 1)]


def _cell(number: object, text: str) -> dict[str, Any]:
    return {"name": f"<cell {number}>", "label": f"In [{number}]", "text": text, "path": None}


def _timed_cell(traceback: TracebackType | None) -> tuple[str, str] | None:
    """The file name of a cell that starts with `%%time`, and the code that it timed."""
    cell = None
    for frame, _ in walk_tb(traceback):
        text = timed_cell_text(frame)
        if cell and text is not None:
            return cell, text
        if is_user_file(frame.f_code.co_filename):
            cell = frame.f_code.co_filename
    return None


def _spyder_run(traceback: TracebackType | None) -> dict[str, Any] | None:
    """Spyder runs the editor's text, saved or not, and its runner's frames still hold that text."""
    frame = traceback.tb_frame if traceback else None
    if frame is None or frame.f_back is None or not frame.f_code.co_filename.endswith("code_runner.py"):
        return None
    given = frame.f_back.f_locals
    if not isinstance(given.get("filename"), str):
        return None
    path = os.path.abspath(given["filename"])
    text = given.get("file_code")
    run: dict[str, Any] = {"passage": {"source": path}}
    if isinstance(given.get("cell_code"), str):
        # Blank lines stand in for all that is above the cell.
        cell = with_plain_line_ends(given["cell_code"]).rstrip("\n")
        run["passage"].update(first_line=len(cell) - len(cell.lstrip("\n")) + 1, last_line=cell.count("\n") + 1)
        run.update(kind="cell", argv=[""])
    else:
        run.update(kind="cell" if given.get("current_namespace") else "script")
        run.update(argv=[path, *shlex.split(given.get("args") or "")])
        run.update(folder=os.path.abspath(given["wdir"]) if isinstance(given.get("wdir"), str) else None)
    return {
        "path": path,
        "text": with_plain_line_ends(text) if isinstance(text, str) else read_source(path),
        "run": run,
    }
