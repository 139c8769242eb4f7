import json
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from silkline.protocol import mcp as p
from silkline.protocol.host import HostState
from tests.kernels.consoles import until

STAND_IN = f"""#!{sys.executable}
import json, os, sys
from pathlib import Path
Path("told.part").write_text(json.dumps([sys.argv[1:], os.environ.get("OPENCODE_CONFIG_CONTENT")]))
os.rename("told.part", "told.json")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("TERMINAL", raising=False)

    def write(name, text):
        (folder / name).write_text(text)
        (folder / name).chmod(0o700)

    return write


def configured(program, options, variable):
    """The server's command and environment, read as that agent reads them."""
    if program == "opencode":
        server = json.loads(variable)["mcp"]["silkline"]
        return server["command"], server["environment"]
    if program == "claude":
        assert options[0] == "--mcp-config"
        server = json.loads(Path(options[1]).read_text())["mcpServers"]["silkline"]
    else:
        assert set(options[::2]) == {"-c"}
        server = tomllib.loads("\n".join(options[1::2]))["mcp_servers"]["silkline"]
    return [server["command"], *server["args"]], server["env"]


@pytest.mark.parametrize("program", ["claude", "codex", "opencode"])
async def test_an_agent_opens_in_the_project_with_configuration_for_that_run(
    workbench, user, install, tmp_path, silkline_home, program
):
    project = tmp_path / 'it\'s $(a) "plate" 🧪'
    project.mkdir()
    workbench.connect(lambda _: None, host=True).receive(HostState(name="Editor", project=str(project)))
    assert "is not installed" in (await user.send(p.LaunchAgent(program=program))).problem.message
    install(program, STAND_IN)
    assert "No terminal" in (await user.send(p.LaunchAgent(program=program))).problem.message
    install("xterm", '#!/bin/sh\n[ "$1" = -e ] && cd / && exec "$2"\n')

    await user.do(p.LaunchAgent(program=program))
    await until((project / "told.json").exists)
    command, variables = configured(program, *json.loads((project / "told.json").read_text()))
    assert command == [sys.executable, "-P", "-m", "silkline", "mcp", str(project)]
    assert variables == {"SILKLINE_HOME": str(silkline_home)}
    assert [one.name for one in project.iterdir()] == ["told.json"]


async def test_the_snippets_hold_the_command_and_no_token(user):
    door = await user.open_http()
    snippets = {one.program: one.snippet for one in (await user.do(p.ListMcpSetups())).mcp.setups}
    command = json.loads(snippets["opencode"])["mcp"]["silkline"]["command"]
    assert command[-2:] == ["silkline", "mcp"]
    for program, scope in {"claude": "--scope user ", "codex": ""}.items():
        assert snippets[program].startswith(f"{program} mcp add {scope}silkline ")
        assert snippets[program].endswith(f" -- {shlex.join(command)}")
    assert door.token not in str(snippets)
