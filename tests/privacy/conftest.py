import logging

import pytest

from tests.models.scripted import ScriptedServer
from tests.privacy.planted import VARIABLES, command_lines, found_in, plant


@pytest.fixture
def project(tmp_path, monkeypatch, caplog):
    """Whatever a test does with it, no marker may get into a log or a command line."""
    folder = tmp_path.resolve() / "survey"
    folder.mkdir()
    plant(folder)
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.DEBUG, "silkline")
    with command_lines() as commands:
        yield folder
    assert commands
    assert not found_in(commands)
    assert not found_in([logging.Formatter().format(one) for one in caplog.get_records("call")])


@pytest.fixture
def server():
    with ScriptedServer(llama_cpp=True, infill=True) as scripted:
        yield scripted
