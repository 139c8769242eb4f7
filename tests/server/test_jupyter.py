import asyncio
import json
import re
import socket

import psutil
import pytest
from tornado.httpclient import HTTPClientError

from silkline.server.mcp.bridge import Bridge
from silkline.server.pages import STATIC
from silkline.server.wire import MAX_MESSAGE_CHARACTERS
from tests.processes import has_ended
from tests.server.jupyter import BASE_URL, BEARER, TOKEN, running_jupyter, wait_until

CONFIG = """
import asyncio
from jupyter_server.auth import Authorizer

class AllButOne(Authorizer):
    async def is_authorized(self, handler, user, action, resource):
        await asyncio.sleep(0)
        return handler.request.headers.get("X-Lacks") != f"{action} {resource}"

c.ServerApp.authorizer_class = AllButOne
c.ServerApp.allow_remote_access = c.ServerApp.trust_xheaders = True
c.ServerApp.tornado_settings = {"headers": {"Content-Security-Policy": "frame-ancestors https://course.example"}}
"""
PASTE = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    1 / 0\nZeroDivisionError: division'
SCRIPT = {"X-Requested-With": "fetch"}


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter")
    (folder / "root").mkdir()
    (folder / "root" / "psutil.py").write_text("raise SystemExit('a file of the user was imported')")
    with running_jupyter(folder, CONFIG, MY_LINK=f"http://localhost/?token={TOKEN}") as jupyter:
        yield jupyter


@pytest.fixture(scope="module")
def cookie(jupyter):
    headers = BEARER | {"Host": "lab.example"}
    return {"Host": "lab.example", "Cookie": jupyter.get("silkline/", headers).headers["Set-Cookie"].partition(";")[0]}


async def refusal(opening):
    with pytest.raises(HTTPClientError) as refused:
        await opening
    return refused.value.code


def test_the_page_and_its_files_are_served_under_the_base_url(jupyter):
    page = jupyter.get("silkline/?theme=dark")
    assert 'data-theme="dark"' in page.text
    assert "frame-ancestors 'self' https://course.example;" in page.headers["Content-Security-Policy"]
    for name in re.findall(r'"static/(.*?)"', page.text):
        assert jupyter.get(f"silkline/static/{name}").content == (STATIC / name).read_bytes()
    assert jupyter.get("silkline?theme=dark").headers["Location"] == f"{BASE_URL}silkline/?theme=dark"
    assert jupyter.get("silkline/static/%2e%2e/pages.py").status_code == 403
    assert "Warning" not in jupyter.log


async def test_nothing_is_served_without_a_login(jupyter):
    assert jupyter.get("silkline/", {}).headers["Location"].startswith(f"{BASE_URL}login")
    assert jupyter.get("silkline/", SCRIPT).status_code == 403  # which tells an open panel that it is logged out
    assert jupyter.get("silkline/static/panel.js", {}).status_code == 403
    assert await refusal(jupyter.panel({})) == 403
    assert await refusal(jupyter.panel({"Authorization": "token wrong"})) == 403


@pytest.mark.parametrize(
    "lack", ["read silkline", "execute silkline", "execute kernels", "read contents", "write contents"]
)
async def test_the_websocket_needs_every_permission_that_it_could_use(jupyter, lack):
    headers = BEARER | {"X-Lacks": lack}
    assert await refusal(jupyter.panel(headers)) == 403
    for path in ("silkline/", "silkline/static/panel.js"):
        assert jupyter.get(path, headers).status_code == (403 if lack == "read silkline" else 200)


async def test_a_cookie_opens_the_websocket_only_for_its_own_site_also_behind_tls(jupyter, cookie):
    proxied = cookie | {"X-Forwarded-Proto": "https"}
    assert "wss://lab.example" in jupyter.get("silkline/", proxied).headers["Content-Security-Policy"]
    assert await refusal(jupyter.panel(proxied | {"Origin": "https://other.example"})) == 403
    await (await jupyter.panel(proxied | {"Origin": "https://lab.example"})).hear("snapshot")


