"""The cheap part of matrix.py: this checkout, with the oldest and the newest Python for the user's code."""

import sys

import pytest

from tests.versions import journey


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SILKLINE_HOME", str(tmp_path / "Zoë 温"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252:strict")  # as a redirected output is on Windows
    (tmp_path / "été 温").mkdir()
    return tmp_path / "été 温"


@pytest.mark.parametrize("step", [journey.run, journey.spot])
async def test_a_bare_python_with_awkward_paths_and_a_narrow_encoding(step, user_python, folder):
    await step(user_python, folder)


async def test_without_bubblewrap(oldest_python, folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    assert await journey.run(oldest_python, folder) != "bubblewrap"


@pytest.mark.parametrize("step", [journey.kernel, journey.mcp])
async def test_the_servers(step, folder):
    await step(sys.executable, folder)
