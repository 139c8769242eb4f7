"""A Jupyter Server's kernels, in containers: the time from running a failing cell to its card, and the idle cost.

python -m tests.benchmarks.remote_kernels [KERNELS]
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import psutil

from silkline.kernels.jupyter_server import JupyterServer
from silkline.protocol.messages import CardChanged
from silkline.workbench.workbench import Workbench
from tests.benchmarks.meters import cpu_seconds, wait_until_quiet
from tests.benchmarks.tables import print_table
from tests.kernels.consoles import until
from tests.kernels.servers import TOKEN, running_server

IDLE_SECONDS = 5
ERRORS = 11


async def idle_shares(groups):
    await asyncio.to_thread(wait_until_quiet)
    before = {name: cpu_seconds(processes) for name, processes in groups.items()}
    await asyncio.sleep(IDLE_SECONDS)
    return [f"{(cpu_seconds(processes) - before[name]) / IDLE_SECONDS:.1%}" for name, processes in groups.items()]


async def measure(server, kernels):
    async with AsyncExitStack() as stack:
        notebooks = [await stack.enter_async_context(server.notebook(name=f"{one}.ipynb")) for one in range(kernels)]
        groups = {"Backend": [psutil.Process()], "Server": [server.process], "Kernels": server.process.children(True)}
        workbench, cards = Workbench(server.work, None, lambda: None), asyncio.Queue()
        stack.push_async_callback(workbench.close)
        await workbench.start()
        idle = [["Not watched", *await idle_shares(groups)]]
        workbench.connect(lambda message: isinstance(message, CardChanged) and cards.put_nowait(time.perf_counter()))
        workbench.parts.consoles.follow_server(JupyterServer(server.url, TOKEN))
        await until(lambda: [one.state for one in workbench.parts.board.status.consoles] == ["idle"] * kernels)
        idle.append(["Watched", *await idle_shares(groups)])

        seconds = []
        for number in range(ERRORS):
            start = time.perf_counter()
            await notebooks[0].run(f"prices = {{'tea {number}': 3}}\nprices['Tea {number}']")
            seconds.append(await asyncio.wait_for(cards.get(), 60) - start)
            await asyncio.sleep(0.3)
            while not cards.empty():
                cards.get_nowait()
    print_table(f"Share of one core, with {kernels} idle kernels", ["Kernels are", *groups], idle)
    times = [[1000 * statistics.median(seconds), 1000 * max(seconds)]]
    print_table(f"Milliseconds from Run to the card, of {ERRORS} errors", ["Median", "Slowest"], times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SILKLINE_HOME"] = os.path.join(folder, "home")
        with running_server(Path(folder)) as server:
            asyncio.run(measure(server, int(sys.argv[1]) if sys.argv[1:] else 20))