async def test_panels_and_the_editor_share_one_workbench(jupyter):
    panel, other, host = await jupyter.panel(), await jupyter.panel(), await jupyter.panel(query="?role=host")
    assert (await panel.hear("snapshot"))["status"]["project"] == str(jupyter.folder / "root")
    await host.socket.write_message(json.dumps({"type": "host_state", "name": "JupyterLab"}))
    await panel.hear("status", lambda message: message["status"]["host"] == "JupyterLab")
    card = (await panel.ask("explain_paste", text=PASTE))["card"]
    await other.hear("card", lambda message: message["card"]["id"] == card)
    host.socket.close()
    await panel.hear("status", lambda message: message["status"]["host"] is None)
    assert "not on your computer" in (await panel.ask("open_browser"))["problem"]["message"]


async def test_the_longest_message_arrives_whole(jupyter):
    panel = await jupyter.panel()
    assert not (await panel.ask("dismiss", cards=["é" * (MAX_MESSAGE_CHARACTERS - 100)]))["problem"]
    assert "longer than" in (await panel.ask("dismiss", cards=["x" * MAX_MESSAGE_CHARACTERS]))["problem"]["message"]


def test_a_failed_handshake_ends_its_connection(jupyter):
    """A proxy would otherwise keep it, and later requests would reach the workbench without passing the login."""
    request = f"GET {BASE_URL}silkline/ws?token={TOKEN} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\r\n"
    with socket.create_connection(("127.0.0.1", int(jupyter.origin.rpartition(":")[2])), 60) as connection:
        connection.sendall(request.encode())
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 400")


async def test_the_workbench_has_no_port_and_no_token_and_serves_mcp(jupyter):
    panel = await jupyter.panel()
    await panel.ask("explain_paste", text=PASTE.replace("division", f"visit /lab {TOKEN}"))
    (workbench,) = jupyter.workbenches()
    listening = [
        end.laddr.port
        for process in (psutil.Process(jupyter.process.pid), workbench)
        for end in process.net_connections("inet")
        if end.status == psutil.CONN_LISTEN
    ]
    assert [f"http://127.0.0.1:{port}" for port in listening] == [jupyter.origin]
    assert TOKEN not in str([workbench.environ(), workbench.cmdline()])
    assert workbench.environ()["JUPYTER_RUNTIME_DIR"] == str(jupyter.folder / "runtime")

    (jupyter.folder / "root" / "notes.txt").write_text(f"log in with {TOKEN}\n")
    bridge = Bridge(jupyter.folder / "home", jupyter.folder / "root", "python", [])
    try:
        read = await bridge.call("an agent", "read_project_file", {"path": "notes.txt"})
    finally:
        await bridge.close()
    assert "log in with <hidden:" in read["text"]


async def test_the_workbench_starts_on_first_use_comes_back_and_goes_with_the_server(tmp_path):
    with running_jupyter(tmp_path) as jupyter:
        assert jupyter.get("silkline/").is_success
        assert not jupyter.workbenches()
        panel, _ = await asyncio.gather(jupyter.panel(), jupyter.panel())
        (first,) = jupyter.workbenches()
        first.kill()
        with pytest.raises(ConnectionError):
            await panel.hear("nothing")
        wait_until(lambda: "start again in 0 s" in jupyter.log)
        await (await jupyter.panel()).hear("snapshot")
        (second,) = jupyter.workbenches()
        jupyter.process.kill()
        wait_until(lambda: has_ended(second))


async def test_a_workbench_that_cannot_start_is_tried_ever_more_rarely(tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    with running_jupyter(tmp_path) as jupyter:
        while await refusal_or_end(jupyter) != 503 or "start again in 2 s" not in jupyter.log:
            await asyncio.sleep(0.1)
        assert "Silkline cannot keep its files" in jupyter.log
        assert jupyter.get("api/status").is_success


async def refusal_or_end(jupyter):
    with pytest.raises((HTTPClientError, OSError)) as refused:
        await jupyter.panel()
    return getattr(refused.value, "code", None)
