"""The recorder beside PySnooper and viztracer, and on a million steps: python -m tests.benchmarks.recorder"""

import ast
import builtins
import inspect
import json
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import quantiles

import psutil

from silkline.runtime.recorder.recording import Recording
from tests.benchmarks import more_workloads, workloads
from tests.benchmarks.peers import peer_folder
from tests.benchmarks.tables import print_table

WORKLOADS = [
    *((workloads, name) for name in workloads.EXPECTED),
    *((more_workloads, name) for name in ("edit_distance", "particles", "generators")),
    *((more_workloads, name) for name in ("flood", "word_counts", "accounts", "pendulum", "newton", "coroutines")),
]

LOOP_SIZES = {"scalar_loop": 250_000, "parse_records": 67_000, "sieve": 250_000}  # about a million steps each
# PySnooper prints every list at every step, so it finishes in seconds only on these.
SMALL_SIZES = {"scalar_loop": 10_000, "parse_records": 300, "sieve": 2_000}
UNDER_VIZTRACER = """
import builtins
from viztracer import VizTracer
from viztracer.code_monkey import CodeMonkey
monkey = CodeMonkey("workloads.py")
monkey.add_instrument("log_var", dict(varnames=[".*"]))
tracer = builtins.__viz_tracer__ = VizTracer(verbose=0, ignore_c_function=True, include_files=["workloads.py"])
exec(monkey.compile(open("workloads.py").read(), "workloads.py", "exec"))
tracer.start()
print({name}({size}))
tracer.stop()
"""
UNDER_PYSNOOPER = """
import pysnooper, workloads
with open("snooped.txt", "w") as output:
    print(pysnooper.snoop(output)(workloads.{name})({size}))
"""


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def prepared(module, name, *arguments):
    recording, namespace = Recording(), {"__name__": "__main__"}
    exec(recording.compile(ast.parse(Path(module.__file__).read_text()), module.__file__, namespace), namespace)

    def work():
        recording.start()
        namespace[name](*arguments)
        recording.stop()

    return recording, work


def with_viztracer(module, name):
    from viztracer import VizTracer
    from viztracer.code_monkey import CodeMonkey

    monkey, namespace = CodeMonkey(module.__file__), {"__name__": "workload"}
    monkey.add_instrument("log_var", {"varnames": [".*"]})
    tracer = builtins.__viz_tracer__ = VizTracer(verbose=0, ignore_c_function=True, include_files=[module.__file__])
    exec(monkey.compile(Path(module.__file__).read_text(), module.__file__, "exec"), namespace)
    tracer.start()
    taken = seconds(namespace[name])
    tracer.stop()
    return taken


def with_pysnooper(module, name):
    import pysnooper

    with tempfile.TemporaryFile("w") as output:
        snoop = pysnooper.snoop(output)
        # The functions that the others trace: all those of the module, and none of a library's.
        snoop.target_codes.update(functions_of(module))
        return seconds(snoop(getattr(module, name)))


def functions_of(holder):
    for member in vars(holder).values():
        if inspect.isfunction(member) and member.__code__.co_filename == inspect.getfile(holder):
            yield member.__code__
        elif inspect.isclass(member) and member.__module__ == holder.__name__:
            yield from functions_of(member)


def with_silkline(module, name):
    return seconds(prepared(module, name)[1])


def unrecorded(module, name):
    return seconds(getattr(module, name))


