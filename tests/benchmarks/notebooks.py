"""From running a failing cell to its card, in notebooks of several sizes, with a real kernel and a scripted editor.

python -m tests.benchmarks.notebooks [--runs N]
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

from silkline.protocol import messages as m
from tests.benchmarks.tables import print_table
from tests.kernels.consoles import until
from tests.workbench.notebook import open_notebook

SETUP = "import pandas as pd\norders = pd.DataFrame({'units': [2, 1], 'price ': [2.5, 10.0]})"
FILLER = "def step_{0}(rows):\n    return [row * {0} for row in rows]\n\nresult_{0} = step_{0}(orders['units'])"
FAILING = {"NameError": "print(ordrs)", "pandas KeyError": "print(orders['Price'])"}


async def one_error(notebook, cell):
    """Milliseconds until the card shows, and until it offers to run its cell."""
    times = {}

    def note(message):
        if isinstance(message, m.CardChanged):
            times.setdefault("card", time.perf_counter())
            if any(fix.runs for fix in message.card.fixes):
                times.setdefault("tied", time.perf_counter())

    leave = notebook.workbench.parts.board.subscribe(note)
    start = time.perf_counter()
    await notebook.run(cell)
    await until(lambda: "tied" in times)
    await asyncio.sleep(0.3)
    leave()
    return [(times[event] - start) * 1000 for event in ("card", "tied")]


async def measure(cells, runs):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SILKLINE_HOME"] = str(Path(folder, "home"))
        async with open_notebook(Path(folder)) as notebook:
            await notebook.attach()
            await notebook.run_new(SETUP, *map(FILLER.format, range(cells - 3)))
            for name, text in FAILING.items():
                cell = notebook.add(text)
                _, *timings = [await one_error(notebook, cell) for _ in range(runs + 1)]
                yield [name, str(cells), *(f"{statistics.median(column):.0f}" for column in zip(*timings, strict=True))]


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    rows = [row for cells in (5, 500) async for row in measure(cells, runs)]
    print_table("From Run to the card", ["Error", "Cells run", "Card, ms", "Tied to its cells, ms"], rows)


if __name__ == "__main__":
    asyncio.run(main())
