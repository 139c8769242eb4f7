"""A real JupyterLab with Silkline from a wheel, set up by nothing but that wheel."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import psutil

from tests.packaging.environments import empty_python, run, site_packages, uv
from tests.server.jupyter import BEARER, TOKEN, end_with_children, free_port, wait_until
from tools import ROOT

BASE_URL = "/science/hall/"
# Chromium takes this name to the loopback. Unlike localhost it is no secure context, just as a server in the next room.
HOST = "lab.test"
CHROMIUM_OPTIONS = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]


def python_with_wheel(folder: Path) -> Path:
    """It borrows every other package from the tests' Python, JupyterLab included."""
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    python = empty_python(folder / "environment")
    uv("pip", "install", "--no-deps", "--compile-bytecode", "--python", python, *folder.glob("*.whl"), cwd=folder)
    (site_packages(folder / "environment") / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "environment/share/jupyter/lab").symlink_to(Path(sys.prefix, "share/jupyter/lab"))
    return python


class Server:
    def __init__(self, python: Path, folder: Path, *options: str) -> None:
        self.python, self.folder, self.options = python, folder, options
        self.root, self.home = folder / "root", folder / "home"
        self.root.mkdir()
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}{BASE_URL}"
        self.socket_url = f"ws://{HOST}:{self.port}{BASE_URL}silkline/ws"
        settings = folder / "config/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_) -> None:
        self.stop()

    def start(self) -> None:
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": str(self.folder / "config"),
            "JUPYTER_DATA_DIR": str(self.folder / "data"),
            "JUPYTER_RUNTIME_DIR": str(self.folder / "runtime"),
            "JUPYTER_TOKEN": TOKEN,
            "IPYTHONDIR": str(self.folder / "ipython"),
            "SILKLINE_HOME": str(self.home),
        }
        command = [
            *(self.python, "-P", "-m", "jupyterlab", "--allow-root", "--no-browser", "--expose-app-in-browser"),
            *("--ip=127.0.0.1", f"--port={self.port}", "--port-retries=0", "--LabApp.extension_manager=readonly"),
            *(f"--ServerApp.base_url={BASE_URL}", f"--ServerApp.local_hostnames={HOST}", *self.options),
        ]
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                command, cwd=self.root, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        wait_until(lambda: self.process.poll() is not None or self.api("GET", "status"))
        assert self.process.poll() is None, log.read_text()

    def stop(self) -> None:
        end_with_children(self.process)

    def add_kernel(self, name: str, argv: list[str], language: str) -> None:
        spec = self.folder / "data/kernels" / name / "kernel.json"
        spec.parent.mkdir(parents=True)
        spec.write_text(json.dumps({"argv": argv, "display_name": name, "language": language}))

    def kill_backend(self) -> None:
        children = psutil.Process(self.process.pid).children()
        commands = {one: one.as_dict(["cmdline"])["cmdline"] or [] for one in children}  # an ended kernel has none
        (backend,) = (one for one, command in commands.items() if "silkline.server.jupyter.backend" in command)
        backend.kill()

    def api(self, method: str, path: str, **options) -> httpx.Response:
        url = f"http://127.0.0.1:{self.port}{BASE_URL}api/{path}"
        return httpx.request(method, url, headers=BEARER, trust_env=False, timeout=90, **options)
