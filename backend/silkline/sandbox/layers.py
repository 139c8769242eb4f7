"""Which isolation works on this computer, and the command that starts a process under it."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from silkline.protocol.cards import Layer
from silkline.protocol.errors import BadInput

# Bubblewrap shows our two writable folders here. Mounted in their own places, they would rule out an
# overlay on any folder above them.
BUBBLEWRAP_FOLDER, BUBBLEWRAP_BYTECODE = "/dev/silkline/warm", "/dev/silkline/bytecode"
_STRONGEST_FIRST: tuple[Layer, ...] = ("bubblewrap", "landlock", "sandbox-exec", "guard")


def best_layer() -> Layer:
    ceiling = os.environ.get("SILKLINE_SANDBOX") or _STRONGEST_FIRST[0]
    if ceiling not in _STRONGEST_FIRST:
        raise BadInput(f"SILKLINE_SANDBOX is {ceiling!r}.", "Set it to landlock or guard, or unset it.")
    return next(layer for layer in _STRONGEST_FIRST[_STRONGEST_FIRST.index(ceiling) :] if works(layer))


@cache
def works(layer: Layer) -> bool:
    if layer == "guard":
        return True
    if layer == "sandbox-exec":
        return sys.platform == "darwin" and _succeeds([*sandbox_exec([], []), "/usr/bin/true"])
    if sys.platform != "linux":
        return False
    from silkline.runtime.sandboxed.linux import landlock, seccomp

    if not seccomp.is_available():
        return False
    if layer == "landlock":
        return landlock.version() > 0
    # Each job makes a namespace inside bubblewrap's, which some distributions forbid.
    nested = [_bwrap(), "--unshare-user", "--ro-bind", "/", "/", "true"]
    return _succeeds([*bubblewrap({}), *nested])


def bubblewrap(writable: dict[str, Path]) -> list[str]:
    command = [_bwrap(), "--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]
    if sys.platform == "linux" and os.getuid() == 0:
        command += ["--cap-add", "CAP_SETFCAP"]  # root needs it to be root in a job's own namespace
    command += ["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    for inside, folder in writable.items():
        command += ["--bind", str(folder), inside]
    return [*command, "--remount-ro", "/dev", "--"]


def sandbox_exec(writable: list[Path], hidden: list[str]) -> list[str]:
    """In a profile, the last rule that matches wins."""

    def beneath(path: Path | str) -> str:
        return f"(subpath {json.dumps(str(path), ensure_ascii=False)})"

    rules = [
        "(version 1) (allow default) (deny network*) (deny file-write*) (deny appleevent-send) (deny lsopen)",
        "(deny signal) (allow signal (target same-sandbox))",
        '(deny mach-lookup (global-name "com.apple.SecurityServer"))',
        '(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))',
        *(f"(deny file-read-data {beneath(path)})" for path in hidden),
        *(f"(allow file-read-data file-write* {beneath(folder)})" for folder in writable),
    ]
    return ["/usr/bin/sandbox-exec", "-p", "\n".join(rules)]


def _bwrap() -> str:
    return shutil.which("bwrap") or "bwrap"


def _succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=5).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
