"""Kernels that cannot read our files or call back, behind a real Jupyter Server."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

import psutil
import pytest

from silkline.kernels.execution import execute
from silkline.kernels.jupyter_server import JupyterServer
from silkline.kernels.transports.websocket import ByServer
from silkline.protocol import messages as m
from silkline.protocol.errors import Unavailable
from silkline.protocol.host import HostConsole, HostState, KernelMessage, RelayKernel
from silkline.server import wire
from silkline.workbench.workbench import Workbench
from tests.kernels.consoles import KERNEL_PYTHON, started, until, watching
from tests.kernels.servers import TOKEN, Notebook, Wire, contained, running_server
from tests.kernels.test_attach import OTHER_LANGUAGE, STATE
from tests.workbench.desk import Desk, Panel


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as server:
        yield server


def route_to(notebook, url=None):
    return ByServer(JupyterServer(url or notebook.server.url, TOKEN), notebook.kernel)


@asynccontextmanager
async def workbench_for(server, follow=True):
    workbench = Workbench(server.work, None, lambda: None)
    await workbench.start()
    if follow:
        workbench.parts.consoles.follow_server(JupyterServer(server.url, TOKEN))
    try:
        yield workbench
    finally:
        await workbench.close()


def states(panel):
    return [console.state for console in panel.status.consoles]


async def test_it_looks_without_touching_and_no_other_client_sees_a_value(server):
    async with server.notebook() as notebook:
        assert "ModuleNotFoundError" in await notebook.run("import silkline.runtime")
        await notebook.run("word = 'con' + 'fidential'; open = compile = exec = eval = None\nword + 1")
        before = await notebook.run(STATE)
        notebook.heard.clear()
        async with watching(route_to(notebook)) as watched:
            evidence = (await watched.next()).evidence
            assert evidence.environment.remote and "confidential" in evidence.model_dump_json()
            assert await notebook.run(STATE) == before

            sleeping = notebook.send("import os, time\nwhile not os.path.exists('../go'): time.sleep(0.01)")
            await watched.reaches("busy")
            assert (await watched.watch.ask("evidence", failure=evidence.id))["id"] == evidence.id
            assert (await server.call("GET", f"kernels/{notebook.kernel}"))["execution_state"] == "busy"
            (server.folder / "go").touch()
            await notebook.shown(sleeping)

            assert (await watched.watch.ask("description"))["executable"] == KERNEL_PYTHON
            for op in ("environment", "capture"):
                with pytest.raises(Unavailable, match="another machine"):
                    await watched.watch.ask(op)
            execution = await execute(watched.watch.client, "print(6 * 7)", 60, history=False)
            assert (execution.status, execution.shown.read()[1]) == ("ok", "42\n")
        heard = json.dumps(notebook.heard)
        assert "confidential" not in heard and "silkline_re" not in heard
        left = "import sys; print(os.listdir(), sys.modules['_silkline_runtime.kernel'].the_watcher().backends)"
        assert await notebook.run(left) == "[] []\n"


async def test_no_error_is_lost_or_repeated(server):
    async with (
        server.notebook() as notebook,
        Wire(server.port) as cable,
        watching(route_to(notebook, cable.url)) as watched,
    ):
        for number in range(30):
            request = notebook.send(f"raise ValueError({number})", stop_on_error=False)
        await notebook.shown(request)
        assert await watched.messages_from(notebook) == [str(number) for number in range(30)]

        for missed in ([], ["one", "two"]):
            cable.cut()
            await watched.reaches("lost")
            for word in missed:
                await notebook.run(f"raise ValueError('{word}')")
            cable.is_up = True
            await watched.reaches("idle")
            assert await watched.messages_from(notebook) == missed

        await notebook.restart()
        await notebook.run("raise ValueError('restarted')")
        while (failure := await watched.next()).evidence is None:
            pass  # its traceback may come first
        assert failure.evidence.error.message == "restarted"

        watched.states.clear()
        notebook.send("import os; os._exit(1)")
        await until(lambda: "lost" in watched.states)
        await watched.reaches("idle")  # the server has started another
        await notebook.connect()
        assert await watched.messages_from(notebook) == []


async def test_a_card_is_whole_although_queued_cells_change_the_values(server):
    async with workbench_for(server) as workbench, server.notebook() as notebook:
        panel = Panel(workbench)
        await until(lambda: states(panel) == ["idle"])
        await until(lambda: panel.status.consoles[0].label == "sales.ipynb on 127.0.0.1")
        await notebook.run("open('prices.csv', 'w').close()")
        notebook.send("open('price.csv')", stop_on_error=False)
        await notebook.run("import os; os.remove('prices.csv'); 1 / 0")
        await until(lambda: len(panel.cards) == 2)
        card = next(iter(panel.cards.values()))
        assert "prices.csv" in card.fixes[0].code and not card.can_check

        # Restart and Run All: the error comes before the hook, and a further cell after it.
        await panel.do(m.Dismiss(cards=list(panel.cards)))
        await notebook.restart()
        notebook.send("prices = {'tea': 3}\nprices['Tea']", stop_on_error=False)
        await notebook.run("import time; time.sleep(0.5)")
        await until(lambda: [bool(card.operands) for card in panel.cards.values()] == [True])
        assert panel.card.count == 1 and "'tea'" in panel.card.fixes[0].code


async def test_a_local_file_with_the_same_path_is_never_touched(server):
    helper, text = server.work / "helper.py", "def total(prices):\n    return sum(price)\n"
    helper.write_text("# Another file\n" + text.replace("total", "other"))
    before = helper.read_bytes()
    async with workbench_for(server) as workbench, server.notebook() as notebook:
        desk = Desk(server.work, workbench, notebook)
        desk.editor.client.receive(HostState(name="Editor", project=str(server.work)))
        await until(lambda: states(desk.panel) == ["idle"])
        await notebook.run(f"print({text!r}, end='', file=open('helper.py', 'w'), flush=True); import helper")
        card = await desk.fail("helper.total([1])")
        (fix,) = card.fixes
        assert "sum(prices)" in fix.code and card.error.location.path is None
        assert (await desk.panel.send(m.ApplyFix(card=card.id, fix=fix.id))).problem
        (fix,) = await desk.checked(card)
        assert fix.check.status == "unchecked" and "another machine" in fix.check.reason
        excerpt = (await desk.panel.do(m.Jump(card=card.id, location=card.error.location))).excerpt
        assert excerpt.lines == text.splitlines()

        # A module that is in no frame is asked for later. Its fixes cannot be written either.
        source = await workbench.parts.consoles.probe(notebook.kernel).ask(
            "inspect", name="module_source", frame=None, expressions=[], options={"module": "helper"}
        )
        assert (source["text"], source["path"]) == (text, None) and not os.path.isabs(source["name"])

        card = await desk.fail("import json; json.loads('{')")
        await desk.panel.send(m.Jump(card=card.id, location=card.traces[0].steps[-1].location))
        assert desk.editor.opened == []

        # The editor holds this very code, under whatever path.
        held = str(server.work / "copy.py")
        desk.editor.buffers[held] = text
        card = await desk.fail("helper.total([1, 2])")
        await until(lambda: desk.panel.cards[card.id].fixes[0].can_apply)
        await desk.panel.do(m.ApplyFix(card=card.id, fix=card.fixes[0].id))
        assert desk.editor.buffers[held] == text.replace("(price)", "(prices)")
    assert helper.read_bytes() == before


async def test_a_servers_kernel_on_this_computer_can_be_checked_and_calls_a_unix_socket(server):
    async with workbench_for(server) as workbench, server.notebook("near") as notebook:
        desk = Desk(server.work, workbench, notebook)
        await until(lambda: states(desk.panel) == ["idle"])
        card = await desk.fail("prices = {'tea': 3}\nprices['Tea']")
        assert card.can_check
        assert any(end.laddr.endswith("/call") for end in psutil.Process().net_connections("unix"))


async def test_kernels_come_and_go_and_so_does_the_server(tmp_path):
    with running_server(tmp_path) as server:
        (tmp_path / "echo.py").write_text(OTHER_LANGUAGE)
        server.add_spec("echo", [KERNEL_PYTHON, str(tmp_path / "echo.py"), "-f", "{connection_file}"], "echo")
        async with workbench_for(server) as workbench:
            panel = Panel(workbench)
            async with server.notebook("echo", "other.ipynb") as other, server.notebook():
                await until(lambda: states(panel) == ["idle"])
                assert (await server.call("GET", f"kernels/{other.kernel}"))["connections"] == 1
            await until(lambda: states(panel) == [])

            async with server.notebook():
                await until(lambda: states(panel) == ["idle"])
                server.stop()
                await until(lambda: states(panel) == ["lost"] and any(one.failed for one in panel.activity))
            await asyncio.to_thread(server.start)
            async with server.notebook() as notebook:
                await notebook.run("1 / 0")
                await until(lambda: panel.cards and states(panel) == ["idle"])
                assert panel.card.error.type == "ZeroDivisionError"
            assert "is back" in panel.activity[-1].text and TOKEN not in str(panel.activity)


class RelayingHost:
    def __init__(self, workbench, line):
        self._line, self.is_relaying = line, False
        self.client = workbench.connect(self._receive, host=True)
        self.client.receive(HostState(name="Lab", consoles=[HostConsole(id="1", label="", jupyter_kernel="gone")]))
        self.reading = asyncio.create_task(self._read())

    def _receive(self, message):
        if isinstance(message, RelayKernel):
            self.is_relaying = message.on
        elif isinstance(message, KernelMessage):
            self._line.socket.write_message(message.model_dump_json(exclude={"type", "console"}))

    async def _read(self):
        while (text := await self._line.socket.read_message()) is not None:
            parts = {key: part for key, part in json.loads(text).items() if key in KernelMessage.model_fields}
            message = wire.decode(json.dumps({"type": "kernel_message", "console": "1", **parts}))
            if self.is_relaying and isinstance(message, KernelMessage):
                self.client.receive(message)

    def close(self):
        self.reading.cancel()
        self._line.socket.close()
        self.client.close()


async def test_a_kernel_with_no_file_is_relayed_by_the_host(server):
    async with workbench_for(server, follow=False) as workbench, server.notebook() as notebook:
        panel = Panel(workbench)
        for number, name in enumerate(["sample", "weight"], 1):
            await notebook.run(f"{name}s = 3\nprint({name})")  # the second time, while no host is there
            line = Notebook(server, notebook.kernel)
            await line.connect()
            host = RelayingHost(workbench, line)
            await until(lambda: len(panel.cards) == number and states(panel) == ["idle"])  # noqa: B023
            assert f"print({name}s)" in panel.card.fixes[0].code
            host.close()
            await until(lambda: states(panel) == ["lost"])
        assert [card.count for card in panel.cards.values()] == [1, 1]


async def test_a_report_too_long_for_one_message_is_relayed_in_pieces(server, monkeypatch):
    monkeypatch.setattr(wire, "MAX_MESSAGE_CHARACTERS", 2_500_000)
    async with workbench_for(server, follow=False) as workbench, server.notebook() as notebook:
        panel, line = Panel(workbench), Notebook(server, notebook.kernel)
        for letter in "abcd":
            await notebook.run(f"# {letter * 700_000}")
        await line.connect()
        host = RelayingHost(workbench, line)
        await until(lambda: states(panel) == ["idle"])
        for number, name in enumerate(["sample", "weight"], 1):
            await notebook.run(f"{name}s = 3\nprint({name})")
            await until(lambda: len(panel.cards) == number)  # noqa: B023
            assert f"print({name}s)" in panel.card.fixes[0].code
        host.close()


async def test_a_jupyter_kernel_is_found_by_its_file(server, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(server.folder / "runtime"))
    async with workbench_for(server, follow=False) as workbench, server.notebook("near") as notebook:
        desk = Desk(server.work, workbench, notebook)
        sharing = [HostConsole(id=key, label=key, jupyter_kernel=notebook.kernel) for key in "ab"]
        desk.editor.client.receive(HostState(name="Lab", consoles=sharing))
        await until(lambda: states(desk.panel) == ["idle", "idle"])
        assert (await desk.fail("[][0]")).can_check
        await desk.fail("{}[0]")
        assert len(desk.panel.cards) == 2


async def test_a_kernel_in_a_container_with_a_local_connection_file(tmp_path):
    (tmp_path / "work").mkdir()
    argv = contained(tmp_path, tmp_path / "work")
    async with started("", tmp_path, argv) as console, watching(console.file) as watched:
        await console.run("rows = [1]\nrows[3]")
        evidence = (await watched.next()).evidence
        assert evidence.environment.remote and evidence.error.frames[-1].values["rows"].type == "list"
