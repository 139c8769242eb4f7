"""Chat in the dock's Chromium 87, and its way into the editor."""

import pytest

from silkline.protocol.models import ModelsSettings
from silkline.store.settings import SettingsStore
from tests.e2e.spyder.session import wait_for
from tests.models.scripted import ScriptedServer

OLD = "def mean(values):\n    return sum(values) / 2\n"
NEW = "def mean(values):\n    return sum(values) / len(values)\n"
REST = "\n\nprint(mean([1, 2, 3]))\n"
ANSWER = f"The mean is $\\frac{{1}}{{n}} \\sum_i x_i$, so divide by the **count**:\n\n```python\n{NEW}```"


@pytest.fixture
def model(spyder, page):
    home = spyder.home / "silkline"
    with ScriptedServer() as server:
        server.install(home)
        page.click("Chat", "[role=tab]")
        yield server
    SettingsStore(home).update(models=ModelsSettings())
    page.click("Errors", "[role=tab]")


def test_an_answer_is_typeset_and_its_code_is_copied_and_applied_through_a_diff(spyder, page, model, open_script):
    open_script(OLD + REST, "stats.py")
    model.say(ANSWER)
    page.click("", ".composer textarea")
    spyder.type_text("Why is the mean wrong?")
    spyder.press("Return")
    page.shows(".afterword", "Regenerate")
    page.shows(".katex-html", "∑")
    assert page.texts(".hljs-keyword") == ["def", "return"]
    assert "stats.py" in str(model.prompts[0])

    page.click("Copy", ".code-block button")
    wait_for(lambda: spyder.clipboard() == NEW, "the copy")
    page.click("Apply", ".code-block button")
    page.click("Replace the definition")
    page.shows(".diff", "/ 2", "/ len(values)")
    assert spyder.buffer() == OLD + REST
    page.click("Apply to")
    page.shows(".sheet", "Applied")
    assert spyder.buffer() == NEW + REST
    page.click("", ".sheet [aria-label=Close]")


def test_a_link_shows_its_address_and_then_opens_in_the_browser(spyder, page, model):
    spyder.catch_links()
    spyder.script("open('mailto:nobody@docs.example', '_blank', 'noopener')")
    address = f"{model.url}/manual?page=2"
    model.say(f"See [python.org]({address}).")
    page.click("", "[aria-label='New chat']")
    page.shows(".welcome", "Ask about")
    page.click("", ".composer textarea")
    spyder.type_text("Where is the manual?")
    spyder.press("Return")
    page.shows(".afterword", "Regenerate")
    page.click("python.org")
    page.shows(".menu", address)
    assert spyder.opened_links() == []
    page.click("Open 127.0.0.1")
    assert wait_for(spyder.opened_links, "the browser") == [address]
    assert "/manual" not in [request.path.split("?")[0] for request in model.requests]
