"""Makes a process that runs a script take signals, and end, as the script alone would."""

import os
import signal
import subprocess
import sys
from typing import NoReturn

RELAYED = ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
WITNESS_SECONDS = 0.1


class SignalRelay:
    """Passes our signals on to a child in our process group, so that it gets each one once.

    Ctrl+C goes to the whole group and `kill PID` to us alone, yet both look the same from here. So an idle
    `cat` stands in the group as a witness: if it dies too, the child has had the signal already.
    """

    def __init__(self, child: "subprocess.Popen[bytes]") -> None:
        self._child = child
        # Windows has only Ctrl+C, which reaches every process of the console.
        self._witness = _start_witness() if os.name == "posix" else None
        numbers = [getattr(signal, name) for name in RELAYED] if self._witness else [signal.SIGINT]
        self._previous = {
            number: signal.signal(number, self._relay)
            for number in numbers
            if signal.getsignal(number) != signal.SIG_IGN  # as under nohup; the child ignores it too
        }

    def close(self) -> None:
        while self._previous:
            signal.signal(*self._previous.popitem())
        if witness := self._witness:
            self._witness = None
            witness.kill()
            witness.communicate()

    def _relay(self, number: int, frame: object) -> None:
        if not (witness := self._witness):
            return
        try:
            witness.wait(WITNESS_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.send_signal(number)
        else:
            self._witness = _start_witness()
            witness.communicate()


def exit_like(returncode: int) -> NoReturn:
    """End this process as the child ended: with its exit code, or by the signal that killed it."""
    if sys.platform != "win32" and returncode < 0:
        sys.stdout.flush()
        sys.stderr.flush()
        if -returncode != signal.SIGKILL:
            signal.signal(-returncode, signal.SIG_DFL)
        signal.raise_signal(-returncode)
    sys.exit(returncode)


def _start_witness() -> "subprocess.Popen[bytes]":
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        ["cat"],
        stdin=subprocess.PIPE,
        stdout=nowhere,
        stderr=nowhere,
        env={"PATH": f"{os.defpath}:{os.getenv('PATH')}"},
    )
