import pytest
from playwright.sync_api import expect

from silkline.store.settings import SettingsStore
from tests.e2e.spyder.session import wait_for


@pytest.fixture
def tour(panel):
    return panel.page.get_by_role("region", name="Tour")


def test_the_tour_comes_once_gives_way_to_a_card_and_stays_in_the_menu(panel, tour, silkline_home):
    page = panel.page
    page.set_viewport_size({"width": 300, "height": 500})
    expect(tour).to_contain_text("Attach to a kernel")
    expect(page.locator(":focus")).to_have_count(0)
    place = panel.button("Next").bounding_box()
    for number in (2, 3, 4):
        tour.get_by_role("button").first.press("Enter")
        expect(tour).to_contain_text(f"{number} of 4")
        assert page.locator(":focus").bounding_box() == place

    panel.button("Try an example").click()
    expect(panel.card).to_be_visible()
    expect(tour).to_be_hidden()

    wait_for(lambda: SettingsStore(silkline_home).current.tour_seen, "the setting")
    panel.choose("Clear all errors")
    page.reload()
    expect(panel.button("Try an example")).to_be_visible()
    expect(tour).to_be_hidden()

    panel.choose("Tour")
    for _ in range(4):
        expect(tour.get_by_role("button", name="Close")).to_be_visible()
        page.keyboard.press("Enter")
    expect(tour).to_be_hidden()
    expect(panel.button("More")).to_be_focused()


def test_the_tour_is_skipped_with_escape(panel, tour):
    panel.button("Next").press("Escape")
    expect(tour).to_be_hidden()
    panel.choose("Activity")
    panel.page.keyboard.press("Escape")
    expect(panel.button("Try an example")).to_be_visible()
    expect(tour).to_be_hidden()
