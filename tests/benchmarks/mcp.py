"""MCP in one real Spyder: Silkline's server beside spyder-ai-assistant's, 20 clients at once, and the command's start.

python -m tests.benchmarks.mcp [--runs N]

The peer, and the older SDK that it needs, are installed under build/. Both servers are called over HTTP, taking
turns, by one plain client, so that the times are the servers'. Each has its own port. The peer has no model server.
The floor is the time of a tool that does nothing, through the same client and SDK, plus Git's own for a Git tool.
"""

import argparse
import asyncio
import http.client
import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from silkline.protocol.mcp import McpSettings
from silkline.store.settings import SettingsStore
from tests.benchmarks.meters import wait_until_quiet
from tests.benchmarks.peers import copy_assistant
from tests.benchmarks.tables import print_table
from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display
from tests.mcp.agents import free_port, over_stdio

PEER_NEEDS = ["mcp<2", "ollama", "httpx-sse", "pydantic-settings", "python-dotenv"]
HANDS = "tests.benchmarks.spyder_shared.streaming"
PROJECT_FILES, CLIENTS, LOAD_SECONDS = (20, 2000), 20, 3
PAUSE_SECONDS = 0.003
GIT = {"git_status": "status --short", "git_diff": "diff", "git_log": "log -10"}
MODULE = "".join(f"def rate_{n}(site):\n    return {n} * site.hits / site.visits\n\n\n" for n in range(40))
VARIABLES = (
    "import numpy as np, pandas as pd; df = pd.DataFrame(np.ones((100_000, 20))); rows = list(range(1000)); n = 3"
)
PANEL_PINGS = """
window.pings = [];
window.pinging = setInterval(() => {
  const start = performance.now();
  fetch("static/panel.css").then(() => pings.push(performance.now() - start));
}, 100);
"""
CALLS = {
    "get_current_file": {},
    "get_open_files": {},
    "get_project_tree": {},
    "get_consoles": {},
    "list_project_files": {},
    "read_project_file": {"path": "part_0/module_0.py"},
    "search_project": {"pattern": "load_plate"},
    "git_status": {},
    "git_diff": {},
    "git_log": {},
    "get_variables": {},
    "inspect_variable": {"name": "df"},
    "get_traceback": {},
    "get_console_output": {},
}


