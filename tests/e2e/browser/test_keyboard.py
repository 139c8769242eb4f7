"""Escape closes what was opened last, and the focus goes back to what opened it."""

from playwright.sync_api import expect

from tests.e2e.browser.test_replay import pick
from tests.workbench.spot.viewer import SITES


def opens_and_closes(opener, layer):
    opener.press("Enter")
    expect(layer.and_(layer.page.locator(":focus-within"))).to_be_visible()
    layer.page.keyboard.press("Escape")
    expect(layer).to_be_hidden()
    expect(opener).to_be_focused()


def test_every_kind_of_layer_gives_the_focus_back(chat, model, panel, run, project):
    page = panel.page
    opens_and_closes(panel.button("Paste a traceback"), page.locator(".drawer"))

    (project / "sum.py").write_text("total = 3\nprint(totl)\n")
    run("1 / 0")
    run("%run sum.py")
    opens_and_closes(page.get_by_role("link", name="sum.py:2"), page.locator(".excerpt"))
    opens_and_closes(panel.button("1 of 2 errors"), page.get_by_role("navigation"))

    model.say("It is misspelt.")
    chat.ask("Why?")
    opens_and_closes(panel.button("History"), page.locator(".sheet"))
    opens_and_closes(panel.button("What was sent"), page.locator(".sheet"))
    opens_and_closes(panel.button("Delete"), chat.confirmation)

    panel.button("History").press("Enter")
    panel.choose("Activity")
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Escape")
    expect(page.locator(".drawer")).to_be_hidden()
    expect(page.locator(".sheet")).to_be_visible()


def test_a_replay_keeps_its_keys_when_the_focused_part_goes(panel, project):
    (project / "sites.py").write_text(SITES)
    pick(panel, "share")
    expect(panel.page.locator(".replay")).to_be_focused()
    opens_and_closes(panel.button("Describe inputs"), panel.page.locator(".replay-sheet"))
    panel.page.keyboard.press("End")
    expect(panel.page.locator(".recorded [aria-current=true]")).to_contain_text("return ratio")
    panel.button("Watch part").press("Enter")
    expect(panel.button("Watch part")).to_be_hidden()
    panel.page.keyboard.press("Home")
    expect(panel.page.locator(".recorded [aria-current=true]")).to_contain_text("part / whole")
