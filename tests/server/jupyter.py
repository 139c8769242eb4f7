"""A real Jupyter Server with the extension, and a panel's end of its websocket."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.cookiejar import CookieJar, DefaultCookiePolicy
from itertools import count
from pathlib import Path

import httpx
import psutil
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from tests.processes import free_port, has_ended

TOKEN = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
BASE_URL = "/course/one/"
BEARER = {"Authorization": f"token {TOKEN}"}
PATIENCE_SECONDS = 90
# It keeps no cookie, so each request has only the login that its test gives it.
HTTP = httpx.Client(
    trust_env=False, timeout=PATIENCE_SECONDS, cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[]))
)


def wait_until(condition, pause=0.05):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(pause)


def end_with_children(process: subprocess.Popen) -> None:
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(15)
    for one in [process, *family]:
        with suppress(psutil.NoSuchProcess):
            one.kill()
    process.wait()


class Panel:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self._numbers = count(1)

    @classmethod
    async def connect(cls, url, headers):
        request = HTTPRequest(url.replace("http", "ws", 1), headers=headers, request_timeout=PATIENCE_SECONDS)
        return cls(await websocket_connect(request, max_message_size=2**28))

    async def hear(self, kind, condition=lambda message: True):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (text := await self.socket.read_message()) is not None:
                self.heard.append(message := json.loads(text))
                if message["type"] == kind and condition(message):
                    return message
        raise ConnectionError("The websocket has closed.")

    async def ask(self, kind, **fields):
        number = next(self._numbers)
        request = {"type": "request", "id": number, "command": {"type": kind, **fields}}
        await self.socket.write_message(json.dumps(request, ensure_ascii=False))
        return await self.hear("reply", lambda reply: reply["id"] == number)

    def latest(self, kind):
        return next(message for message in reversed(self.heard) if message["type"] == kind)


@dataclass
class Jupyter:
    process: subprocess.Popen
    folder: Path
    origin: str

    @property
    def url(self):
        return self.origin + BASE_URL

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def get(self, path, headers=BEARER):
        return HTTP.get(self.url + path, headers=headers)

    async def panel(self, headers=BEARER, query=""):
        return await Panel.connect(f"{self.url}silkline/ws{query}", headers)

    def workbenches(self):
        children = psutil.Process(self.process.pid).children()
        return [one for one in children if not has_ended(one) and "silkline" in one.cmdline()[-1]]


@contextmanager
def running_jupyter(folder: Path, config: str = "", *options: str, app="jupyter_server", enabled=True, **variables):
    """`config` is the text of its jupyter_server_config.py."""
    port = free_port()
    for name in ("root", "config"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "config" / "jupyter_server_config.py").write_text(config)
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTER_TOKEN": TOKEN,
        "SILKLINE_HOME": str(folder / "home"),
    }
    command = [
        *(sys.executable, "-P", "-m", app, "--allow-root", "--no-browser", "--ip=127.0.0.1", f"--port={port}"),
        *(f"--ServerApp.base_url={BASE_URL}", f"--ServerApp.jpserver_extensions=silkline.server.jupyter={enabled}"),
        *options,
    ]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=folder / "root", env=environment | variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    jupyter = Jupyter(process, folder, f"http://127.0.0.1:{port}")
    try:
        wait_until(lambda: process.poll() is not None or jupyter.get("api"), pause=0.01)
        assert process.poll() is None, jupyter.log
        yield jupyter
    finally:
        end_with_children(process)
