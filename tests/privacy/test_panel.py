"""Markup in a file's name, a column, a message and a model's words stays text in each view of the panel."""

from playwright.sync_api import expect

from tests.e2e.browser.conftest import chat, chromium, kernel, model, panel, project, run, url  # noqa: F401
from tests.models.scripted import Reply

# ruff: noqa: F811
MARKUP = "<img src=x onerror=alert(1)> ![a](b) **c**"


def stays_text(page, place):
    expect(page.locator(place).filter(has_text=MARKUP, visible=True).first).to_be_visible()
    expect(page.locator("img[src=x], img[src=b], [onerror]")).to_have_count(0)
    expect(page.locator("strong").get_by_text("c", exact=True)).to_have_count(0)


def test_markup_stays_text_in_every_view(model, chat, panel, run, project):
    page, fetched, script = panel.page, [], project / f"{MARKUP}.py"
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 1000, "height": 900})
    script.write_text(f"def look():\n    row = {{{MARKUP!r}: {MARKUP!r}}}\n    print(*row)\n    return row\n")

    run(f"raise ValueError({MARKUP!r})")
    stays_text(page, ".card")
    run(f"import pandas as pd\ntable = pd.DataFrame({{{MARKUP + ' '!r}: [{MARKUP!r}]}})\nprint(table[{MARKUP!r}][0])")
    stays_text(page, ".headline, .detail")
    stays_text(page, ".diff")
    page.get_by_role("button", name="Check").first.click()
    stays_text(page, ".check")

    chat.open()
    calls = [("show_plan", {"steps": [MARKUP]}), ("read_project_file", {"path": script.name})]
    model.say(Reply(calls=calls), f"![plot]({model.url}/plot.png) <iframe src='{model.url}'></iframe>")
    chat.ask(MARKUP)
    stays_text(page, ".exchange")
    expect(page.locator("iframe, .markdown img")).to_have_count(0)

    model.say("No.", "No.")
    page.get_by_role("tab", name="Replay").click()
    panel.button("Pick a function").click()
    stays_text(page, "button")
    page.get_by_role("button", name="look").click()
    stays_text(page, ".ending")
    assert not [one for one in fetched if one.startswith(model.url) or one.endswith(("/x", "/b"))]
