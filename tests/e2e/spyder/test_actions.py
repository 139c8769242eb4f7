"""Right-click actions, marks and colours: where the editor and the panel meet."""

import pytest

from tests.e2e.spyder.session import wait_for
from tests.e2e.spyder.writing import coder  # noqa: F401

OLD = "def mean(values):\n    return sum(values) / 2\n"
NEW = "def mean(values):\n    return sum(values) / len(values)\n"
FAILING = "sizes = {'a': 1}\nsize = sizes.get('b')\n\nprint(size + 1)\n"


@pytest.fixture
def model(request, page):
    yield request.getfixturevalue("coder")
    page.click("Errors", "[role=tab]")


def test_a_fix_arrives_as_a_diff_in_the_editor_s_colours(spyder, page, model, open_script):
    open_script(f"import os\n\n\n{OLD}")
    spyder.go_to(5)
    spyder.raise_pane("variable_explorer")
    model.say(f"Divide by the count.\n\n```python\n{NEW}```")
    spyder.context_menu("Fix this code")
    page.shows(".diff", "/ 2", "/ len(values)")
    assert spyder.pane_is_visible()
    assert spyder.buffer().endswith(OLD)
    painted = spyder.script("getComputedStyle(document.querySelector('.diff .keyword')).color")
    assert painted == "rgb({}, {}, {})".format(*bytes.fromhex(spyder.colour_of("keyword")[1:]))


def test_ask_puts_the_keyboard_in_a_question_about_the_selection(spyder, page, model, open_script):
    open_script(OLD)
    spyder.select_line(2)
    model.say("It is a slip.")
    spyder.context_menu("Ask about this code")
    wait_for(lambda: "sum(values)" in (spyder.script("document.activeElement.value") or ""), "the draft")
    spyder.type_text("Why 2?")
    spyder.press("Return")
    page.shows(".markdown", "It is a slip.")
    assert model.prompts[0]["messages"][-1]["content"].endswith("    return sum(values) / 2\n```\n\nWhy 2?")


def test_the_status_entry_opens_the_picker(spyder, page, model):
    spyder.click_completion_status()
    page.shows(".completions", "scripted (Scripted)")
    page.click("", ".drawer [aria-label=Close]")


def test_the_failing_line_and_its_origin_are_marked_until_the_text_changes(spyder, page, open_script):
    path = open_script(FAILING)
    spyder.run(f"%runfile {path}")
    assert wait_for(spyder.marked_code, "the marks") == ["print(size + 1)", "size = sizes.get('b')"]
    assert "None" in spyder.hover_over_line(4)
    assert "goes back to this line" in spyder.hover_over_line(2)
    spyder.close_files()
    spyder.open_file(path)
    wait_for(spyder.marked_code, "the marks in the reopened file")
    spyder.go_to(3)
    spyder.type_text("#")
    assert spyder.marked_code() == []


def test_another_colour_scheme_is_reported_at_once(spyder, page):
    def keyword():
        return spyder.reported_state()["theme"]["syntax"]["keyword"]

    for scheme in ("monokai", "spyder/dark"):
        spyder.set_scheme(scheme)
        wait_for(lambda: keyword() == spyder.colour_of("keyword").lower(), keyword, 20)
