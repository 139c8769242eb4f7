"""Times a spot run with pandas, cold and warm: `python -m tests.benchmarks.spot_warm`.

Each time runs from reading the function's text to having the first step's state, as the panel needs it.
"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from silkline.kernels.interpreter import describe_interpreter
from silkline.protocol.evidence import Environment
from silkline.replay.spot.inputs import invent_inputs
from silkline.replay.spot.running import run_function
from silkline.replay.spot.targets import find_target
from silkline.sandbox.sandbox import Sandbox
from tests.benchmarks.tables import print_table

ROUNDS, WARM_RUNS = 5, 5
TEXT = """\
import pandas as pd

def revenue(orders):
    orders["total"] = orders["price"] * orders["qty"]
    return orders.groupby("shop")["total"].sum()
"""


async def timed_run(sandbox: Sandbox, environment: Environment, file: Path) -> float:
    started = time.perf_counter()
    target = find_target(str(file), TEXT, "revenue")
    async with run_function(sandbox, environment, target, invent_inputs(target)) as run:
        assert run.result.outcome == "returned", run.result
        await run.query("state", step=await run.opening_step())
        return time.perf_counter() - started


def timed_command(*arguments: str, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


async def main(folder: Path) -> None:
    project = folder / "project"
    project.mkdir()
    file = project / "sales.py"
    file.write_text(TEXT)
    environment = await describe_interpreter(sys.executable, project, file)
    times: dict[str, list[float]] = {"Cold": [], "Warm": [], "`silkline spot`": [], "`python sales.py`": []}
    for _ in range(ROUNDS):
        sandbox = Sandbox(folder / "home")
        times["Cold"].append(await timed_run(sandbox, environment, file))
        times["Warm"] += [await timed_run(sandbox, environment, file) for _ in range(WARM_RUNS)]
        await sandbox.close()
        command = ["-m", "silkline", "spot", "--model", "none", "sales.py::revenue"]
        times["`silkline spot`"].append(timed_command(*command, folder=project))
        times["`python sales.py`"].append(timed_command("sales.py", folder=project))
    medians = [statistics.median(values) * 1000 for values in times.values()]
    print_table(f"Milliseconds, in {sandbox.layer}", list(times), [medians])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(Path(name)))
