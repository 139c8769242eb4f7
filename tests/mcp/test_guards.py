"""What an agent must not be told or given, and what the user must be told."""

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from silkline.assist.tools.registry import TOOLS
from silkline.protocol import mcp as p
from silkline.protocol.host import HostState
from silkline.store.settings import SettingsStore
from silkline.workspace.redaction import Redactor
from tests.kernels.consoles import until
from tests.mcp.agents import over_http, over_stdio
from tests.workbench.desk import Editor

SECRET = "tr0ub4dor333"
PEEK = """\
import gc


def peek():
    tables = [list(one.items()) for one in gc.get_objects() if type(one) is dict and "texts" in one]
    texts = [text for table in tables for key, value in table if key == "texts" for text in value.values()]
    return sorted({text for text in texts if text.startswith("in ")})
"""
PIECES = ["password", "token", " = ", ":", "'", '"', SECRET, "Bearer ", "://me:", "@host/", "\n", "\\", ",", " ", "#"]


async def test_an_open_secret_file_does_not_reach_the_sandbox(workbench, user, tmp_path):
    editor = Editor(workbench)
    editor.client.receive(HostState(name="Editor", project=str(tmp_path)))
    for name in (".env", "credentials.json", "secrets.py", "rates.py"):
        (tmp_path / name).write_text("# saved\n")
        editor.buffers[str(tmp_path / name)] = f"in {name}\n"
    (tmp_path / "a.py").write_text(PEEK)
    async with over_http(await user.open_http()) as agent:
        _, ran = await user.answering(agent.does("run_function", path="a.py", function="peek"))
    assert ran["value"] == repr(["in rates.py\n"])


async def test_the_tools_stay_in_the_clients_folder_when_the_editor_turns_elsewhere(workbench, user, tmp_path_factory):
    own, other, editor = workbench.parts.project, tmp_path_factory.mktemp("other"), Editor(workbench)
    (own / "own.py").touch()
    (other / "diary.py").touch()
    editor.client.receive(
        HostState(name="Editor", project=str(own), has_project=False, current_file=str(other / "diary.py"))
    )
    async with over_stdio(own) as agent:
        assert (await agent.does("list_project_files", glob="*.py"))["files"] == ["own.py"]
        assert "outside the project" in await agent.fails("read_project_file", path=str(other / "diary.py"))
        assert user.mcp.clients


async def test_a_fault_of_silklines_own_is_named_without_its_text(user, monkeypatch):
    async def fail(context, arguments):
        raise ValueError(SECRET)

    monkeypatch.setitem(vars(TOOLS["get_consoles"]), "work", fail)
    async with over_http(await user.open_http()) as agent:
        assert await agent.fails("get_consoles") == "Silkline failed with ValueError. Try again."


async def test_an_edit_is_noted_even_if_its_client_goes_while_it_is_written(workbench, user, tmp_path, monkeypatch):
    file, began, may_end = tmp_path / "a.py", asyncio.Event(), asyncio.Event()
    file.write_text("x = 1\n")
    apply = workbench.parts.workspace.apply

    async def slowly(changes):
        began.set()
        await may_end.wait()
        return await apply(changes)

    monkeypatch.setattr(workbench.parts.workspace, "apply", slowly)
    async with over_http(await user.open_http()) as agent:
        edit = await agent.edit(filename="a.py", code="y = 2", cursor_position=0)
        applying = asyncio.create_task(agent.does("apply_file_edit", **edit))
        await user.do(p.AnswerApproval(approval=(await user.asked()).id, answer="once"))
        await began.wait()
        applying.cancel()
        await until(lambda: "stopped waiting" in user.activity[-1].text)
    may_end.set()
    await until(lambda: user.mcp.edits)
    assert (user.activity[-1].text, file.read_text()) == ("Test agent edited `a.py`", "y = 2\nx = 1\n")


async def test_http_that_another_silkline_switches_off_is_refused_at_once(user, silkline_home, tmp_path):
    async with over_http(await user.open_http()) as agent, over_stdio(tmp_path) as other:
        await agent.does("get_consoles")
        SettingsStore(silkline_home).update(mcp=p.McpSettings(http=False))
        assert "turned off" in await agent.fails("get_consoles")
        await other.does("get_consoles")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=3))
def test_a_secret_in_one_field_is_seen_in_all_the_fields_together(fields):
    """A result whose joined text needs no redaction is sent as it is."""
    redact = Redactor().redact
    for field in (*fields, f"password = '{SECRET}'"):
        whole = "\n".join([*fields, field, *fields])
        assert redact(field) == field or redact(whole) != whole
