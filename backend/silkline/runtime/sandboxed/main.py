"""A warm process from start to end. On Linux it forks for each job; elsewhere it is a spare, used once."""

from __future__ import annotations

import _thread
import functools
import gc
import importlib
import os
import queue
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from .. import service
from ..channel import Channel
from . import bytecode, execute, hooks, libraries, preload, redirect
from .endings import describe, refusal_behind
from .guard import Guard, refuse
from .scratch import Scratch

if sys.platform == "linux":
    from .linux import confine, forks, seccomp


def serve(at_start: set[str]) -> NoReturn:
    """Standard input and output are the channel. Standard error is where a spare's job prints."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    output = os.dup(2)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1:
        os.dup2(nowhere, descriptor)
    setup = channel.receive() or os._exit(0)
    hooks.install()
    libraries.adapt()
    guard = Guard()
    os.dup2(nowhere, 2)
    channel.send(_warm_up(setup, guard))
    if sys.platform == "linux" and setup["requests"] is not None:
        os.close(output)
        channel.close()
        connection, output = forks.fork_on_request(socket.socket(fileno=setup["requests"]))
        channel = Channel.over_socket(connection)
        receive = channel.receive
    else:
        receive = _receive_in_background(channel)
    os.dup2(output, 1)
    os.close(output)
    job = receive() or os._exit(0)
    Host(setup, job, channel, receive, guard).run(at_start)


def _warm_up(setup: dict[str, Any], guard: Guard) -> dict[str, Any]:
    sys.path[:] = [entry for entry in setup["sys_path"] or sys.path if preload.is_library_folder(entry)]
    stamps = {folder: os.stat(folder).st_mtime_ns for folder in sys.path if os.path.isdir(folder)}
    if sys.platform == "linux" and setup["layer"] != "guard":
        seccomp.cut_off_network()
    guard.install()
    guard.writable = [setup["bytecode"]]
    _use(Scratch(setup["folder"], []))
    preload.preload(setup["imports"])
    if sys.platform == "linux" and setup["layer"] == "bubblewrap":
        confine.name_loaded_libraries()
    gc.freeze()  # a job's collections would otherwise go through all this, and in a fork copy every page
    gc.enable()
    redirect.use(None)
    sys.dont_write_bytecode = True
    return {"pid": os.getpid(), "stamps": stamps}


def _use(scratch: Scratch) -> None:
    temporary = os.path.join(scratch.folder, "tmp")
    os.mkdir(temporary)
    os.environ["TMPDIR"] = temporary
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None
    redirect.use(scratch)


def _receive_in_background(channel: Channel) -> Callable[[], dict[str, Any] | None]:
    """A spare has no parent of ours to end it, so it listens for the backend's end even during a job."""
    messages: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def listen() -> None:
        while message := channel.receive():
            messages.put(message)
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    _thread.start_new_thread(listen, ())  # unknown to `threading`, so the job finds itself alone
    return messages.get


class Host:
    """Sets the process up for one job, and tells the backend how that ended."""

    def __init__(
        self,
        setup: dict[str, Any],
        job: dict[str, Any],
        channel: Channel,
        receive: Callable[[], dict[str, Any] | None],
        guard: Guard,
    ) -> None:
        self.guard = guard
        self.layer: str = setup["layer"]
        self._setup, self._job, self._channel, self._receive = setup, job, channel, receive
        self._stdout: Any = sys.stdout
        self._output = os.dup(1)  # the job may close its own
        self._process = os.getpid()

    def run(self, at_start: set[str]) -> NoReturn:
        asked = self._job["driver"]
        # It is loaded before the project's modules come within reach.
        driver = asked and importlib.import_module(f"..{asked['module']}", __package__)
        try:
            self._prepare(at_start)
        except OSError as error:
            self._end("crashed", reason=f"The sandbox could not be set up: {error}.")
        if driver:
            driver.drive(asked["request"], self._job, self)
        raised = execute.execute(self._job, self.block)
        self.leave_if_forked(failed=raised is not None)
        if raised is None:
            self._end("finished")
        if refusal := refusal_behind(raised, self.layer):
            self._end(refusal[0], reason=refusal[1])
        self.stay("raised", functools.partial(service.answer, raised), error=describe(raised))

    @property
    def is_forked(self) -> bool:
        return os.getpid() != self._process

    def leave_if_forked(self, failed: bool) -> None:
        """A fork of the job that comes to the job's end has nothing to report."""
        if self.is_forked:
            self._flush()
            os._exit(int(failed))

    def stay(self, status: str, answer: Callable[[dict[str, Any]], dict[str, Any]], **details: object) -> NoReturn:
        """Reports the job's end, then answers questions until the backend has no more."""
        self._report(status, **details)
        self.guard.block = refuse  # an answer may look for a secret file, and must go on without it
        while request := self._receive():
            self._channel.send(answer(request))
        os._exit(0)

    def _prepare(self, at_start: set[str]) -> None:
        job, setup = self._job, self._setup
        scratch, overlaid = job["scratch"], list[str]()
        if sys.platform == "linux":
            scratch, overlaid = confine.confine(setup["layer"], job, [setup["folder"], setup["bytecode"]])
        bytecode.use_cache(job["bytecode"])
        os.chdir(job["cwd"])
        sys.path[:] = job["sys_path"] or [os.path.dirname(job["main_file"] or ""), *sys.path]
        sys.argv = job["argv"] or [job["main_file"] or ""]
        sys.path_importer_cache.pop("", None)
        if preload.is_anything_overridden(job["texts"], at_start):
            if setup["imports"]:
                self._end("overridden")
            preload.forget_modules(at_start)
        hooks.replace_texts(job["texts"])
        libraries.seed_everything()
        for name in "setsid", "setpgid", "setpgrp":  # so that killing the group kills the whole tree
            if hasattr(os, name):
                setattr(os, name, lambda *_: None)
        self._stdout.reconfigure(encoding="utf-8", line_buffering=True)
        self.guard.hidden, self.guard.writable, self.guard.block = job["hidden"], overlaid, self.block
        _use(Scratch(scratch, overlaid))

    def block(self, reason: str) -> NoReturn:
        """Ends the job on the spot, so that no `except` can carry on as if the effect had happened."""
        self._end("blocked", reason=reason)

    def _end(self, status: str, **details: object) -> NoReturn:
        try:
            self._report(status, **details)
        finally:
            os._exit(0)

    def _report(self, status: str, **details: object) -> None:
        self._flush()
        os.write(self._output, self._job["end_mark"].encode())
        self._channel.send({"status": status, **details})

    def _flush(self) -> None:
        for stream in sys.stdout, self._stdout:
            with suppress(Exception):  # the job may have closed or replaced it
                stream.flush()
