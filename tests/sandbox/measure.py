"""Times a warm-up and a warm run under each layer: python -m tests.sandbox.measure"""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from silkline.sandbox.sandbox import Sandbox
from tests.sandbox.bench import Bench
from tests.sandbox.conftest import WAYS

SCRIPT = """
import pandas as pd
orders = pd.read_csv("orders.csv")
totals = orders.groupby("city")["price"].sum().reset_index()
totals.to_csv("totals.csv")
print(totals)
"""


async def milliseconds(work) -> float:
    started = time.perf_counter()
    await work
    return (time.perf_counter() - started) * 1000


async def main(folder: Path) -> None:
    project = folder / "project"
    project.mkdir()
    (project / "orders.csv").write_text("city,price\n" + "".join(f"c{n % 7},{n}\n" for n in range(1000)))
    for layer in WAYS:
        imports, warm_ups, runs = [], [], []
        for _ in range(7):
            plain = asyncio.to_thread(subprocess.run, [sys.executable, "-c", "import pandas"], check=True)
            imports.append(await milliseconds(plain))
            bench = Bench(Sandbox(folder / "home", layer), project, folder)
            warm_ups.append(await milliseconds(bench.sandbox.warm(bench.environment(), ["pandas"])))
            runs += [await milliseconds(bench.output(SCRIPT, imports=["pandas"])) for _ in range(5)]
            await bench.sandbox.close()
        figures = {"plain import": imports, "warm-up": warm_ups, "run": runs}
        print(layer, *(f"{name}: {median(times):.0f} ms" for name, times in figures.items()), sep=", ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
