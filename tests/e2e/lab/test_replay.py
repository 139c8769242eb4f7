"""Running a cell's function with real keys, and following the replay in the notebook."""

from playwright.sync_api import expect

SHARE = "def share(part, whole):\n    ratio = part / whole\n    return ratio"
RATE = """%precision 3
def rate(hits, visits):
    total = 0
    for hit in hits:
        total += share(hit, visits)
    return total * SCALE"""


def current(lab):
    return lab.page.locator(".silkline-current:visible")


def test_a_cells_function_is_run_stepped_edited_and_run_again(lab):
    page, keys, ending = lab.page, lab.page.keyboard, lab.panel.page.locator(".ending")
    filler = [f"print({number})" for number in range(40)]
    lab.open_notebook(RATE, "SCALE = 100", "rate([2, 4], 8)", "while True: pass", *filler, SHARE)
    lab.cell(0).locator(".cm-line", has_text="total = 0").click()
    keys.press("Control+Alt+Enter")
    expect(ending).to_have_text("Returned 75.0")
    expect(current(lab)).to_have_text("total = 0")
    assert lab.sources()[0] == RATE

    for _ in range(3):
        keys.press("F10")
    expect(current(lab)).to_contain_text("total += share")
    expect(lab.cell(0).locator(".cm-line", has_text="for hit")).to_have_attribute(
        "data-silkline-values", "hit = 2  pass 1"
    )
    expect(page.locator(".silkline-mod-replay")).to_contain_text("rate: step 4 of")
    current(lab).get_by_text("visits").hover()
    expect(page.locator(".silkline-tip")).to_have_text("visits = 8")
    keys.press("F11")
    expect(current(lab)).to_have_text("ratio = part / whole")
    expect(current(lab)).to_be_in_viewport()
    lab.panel.page.get_by_role("tab", name="Stack").click()
    expect(lab.panel.page.locator(".replay")).to_contain_text("analysis.ipynb, cell 45, line 2")
    lab.panel.button("Step out").click()
    expect(lab.cell(0).locator(".silkline-current")).to_be_in_viewport()
    keys.press("End")  # the keys are still the panel's
    expect(current(lab)).to_contain_text("return total")

    lab.right_click(lab.cell(0).locator(".cm-line", has_text="total = 0"), "Replay to This Line")
    expect(current(lab)).to_have_text("total = 0")
    keys.press("F9")
    expect(current(lab)).to_contain_text("return total")

    lab.type_at_end(1, "0")
    expect(current(lab)).to_have_count(0)
    expect(page.locator(".silkline-mod-replay")).to_have_text("rate: edited; save to run again")
    keys.press("Control+s")
    expect(ending).to_have_text("Returned 750.0")
    lab.expect_cursor(1, "c1")
    keys.press("Shift+F9")
    expect(current(lab)).to_have_count(0)
    expect(page.locator(".silkline-mod-replay")).to_be_hidden()


def test_a_failing_cell_is_replayed_into_a_file(lab):
    (lab.folder / "shares.py").write_text(f"{SHARE}\n")
    lab.open_notebook("from shares import share\nvisits = 0", "\nshare(3, visits)")
    lab.run(0, 1)
    lab.panel.button("Replay").click()
    failed = lab.page.locator(".jp-FileEditor .silkline-mod-failed")
    expect(failed).to_have_attribute("data-silkline-values", "ZeroDivisionError: division by zero")
    lab.panel.button("Step over").focus()
    lab.page.keyboard.press("Shift+ArrowUp")
    expect(current(lab)).to_have_text("share(3, visits)")
    lab.page.keyboard.press("ArrowDown")
    expect(failed).to_be_visible()

    lab.page.locator(".jp-FileEditor .cm-line").last.click(button="right")
    lab.page.get_by_role("menuitem", name="Run This Function").click()
    expect(lab.page.get_by_text("Line 4 is not in a function.")).to_be_visible()
    failed.click(button="right")
    lab.page.get_by_role("menuitem", name="Run This Function").click()
    expect(lab.panel.page.locator(".ending")).to_contain_text("Returned")
    lab.command("silkline:replay-close")
