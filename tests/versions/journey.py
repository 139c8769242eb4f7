"""What a user does with an installed Silkline, from outside: `python journey.py USERS_PYTHON STEP...`.

It needs only Silkline's own dependencies, so any install can run it, as any user. It works in the current folder,
and prints a line of JSON for each step.
"""

import asyncio
import json
import os
import subprocess
import sys
import sysconfig
import traceback
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlsplit

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from mcp import Client, StdioServerParameters
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

SILKLINE = str(Path(sysconfig.get_path("scripts"), "silkline"))
PATIENCE = 120
TABLE = "Größe,温度\n3,20\n4,22\n"
# A wrong column name, in a script that writes a file on its way.
SCRIPT = """\
import csv
import importlib.util
import sys


def total(column, start=0):
    if importlib.util.find_spec("pandas"):
        import pandas

        return start + int(pandas.read_csv("données.csv")[column].sum())
    with open("données.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            start += int(row[column])
    return start


with open("runs.txt", "a") as log:
    log.write("ran")
with open("données.csv", encoding="utf-8") as file:
    first = next(csv.DictReader(file))
print(total("Größe"), first["größe"], "温度")
"""
CELLS = [
    "import importlib.util\nif importlib.util.find_spec('pandas'):\n    from pandas import DataFrame as Table\n"
    "else:\n    Table = dict\ntable = Table({'Größe': [3, 4], '温度': [20, 22]})",
    "print(sum(table['größe']), '温度')",
]


def _project(folder: Path) -> Path:
    (folder / "données.csv").write_bytes(TABLE.encode())
    script = folder / "mesure d'été.py"
    script.write_bytes(SCRIPT.replace("\n", os.linesep).encode())
    return script


def _silkline(folder: Path, command: str, *arguments: str) -> tuple[dict, str]:
    """The report, and what was printed."""
    words = [SILKLINE, command, "--report", "report.json", "--model", "none", "--yes", *arguments]
    done = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    assert (folder / "report.json").exists() and "UnicodeEncodeError" not in printed, printed
    return json.loads((folder / "report.json").read_bytes()), printed


async def run(python: str, folder: Path) -> str:
    """Gives the sandbox's layer."""
    script = _project(folder)
    report, printed = _silkline(folder, "run", "--python", python, "--apply", script.name)
    assert report["applied"] and report["fixes"][0]["check"] == "verified", printed
    assert script.read_bytes() == SCRIPT.replace("größe", "Größe").replace("\n", os.linesep).encode()
    assert (folder / "runs.txt").read_bytes() == b"ran"
    return report["fixes"][0]["sandbox"]


async def spot(python: str, folder: Path) -> None:
    target = f"{_project(folder).name}::total"
    report, printed = _silkline(
        folder, "spot", target, "--python", python, "--arg", "column='温度'", "--watch", "start"
    )
    assert (report["value"], report["watches"]["start"][0]["value"]) == ("42", "0"), printed
    assert not (folder / "runs.txt").exists()


async def kernel(python: str, folder: Path) -> None:
    """The server finds a running kernel, explains its error and checks the fix."""
    async with AsyncExitStack() as stack, asyncio.timeout(PATIENCE):
        console = await _start_kernel(python, folder, stack)
        panel = await _open_panel(folder, stack)
        found = (await panel.do(type="list_kernels"))["kernels"]
        (ours,) = [one for one in found if Path(one["folder"]) == folder.resolve()]
        await panel.do(type="attach_kernel", kernel=ours["id"])
        await panel.until(lambda: [one["state"] for one in panel.status["consoles"]] == ["idle"])
        for cell in CELLS:
            await console.execute(cell, reply=True)
        await panel.until(lambda: panel.card and panel.card["fixes"])
        await panel.do(type="check_fixes", card=panel.card["id"], consent=True)
        check = panel.card["fixes"][0]["check"]
        assert (check["status"], check["output"]) == ("verified", "7 温度\n"), panel.card


async def mcp(python: str, folder: Path) -> None:
    name = _project(folder).name
    server = StdioServerParameters(
        command=SILKLINE, args=["mcp", str(folder), "--python", python], env=dict(os.environ)
    )
    async with asyncio.timeout(PATIENCE), Client(server) as client:
        found = await client.call_tool("search_project", {"pattern": "größe", "glob": "*.py"})
    assert name in found.content[0].text, found


async def _start_kernel(python: str, folder: Path, stack: AsyncExitStack):
    manager = AsyncKernelManager(connection_file=str(folder / "connection.json"))
    manager._kernel_spec = KernelSpec(
        argv=[python, "-m", "ipykernel_launcher", "--log-level=ERROR", "-f", "{connection_file}"]
    )
    await manager.start_kernel(cwd=str(folder), env=os.environ | {"IPYTHONDIR": str(folder / "ipython")})
    stack.push_async_callback(manager.shutdown_kernel, now=True)
    console = manager.client()
    console.start_channels(hb=False)
    stack.callback(console.stop_channels)
    await console.wait_for_ready()
    return console


async def _open_panel(folder: Path, stack: AsyncExitStack) -> "_Panel":
    command = [SILKLINE, "serve", "--port", "0", "--no-browser", "--hosted"]  # it ends with its input
    server = stack.enter_context(subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    page = urlsplit(server.stdout.readline().decode().strip())
    address = page._replace(scheme="ws", path=f"{page.path}ws").geturl()
    socket = await websocket_connect(HTTPRequest(address, connect_timeout=PATIENCE, request_timeout=PATIENCE))
    stack.callback(socket.close)
    return _Panel(socket)


class _Panel:
    def __init__(self, socket) -> None:
        self._socket = socket
        self.status = self.card = self._reply = None

    async def until(self, condition) -> None:
        while not condition():
            message = json.loads(await self._socket.read_message())
            self.status, self.card = message.get("status") or self.status, message.get("card") or self.card
            if message["type"] == "reply":
                self._reply = message

    async def do(self, **command) -> dict:
        self._reply = None
        await self._socket.write_message(json.dumps({"type": "request", "id": 1, "command": command}))
        await self.until(lambda: self._reply)
        assert self._reply["problem"] is None, self._reply
        return self._reply


STEPS = {step.__name__: step for step in (run, spot, mcp, kernel)}

if __name__ == "__main__":
    for name in sys.argv[2:]:
        place = Path(name).absolute()
        place.mkdir()
        try:
            outcome = {"said": asyncio.run(STEPS[name](sys.argv[1], place)) or "ok"}
        except Exception:  # the other steps still count
            outcome = {"said": "FAILED", "why": traceback.format_exc()}
        print(json.dumps({"step": name, **outcome}), flush=True)
