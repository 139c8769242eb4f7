"""Walks through every view and sheet with real content in it. Each walk yields a name at each stop."""

from playwright.sync_api import expect

from tests.e2e.browser.chat import Chat
from tests.e2e.browser.test_replay import pick, pin
from tests.e2e.browser.test_review import FILES, PROPOSAL, READING
from tests.mcp.agents import in_thread, over_stdio
from tests.models.scripted import Reply, refusal
from tests.workbench.spot.viewer import SITES

ANSWER = """\
## Why the mean is off

The mean is $\\frac{1}{n}\\sum_i x_i$, so divide by the **count**, as [the manual](https://docs.example/mean?x=1) says.

| Site | Visits | Mean rate per visit | Standard deviation | Note |
|---|--:|--:|--:|---|
| Bex | 3 | 0.731 | 0.02 | Counted twice |

```python
def mean(values):
    return sum(values) / len(values)  # not by 2, which only suits a pair of readings from the same site
```
"""
DRAWERS = ["Tour", "Paste a traceback", "Running kernels", "Completions", "Outside agents (MCP)", "Activity", "Models"]
RIVALS = "day = {'temp_min': 1.5, 'temp_max': 5.5}\nprint(day['temp'])\n"


def escape(panel):
    panel.page.keyboard.press("Escape")


def drawers(panel):
    expect(panel.button("Try an example")).to_be_visible()
    yield "welcome"
    panel.button("More").click()
    yield "menu"
    escape(panel)
    for title in DRAWERS:
        panel.choose(title)
        expect(panel.page.get_by_role("region", name=title)).to_be_visible()
        yield title
    panel.button("Add a server…").click()
    panel.page.get_by_text("Advanced").click()
    yield "new server"
    panel.button("Close").click()


def errors(panel, run, project):
    """For a computer with no OS sandbox."""
    (project / "heat.py").write_text(RIVALS)
    run("import numpy as np\nnp.ones((3, 4)) + np.ones((4, 3))")
    expect(panel.page.locator(".shapes")).to_be_visible()
    yield "shapes"
    run("%run heat.py")
    expect(panel.page.get_by_role("radio")).to_have_count(2)
    panel.button("Check fix").click()
    expect(panel.page.get_by_role("alertdialog")).to_be_focused()
    yield "no sandbox"
    panel.button("Run without a sandbox").click()
    expect(panel.page.locator(".option .verdict.good")).to_have_count(2)
    yield "rival fixes"
    panel.page.mouse.move(0, 0)
    panel.tab.click()
    run("%run sales.py")
    expect(panel.headline).to_contain_text("'Price'")
    yield "card"
    panel.button("Traceback").click()
    panel.detail.get_by_role("link", name="line 3").click()
    expect(panel.page.locator(".excerpt")).to_be_visible()
    yield "traceback"
    panel.button("Close the code").click()
    panel.button("Values").click()
    panel.button("1 of 3 errors").click()
    yield "list of errors"
    panel.button("1 of 3 errors").click()
    panel.choose("Environment")
    expect(panel.page.locator(".drawer")).to_contain_text("pandas")
    yield "drawer over a card"
    escape(panel)


def chats(panel, model, project):
    """Its tests need a console."""
    chat = Chat(panel)
    for name, text in FILES.items():
        (project / name).write_text(text)
    chat.open()
    yield "new chat"
    model.say(Reply([ANSWER], reasoning="The divisor is fixed."), refusal(400, "The prompt is too long"))
    chat.ask("Why is the mean of my readings wrong?")
    expect(chat.answer.locator(".katex")).to_be_visible()
    chat.button("Reasoning").click()
    yield "answer"
    chat.button("the manual").click()
    yield "link"
    escape(panel)
    chat.button("What was sent").click()
    expect(panel.page.locator(".sent")).to_be_visible()
    yield "what was sent"
    escape(panel)
    chat.ask("And the median?")
    chat.box.press_sequentially("@")
    expect(panel.page.get_by_role("listbox")).to_be_visible()
    yield "failure and mentions"
    chat.box.fill("")
    chat.new()
    model.say(READING, Reply([PROPOSAL]))
    chat.ask("Make the loader return a dictionary")
    chat.tick("io_utils.py").check()
    yield "review"
    chat.button("Test plan (2)").click()
    chat.tick("test_io.py").check()
    chat.button("Run 1 target…").click()
    expect(chat.confirmation).to_be_visible()
    yield "test plan"
    chat.button("Run tests").click()
    expect(chat.button("Send results to the model")).to_be_visible()
    yield "test run"
    for title in ("Options for this chat", "Defaults and prompts"):
        chat.choose(title)
        expect(panel.page.get_by_role("region", name=title)).to_be_visible()
        yield title
        escape(panel)
    chat.button("History").click()
    expect(panel.page.locator(".history li")).to_have_count(2)
    yield "history"
    chat.tick("Select all").check()
    yield "ticked history"
    escape(panel)
    panel.button("Model: scripted").click()
    yield "model picker"
    escape(panel)


def replays(panel, project):
    page = panel.page
    (project / "sites.py").write_text(SITES)
    page.get_by_role("tab", name="Replay").click()
    yield "no replay"
    panel.button("Pick a function").click()
    expect(page.get_by_role("button", name="mean_rate")).to_be_visible()
    yield "functions"
    escape(panel)
    pick(panel, "mean_rate")
    yield "replay"
    pin(panel, "hits", "[2, 4, 6]")
    expect(page.locator(".ending")).to_contain_text("Returned")
    yield "inputs"
    page.get_by_role("tab", name="Variables").click()
    page.get_by_role("slider").press("End")
    page.locator(".entry", has_text="total").hover()
    panel.button("Watch total").click()
    expect(page.locator(".changes button")).to_have_count(4)
    yield "watches"
    panel.button("Describe inputs").click()
    yield "describe inputs"
    escape(panel)
    panel.button("Edge cases").click()
    expect(page.get_by_text("No case reached")).to_be_visible()
    yield "edge cases"
    panel.button("Write tests").click()
    yield "tests to write"
    page.get_by_role("button", name="Write ").click()
    expect(panel.diff).to_be_visible()
    yield "written tests"
    escape(panel)
    panel.button("Edge cases").click()
    page.get_by_role("button", name="visits is 0").click()
    expect(page.locator(".line.failed")).to_be_visible()
    page.get_by_role("tab", name="Variables").click()
    yield "failing case"


def approvals(panel, project):
    with in_thread(over_stdio(project)) as (agent, start):
        edit = start(agent.edit(filename="sales.py", code="import sys\n" * 12, cursor_position=0)).result()
        applying = start(agent.fails("apply_file_edit", **edit))
        expect(panel.button("Allow")).to_be_enabled()
        yield "approval"
        panel.button("Refuse").click()
        applying.result()


def sending(panel):
    """For a model on another computer."""
    Chat(panel).box.fill("Why?")
    panel.page.keyboard.press("Enter")
    expect(panel.page.get_by_role("region", name="What will be sent")).to_be_visible()
    yield "sending"
    escape(panel)
