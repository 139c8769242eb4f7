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
from tests.kernels.consoles import until
from tests.kernels.servers import TOKEN, running_server

IDLE_SECONDS = 30
ERRORS = 20


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def idle_shares(groups):
    await asyncio.sleep(5)
    before = {name: cpu_seconds(processes) for name, processes in groups.items()}
    await asyncio.sleep(IDLE_SECONDS)
    shares = {name: (cpu_seconds(processes) - before[name]) / IDLE_SECONDS for name, processes in groups.items()}
    return ", ".join(f"{name} {share:.2%}" for name, share in shares.items())


async def measure(server, kernels):
    async with AsyncExitStack() as stack:
        notebooks = [await stack.enter_async_context(server.notebook(name=f"{one}.ipynb")) for one in range(kernels)]
        groups = {"backend": [psutil.Process()], "server": [server.process], "kernels": server.process.children(True)}
        workbench, cards = Workbench(server.work, None, lambda: None), asyncio.Queue()
        stack.push_async_callback(workbench.close)
        await workbench.start()
        print("Idle, of one core, unwatched:", await idle_shares(groups))
        workbench.connect(lambda message: isinstance(message, CardChanged) and cards.put_nowait(time.perf_counter()))
        workbench.parts.consoles.follow_server(JupyterServer(server.url, TOKEN))
        await until(lambda: [one.state for one in workbench.parts.board.status.consoles] == ["idle"] * kernels)
        print(f"Idle, with {kernels} kernels watched:", await idle_shares(groups))

        seconds = []
        for number in range(ERRORS):
            start = time.perf_counter()
            await notebooks[0].run(f"prices = {{'tea {number}': 3}}\nprices['Tea {number}']")
            seconds.append(await cards.get() - start)
            await asyncio.sleep(0.3)
            while not cards.empty():
                cards.get_nowait()
        print(f"Run to card: median {1000 * statistics.median(seconds):.0f} ms, worst {1000 * max(seconds):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SILKLINE_HOME"] = os.path.join(folder, "home")
        with running_server(Path(folder)) as server:
            asyncio.run(measure(server, int(sys.argv[1]) if sys.argv[1:] else 20))
