"""A real Jupyter Server on loopback, whose kernel "far" lives in a container that has none of our files."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

import silkline
from tests.kernels.consoles import IPYKERNEL, KERNEL_PYTHON, PATIENCE

TOKEN = "a-token-for-tests"
BASE = "/user/lab/"  # as on a Hub, and with a user who is named like a page


def contained(shared, private, module=IPYKERNEL):
    """A kernel's command. It has its own /tmp and `private` folder, shares `shared`, and cannot see Silkline."""
    hidden = ["--tmpfs", "/tmp", "--tmpfs", Path(silkline.__file__).parents[1]]
    prefix = Path(KERNEL_PYTHON).parents[1]
    seen = ["--bind", prefix, prefix, "--bind", shared, shared, "--tmpfs", private, "--chdir", private]
    python = [KERNEL_PYTHON, "-m", module, "-f", "{connection_file}"]
    return [str(one) for one in ("bwrap", "--dev-bind", "/", "/", "--die-with-parent", *hidden, *seen, *python)]


class Server:
    def __init__(self, folder, *options):
        self.folder, self.work, self._options = folder, folder / "work", options
        self.work.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}{BASE}"
        self.add_spec("far", contained(folder, self.work))
        self.add_spec("near", [KERNEL_PYTHON, "-m", IPYKERNEL, "-f", "{connection_file}"])

    def add_spec(self, name, argv, language="python"):
        spec = self.folder / "data" / "kernels" / name / "kernel.json"
        spec.parent.mkdir(parents=True)
        spec.write_text(json.dumps({"argv": argv, "display_name": name, "language": language}))

    def start(self):
        places = {f"JUPYTER_{kind.upper()}_DIR": str(self.folder / kind) for kind in ("data", "config", "runtime")}
        own = {"JUPYTER_TOKEN": TOKEN, "JUPYTER_NO_CONFIG": "1", "IPYTHONDIR": str(self.folder / "ipython")}
        options = [f"--port={self.port}", "--ip=127.0.0.1", "--port-retries=0", f"--ServerApp.base_url={BASE}"]
        with (self.folder / "log").open("a") as log:
            self.process = psutil.Popen(
                [sys.executable, "-m", "jupyter_server", "--allow-root", *options, *self._options],
                cwd=self.work,
                env=os.environ | own | places,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            assert time.monotonic() < deadline, (self.folder / "log").read_text()
            time.sleep(0.05)

    def stop(self):
        if self.process.poll() is not None:
            return
        for process in [self.process, *self.process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    async def call(self, method, path, /, **body):
        async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
            headers = {"Authorization": f"token {TOKEN}"}
            response = await client.request(method, f"{self.url}api/{path}", headers=headers, json=body or None)
        return response.raise_for_status().json() if response.content else None

    @asynccontextmanager
    async def notebook(self, spec="far", name="sales.ipynb"):
        session = await self.call("POST", "sessions", path=name, type="notebook", kernel={"name": spec})
        notebook = Notebook(self, session["kernel"]["id"])
        try:
            await notebook.connect()
            yield notebook
        finally:
            notebook.socket.close()
            with suppress(httpx.HTTPError):
                await self.call("DELETE", f"sessions/{session['id']}")


class Notebook:
    """A front end's connection to a kernel."""

    def __init__(self, server, kernel):
        self.server, self.kernel, self.heard = server, kernel, []

    async def connect(self):
        url = f"ws{self.server.url[4:]}api/kernels/{self.kernel}/channels?session_id={uuid.uuid4().hex}"
        request = HTTPRequest(url, headers={"Authorization": f"token {TOKEN}"}, request_timeout=PATIENCE)
        self.socket = await websocket_connect(request)

    async def restart(self):
        await self.server.call("POST", f"kernels/{self.kernel}/restart")
        self.socket.close()
        await self.connect()

    def send(self, code, **options):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "lab", "version": "5.3"}
        content = {"code": code, "silent": False, "allow_stdin": False, **options}
        parts = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.write_message(json.dumps({"channel": "shell", **parts}))
        return header["msg_id"]

    async def run(self, code, **options):
        """Runs it, and returns what the cell shows."""
        return await self.shown(self.send(code, **options))

    async def shown(self, request):
        text = ""
        while True:
            message = json.loads(await asyncio.wait_for(self.socket.read_message(), PATIENCE))
            self.heard.append(message)
            content = message["content"]
            if message["channel"] == "iopub" and message["parent_header"].get("msg_id") == request:
                if content.get("execution_state") == "idle":
                    return text
                text += content.get("text", "") + "\n".join(content.get("traceback", []))


@contextmanager
def running_server(folder, *options):
    server = Server(folder, *options)
    try:
        server.start()
        yield server
    finally:
        server.stop()


class Wire:
    """A loopback proxy that can be cut, as a network can."""

    def __init__(self, port):
        self.is_up, self._port, self._ends = True, port, []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}{BASE}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()

    def cut(self):
        self.is_up = False
        for end in self._ends:
            end.transport.abort()

    async def _join(self, reader, writer):
        if not self.is_up:
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._ends += [writer, far_writer]
        await asyncio.gather(_pump(reader, far_writer), _pump(far_reader, writer))


async def _pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()