def in_a_fork(timed, *arguments):
    """In one process, a run that frees its arrays would spare the next the cost of fresh memory, and others not."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(target=lambda: results.put(timed(*arguments)))
    child.start()
    child.join()
    assert child.exitcode == 0
    return results.get()


def best(timed):
    """Of five, unless it takes over half a second: such a time varies little."""
    first = timed()
    return first if first > 0.5 else min(first, *(timed() for _ in range(4)))


def speed_row(module, name):
    sides = unrecorded, with_silkline, with_viztracer, with_pysnooper
    plain, ours, tracer, snooper = (best(partial(in_a_fork, side, module, name)) for side in sides)
    recording, work = prepared(module, name)
    work()
    steps = f"{recording.summary()['steps']:,}"
    return [f"`{name}`", steps, plain * 1e3, ours * 1e3, ours / plain, snooper / plain, snooper / ours, tracer / ours]


def large_row(name, size):
    before = psutil.Process().memory_info().rss
    recording, work = prepared(workloads, name, int(size))
    recorded, extent = seconds(work), recording.summary()
    indexed = seconds(lambda: recording.query("state", step=1))
    steps = random.Random(0).choices(range(1, extent["steps"]), k=1000)
    seeks = [seconds(lambda step=step: recording.query("state", step=step)) * 1e3 for step in steps]
    grown = (psutil.Process().memory_info().rss - before) / 1e6
    kept = extent["steps"] - extent["first_step"] + 1
    return [f"`{name}`", f"{kept:,} of {extent['steps']:,}", recorded, indexed, grown, quantiles(seeks, n=100)[98]]


def command_row(folder, name, size, peers):
    """Whole processes, from start to exit. viztracer is spared the saving of its trace."""
    path = str(peer_folder("pysnooper", "viztracer"))

    def timed(*arguments, **variables):
        started = time.perf_counter()
        output = subprocess.check_output([sys.executable, *arguments], cwd=folder, env=os.environ | variables)
        return time.perf_counter() - started, output.decode().strip()

    options = ["--arg", f"n={size}", "--report", "report.json", "--yes"]
    ours, _ = timed("-m", "silkline", "spot", f"workloads.py::{name}", *options, SILKLINE_HOME=str(folder / "home"))
    report = json.loads((folder / "report.json").read_text())
    theirs = [timed("-c", program.format(name=name, size=size), PYTHONPATH=path) for program in peers]
    assert all(value == report["value"] for _, value in theirs)
    cells = [f"{taken:.2f}" for taken in (ours, *(taken for taken, _ in theirs))]
    return [f"`{name}`", f"{report['steps']:,}", *cells, *["not run"] * (3 - len(cells))]


def print_commands():
    runs = [(name, size, [UNDER_VIZTRACER, UNDER_PYSNOOPER]) for name, size in SMALL_SIZES.items()]
    # viztracer prints the sieve's whole list at each write, and takes over a minute.
    runs += [(name, size, [] if name == "sieve" else [UNDER_VIZTRACER]) for name, size in LOOP_SIZES.items()]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(workloads.__file__, folder)
        rows = [command_row(Path(folder), *run) for run in runs]
    print_table("Whole commands", ["Workload", "Steps", "silkline spot, s", "viztracer, s", "PySnooper, s"], rows)


def main():
    sys.path.append(str(peer_folder("pysnooper", "viztracer")))
    columns = [
        "Workload",
        "Steps",
        "Plain, ms",
        "Recorded, ms",
        "Times plain",
        "PySnooper, times plain",
        "PySnooper, times ours",
        "viztracer, times ours",
    ]
    print_table(
        "Recording alone, best of five (a peer's one run, if that takes over 0.5 s)",
        columns,
        [speed_row(*one) for one in WORKLOADS],
    )
    print_commands()
    sizes = {**LOOP_SIZES, "recursion": 26}
    # Each in a process of its own, so that its memory is its own.
    commands = [[sys.executable, "-m", __spec__.name, name, str(size)] for name, size in sizes.items()]
    rows = [ast.literal_eval(subprocess.check_output(command, text=True)) for command in commands]
    print_table(
        "Large runs", ["Workload", "Steps kept", "Recording, s", "Indexing, s", "Memory, MB", "Seek p99, ms"], rows
    )


if __name__ == "__main__":
    print(large_row(*sys.argv[1:])) if sys.argv[1:] else main()
