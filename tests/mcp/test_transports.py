import asyncio
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx2
import psutil
import pytest

from silkline.protocol import mcp as p
from silkline.server.mcp.announcement import Announcement, find_backend
from silkline.server.mcp.doors import Doors
from silkline.workbench.workbench import Workbench
from tests.kernels.consoles import until
from tests.mcp.agents import User, over_http, over_stdio, served

SHARED = """get_current_file get_open_files get_project_tree get_consoles git_status list_project_files git_diff git_log
read_project_file search_project get_variables inspect_variable get_traceback get_console_output preview_file_edit
apply_file_edit execute_console_code"""
OURS = "diagnose_error verify_fix run_function find_edge_cases answer_value query_recording run_tests"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def test_with_no_backend_the_command_serves_the_folder_and_does_only_what_was_allowed(tmp_path):
    file = tmp_path / "a.py"
    file.write_bytes(b"def f():\r\n    return 1\r\n")
    (tmp_path / ".env").write_text("KEY=1\n")
    async with over_stdio(tmp_path, "--allow", "edits", mode="auto") as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
        assert set(tools) >= {*SHARED.split(), *OURS.split()}
        assert all(tool.output_schema["type"] == "object" for tool in tools.values())
        destructive = {name for name, tool in tools.items() if tool.annotations.destructive_hint}
        assert destructive == {"apply_file_edit", "propose_edits", "execute_console_code", "run_tests"}
        assert tools["preview_file_edit"].annotations.read_only_hint
        assert not tools["run_function"].annotations.read_only_hint

        assert (await agent.does("read_project_file", path="a.py"))["text"] == "def f():\n    return 1\n"
        assert "may hold secrets" in await agent.fails("read_project_file", path=".env")
        assert "No editor is connected" in await agent.fails("get_current_file")
        assert "no console is connected" in await agent.fails("diagnose_error")
        assert "No console is connected" in await agent.fails("execute_console_code", code="1")
        assert "--allow tests" in await agent.fails("run_tests")
        assert "--allow sandbox" in await agent.fails("run_function", path="a.py", function="f")

        assert "takes: path" in await agent.fails("read_project_file", file="a.py")
        assert "verify_fix" in await agent.fails("rm")
        assert "longer than" in await agent.fails("preview_file_edit", code="x" * 3_000_000)

        edit = await agent.edit(filename="a.py", code="def f():\n    return 2", mode="replace_definition")
        assert (await agent.does("apply_file_edit", **edit))["saved"]
    assert file.read_bytes() == b"def f():\r\n    return 2\r\n"


async def test_the_command_joins_a_backend_that_comes_later_and_follows_its_restart(tmp_path):
    (tmp_path / "inner").mkdir()
    async with over_stdio(tmp_path / "inner", "--allow", "edits") as agent:
        assert (await agent.does("get_consoles"))["consoles"] == []
        (tmp_path / "a.py").write_text("x = 1\n")
        for _ in range(2):
            workbench = Workbench(tmp_path, None, lambda: None)
            await workbench.start()
            async with served(workbench):
                user = User(workbench)
                edit = await agent.edit(filename="a.py", code="y = 2", cursor_position=6)
                assert [(one.name, one.transport) for one in user.mcp.clients] == [("Test agent", "stdio")]
                assert user.activity[-1].text == "Test agent: Previewed an edit of `a.py`"
                # With a panel, the option does not stand in for the user.
                _, refusal = await user.answering(agent.fails("apply_file_edit", **edit), "no")
                assert "said no" in refusal
            await workbench.close()
    assert (tmp_path / "a.py").read_text() == "x = 1\n"


async def test_a_call_that_a_killed_backend_drops_is_reported_and_the_next_one_works(tmp_path, silkline_home):
    (tmp_path / "test_kill.py").write_text("import os, signal\ndef test(): os.kill(os.getppid(), signal.SIGKILL)\n")
    command = [sys.executable, "-m", "silkline", "serve", str(tmp_path), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as backend:
        try:
            async with over_stdio(tmp_path, "--allow", "tests") as agent:
                await until(lambda: find_backend(silkline_home, tmp_path))
                assert "stopped during this call" in await agent.fails("run_tests")
                backend.wait()
                assert (await agent.does("search_project", pattern="getppid"))["matches"]
        finally:
            backend.kill()
    assert list((silkline_home / "backends").iterdir()) == []


async def test_a_backend_with_no_port_is_reached_through_a_private_socket(tmp_path, silkline_home):
    def ports():
        return {one.laddr.port for one in psutil.Process().net_connections() if one.status == "LISTEN"}

    workbench = Workbench(tmp_path, None, lambda: None)
    await workbench.start()
    before, doors, user = ports(), Doors(workbench.mcp, silkline_home, None), User(workbench)
    workbench.mcp.serve_through(doors)
    path = Path(find_backend(silkline_home, tmp_path).port)
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent)] == [0o600, 0o700]
    assert ports() <= before
    async with over_stdio(tmp_path) as agent:
        await agent.does("get_consoles")
        await until(lambda: "Test agent: Looked at the consoles" in [one.text for one in user.activity])
        await doors.close()
        await workbench.close()
    assert not path.parent.exists()


