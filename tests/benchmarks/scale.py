"""CPU time and peak memory at the usual size and at ten times that, through a real backend and kernel.

python -m tests.benchmarks.scale [project script errors output frame]

The backend's figures include its sandbox. The kernel's include the user's own work, such as printing.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from silkline.protocol import messages as m
from silkline.protocol import spot as s
from tests.benchmarks.tables import print_table
from tests.kernels.consoles import until
from tests.scale.rig import Meter, Used, open_rig

MODULE = "def step_{0}(rows):\n    total = sum(row * {0} for row in rows)\n    return total / len(rows)\n"
SCRIPT_PART = MODULE + "result_{0} = step_{0}([1, 2, 3])\n\n"
RATES, MISTAKE = "rates = {'mass': 1, 'speed': 2}\n", "print(rates['Mass'])\n"
FRAME = """\
import numpy as np, pandas as pd
units = np.arange({})
orders = pd.DataFrame(dict(units=units, price=units * 0.5, shop=pd.Categorical.from_codes(units % 3, list("abc"))))
del units
"""
SUMS = "def revenue(table):\n    sold = table['units'] * table['price']\n    return sold.sum()\n"


async def verified(rig, card):
    await rig.panel.do(m.CheckFixes(card=card.id, consent=True))
    check = rig.panel.cards[card.id].fixes[0].check
    assert check.status == "verified", check


async def spot(rig, command):
    await rig.panel.do(command)
    assert rig.panel.replay.problem is None, rig.panel.replay.problem


async def has(answer, words):
    assert words in (text := await answer), text


async def project(rig, files):
    yield "agent's first request", has(rig.tool("get_consoles"), "Console")
    yield "tree", has(rig.tool("get_project_tree"), "package_0")
    yield "search", has(rig.tool("search_project", pattern=f"step_{files - 1}\\("), f"module_{files - 1}.py")
    yield "card, and the sandbox's start", rig.fail(RATES + MISTAKE)
    yield "check", verified(rig, rig.panel.card)
    yield "spot, with its search for calls", spot(rig, s.RunFunction(path="package_0/module_0.py", qualname="step_0"))
    yield "list of functions", rig.panel.do(s.ListFunctions())


def write_project(folder, files):
    for number in range(files):
        file = folder / f"package_{number // 100}" / f"module_{number}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text(MODULE.format(number))


async def script(rig, lines):
    yield "card", rig.fail("%run long.py")
    yield "check", verified(rig, rig.panel.card)
    yield "apply", rig.panel.do(m.ApplyFix(card=rig.panel.card.id, fix=rig.panel.card.fixes[0].id))
    yield "spot", spot(rig, s.RunFunction(path="long.py", qualname="step_7"))


def write_script(folder, lines):
    (folder / "long.py").write_text(RATES + "".join(map(SCRIPT_PART.format, range(lines // 5))) + MISTAKE)


async def errors(rig, count):
    async def flood():
        for number in range(count):
            await rig.run(f"rates['Mass{number}']")
        await until(lambda: rig.panel.cards and f"Mass{count - 1}" in rig.panel.card.error.message)

    await rig.run(RATES)
    yield "cards", flood()


async def output(rig, megabytes):
    yield "lines", rig.run(f"for _ in range({megabytes * 10}): print(('x' * 99 + '\\n') * 1000, flush=True)")
    yield "in one piece", rig.run(f"print('x' * {megabytes * 10**6})")
    yield "read by the agent", has(rig.tool("get_console_output"), "xxx")


async def frame(rig, rows):
    await rig.run(FRAME.format(rows))
    yield "card", rig.fail("print(orders['Price'].sum())")
    yield "check", verified(rig, rig.panel.card)
    yield "variables", has(rig.tool("get_variables"), "orders")
    yield "one variable", has(rig.tool("inspect_variable", name="orders"), "price")
    (rig.folder / "sums.py").write_text(SUMS)
    await spot(rig, s.RunFunction(path="sums.py", qualname="revenue"))
    yield "live input to spot", spot(rig, s.SetInput(name="table", live="orders"))
    assert rig.panel.replay.outcome.ending.startswith("Returned"), rig.panel.replay.outcome


# Each with its usual size, its unit, and what writes its files.
JOBS = {
    "project": (project, 10_000, "files", write_project),
    "script": (script, 5_000, "lines", write_script),
    "errors": (errors, 100, "errors", None),
    "output": (output, 10, "MB", None),
    "frame": (frame, 1_000_000, "rows", None),
}


def command_line(folder, *arguments):
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        usage = os.wait4(process.pid, 0)[2]
    return [Used(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), Used(0, 0)]


async def measure(name, size):
    steps, _, _, write = JOBS[name]
    with tempfile.TemporaryDirectory() as scratch:
        folder, home, used = Path(scratch, "project").resolve(), Path(scratch, "home"), {}
        folder.mkdir()
        os.environ["SILKLINE_HOME"] = str(home)
        if write:
            write(folder, size)
        if name == "script":
            used["Python alone"] = command_line(folder, "long.py")
            used["silkline run"] = command_line(folder, "-m", "silkline", "run", "long.py")
        async with open_rig(folder, home) as rig:
            await rig.attach()
            await rig.rest()
            if name == "project":
                used["start"] = [Meter(pid, from_its_start=True).read() for pid in rig.pids.values()]
            async for step, work in steps(rig, size):
                try:
                    used[step] = await rig.measure(work)
                except (AssertionError, LookupError, TimeoutError) as error:  # a busy machine can meet a time limit
                    print(f"No figures for {name} at {size:,}, {step}: {error!r:.300}", file=sys.stderr)
                    used[step] = None
        return used


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    rows, is_complete = [], True
    for name in parser.parse_args().jobs:
        _, size, unit, _ = JOBS[name]
        usual, large = await measure(name, size), await measure(name, 10 * size)
        is_complete &= all([*usual.values(), *large.values()])
        for step in (one for one in usual if usual[one] and large.get(one)):
            cells = [f"{size:,} → {10 * size:,} {unit}", step]
            for one, ten in zip(usual[step], large[step], strict=True):
                cells += [f"{one.seconds:.2f} → {ten.seconds:.2f}", f"{one.peak_mb:.0f} → {ten.peak_mb:.0f}"]
            rows.append(cells)
    print_table("Ten times the size", ["Input", "Step", "Backend, s", "Peak, MB", "Kernel, s", "Peak, MB"], rows)
    return not is_complete


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
