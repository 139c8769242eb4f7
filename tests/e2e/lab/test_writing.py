"""Ghost text, the right-click actions and the marks, with real keys and Lab's default settings."""

import itertools
import threading

import pytest
from playwright.sync_api import expect

from silkline.protocol.completions import CompletionsSettings
from silkline.store.settings import SettingsStore
from tests.e2e.browser.chat import Chat
from tests.models.scripted import Reply

DELAYS = itertools.count(50)  # a new setting ends the model's rest after a key that found no scripted reply
CHAT = "/v1/chat/completions"
SALES = "import pandas as pd\nsales = pd.DataFrame({'region': ['N'], 'revenue': [3]})"
MEAN = "def mean(values):\n    return sum(values) / len(values)"


@pytest.fixture
def suggest(lab, model):
    """Sets the line that the model writes, whatever it is asked."""
    settings = SettingsStore(lab.server.home)
    settings.update(completions=CompletionsSettings(delay_ms=next(DELAYS)))
    yield lambda line, **more: model.routes.update({CHAT: Reply(f"```\n{line}\n```", **more)})
    settings.update(completions=CompletionsSettings(mode="off"))
    del model.routes[CHAT]


def asked(model):
    return model.prompts[-1]["messages"][-1]["content"]


def ghost(lab):
    return lab.page.locator(".jp-GhostText:visible")


def test_a_cell_gets_ghost_text_from_the_cells_above_and_the_kernel(lab, model, suggest):
    keys = lab.page.keyboard
    lab.open_notebook(SALES, {"cell_type": "markdown", "source": "Prose"}, "# never run\nTAX = 2", "")
    lab.run(0)
    suggest("total = sales.revenue.sum() * TAX")
    lab.type_at_end(3, "")
    keys.type("total = ")
    expect(ghost(lab)).to_have_text("sales.revenue.sum() * TAX")
    assert "# never run\nTAX = 2" in asked(model) and "Prose" not in asked(model)
    assert lab.sources()[3] == "total = "
    keys.press("Tab")
    assert lab.sources()[3] == "total = sales.revenue.sum() * TAX"

    keys.type('\nsales[""]')
    keys.press("ArrowLeft")
    keys.press("ArrowLeft")
    keys.type("re")
    expect(ghost(lab)).to_have_text("gion")
    keys.press("Alt+]")
    expect(ghost(lab)).to_have_text("venue")
    keys.press("Tab")
    assert lab.sources()[3].endswith('\nsales["revenue"]')

    keys.press("Backspace")
    expect(ghost(lab)).to_have_text("e")
    keys.press("ArrowRight")
    expect(ghost(lab)).to_have_count(0)  # or Tab would overwrite the quote
    keys.type("!")
    assert lab.sources()[3].endswith('\nsales["revenu"!]')


def test_files_and_consoles_get_it_too_but_other_text_is_sent_nowhere(lab, model, suggest):
    keys = lab.page.keyboard
    suggest("size = len(rows)")
    lab.open_file("notes.txt", "")
    lab.page.locator(".jp-FileEditor:visible .cm-content").click()
    keys.type("private = ")
    lab.open_file("tools.py", "rows = []\n")
    lab.page.locator(".jp-FileEditor:visible .cm-content").click()
    keys.press("Control+End")
    keys.type("size = ")
    expect(ghost(lab)).to_have_text("len(rows)")
    keys.press("Tab")
    assert lab.text() == "rows = []\nsize = len(rows)"
    assert "private" not in str(model.prompts)

    lab.command("console:create", kernelPreference={"name": "python3"})
    lab.wait_until_watched("Console")
    lab.page.locator(".jp-CodeConsole-promptCell .cm-content").click()
    keys.type("rows = [1, 2]")
    keys.press("Shift+Enter")
    expect(lab.page.locator(".jp-CodeConsole-content")).to_contain_text("[1]:")
    keys.type("size = ")
    expect(ghost(lab)).to_have_text("len(rows)")
    assert "rows = [1, 2]" in asked(model)


def test_moving_on_cancels_the_request(lab, model, suggest):
    keys = lab.page.keyboard
    suggest("x = late()", hold=threading.Event())
    model.hung_up.clear()
    status = lab.page.locator(".silkline-mod-model")
    lab.open_file("slow.py", "")
    lab.page.locator(".jp-FileEditor:visible .cm-content").click()
    keys.type("x = ")
    expect(status).to_have_text("scripted: generating")
    keys.press("Home")
    expect(status).to_have_text("scripted: ready")
    assert model.hung_up.wait(60)


def test_the_right_click_actions_are_about_the_function_that_was_clicked(lab, model):
    lab.open_notebook("x = 1", f"%precision 3\n{MEAN}\n\nprint(mean([1]))")
    model.say("```python\n" + MEAN.replace(":\n", ':\n    """The average."""\n') + "\n```")
    line = lab.cell(1).locator(".cm-line", has_text="return")
    lab.right_click(line, "Add Docstring")
    expect(lab.panel.diff).to_contain_text("The average.")
    assert asked(model).endswith(f"analysis.ipynb, cell 2:\n\n```python\n{MEAN}\n```")
    lab.panel.page.locator(".review").get_by_role("checkbox").check()
    lab.panel.page.get_by_role("button", name="Apply 1").click()
    Chat(lab.panel).confirmation.get_by_role("button", name="Apply").click()
    expect(lab.cell(1)).to_contain_text("The average.")

    lab.open_file("stats.py", f"{MEAN}\n")
    lab.page.locator(".jp-FileEditor:visible .cm-line").first.click()
    lab.page.keyboard.press("Control+Shift+C")
    lab.page.keyboard.type("Ask About This")
    lab.page.keyboard.press("Enter")
    draft = Chat(lab.panel).box
    expect(draft).to_be_focused()
    assert "stats.py" in draft.input_value() and MEAN in draft.input_value()


def test_the_failing_line_and_its_origin_are_marked_until_their_text_changes(lab):
    failing, origin = (lab.page.locator(f".cm-line:has(.silkline-{kind})") for kind in ("failing", "origin"))
    lab.open_notebook("sizes = {'a': 1}\nsize = sizes.get('b')", "\n%precision 3\nprint(size + 1)")
    lab.run(0, 1)
    expect(failing).to_have_text("print(size + 1)")
    expect(origin).to_have_text("size = sizes.get('b')")
    origin.get_by_text("sizes").hover()
    expect(lab.page.locator(".silkline-tip")).to_contain_text("The TypeError goes back to this line.")

    lab.command("notebook:move-cell-up")
    expect(lab.cell(0).locator(".silkline-failing").first).to_be_visible()
    lab.type_at_end(0, " ")
    expect(failing).to_have_count(0)
    expect(origin).to_be_visible()
    lab.panel.button("Dismiss").click()
    expect(origin).to_have_count(0)
