"""What the extension costs Jupyter Server: start-up time, and the longest that anything holds its event loop.

python -m tests.benchmarks.jupyter_server [STARTS]
"""

import asyncio
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from silkline.server.pages import STATIC
from silkline.server.wire import MAX_MESSAGE_CHARACTERS
from tests.benchmarks.tables import print_table
from tests.server.jupyter import Jupyter, running_jupyter, wait_until

TIME_THE_LOADING = """
import sys, time
began = time.perf_counter()
import silkline.server.jupyter as ours
imported, load = time.perf_counter() - began, ours._load_jupyter_server_extension

def timed(server):
    began = time.perf_counter()
    load(server)
    print("loaded", imported + time.perf_counter() - began, file=sys.stderr, flush=True)

ours._load_jupyter_server_extension = timed
"""
# Every callback of the loop is timed, Jupyter's own too.
TIME_THE_LOOP = """
import asyncio, sys, time
run = asyncio.Handle._run

def timed(handle):
    wall, cpu = time.perf_counter(), time.thread_time()
    run(handle)
    wall, cpu = time.perf_counter() - wall, time.thread_time() - cpu
    if wall > 0.0002:
        print("held", wall, cpu, file=sys.stderr, flush=True)

asyncio.Handle._run = timed
"""


def start_up(enabled: bool) -> tuple[float, float, float]:
    """Seconds until the server answers, its CPU time by then, and the seconds spent in loading the extension."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with running_jupyter(Path(folder), TIME_THE_LOADING * enabled, enabled=enabled) as jupyter:
            seconds, cpu = time.perf_counter() - began, sum(psutil.Process(jupyter.process.pid).cpu_times()[:2])
            return seconds, cpu, sum(map(float, re.findall(r"^loaded (\S+)", jupyter.log, re.M)))


def compare_starts(count: int) -> None:
    start_up(True)  # fills the caches
    starts = [start_up(enabled) for _ in range(count) for enabled in (False, True)]
    without, with_it = ([statistics.median(one) for one in zip(*starts[first::2], strict=True)] for first in (0, 1))
    rows = [
        [name, before * 1000, after * 1000, f"{after / before - 1:+.1%}"]
        for name, before, after in zip(("Until it answers", "CPU by then"), without, with_it, strict=False)
    ]
    rows.append(["Loading the extension", "", with_it[2] * 1000, f"{with_it[2] / without[0]:+.1%}"])
    print_table(f"The server's start in ms, median of {count}", ["Time", "Without", "With Silkline", "Growth"], rows)


async def watch_loop(jupyter: Jupyter) -> None:
    seen, rows = len(jupyter.log), []

    def report(step: str) -> None:
        nonlocal seen
        log = jupyter.log
        holds = [(float(wall), float(cpu)) for wall, cpu in re.findall(r"^held (\S+) (\S+)", log[seen:], re.M)]
        wall, cpu = (max(column) * 1000 for column in zip((0, 0), *holds, strict=True))
        rows.append([step, wall, cpu])
        seen = len(log)

    jupyter.get("silkline/").raise_for_status()
    report("The first request for the page")
    for file in STATIC.glob("[!.]*"):
        jupyter.get(f"silkline/static/{file.name}").raise_for_status()
    report("Every file of the panel")
    panel = await jupyter.panel()
    await panel.hear("snapshot")
    report("The first websocket, which starts the workbench")
    for character in "x😀":
        reply = await panel.ask("dismiss", cards=[character * (MAX_MESSAGE_CHARACTERS - 100)])
        assert not reply["problem"]
        report(f"The longest message in ({MAX_MESSAGE_CHARACTERS * len(character.encode()) // 10**6} MB)")
    readers = [await jupyter.panel() for _ in range(4)]
    label = "x" * (MAX_MESSAGE_CHARACTERS - 1000)
    await panel.ask("save_profile", profile={"url": "http://127.0.0.1/v1", "model": label, "enabled": False})
    await asyncio.gather(*(one.hear("models", lambda heard: len(heard["providers"]) > 1) for one in readers))
    report("As long a message out, to five panels at once")
    jupyter.workbenches()[0].kill()
    wait_until(lambda: "start again" in jupyter.log)
    await (await jupyter.panel()).hear("snapshot")
    report("The workbench dies and starts again")
    print_table("The longest hold of the server's event loop, in ms", ["Step", "Wall", "CPU"], rows)


def main() -> None:
    os.environ |= {"SILKLINE_FIND_OLLAMA": "0", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    compare_starts(int(sys.argv[1]) if sys.argv[1:] else 7)
    with tempfile.TemporaryDirectory() as folder, running_jupyter(Path(folder), TIME_THE_LOOP) as jupyter:
        asyncio.run(watch_loop(jupyter))


if __name__ == "__main__":
    main()