def test_the_nearest_backend_is_found_through_a_private_file(tmp_path, silkline_home):
    backends = [Announcement(silkline_home, port) for port in (1, 2, 3)]
    for backend, name in zip(backends, ["a", "a/b", "c/d"], strict=True):
        backend.write(tmp_path / name)
    found = {name: find_backend(silkline_home, tmp_path / name) for name in ["a", "a/b/x", "a/bb", "c", "e"]}
    assert [one and one.port for one in found.values()] == [1, 2, 1, 3, None]
    assert {stat.S_IMODE(file.stat().st_mode) for file in silkline_home.glob("backends/*.json")} == {0o600}
    for backend in backends:
        backend.close()


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_http_serves_both_generations_of_the_protocol(user, tmp_path, mode):
    (tmp_path / "a.py").write_text("password = 'hunter2hunter2'\n")
    async with over_http(await user.open_http(), mode) as agent:
        assert "<hidden:" in (await agent.does("read_project_file", path="a.py"))["text"]
        assert [(one.name, one.transport) for one in user.mcp.clients] == [("Test agent", "http")]
        edit = await agent.edit(filename="a.py", code="y = 2", cursor_position=0)
        approval, _ = await user.answering(agent.does("apply_file_edit", **edit))
        assert approval.can_grant == user.mcp.clients[0].has_session == (mode == "legacy")
    assert (tmp_path / "a.py").read_text() == "y = 2\npassword = 'hunter2hunter2'\n"


async def test_the_token_opens_mcp_alone_and_nothing_else_opens_mcp(workbench, user):
    door, panel = await user.open_http(), f"http://127.0.0.1:{workbench.address.port}"
    async with httpx2.AsyncClient(trust_env=False, headers={"Authorization": f"Bearer {door.token}"}) as http:
        for path in ("/", "/ws", "/mcp/link"):
            assert (await http.get(panel + path)).status_code == 403
        for token in ("", workbench.address.token):
            assert (await http.post(door.url, json=PING, headers={"Authorization": token})).status_code == 401
        for header in ({"Origin": "http://localhost:1"}, {"Host": "site.test"}):
            assert (await http.post(door.url, json=PING, headers=header)).status_code == 403
        assert (await http.post(door.url, json={**PING, "params": {"x": "x" * 5_000_000}})).status_code == 413
        assert (await http.post(door.url, content=b"{", headers={"Content-Type": "application/json"})).is_client_error
    async with over_http(door.model_copy(update={"url": f"{panel}/mcp"})) as agent:
        await agent.does("get_consoles")
    assert (await user.open_http()).token == door.token


async def test_a_port_in_use_is_named_and_turning_mcp_off_stops_every_client(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (await user.open_http(port)).problem.startswith(f"Port {port} is already in use.")
    door = await user.open_http(port)
    await user.do(p.ConfigureMcp(settings=p.McpSettings(enabled=False, http=True, port=port)))
    assert door.url and user.mcp.door.url == ""
    socket.create_server(("127.0.0.1", port)).close()  # it is free again
    async with over_stdio(user.status.project) as agent:
        assert "turned off" in await agent.fails("get_consoles")


async def test_twenty_clients_at_once_each_get_their_own_answers(user, tmp_path):
    door = await user.open_http()

    async def read(number):
        (tmp_path / f"{number}.py").write_text(f"x = {number}\n")
        async with over_http(door) as agent:
            return (await agent.does("read_project_file", path=f"{number}.py"))["text"]

    assert await asyncio.gather(*map(read, range(20))) == [f"x = {number}\n" for number in range(20)]
    await until(lambda: not user.mcp.clients)


def test_the_backend_does_not_load_the_sdk():
    code = "import sys, silkline.server.mcp.doors, silkline.workbench.workbench; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
