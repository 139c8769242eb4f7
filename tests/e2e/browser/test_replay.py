"""Running a function from the panel, and stepping through it."""

import threading

import pytest
from playwright.sync_api import expect

from tests.e2e.spyder.session import wait_for
from tests.models.scripted import Reply
from tests.workbench.spot.viewer import SITES


@pytest.fixture(autouse=True)
def sites(project):
    (project / "sites.py").write_text(SITES)


def pick(panel, name):
    panel.page.get_by_role("tab", name="Replay").click()
    panel.button("Pick a function").click()
    panel.page.get_by_label("Find a function").fill(name)
    panel.page.get_by_role("button", name=name).click()
    expect(panel.page.locator(".ending")).to_contain_text("Returned")


def pin(panel, name, expression):
    panel.page.get_by_role("tab", name="Inputs").click()
    panel.page.get_by_label(name, exact=True).fill(expression)
    panel.page.keyboard.press("Enter")
    expect(panel.button(f"Pin {name}")).to_have_attribute("aria-pressed", "true")


def scrolls(panel, axis):
    return panel.page.locator(".replay").evaluate(f"view => view.scroll{axis} > view.client{axis}")


def test_a_function_is_run_stepped_watched_and_turned_into_tests(panel, project):
    page, current = panel.page, panel.page.locator(".recorded [aria-current=true]")
    pick(panel, "mean_rate")
    pin(panel, "hits", "[2, 4, 6]")
    pin(panel, "visits", "2")
    expect(page.locator(".ending")).to_have_text("Returned 2.0")

    panel.button("Step over").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    expect(current).to_contain_text("ratio = part / whole")
    panel.button("Step out").click()
    page.get_by_label("Pass of the loop on line 8").fill("3")
    page.keyboard.press("Enter")
    page.get_by_role("tab", name="Variables").click()
    total = page.locator(".entry", has_text="total")
    expect(total).to_contain_text("3.0")
    total.hover()
    panel.button("Where did this come from? (total)").click()
    expect(current).to_contain_text("total += share")
    total.hover()
    panel.button("Watch total").click()
    expect(page.locator(".changes button")).to_have_text(["0", "1.0", "3.0", "6.0"])
    page.get_by_role("slider").press("End")
    expect(current).to_contain_text("return = 2.0")
    assert not scrolls(panel, "Height")

    page.get_by_role("tab", name="Inputs").click()
    panel.button("Pin hits").click()
    expect(panel.button("Pin hits")).to_have_attribute("aria-pressed", "false")
    panel.button("Edge cases").click()
    expect(page.get_by_text("No case reached line 11.")).to_be_visible()
    page.get_by_role("button", name="hits is empty").click()
    expect(page.locator(".line.failed")).to_contain_text("len(hits)")
    page.keyboard.press("[")
    expect(page.locator(".case-picker")).to_contain_text("Typical inputs")
    page.set_viewport_size({"width": 300, "height": 600})
    assert not scrolls(panel, "Width")

    panel.button("Write tests").click()
    page.get_by_role("button", name="Write ").click()
    expect(page.get_by_text("Passed in the sandbox.")).to_be_visible()
    assert not (project / "tests").exists()
    panel.button("Apply to tests/test_sites.py").click()
    expect(panel.button("Applied")).to_be_visible()
    assert "test_mean_rate_hits_is_empty" in (project / "tests/test_sites.py").read_text()


def test_a_card_replays_its_failure(panel, run):
    run("%run sales.py")
    panel.button("Replay").click()
    expect(panel.page.locator(".line.failed")).to_contain_text('orders["Price"]')
    panel.button("orders").click()
    expect(panel.page.get_by_role("group", name="orders")).to_contain_text("jam")


def test_inputs_are_described_to_a_model(model, panel):
    model.say("```python\npart = 1\nwhole = 4\n```", "Now it is all.\n```python\npart = 4\n```")
    pick(panel, "share")
    expect(panel.page.get_by_text("Returned 0.25")).to_be_visible()
    panel.button("Describe inputs").click()
    panel.page.get_by_label("Describe the inputs").fill("the whole of it")
    panel.page.keyboard.press("Enter")
    expect(panel.page.get_by_role("log")).to_contain_text("Now it is all.")
    expect(panel.page.get_by_text("Returned 1.0")).to_be_visible()


def test_a_description_takes_the_place_of_a_busy_run_and_further_typing_is_kept(model, panel):
    slow, box = threading.Event(), panel.page.get_by_label("Describe the inputs")
    never = Reply("Never.", hold=threading.Event())
    model.say("```python\npart = 1\nwhole = 4\n```", never, Reply("Half.\n```python\npart = 2\n```", hold=slow))
    pick(panel, "share")
    panel.button("Describe inputs").click()
    for number, words in enumerate(["a third", "no, half"], 2):
        box.fill(words)
        box.press("Enter")
        wait_for(lambda number=number: len(model.prompts) == number, "the request")
    box.fill("and then")
    slow.set()
    expect(panel.page.get_by_text("Returned 0.5")).to_be_visible()
    expect(box).to_have_value("and then")
