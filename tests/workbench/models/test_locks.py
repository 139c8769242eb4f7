import json
import sys

import pytest

from silkline.models.allowed import is_allowed
from silkline.models.failures import ModelFailed
from silkline.protocol import models as m
from silkline.protocol.conversation import Message, Prompt
from silkline.protocol.errors import Refused
from silkline.server.mcp.alone import Alone
from silkline.store.settings import SettingsStore
from silkline.workbench.models.terminal import model_for_command
from silkline.workbench.parts import Parts
from silkline.workbench.permission import require_permission
from tests.models.scripted import Raw, ScriptedServer


@pytest.fixture
def lock(monkeypatch):
    return lambda **locks: monkeypatch.setenv("SILKLINE_LOCKS", json.dumps(locks))


@pytest.fixture
def other(server, lock):
    """A server that is not allowed, and must hear nothing."""
    lock(allowed_endpoints=[server.base_url])
    with ScriptedServer(infill=True) as started:
        yield started
    assert started.requests == []


@pytest.mark.parametrize(
    ("listed", "url", "allowed"),
    [
        ("LLM.example.org", "https://llm.example.org/v1", True),
        ("https://llm.example.org:443/v1/", "https://llm.example.org/v1", True),
        ("localhost:11434", "http://127.0.0.1:11434", True),
        ("https://llm.example.org/team/v1", "https://llm.example.org/team/v1", True),
        ("https://llm.example.org/team/v1", "https://llm.example.org/team/v1/../../other/v1", False),
        ("https://llm.example.org", "https://llm.example.org/other/v1", False),
        ("https://llm.example.org", "http://llm.example.org/v1", False),
        ("https://llm.example.org", "https://llm.example.org:8443/v1", False),
        ("https://llm.example.org", "https://llm.example.org.example.com/v1", False),
        ("https://llm.example.org", "https://llm.example.org@example.com/v1", False),
        ("not an address", "not an address", False),
    ],
)
def test_only_a_listed_address_is_allowed_however_it_is_spelt(lock, listed, url, allowed):
    lock(allowed_endpoints=[listed])
    assert is_allowed(url) is allowed


async def test_the_panel_can_add_only_what_is_allowed(panel, server, other):
    with pytest.raises(Refused, match=server.base_url):
        await panel.add(other)
    with pytest.raises(Refused):
        await panel.do(m.SetOllamaUrl(url=other.url))
    profiles = [{"label": "Ours", "url": server.base_url}, {"label": "Theirs", "url": other.base_url}]
    reply = await panel.do(m.ImportProfiles(text=json.dumps({"profiles": profiles})))
    assert "Not allowed by your administrator: Theirs" in reply.note
    assert (await panel.models.model(None)).endpoint == server.base_url


async def test_another_assistants_settings_bring_in_nothing_else(panel, other, user_home):
    (user_home / ".agent_config").write_text(json.dumps({"base_url": other.base_url}))
    with pytest.raises(Refused):
        await panel.do(m.ImportPeerSettings(peer="spyder-code-agent"))
    assert [one.id for one in panel.state.providers] == [m.OLLAMA]


async def test_the_settings_file_and_the_environment_open_nothing(panel, other, silkline_home, monkeypatch):
    choice = other.install(silkline_home)
    monkeypatch.setenv("OLLAMA_HOST", other.url)
    await panel.do(m.RefreshModels())
    assert [(one.health, one.options) for one in panel.state.providers] == [("off", [])] * 2
    assert all("administrator" in one.fault for one in panel.state.providers)
    for named in (None, choice, "ollama/scripted"):
        with pytest.raises(Refused):
            await panel.models.model(named)
    for command in (m.PullModel(name="scripted"), m.RefreshModels(provider="scripted")):
        with pytest.raises(Refused):
            await panel.do(command)


async def test_no_request_at_all_goes_elsewhere(other, silkline_home):
    for name in (None, "scripted"):
        with pytest.raises(Refused):
            model_for_command(silkline_home, name, other.base_url, lambda _: True)
    with pytest.raises(Refused):
        await other.model().infill("a", "b", 5, [])


async def test_a_redirect_is_not_followed(server, other):
    server.say(Raw({}, 307, {"Location": f"{other.base_url}/chat/completions"}))
    with pytest.raises(ModelFailed):
        await server.model().chat(Prompt(messages=[Message(role="user", content="Hello")]), lambda _: None)
    assert len(server.prompts) == 1


async def test_an_allowed_ollama_passes_nothing_on_to_its_cloud(panel, server, lock, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    listed = [{"name": "here"}, {"name": "big:cloud"}, {"name": "renamed", "remote_host": "https://ollama.com:443"}]
    server.routes["/api/tags"] = Raw({"models": listed})
    lock(allowed_endpoints=[server.url])
    await panel.do(m.RefreshModels())
    assert [one.name for one in panel.state.providers[0].options] == ["here"]
    for name in ("big:cloud", "renamed"):
        with pytest.raises(Refused):
            await panel.models.model(f"ollama/{name}")
    lock(allowed_endpoints=[server.url, "https://ollama.com"])
    assert not (await panel.models.model("ollama/renamed")).is_local


def test_the_os_sandbox_stays_required_whatever_the_settings_say(lock, silkline_home, monkeypatch):
    store = SettingsStore(silkline_home)
    store.update(require_os_sandbox=False)
    lock(require_os_sandbox=True)
    with pytest.raises(Refused, match="administrator"):
        store.update(require_os_sandbox=False)
    with pytest.raises(Refused, match="administrator"):
        require_permission("guard", store.update(check_seconds=5), consent=True)
    assert store.current.require_os_sandbox
    monkeypatch.delenv("SILKLINE_LOCKS")
    assert not store.current.require_os_sandbox


def test_locks_that_cannot_be_read_lock_everything(silkline_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SILKLINE_LOCKS", "{")
    status = Parts.assemble(silkline_home, tmp_path, sys.executable).board.status
    assert (status.os_sandbox_locked, status.allowed_endpoints) == (True, [])


async def test_an_outside_agent_runs_nothing_without_the_os_sandbox(lock, silkline_home, tmp_path, monkeypatch):
    lock(require_os_sandbox=True)
    monkeypatch.setenv("SILKLINE_SANDBOX", "guard")
    (tmp_path / "one.py").write_text("def one():\n    return 1\n")
    alone = Alone(silkline_home, tmp_path, sys.executable, "an agent", ["sandbox"])
    outcome = await alone.call("run_function", json.dumps({"path": "one.py", "function": "one"}))
    await alone.close()
    assert "administrator" in outcome["text"]
