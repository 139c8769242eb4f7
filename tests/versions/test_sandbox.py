"""What the sandbox meets on other systems, and in environments inside the user's own folders."""

import sys
from pathlib import Path

import pytest

from silkline.sandbox.sandbox import Sandbox
from tests.sandbox.bench import Bench

# The events that Python's `subprocess` raises on Windows for `shell=True`.
WINDOWS_SHELL = r"""
import sys
def _execute_child(shell=r"C:\Windows\system32\cmd.exe"):
    sys.audit("subprocess.Popen", shell, shell + ' /c "{}"', None, None)
    sys.audit("_winapi.CreateProcess", shell, "", None)
_execute_child()
"""


@pytest.fixture
async def bench(tmp_path):
    sandbox = Sandbox(tmp_path / "home")
    yield Bench(sandbox, tmp_path, tmp_path)
    await sandbox.close()


async def test_windows_may_tell_its_version_and_no_more(bench):
    statuses = [(await bench.run(WINDOWS_SHELL.format(one))).status for one in ("ver", "ver & del x")]
    assert statuses == ["finished", "blocked"]


async def test_loaded_libraries_are_found_when_the_home_folder_holds_the_environment(bench):
    environment = bench.environment(variables={"HOME": str(Path(sys.prefix).parent)})
    code = "import numpy, threadpoolctl\nprint(len(threadpoolctl.threadpool_info()) > 0)"
    assert await bench.output(code, environment=environment, imports=["numpy"]) == "True\n"
