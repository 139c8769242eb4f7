"""A search of 10,000 files with 100 hits: Silkline's search_project, spyder-ai-assistant's, and grep.

python -m tests.benchmarks.search [--runs N]

The peer is installed under build/. Both are called as their agents call them, taking turns, on a warm disk cache.
"""

import argparse
import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from silkline.assist.tools.registry import TOOLS
from silkline.protocol.errors import BadInput
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.context import make_context
from tests.benchmarks.peers import ASSISTANT, peer_folder
from tests.benchmarks.tables import print_table

FILES, HITS = 10_000, 100
PATTERNS = ["load_plate", r"\bload_pl\w+\("]
PATHOLOGICAL = r"(a|aa)+$"


def peer_search(folder):
    sys.path.append(str(peer_folder(ASSISTANT, alone=True)))
    from spyder_ai_assistant.utils.project_tools import ProjectToolsService

    service = ProjectToolsService(lambda: str(folder))

    async def search(pattern):
        request = {"tool": "project.search", "args": {"pattern": pattern, "max_results": HITS}}
        return len(service.execute_request(request)["payload"]["matches"])

    return search


def own_search(parts):
    async def search(pattern):
        result = await TOOLS["search_project"].run(make_context(parts, None, True), {"pattern": pattern})
        return len(result.matches)

    return search


def grep_search(folder):
    async def search(pattern):
        return subprocess.run(["grep", "-rniE", pattern, folder], capture_output=True).stdout.count(b"\n")

    return search


def write_project(folder):
    """Each file is 60 lines from some module of the standard library."""
    modules = sorted(Path(random.__file__).parent.glob("*.py"))
    lines = [line for module in modules for line in module.read_text("utf-8").splitlines(keepends=True)]
    chance = random.Random(0)
    with_hit = set(chance.sample(range(FILES), HITS))
    for number in range(FILES):
        start = chance.randrange(len(lines) - 60)
        path = folder / f"package_{number // 100:03}" / f"module_{number:05}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines[start : start + 60]) + "plate = load_plate(1)\n" * (number in with_hit), "utf-8")


async def timed(search, pattern):
    start = time.perf_counter()
    try:
        outcome = f"{await search(pattern)} hits"
    except BadInput as error:
        outcome = error.problem.message
    return (time.perf_counter() - start) * 1000, outcome


async def measure(scratch, runs):
    folder, home = scratch / "project", scratch / "home"
    home.mkdir()
    write_project(folder)
    parts = Parts.assemble(home, folder, sys.executable)
    searches = {"Silkline": own_search(parts), "Peer": peer_search(folder), "grep": grep_search(folder)}
    rows = []
    for pattern in PATTERNS:
        rounds = [{name: await timed(one, pattern) for name, one in searches.items()} for _ in range(runs + 1)]
        medians = {name: statistics.median(one[name][0] for one in rounds[1:]) for name in searches}
        for name, (first, outcome) in rounds[0].items():
            rows.append([f"`{pattern}`", name, outcome, first, medians[name], f"{medians[name] / medians['Peer']:.2f}"])
    (folder / "a.py").write_text("a" * 60 + "!\n")
    for name in ("Silkline", "Peer"):
        milliseconds, outcome = await timed(searches[name], PATHOLOGICAL)
        rows.append([f"`{PATHOLOGICAL}`", name, outcome, milliseconds, "", ""])
    await parts.close()
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="searches for each pattern, after the first")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as scratch:
        rows = asyncio.run(measure(Path(scratch), runs))
    columns = ["Pattern", "Tool", "Found", "First, ms", f"Median of {runs}, ms", "Share of the peer's time"]
    print_table(f"A search of {FILES:,} files with {HITS} hits", columns, rows)


if __name__ == "__main__":
    main()
