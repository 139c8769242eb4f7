"""How soon a fix to a pandas script is verified, beside one cold run of it: python -m tests.benchmarks.checks"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from silkline.protocol import messages as m
from tests.benchmarks.tables import print_table
from tests.workbench.desk import open_desk

RUNS = 5
SCRIPT = """import pandas as pd

orders = pd.read_csv("orders.csv")
orders["revenue"] = orders["Price"] * orders["units"]
print(orders.groupby("city")["revenue"].sum())
"""


def command_ms(folder, *arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
    return (time.perf_counter() - started) * 1e3


async def panel_ms(folder):
    """From asking for the check, as soon as the card shows, to its result: the first time, then warm."""
    times = []
    async with open_desk(folder) as desk:
        card = await desk.fail("%run sales.py")
        for _ in range(1 + RUNS):
            done, started = asyncio.Event(), time.perf_counter()
            panel = desk.workbench.connect(lambda one, done=done: isinstance(one, m.Reply) and done.set())
            panel.receive(m.Request(id=0, command=m.CheckFixes(card=card.id)))
            await done.wait()
            times.append((time.perf_counter() - started) * 1e3)
            panel.close()
            assert desk.panel.card.fixes[0].check.status == "verified"
            await asyncio.sleep(0.2)
    return times[0], median(times[1:])


def row(folder, rows):
    (folder / "sales.py").write_text(SCRIPT)
    (folder / "orders.csv").write_text(
        "city,price ,units\n" + "".join(f"c{n % 9},{n % 7}.5,{n % 5}\n" for n in range(rows))
    )
    pairs = [
        (command_ms(folder, "sales.py"), command_ms(folder, "-m", "silkline", "run", "sales.py")) for _ in range(RUNS)
    ]
    cold, command = map(median, zip(*pairs, strict=True))
    first, warm = asyncio.run(panel_ms(folder))
    return [f"{rows:,}", cold, warm, cold / warm, first, command - cold]


def main():
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ.update(SILKLINE_HOME=home, SILKLINE_FIND_OLLAMA="0")
        columns = ["Rows", "Cold run, ms", "Warm check, ms", "Times faster", "First check, ms", "`run` adds, ms"]
        print_table(f"Median of {RUNS}", columns, [row(Path(folder), rows) for rows in (1_000, 200_000)])


if __name__ == "__main__":
    main()
