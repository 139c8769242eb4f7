"""What tells the server to stop."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress

CLOSING_SECONDS = 10
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def stop_event(watch_stdin: bool) -> asyncio.Event:
    """Is set by a signal and, with `watch_stdin`, when the program that started this one has gone."""
    loop = asyncio.get_running_loop()
    event = asyncio.Event()

    def stop(*_: object) -> None:
        end_soon()
        with suppress(RuntimeError):  # the loop has ended already
            loop.call_soon_threadsafe(event.set)

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number.name != "SIGHUP":  # respects nohup
            signal.signal(number, stop)
    if watch_stdin:
        threading.Thread(target=_wait_for_end, args=(take_stdin(), stop), daemon=True).start()
    return event


def end_soon() -> None:
    """Even if the loop is stuck, or closing hangs."""
    timer = threading.Timer(CLOSING_SECONDS, os._exit, [1])
    timer.daemon = True
    timer.start()


def take_stdin() -> int:
    """Keeps the pipe from child processes: on Windows they hang while it is being read."""
    pipe = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _wait_for_end(pipe: int, stop: Callable[[], None]) -> None:
    with suppress(OSError):  # a broken pipe is an end too
        while os.read(pipe, 4096):
            pass
    stop()
