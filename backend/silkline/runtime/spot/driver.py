"""One recorded run from start to end. However it ends, the process stays to answer questions."""

from __future__ import annotations

import os
import sys
import threading
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, NoReturn

from .. import capture
from ..fakes.stopped import stopped_call
from ..privacy import mask
from ..sandboxed import execute, variables
from ..sandboxed.endings import describe, message_of, refusal_behind
from ..sources import is_user_file
from . import halting, pieces, results
from .calling import MOST_ITEMS, Call
from .cells import run_cells
from .loading import Importer
from .outside import Outside

if TYPE_CHECKING:
    from ..sandboxed.main import Host


def drive(request: dict[str, Any], job: dict[str, Any], host: Host) -> NoReturn:
    _Run(request, job, host).run()


class _Run:
    def __init__(self, request: dict[str, Any], job: dict[str, Any], host: Host) -> None:
        self._request, self._job, self._host = request, job, host
        self._recording = halting.HaltingRecording()
        self._importer = Importer(self._recording, request["folders"])
        self._outside = Outside(self._recording)
        self._ending = threading.Lock()
        self._ender: int | None = None
        self._is_importing = False

    def run(self) -> NoReturn:
        seconds = self._request["seconds"]
        self._host.guard.block = self._block
        if self._request["fakes"]:
            self._outside.fake(self._request["values"], self._request["also_fake"])
        else:
            variables.withhold(self._job["withheld"], self._block)
        halting.after(seconds, lambda: self._stop("timeout", f"The code ran for over {seconds:g} seconds."))
        if self._request["function"]:
            self._run_function(self._request["function"])
        namespace = execute.make_main(self._job, self._block)
        for source, shifts in self._request["shifts"].items():
            capture.renumber(source, shifts)
        run_piece = pieces.prepare(self._job, namespace, self._importer)
        self._start()
        error = execute.run_pieces(self._job, run_piece)
        self._halt()
        if error:
            self._fail("raised", error)
        self._stay("returned")

    def _run_function(self, function: dict[str, Any]) -> NoReturn:
        namespace = execute.make_main({**self._job, "state": None}, self._block)
        try:
            self._is_importing = True
            if function["cells"]:
                run_cells(function["cells"], self._job, namespace, self._recording)
            else:
                namespace = vars(self._importer.load(function["module"], function["path"], function["kept"]))
            call = Call(eval(function["callee"], namespace), function["kind"])
            self._is_importing = False
        except BaseException as error:
            self._halt()
            what = f"{os.path.basename(function['path'])} could not be imported with {sys.executable}"
            self._fail("import_failed", error, reason=mask(f"{what}: {type(error).__name__}: {message_of(error)}"))
        self._add_arguments(call, function["arguments"], namespace)
        self._start()
        try:
            value = call.make()
        except BaseException as error:
            self._halt()
            self._fail("raised", error, kind=call.kind)
        self._halt()
        value = self._outside.settle(value)
        reason = f"Only its first {MOST_ITEMS:,} items were taken." if call.is_cut else ""
        described = {"value": results.shown(value), "expectations": results.expectations(value)}
        self._stay("returned", kind=call.kind, items_cut=call.is_cut, reason=reason, **described)

    def _add_arguments(self, call: Call, arguments: list[dict[str, Any]], namespace: dict[str, Any]) -> None:
        copied: dict[str, Any] = {}
        for one in arguments:
            try:
                if one["is_live"] and not copied:
                    capture.restore(self._job["state"], copied, namespace)
                scope = copied if one["is_live"] else self._outside.scope_for(one["expression"], namespace)
                call.add(one["name"], one["passing"], eval(one["expression"], scope))
            except BaseException as error:
                self._halt()
                reason = f"The input for `{one['name']}` could not be made."
                self._fail("raised", error, failed_input=one["name"], reason=reason)

    def _start(self) -> None:
        self._recording.start()
        self._outside.note_output()

    def _block(self, reason: str) -> NoReturn:
        if self._host.is_forked or self._ender == threading.get_ident():  # the latter, in a result's `__repr__`
            self._host.block(reason)
        places = [(frame.f_code.co_filename, line) for frame, line in walk_stack(sys._getframe())]
        source, line = next((place for place in places if is_user_file(place[0])), (None, None))
        where = f" ({os.path.basename(source)}, line {line})." if source else "."
        self._stop("blocked", reason.rstrip(".") + where, stopped_call=stopped_call())

    def _stop(self, outcome: str, reason: str, **details: object) -> NoReturn:
        self._halt()
        stage = " That was while the file was being imported." if self._is_importing else ""
        self._stay(outcome, reason=reason + stage, **details)

    def _halt(self) -> None:
        """The first thread to get here ends the run. Any other waits for good."""
        self._host.leave_if_forked(failed=False)
        self._ending.acquire()
        self._ender = threading.get_ident()
        self._recording.halt()

    def _fail(self, outcome: str, error: BaseException, **details: object) -> NoReturn:
        if refusal := refusal_behind(error, self._host.layer):
            self._stay("blocked", reason=refusal[1])
        found, kind = describe(error), type(error)
        source, line = found["frames"][-1] if found["frames"] else (None, None)
        described = {"type": found["type"], "message": mask(found["message"]), "source": source, "line": line}
        self._stay(outcome, error={**described, "module": kind.__module__, "qualname": kind.__qualname__}, **details)

    def _stay(self, outcome: str, **details: object) -> NoReturn:
        result = {"outcome": outcome, **self._recording.summary(), **self._outside.account(), **details}
        self._host.stay("finished", self._answer, result=result)

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"result": {"answer": self._recording.query(request.pop("op"), **request)}}
        except (ValueError, TypeError) as error:
            return {"result": {"refusal": str(error)}}
        except Exception as error:
            return {"failure": f"The recording could not be read: {type(error).__name__}: {error}"}
