"""Every view and sheet: axe-core in both themes, a round by Tab, and the narrowest dock."""

from itertools import chain

import pytest

from tests.e2e.browser import scenes
from tests.e2e.browser.audit import faults_of
from tests.models.scripted import ScriptedServer


@pytest.fixture
def wary(silkline_home, monkeypatch):
    """Name it before `panel`. There is then no OS sandbox, and the model counts as remote."""
    monkeypatch.setenv("SILKLINE_SANDBOX", "guard")
    with ScriptedServer() as server:
        server.install(silkline_home, remote=True)
        yield


def audit(panel, *walks):
    return [f"{scene}: {fault}" for scene in chain(*walks) for fault in faults_of(panel.page)]


def test_drawers_and_replay(panel, project):
    assert audit(panel, scenes.drawers(panel), scenes.replays(panel, project)) == []


def test_chat(model, panel, run, project):
    assert audit(panel, scenes.chats(panel, model, project)) == []


def test_cards_and_questions(wary, panel, run, project):
    walks = scenes.errors(panel, run, project), scenes.approvals(panel, project), scenes.sending(panel)
    assert audit(panel, *walks) == []


def test_the_audit_finds_each_kind_of_fault(chromium):
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(
            "<style>@media (prefers-color-scheme: dark) { p { color: #ddd } }</style>"
            "<header><button>More</button></header><p style='width: 400px'>Pale</p>"
            "<input style='outline: none' onkeydown='event.preventDefault()'>"
        )
        kinds = {fault.split(":")[0] for fault in faults_of(page)}
    assert kinds >= {"label", "color-contrast", "too wide", "focus cannot be seen", "the keyboard is trapped"}
