import socket

import pytest
from playwright.sync_api import expect

from silkline.protocol.mcp import McpSettings
from silkline.store.settings import SettingsStore
from tests.mcp.agents import free_port, in_thread, over_stdio


@pytest.fixture
def port(silkline_home):
    """Name it before `panel`, so that it is in the settings when the backend starts."""
    return SettingsStore(silkline_home).update(mcp=McpSettings(port=free_port())).mcp.port


def test_an_agent_is_approved_refused_listed_and_set_up(port, panel, project, tmp_path):
    page, approval = panel.page, panel.page.get_by_role("region", name="Approval")
    with in_thread(over_stdio(project)) as (agent, start):
        before, code = (project / "sales.py").read_text(), "print('<b>first</b>')\n" + f"x = {'1 + ' * 40}1\n" * 9
        edit = start(agent.edit(filename="sales.py", code=code, cursor_position=0)).result()
        applying = start(agent.does("apply_file_edit", **edit))
        expect(approval).to_contain_text("Test agent wants to edit sales.py")
        expect(approval).to_contain_text("print('<b>first</b>')")
        expect(panel.button("Allow")).to_be_enabled()
        expect(panel.button("Refuse")).to_be_in_viewport()
        page.screenshot(path=tmp_path / "approval.png")
        panel.button("Allow edits until it disconnects").click()
        assert applying.result()["saved"]
        assert (project / "sales.py").read_text() == code + before

        testing = start(agent.fails("run_tests"))
        expect(approval).to_contain_text("-m pytest .")
        page.screenshot(path=tmp_path / "tests.png")
        panel.button("Refuse").click()
        assert "said no" in testing.result()

        panel.choose("Outside agents (MCP)")
        expect(page.get_by_role("alert")).to_have_count(0)  # a refusal is no failure
        connected = page.get_by_role("list", name="Connected agents")
        expect(connected).to_contain_text("Test agent is connected over stdio. Allowed: edits.")
        with socket.create_server(("127.0.0.1", port)):
            page.get_by_label("Also serve HTTP").click()
            expect(page.get_by_role("alert").filter(has_text=f"Port {port} is already in use")).to_be_in_viewport()
            page.screenshot(path=tmp_path / "taken.png")
            page.get_by_label("Also serve HTTP").click()
            expect(page.locator(".mcp-settings")).not_to_contain_text("already in use")
        page.get_by_label("Also serve HTTP").click()
        expect(page.get_by_text(f"http://127.0.0.1:{port}/mcp")).to_be_visible()
        page.screenshot(path=tmp_path / "settings.png")
        panel.button("Undo").click()
        expect(panel.button("Undo")).to_be_hidden()
        assert (project / "sales.py").read_text() == before
        panel.button("Ask again").click()
        expect(connected).not_to_contain_text("Allowed")
    expect(connected).to_have_text("No agent is connected.")

    codex = page.get_by_role("listitem", name="Codex")
    codex.get_by_role("button", name="Set up for good").click()
    expect(codex).to_contain_text("codex mcp add silkline")
    page.screenshot(path=tmp_path / "snippet.png")
    assert page.locator(".drawer").evaluate("drawer => drawer.scrollWidth <= drawer.clientWidth")
