import asyncio
import os
import sys

import psutil
import pytest

from silkline.protocol.review import PytestPlan
from silkline.replay.pytest_runs import MOST_OUTPUT_BYTES, run_pytest
from silkline.replay.pytest_targets import judge_target
from silkline.runtime.privacy import harmless_variables
from tests.kernels.consoles import until
from tests.processes import has_ended

MIXED = """
import os, pytest, helper
@pytest.fixture
def broken(): raise OSError("no plate")
def test_passes(): assert "SERVICE_TOKEN" not in os.environ
def test_fails():
    print("noise" * 99999)
    assert helper.TWO == 3
def test_errs(broken): ...
def test_skips(): pytest.skip("no GPU")
"""
STARTS_A_CHILD = """
import subprocess, sys, time
def test_first(): ...
def test_waits(capsys):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
    with capsys.disabled():
        print(f"<{child.pid}>")
    time.sleep(99)
"""
RUNS_AND_WAITS = """
import asyncio, pathlib, sys
from tests.replay.test_pytest_runs import STARTS_A_CHILD, run
asyncio.run(run(pathlib.Path(sys.argv[1]), STARTS_A_CHILD))
"""


async def run(folder, code, python=sys.executable, seconds=60, cancel=None, on_output=lambda *_: None):
    (folder / "tests").mkdir()
    (folder / "tests" / "test_it.py").write_text(code)
    (folder / "helper.py").write_text("TWO = 2\n")
    plan = PytestPlan(id="1", targets=["tests"], interpreter=python, folder=str(folder), seconds=seconds)
    variables = harmless_variables(os.environ) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return await run_pytest(plan, variables, cancel or asyncio.Event(), on_output)


async def test_each_test_has_its_result_and_output_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", "not for tests")
    found = await run(tmp_path, MIXED)
    assert (found.status, found.summary) == ("failed", "1 failed, 1 error, 1 passed, 1 skipped.")
    assert found.results[0].test == "tests/test_it.py::test_fails"
    assert "assert 2 == 3" in found.results[0].message
    assert found.output_cut
    assert len(found.output) <= MOST_OUTPUT_BYTES


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("def test_a(): ...", "passed"),
        ("import nowhere", "failed"),
        ("", "runner_error"),
        ("import os\ndef test_a(): os._exit(0)", "runner_error"),
    ],
)
async def test_endings(tmp_path, code, status):
    assert (await run(tmp_path, code)).status == status


async def test_a_python_without_pytest_is_unavailable(tmp_path, user_python):
    found = await run(tmp_path, "def test_a(): ...", user_python)
    assert (found.status, found.results) == ("unavailable", [])
    assert "has no pytest" in found.summary


async def test_a_python_that_is_not_there_is_unavailable(tmp_path):
    assert (await run(tmp_path, "", str(tmp_path / "python"))).status == "unavailable"


async def test_timeout(tmp_path):
    assert (await run(tmp_path, "import time\ntime.sleep(99)", seconds=1)).status == "timed_out"


async def test_cancel_keeps_the_results_so_far_and_leaves_no_process(tmp_path):
    cancel, children = asyncio.Event(), []

    def on_output(output, _):
        if ">" in output and not children:
            children.append(psutil.Process(int(output.partition("<")[2].partition(">")[0])))
            cancel.set()

    found = await run(tmp_path, STARTS_A_CHILD, cancel=cancel, on_output=on_output)
    assert (found.status, found.summary) == ("cancelled", "Cancelled. 1 passed.")
    await until(lambda: has_ended(children[0]))


async def test_tests_end_with_a_backend_that_is_killed(tmp_path, pytestconfig):
    backend = await asyncio.create_subprocess_exec(
        sys.executable, "-c", RUNS_AND_WAITS, tmp_path, cwd=pytestconfig.rootpath
    )
    try:
        await until(lambda: len(psutil.Process(backend.pid).children(recursive=True)) == 2)
        started = psutil.Process(backend.pid).children(recursive=True)
    finally:
        backend.kill()
        await backend.wait()
    await until(lambda: all(map(has_ended, started)))


def test_targets(tmp_path):
    project = tmp_path / "project"
    for name in ("tests/test_a.py", "main.py", "-x/test_a.py", "@args/test_a.py", ".venv/test_a.py", "../test_out.py"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    (project / "test_link.py").symlink_to(tmp_path / "test_out.py")
    good = {
        "tests/": "tests",
        " ./tests/test_a.py::Test::test_b[a b]": "tests/test_a.py::Test::test_b[a b]",
        str(project / "tests"): "tests",
    }
    bad = ["", "main.py", "-x", "./-x", "@args", ".venv", "..", "../test_out.py", "test_link.py", "tests -x"]
    bad += ["tests; ls", "tests/test_b.py", "tests::a", "tests/*.py", "tests\0", "x" * 999]

    assert {one: judge_target(project, one).target for one in good} == good
    assert [one for one in [*good, *bad] if not judge_target(project, one).problem] == list(good)
