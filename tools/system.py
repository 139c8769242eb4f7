"""The system packages that the tests need: a screen, a browser, a sandbox and Qt's libraries."""

import os
import re
import shutil
import subprocess
import sys

PACKAGES = """
    bubblewrap chromium fonts-dejavu-core git xauth xdotool xvfb
    libasound2 libegl1 libgl1 libnss3 libodbc2 libpulse-mainloop-glib0 libxkbcommon-x11-0 libxtst6
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
    libxcb-shape0 libxcb-xinerama0
""".split()  # noqa: SIM905


def install_packages() -> None:
    if not shutil.which("apt-get"):
        print("The tests need this system's versions of these Debian packages:", *PACKAGES, file=sys.stderr)
        return
    missing = sorted(set(PACKAGES) - _installed())
    if not missing:
        return
    # Unlike install, satisfy accepts a package that newer releases have renamed.
    install = ["apt-get", "satisfy", "--yes", "-qq", "--no-install-recommends", *missing]
    as_root = _as_root()
    if as_root is None:
        sys.exit(f"The tests need some system packages. Install them, then try again:\n  sudo {' '.join(install)}")
    print("Installing", *missing, file=sys.stderr, flush=True)
    subprocess.run([*as_root, "apt-get", "update", "-qq"])  # one dead source need not stop the install
    subprocess.run([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *install], check=True)


def _installed() -> set[str]:
    query = ["dpkg-query", "--show", "--showformat", r"${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    return {name for line in lines if line.startswith("installed ") for name in re.split("[ ,]+", line)}


def _as_root() -> list[str] | None:
    """What to put before a command to run it as root, where that needs no password."""
    if sys.platform == "win32" or os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None
