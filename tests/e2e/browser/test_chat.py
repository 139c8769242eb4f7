"""Asking, streaming, and what a model's text may do in the page."""

import json
import threading

from playwright.sync_api import expect

from tests.e2e.browser.chat import Chat
from tests.models.scripted import Reply, call, refusal

CODE = "def mean(values):\n    return sum(values) / len(values)\n"
RICH = f"The mean is $\\frac{{1}}{{n}}\\sum x_i$.\n\n| n |\n|--:|\n| 3 |\n\n```python\n{CODE}```\n\nDone"


def test_an_answer_streams_survives_a_reload_and_can_be_stopped_and_asked_again(chat, model):
    chat.open()
    model.say(Reply(RICH, reasoning="Let me think.", hold=threading.Event()))
    chat.send("What is a mean?")
    expect(chat.answer.locator(".katex .mfrac")).to_be_visible()
    expect(chat.answer.locator(".hljs-keyword")).to_have_text(["def", "return"])
    expect(chat.answer.get_by_role("cell")).to_have_css("text-align", "right")
    assert chat.answer.locator("pre").text_content() == CODE
    chat.button("Reasoning").click()
    expect(chat.page.locator(".reasoning")).to_have_text("Let me think.")

    chat.page.reload()
    chat.open()
    chat.button("Stop").click()
    expect(chat.exchanges).to_contain_text("Stopped")
    expect(chat.answer).to_contain_text("Done")

    model.say("The sum over the count.")
    chat.button("Regenerate").click()
    expect(chat.answer).to_have_text("The sum over the count.")
    chat.button("Delete").click()
    chat.confirmation.get_by_role("button", name="Delete").click()
    expect(chat.exchanges).to_have_count(0)


def test_a_models_text_stays_text_and_fetches_nothing(chat, model):
    chat.open()
    fetched = []
    chat.page.on("request", lambda request: fetched.append(request.url))
    markup = f"<b>bold</b> <img src='{model.url}/a.png'>"
    model.say(
        f"{markup}\n\n![plot]({model.url}/b.png) [click](javascript:void(0)) [docs]({model.url}/docs)\n\n"
        f"$\\includegraphics{{{model.url}/c.png}}$ $\\frac{{$\n\n```python\n{markup}\n```"
    )
    chat.ask("Show me")
    expect(chat.answer.locator(".katex")).to_have_count(1)
    expect(chat.answer.locator("p").first).to_have_text(markup)
    expect(chat.answer.locator("pre")).to_have_text(markup)
    expect(chat.answer.locator("img, b, a")).to_have_count(0)
    chat.button("docs").click()
    expect(chat.page.get_by_role("menu")).to_contain_text(f"{model.url}/docs")
    assert not [url for url in fetched if url.startswith(model.url)]
    with chat.page.context.expect_event("request") as opened:
        chat.page.get_by_role("menuitem", name="Open 127.0.0.1").click()
    assert opened.value.url == f"{model.url}/docs"
    assert "referer" not in opened.value.headers


def test_the_view_follows_a_growing_answer_until_the_reader_scrolls_back(chat, model):
    chat.open()
    model.say(Reply("".join(f"Line {number}.\n\n" for number in range(20_000)), rate=200))
    chat.send("Count")
    expect(chat.answer).to_contain_text("Line 40.")
    expect(chat.page.get_by_text("is answering")).to_be_in_viewport()
    chat.page.mouse.move(200, 150)
    chat.page.mouse.wheel(0, -100_000)
    expect(chat.page.get_by_text("Line 0.", exact=True)).to_be_in_viewport()
    expect(chat.answer).to_contain_text(f"Line {chat.answer.locator('p').count() + 40}.")
    expect(chat.page.get_by_text("Line 0.", exact=True)).to_be_in_viewport()


def test_a_long_answer_is_whole_and_opens_at_its_end(chat, model):
    chat.open()
    steps = [f"Step {number}" for number in range(1, 401)]
    listed = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    model.say(Reply([f"{listed}\n```python\n{CODE * 300}```\n\nThe end."]))
    chat.ask("Tell all")
    chat.page.reload()
    chat.open()
    expect(chat.answer.locator("li")).to_have_text(steps)
    expect(chat.answer.locator("ol").last).to_have_attribute("start", "376")
    expect(chat.answer.locator(".hljs-title")).to_have_count(300)
    assert chat.answer.locator("pre").text_content() == CODE * 300
    expect(chat.page.get_by_text("The end.")).to_be_in_viewport()


def test_a_failure_keeps_the_question_and_offers_retry(chat, model):
    chat.open()
    model.say(Reply("Half an ans", finish=None), refusal(400, "No such thing"), "A whole answer.")
    chat.ask("Why?")
    expect(chat.answer).to_have_text("Half an ans")
    chat.button("Retry").click()
    expect(chat.page.get_by_role("alert")).to_contain_text("No such thing")
    chat.button("Retry").click()
    expect(chat.answer).to_have_text("A whole answer.")
    expect(chat.exchanges).to_have_count(1)


def test_a_step_that_failed_says_why(chat, model):
    chat.open()
    model.say(call("read_project_file", path=".env"), "I could not read it.")
    chat.ask("What are my settings?")
    chat.button("1 step failed").click()
    expect(chat.page.get_by_role("list", name="Tool calls")).to_contain_text(".env may hold secrets")


def test_a_card_is_asked_about_with_a_variable_and_a_file_attached(chat, model, run, panel):
    run("threshold = 0.731\n%run sales.py")
    expect(panel.card).to_be_visible()
    model.say("The column has a space.")
    chat.box.press_sequentially("Is it @thre")
    expect(chat.page.get_by_role("option").first).to_contain_text("threshold")
    chat.box.press("Tab")
    expect(chat.box).to_have_value("Is it @threshold ")
    chat.ask("Is it @threshold or @orders.csv?")
    expect(chat.exchanges).to_contain_text("Attached: threshold, orders.csv")
    sent = json.dumps(model.prompts[0])
    assert all(words in sent for words in ("KeyError", "0.731", "jam"))
    chat.button("What was sent").click()
    expect(chat.page.get_by_role("region", name="What was sent")).to_contain_text("0.731")
    chat.page.keyboard.press("Escape")

    run("1 / 0")
    expect(panel.tab).to_contain_text("with a new one")
    expect(chat.answer).to_be_visible()


def test_with_no_model_the_panel_says_how_to_connect_one_and_loads_no_chat_libraries(panel):
    panel.button("Connect a model").click()
    expect(panel.page.get_by_role("region", name="Models")).to_be_visible()
    panel.page.keyboard.press("Escape")
    loaded = panel.page.evaluate("performance.getEntriesByType('resource').map(({name}) => name.split('/').pop())")
    assert sorted(loaded) == ["panel.css", "panel.js"]
    chat = Chat(panel)
    panel.tab.press("ArrowRight")
    chat.ask("Hello?")
    expect(chat.page.get_by_role("alert").get_by_role("button", name="Connect a model")).to_be_visible()
