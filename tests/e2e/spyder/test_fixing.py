"""From F5 to a fix in the editor."""

import pytest

from tests.e2e.spyder.session import wait_for

SALES = """\
import pandas as pd

orders = pd.read_csv("orders.csv")
units = orders["units"]
revenue = (orders["Price"] * units).sum()
print(revenue)
"""
MENDED = SALES.replace('"Price"', '"price "')


@pytest.fixture(autouse=True)
def orders(tmp_path):
    (tmp_path / "orders.csv").write_text("units,price \n2,2.5\n1,10.0\n")


def check_and_apply(page):
    page.click("Check fix")
    page.shows(".check", "Verified")
    page.click("Apply fix")


def test_f5_then_check_then_apply_then_undo(spyder, page, open_script):
    path = open_script(SALES, "sales.py")
    spyder.press("F5")
    page.shows(".headline", "orders", "'Price'")
    page.shows(".detail", "'price '", "line 3")
    page.shows(".diff", 'orders["Price"]', 'orders["price "]')
    assert spyder.buffer() == SALES

    page.click("Check fix")
    page.shows(".check", "Verified", "15.0")
    assert spyder.buffer() == SALES

    page.click("Apply fix")
    page.shows(".card", "Applied")
    assert spyder.buffer() == MENDED
    assert path.read_text() == SALES

    spyder.press("Ctrl+Z")
    assert spyder.buffer() == SALES
    page.shows(".main-action", "Apply fix")


def test_unsaved_typing_in_a_crlf_file_survives_apply_and_undo(spyder, page, open_script):
    on_disk = f"# 😀 first\n{SALES}".replace("\n", "\r\n")
    path = open_script(on_disk)
    spyder.run(f"%cd {path.parent}")
    spyder.open_file(path, 1)
    spyder.type_text("# unsaved ")
    spyder.press("Ctrl+Return")  # F5 would save it
    check_and_apply(page)
    page.shows(".card", "Applied")
    assert spyder.buffer() == f"# unsaved # 😀 first\n{MENDED}"

    page.click("Undo")
    wait_for(lambda: spyder.buffer() == f"# unsaved # 😀 first\n{SALES}", "the fix to be undone")
    assert path.read_bytes() == on_disk.encode()


def test_a_fix_for_a_line_that_has_changed_is_refused(spyder, page, open_script):
    path = open_script(SALES)
    spyder.press("F5")
    page.click("Check fix")
    page.shows(".check", "Verified")
    spyder.open_file(path)
    spyder.select_line(5)
    spyder.type_text("revenue = 0")
    typed = spyder.buffer()
    page.click("Apply fix")
    page.shows(".card", "changed")
    assert (spyder.buffer(), path.read_text()) == (typed, SALES)


def test_an_unsaved_cell_is_mended_in_its_buffer(spyder, page, open_script):
    text = "# %% Load\nvolume = 3\n# %% Use\nprint(1)\n"
    path = open_script(text)
    spyder.press("Shift+Return")
    spyder.wait_for_prompt()
    spyder.open_file(path)
    spyder.select_line(4)
    spyder.type_text("double = 2 * volum ")
    spyder.press("Ctrl+Return")
    page.shows(".card", "NameError", "main.py:4")
    check_and_apply(page)
    page.shows(".card", "Applied")
    assert spyder.buffer() == text.replace("print(1)", "double = 2 * volume ")


def test_a_module_that_is_not_open_is_mended_on_disk(spyder, page, open_script, tmp_path):
    helper = tmp_path / "shapes.py"
    helper.write_text("def area(width):\n    return widht * 2\n")
    open_script("import shapes\nprint(shapes.area(3))\n")
    spyder.press("F5")
    check_and_apply(page)
    page.shows(".card", "Applied")
    assert helper.read_text() == "def area(width):\n    return width * 2\n"
    spyder.run("import sys; del sys.modules['shapes']")


def test_links_jump_to_their_lines(spyder, page, open_script):
    path = open_script(SALES, "sales.py")
    spyder.press("F5")
    page.shows(".card", "KeyError")
    spyder.close_files()
    page.click("sales.py:5")
    wait_for(lambda: spyder.place()[:2] == (str(path), 5), "the failing line")
    page.click("line 3")
    wait_for(lambda: spyder.place()[:2] == (str(path), 3), "the line that read the file")
    assert spyder.focused_pane() == "editor"


def test_non_breaking_spaces_neither_stop_a_fix_nor_get_lost(spyder, page, open_script):
    text = "volume = 3  # 3\xa0litres\nprint(volum, 'in\xa0all')\n"
    open_script(text)
    spyder.press("F5")
    check_and_apply(page)
    page.shows(".card", "Applied")
    assert spyder.buffer() == text.replace("volum,", "volume,")


def test_a_selection_is_mended_in_the_file_that_it_came_from(spyder, page, open_script):
    text = "print('not run')\nprint({'mass': 1}['Mass'])\n"
    open_script(text)
    spyder.select_line(2)
    spyder.press("F9")
    check_and_apply(page)
    page.shows(".card", "Applied")
    assert spyder.buffer() == text.replace("Mass", "mass")


def test_an_undocked_pane_mends_a_file_that_was_never_saved(spyder, page):
    spyder.undock()
    spyder.arrange()
    spyder.new_file("volume = 3\nprint(volum)\n")
    spyder.run(f"%runfile {spyder.place()[0]}")
    check_and_apply(page)
    page.shows(".card", "Applied")
    spyder.dock()
    spyder.arrange()
    assert spyder.buffer() == "volume = 3\nprint(volume)\n"