class Caller:
    def __init__(self, port, token=""):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        self._headers["Authorization"] = f"Bearer {token}"
        about = {"name": "Benchmark", "version": "1"}
        self._post("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)

    def milliseconds(self, tool):
        start = time.perf_counter()
        result = self._post("tools/call", name=tool, arguments=CALLS[tool])
        assert not result.get("isError"), result
        return (time.perf_counter() - start) * 1000

    def _post(self, method, **params):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        self._connection.request("POST", "/mcp", body.encode(), self._headers)
        response = self._connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        return json.load(response)["result"]


def copy_peer(folder, port, model_server):
    copy_assistant(folder, PEER_NEEDS, model_server, port)
    # Spyder takes the entries of PYTHONPATH off its path, but the peer needs its SDK to come first.
    (folder / "sitecustomize.py").write_text(f"import sys\nsys.path.insert(0, {str(folder)!r})\n")


def write_project(folder, files):
    for number in range(files):
        path = folder / f"part_{number // 50}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(MODULE + "plate = load_plate(1)\n" * (number % 50 == 0))
        os.utime(path, (0, time.time() - 3600))  # Git rereads every file that is as new as its index
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    (folder / "part_0" / "module_0.py").write_text(MODULE + "changed = True\n")


@contextmanager
def floors(home):
    """Callers of the two servers that do nothing."""
    home.mkdir()
    command = [sys.executable, "-m", "tests.benchmarks.mcp_floor", home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as servers:
        fixed, idle, token = servers.stdout.readline().split()
        yield Caller(int(fixed)), Caller(int(idle), token)


def git_milliseconds(project, tool):
    start = time.perf_counter()
    subprocess.run(["git", "--no-optional-locks", *GIT[tool].split()], cwd=project, capture_output=True, check=True)
    return (time.perf_counter() - start) * 1000


def after_a_pause(timer, tool):
    """So that no server pays for what another does after its answer, such as drawing the activity list."""
    time.sleep(PAUSE_SECONDS)
    return timer(tool)


def compare(project, ours, theirs, fixed, idle, runs):
    rows = []
    for tool in CALLS:
        timers = [one.milliseconds for one in (ours, theirs, fixed, idle)]
        timers += [partial(git_milliseconds, project)] * (tool in GIT)
        rounds = [[after_a_pause(timer, tool) for timer in timers] for _ in range(runs + 1)][1:]
        own, peer, client, *floor = map(statistics.median, zip(*rounds, strict=True))
        figures = [own, peer, peer / own, client, sum(floor), peer / sum(floor)]
        rows.append([tool, *(f"{one:.2f}" for one in figures)])
    return rows


def crowd(spyder, name, make_caller):
    """Each client goes through all the tools without a pause."""

    def work(caller):
        tools, end = itertools.cycle(CALLS), time.monotonic() + LOAD_SECONDS
        return len([caller.milliseconds(one) for one in itertools.takewhile(lambda _: time.monotonic() < end, tools)])

    callers = [make_caller() for _ in range(CLIENTS)]
    spyder.start_heartbeats("")
    spyder.script(PANEL_PINGS)
    with ThreadPoolExecutor(CLIENTS) as pool:
        calls = sum(pool.map(work, callers))
    stalls = [max(spyder.stop_heartbeat()), max(spyder.script("watch.gaps"))]
    pings = spyder.script("clearInterval(pinging), pings")
    return [name, str(calls), *stalls, statistics.median(pings), max(pings)]


async def seconds_to_list(folder, home):
    start = time.perf_counter()
    async with over_stdio(folder, home=home) as agent:
        await agent.client.list_tools()
        return time.perf_counter() - start


def open_project(spyder, project):
    spyder.open_project(project)
    spyder.raise_pane("silkline")
    Page(spyder).wait_until_watching()
    spyder.open_file(project / "part_0" / "module_0.py")
    spyder.run(VARIABLES)
    spyder.run("df['mass']")
    wait_until_quiet()  # Spyder's language server reads the project


def measure(home, display, runs):
    own_home, port, peer_port, tables = home / "silkline", free_port(), free_port(), {}
    own_home.mkdir()
    SettingsStore(own_home).update(mcp=McpSettings(http=True, port=port))
    with socket.socket() as silent, floors(home / "floor") as idlers:
        silent.bind(("127.0.0.1", 0))
        copy_peer(home / "peer", peer_port, f"http://127.0.0.1:{silent.getsockname()[1]}")
        makers = {
            "Silkline": lambda: Caller(port, (own_home / "mcp-token").read_text()),
            "Peer": lambda: Caller(peer_port),
        }
        # The backend drops PYTHONPATH, and so keeps its own SDK.
        with Spyder(home, display, hands=HANDS, environment={"PYTHONPATH": str(home / "peer")}) as spyder:
            for files in PROJECT_FILES:
                write_project(project := home / f"project_{files}", files)
                open_project(spyder, project)
                tables[files] = compare(project, *(make() for make in makers.values()), *idlers, runs)
            crowds = [crowd(spyder, name, make) for name, make in makers.items()]
    return tables, crowds, [asyncio.run(seconds_to_list(project, own_home)) for _ in range(3)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11, help="calls of each tool, after the first")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, virtual_display() as display:
        tables, crowds, starts = measure(Path(home), display, runs)
    columns = ["Tool", "Silkline", "Peer", "Times faster", "The client alone", "Floor", "Times faster at the floor"]
    for files, rows in tables.items():
        print_table(f"{files:,} files: median of {runs} calls, ms", columns, rows)
    stalls = ["Spyder's longest stall", "The dock's longest stall", "The panel's median request", "Its slowest"]
    print_table(f"{CLIENTS} clients for {LOAD_SECONDS} seconds, ms", ["Server", "Calls", *stalls], crowds)
    listed = [[f"{statistics.median(starts):.2f}", f"{max(starts):.2f}"]]
    print_table("Seconds from starting `silkline mcp` to its list of tools", ["Median", "Slowest"], listed)


if __name__ == "__main__":
    main()
