import asyncio

import httpx2
import pytest

from silkline.assist.calls import tool_specs
from silkline.assist.tools.registry import TOOLS
from silkline.protocol import mcp as p
from silkline.protocol.errors import Refused
from silkline.workbench.mcp import clients
from silkline.workbench.tooling.context import make_context
from tests.kernels.consoles import until
from tests.mcp.agents import over_http, over_stdio

TEXT = "x = 1\n"
INSERT = {"filename": "a.py", "code": "y = 2", "cursor_position": 0}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.py").write_text(TEXT)
    return tmp_path / "a.py"


async def test_an_edit_needs_its_own_preview_an_unchanged_file_and_a_yes(user, file):
    async with over_http(await user.open_http()) as agent:
        edit = await agent.edit(**INSERT)
        assert "without confirm" in await agent.fails("apply_file_edit", **edit | {"confirm": False})
        for other in ({"code": "y = 3"}, {"cursor_position": 6}, {"expected_document_sha256": "0"}):
            assert "No preview" in await agent.fails("apply_file_edit", **edit | other)
        assert "outside the project" in await agent.fails("preview_file_edit", **INSERT | {"filename": "../b.py"})
        assert "past the end" in await agent.fails("preview_file_edit", **INSERT | {"cursor_position": 7})

        applying = asyncio.create_task(agent.fails("apply_file_edit", **edit))
        approval = await user.asked()
        assert (approval.client, approval.wish) == ("Test agent", "edit `a.py`")
        assert "+y = 2\n x = 1\n" in approval.diffs[0].unified
        file.write_text("x = 5\n")  # while the question is open
        await user.do(p.AnswerApproval(approval=approval.id, answer="once"))
        assert "changed" in await applying
    assert file.read_text() == "x = 5\n"
    assert "`apply_file_edit` in vain" in user.activity[-1].text
    assert not any(one.failed for one in user.activity)  # which would raise an alert in the panel


async def test_a_grant_covers_one_power_of_one_client_until_it_disconnects(user, file):
    door = await user.open_http()
    async with over_http(door) as agent:
        await user.answering(agent.does("apply_file_edit", **await agent.edit(**INSERT)), "grant")
        await agent.does("apply_file_edit", **await agent.edit(**INSERT))
        await user.answering(agent.fails("run_tests"), "no")
        async with over_http(door) as namesake:
            await user.answering(namesake.fails("apply_file_edit", **await namesake.edit(**INSERT)), "no")
        await user.do(p.RevokeGrants(client=user.mcp.clients[0].id))
        await user.answering(agent.does("apply_file_edit", **await agent.edit(**INSERT)), "grant")
    async with over_http(door) as agent:
        await user.answering(agent.fails("apply_file_edit", **await agent.edit(**INSERT)), "no")
    assert file.read_text() == "y = 2\n" * 3 + TEXT
    while user.mcp.edits:
        await user.do(p.UndoAgentEdit(edit=user.mcp.edits[0].id))
    assert file.read_text() == TEXT


@pytest.mark.parametrize("way", ["stdio", "legacy", "auto"])
async def test_a_yes_that_comes_after_the_client_gave_up_does_nothing(user, file, tmp_path, way):
    async with over_stdio(tmp_path) if way == "stdio" else over_http(await user.open_http(), way) as agent:
        applying = asyncio.create_task(agent.does("apply_file_edit", **await agent.edit(**INSERT)))
        approval = await user.asked()
        applying.cancel()
        await until(lambda: not user.mcp.approvals)
        late = await user.send(p.AnswerApproval(approval=approval.id, answer="once"))
        assert "no longer waiting" in late.problem.message
        await agent.does("get_consoles")
    assert file.read_text() == TEXT
    assert any("stopped waiting" in one.text for one in user.activity)


async def test_a_session_whose_connection_drops_withdraws_its_question(user):
    door = await user.open_http()
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {door.token}"}, trust_env=False) as http:

        def post(method, **params):
            return http.post(door.url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

        about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "`a`\n", "version": "1"}}
        http.headers["Mcp-Session-Id"] = (await post("initialize", **about)).headers["Mcp-Session-Id"]
        calling = asyncio.create_task(post("tools/call", name="run_tests"))
        assert (await user.asked()).client == "a"
        calling.cancel()  # it hangs up without a word
        await until(lambda: not user.mcp.approvals)


async def test_an_unanswered_question_lapses_and_with_no_panel_none_is_asked(user, file, monkeypatch):
    monkeypatch.setattr(clients, "ANSWER_SECONDS", 0.01)
    async with over_http(await user.open_http()) as agent:
        edit = await agent.edit(**INSERT)
        assert "Nobody answered" in await agent.fails("apply_file_edit", **edit)
        assert user.mcp.approvals == []
        assert ["had no answer" in one.text for one in user.activity if one.failed] == [True]
        user.client.close()
        assert "no Silkline panel is open" in await agent.fails("apply_file_edit", **edit)
    assert file.read_text() == TEXT


async def test_the_chat_is_neither_offered_nor_able_to_use_what_writes_or_runs(workbench):
    acting = {"apply_file_edit", "execute_console_code", "run_tests", "verify_fix", "run_function", "answer_value"}
    assert acting.isdisjoint(spec.name for spec in tool_specs())
    with pytest.raises(Refused):
        await TOOLS["run_tests"].run(make_context(workbench.parts, None, True), {})


async def test_a_preview_never_shows_a_hidden_secret(user, file):
    file.write_text('password = "tr0ub4dor333"\n')
    async with over_http(await user.open_http()) as agent:
        rename = {"filename": "a.py", "mode": "replace", "code": "word", "selection_start": 0, "selection_end": 8}
        assert "tr0ub" not in str(await agent.does("preview_file_edit", **rename))
        assert "inside a hidden secret" in await agent.fails("preview_file_edit", **INSERT | {"cursor_position": 15})
