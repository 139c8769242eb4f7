"""A real Spyder in its own process, on its own display and with its own home, and a remote control for it."""

import contextlib
import functools
import json
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

HERE = Path(__file__).parent
PYTHON = os.environ.get("SILKLINE_TEST_SPYDER_PYTHON", sys.executable)
CALL_SECONDS = 60


def wait_for(condition, what, seconds=60):
    """Returns the condition's first true value. `what` describes the failure, and may be a function."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(0.05)
    return value


def end(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@contextlib.contextmanager
def virtual_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


class Spyder:
    """Each function of the module `hands` is a method of this class, and runs inside Spyder."""

    def __init__(
        self,
        home,
        display,
        *,
        python=PYTHON,
        arguments=(),
        settings=(),
        environment=None,
        hands="tests.e2e.spyder.hands",
        paths=(),
        hidden_plugins=(),
    ):
        self.home = home
        self.log = home / "spyder.log"
        self._connection, theirs = multiprocessing.Pipe()
        options = {
            "descriptor": theirs.fileno(),
            "hands": hands,
            "paths": [str(path) for path in (HERE.parents[2], *paths)],
            "hidden_plugins": hidden_plugins,
            "settings": settings,
            "arguments": arguments,
        }
        inherited = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        own = {
            "HOME": str(home),
            "DISPLAY": display,
            "LANG": "C.UTF-8",
            "SILKLINE_HOME": str(home / "silkline"),
            "SILKLINE_FIND_OLLAMA": "0",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        as_root = {"QTWEBENGINE_DISABLE_SANDBOX": "1"} if os.geteuid() == 0 else {}
        with theirs, self.log.open("w") as log:
            self.process = psutil.Popen(
                [python, "-P", HERE / "inside.py", json.dumps(options)],
                cwd=home,
                env=inherited | own | as_root | (environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
            )

    def __enter__(self):
        try:
            wait_for(self.is_up, "Spyder's window", 120)
            self.arrange()
            self.wait_for_prompt()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            end([self.process, *self.process.children(recursive=True)])
            self.process.wait()
        self._connection.close()

    def __getattr__(self, name):
        return functools.partial(self._call, name)

    def _call(self, name, *args, **kwargs):
        self._connection.send((name, [str(arg) if isinstance(arg, Path) else arg for arg in args], kwargs))
        if not self._connection.poll(CALL_SECONDS):
            self.__exit__()  # so that later calls fail at once
            raise TimeoutError(f"{name} did not return. Spyder may be showing a dialog.")
        try:
            value, failure = self._connection.recv()
        except EOFError:
            raise RuntimeError(f"Spyder has exited:\n{self.log.read_text()}") from None
        if failure:
            raise RuntimeError(f"Inside Spyder:\n{failure}")
        return value

    def wait_for_prompt(self):
        wait_for(self.console_is_idle, "the console's prompt", 120)

    def run(self, code):
        """Types code into the console, and waits for it to end."""
        self.wait_for_prompt()
        self.execute(code)
        self.wait_for_prompt()
