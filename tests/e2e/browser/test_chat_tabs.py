"""Tabs, their options, and the history."""

from playwright.sync_api import expect


def test_each_tab_has_its_own_draft_and_options_and_can_be_exported(chat, model):
    chat.open()
    chat.choose("Options for this chat")
    chat.page.get_by_role("combobox", name="Mode").select_option("Review")
    chat.page.get_by_label("Temperature").fill("0.35")
    chat.page.keyboard.press("Escape")
    expect(chat.page.locator(".marks")).to_have_text("Review mode · temperature 0.35")
    model.say("First answer.", "Second answer.")
    chat.ask("First question")
    chat.box.fill("A draft")

    chat.new()
    expect(chat.box).to_have_value("")
    chat.choose("Defaults and prompts")
    chat.page.get_by_text("System prompt").click()
    chat.page.get_by_role("textbox", name="System prompt").fill("Answer in rhyme.")
    chat.button("Close").click()
    chat.ask("Second question")
    first, second = model.prompts
    assert first["temperature"] == 0.35 != second.get("temperature")
    assert "Answer in rhyme." in second["messages"][0]["content"]

    chat.tabs.first.click()
    expect(chat.box).to_have_value("A draft")
    chat.page.reload()
    chat.open()
    chat.tabs.first.click()
    expect(chat.box).to_have_value("A draft")
    with chat.page.expect_download() as download:
        chat.choose("Export to Markdown")
    assert "First answer." in download.value.path().read_text()


def test_the_history_finds_labels_pins_copies_deletes_and_reopens(chat, model):
    chat.open()
    for animal in ("Newts", "Voles"):
        model.say(f"{animal} live by water.")
        chat.ask(f"About {animal}")
        chat.button("Close this chat").click()
        expect(chat.tabs).to_have_count(0)
    chat.button("History").click()
    titles = chat.page.locator(".history b")
    expect(titles).to_have_text(["About Voles", "About Newts"])

    chat.tick("Select About Newts").check()
    chat.button("Pin").click()
    expect(titles).to_have_text(["About Newts", "About Voles"])
    chat.page.get_by_label("Add a label").fill("pond")
    chat.page.keyboard.press("Enter")
    expect(chat.page.locator(".history .count")).to_have_text(["pond"])
    chat.button("Duplicate").click()
    expect(titles).to_have_count(3)

    chat.page.get_by_role("searchbox").fill("newt")
    expect(titles).to_have_count(2)
    chat.tick("Select all on this page").check()
    chat.button("Delete…").click()
    expect(chat.confirmation).to_contain_text("2 chats")
    chat.confirmation.get_by_role("button", name="Delete").click()
    expect(titles).to_have_count(0)
    chat.page.get_by_role("searchbox").fill("")
    titles.click()
    expect(chat.answer).to_have_text("Voles live by water.")
