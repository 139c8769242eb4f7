"""Limits hold, and no process or file outlives its use."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from silkline.protocol.errors import BadInput
from silkline.sandbox import pool
from silkline.sandbox.sandbox import Sandbox
from tests.processes import has_ended
from tests.sandbox.bench import LIBRARY_PATH, processes_in, until

FAMILY = "import os, time\nif os.fork() == 0:\n    os.setsid()\n    os.fork()\ntime.sleep(100)"
BACKEND = """
import asyncio, pathlib, sys
from silkline.protocol.evidence import Environment
from silkline.sandbox.job import Code, Job
from silkline.sandbox.sandbox import Sandbox

async def main(home, layer, way, project, text):
    sandbox = Sandbox(pathlib.Path(home), layer, spares=way == "spare")
    environment = Environment(executable=sys.executable, version="3", cwd=project)
    async with sandbox.run(Job(environment, [Code("m", text)])):
        pass

asyncio.run(main(*sys.argv[1:]))
"""


async def test_the_time_limit_keeps_the_output_so_far(each):
    outcome = await each.run("print('started')\nwhile True: pass", seconds=1)
    assert (outcome.status, outcome.output) == ("timeout", "started\n")
    await until(lambda: not processes_in(each.project))


@pytest.mark.parametrize("start", ["", "if os.fork(): os.wait()"])
async def test_the_memory_cap_counts_real_use_in_the_whole_tree(each, start):
    text = f"import os, time\n{start}\nheld = b'x' * 300_000_000\ntime.sleep(100)"
    outcome = await each.run(text, memory_mb=100)
    assert outcome.status == "memory" and "100 MB" in outcome.reason


async def test_reserved_memory_does_not_count(each):
    await each.output("import mmap, time; held = mmap.mmap(-1, 2**31); time.sleep(0.2)", memory_mb=100)


async def test_writing_without_end_is_stopped(each):
    text = "import time\nwith open('big', 'wb') as f:\n    while True: f.write(bytes(2**20)); time.sleep(0.002)"
    assert (await each.run(text, memory_mb=30)).status == "memory"


async def test_cancelling_kills_the_whole_tree_and_closing_leaves_nothing(each, tmp_path):
    others = psutil.Process().children()  # such as a Spyder that other tests share
    task = asyncio.create_task(each.run(FAMILY))
    await until(lambda: len(processes_in(each.project)) == 3)
    ours = [child for child in psutil.Process().children() if child not in others]
    family, everyone = processes_in(each.project), [one for top in ours for one in (top, *top.children(recursive=True))]
    task.cancel()
    await until(lambda: all(map(has_ended, family)))
    assert await each.output("print('again')") == "again\n"
    await each.sandbox.close()
    await until(lambda: all(map(has_ended, everyone)))
    assert list((tmp_path / "silkline/sandbox/scratch").iterdir()) == []


async def test_cancelling_at_any_moment_leaves_the_sandbox_working(each):
    for delay in 0, 0.001, 0.01, 0.3, 0, 0.0005, 0.001, 0.002, 0.004:
        task = asyncio.create_task(each.run("while True: pass"))
        await asyncio.sleep(delay)
        task.cancel()
        await asyncio.wait([task])
    assert await each.output("print(1)") == "1\n"
    await until(lambda: not processes_in(each.project))


async def test_all_ends_when_the_backend_is_killed(each, tmp_path, request):
    way = request.node.callspec.params["each"]
    arguments = [tmp_path / "silkline", each.sandbox.layer, way, each.project, FAMILY]
    with subprocess.Popen([sys.executable, "-c", BACKEND, *arguments]) as backend:
        try:
            await until(lambda: len(processes_in(each.project)) == 3)
            everyone = psutil.Process(backend.pid).children(recursive=True)
        finally:
            backend.kill()
    await until(lambda: all(map(has_ended, everyone)))
    await each.output("")
    await each.sandbox.close()
    assert list((tmp_path / "silkline/sandbox/scratch").iterdir()) == []


async def test_a_library_is_loaded_once_until_the_packages_change(each_os_layer, tmp_path):
    bench, packages = each_os_layer, tmp_path / "site-packages"
    packages.mkdir()
    (packages / "lib.py").write_text("import os; LOAD = os.urandom(8)")
    options = {"environment": bench.environment(sys_path=[*LIBRARY_PATH, str(packages)]), "imports": ["lib"]}
    first = await bench.output("import lib; print(lib.LOAD)", **options)
    assert await bench.output("import lib; print(lib.LOAD)", **options) == first
    assert list((tmp_path / "silkline").rglob("lib.*.pyc")) and not list(packages.rglob("*.pyc"))
    (packages / "newly_installed.py").touch()
    assert await bench.output("import lib; print(lib.LOAD)", **options) != first


async def test_a_library_that_crashes_on_import_does_not_stop_other_code(bench, tmp_path):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "lib.py").write_text("import os; os._exit(1)")
    environment = bench.environment(sys_path=[*LIBRARY_PATH, str(packages)])
    assert await bench.output("print(1)", environment=environment, imports=["lib"]) == "1\n"


async def test_warm_processes_are_few_and_end_when_idle(make_bench, tmp_path, monkeypatch):
    bench = make_bench("guard")
    for name in "csv", "decimal", "fractions", "gzip", "json":
        await bench.sandbox.warm(bench.environment(), [name])
    await until(lambda: len(processes_in(tmp_path)) == pool.MAX_WARM)
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.01)
    assert await bench.output("import time; time.sleep(0.2); print(1)", imports=["json"]) == "1\n"
    await until(lambda: len(processes_in(tmp_path)) == pool.MAX_WARM - 1)


async def test_closing_ends_a_job_that_is_running(each, tmp_path):
    task = asyncio.create_task(each.run("while True: print('x' * 1000)"))
    await until(lambda: processes_in(each.project))
    await each.sandbox.close()
    assert (await task).status == "crashed"
    await until(lambda: not processes_in(tmp_path))


async def test_a_dead_warm_process_is_replaced(make_bench, tmp_path):
    bench = make_bench("guard")
    await bench.sandbox.warm(bench.environment(), [])
    (warm,) = processes_in(tmp_path)
    warm.kill()
    assert await bench.output("print(1)") == "1\n"


def test_a_weaker_layer_can_be_forced(tmp_path, monkeypatch):
    monkeypatch.setenv("SILKLINE_SANDBOX", "guard")
    assert Sandbox(tmp_path).layer == "guard"
    monkeypatch.setenv("SILKLINE_SANDBOX", "none")
    with pytest.raises(BadInput):
        _ = Sandbox(tmp_path).layer
