"""Kernels that are shared, that are on another machine, or that do not run Python."""

import sys

from playwright.sync_api import expect

from tests.e2e.lab.lab import CURRENT
from tests.kernels.servers import contained
from tests.kernels.test_attach import OTHER_LANGUAGE

CELLS = ["prices = {'tea': 3}", "print(prices['Tea'])"]
MENDED = [CELLS[0], "print(prices['tea'])"]


def test_a_card_follows_its_notebook_to_another_name(lab):
    lab.open_notebook(*CELLS)
    lab.run(0, 1)
    expect(lab.panel.diff).to_be_visible()
    lab.page.evaluate(f"{CURRENT}.context.rename('renamed.ipynb')")
    expect(lab.panel.page.locator(".meta")).to_contain_text("renamed.ipynb, cell 2")
    lab.panel.page.locator(".apply-and-run").click()
    expect(lab.cell(1).locator(".jp-OutputArea")).to_have_text("3")


def test_a_copy_of_the_notebook_on_the_same_kernel_is_left_alone(lab):
    waiting = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)"
    copy = lab.open_notebook(waiting, *CELLS, name="copy.ipynb")
    kernel = lab.page.evaluate(f"{CURRENT}.sessionContext.session.kernel.id")
    own = lab.open_notebook(waiting, *CELLS)
    lab.change_kernel(id=kernel)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells').catch(() => {})")
    lab.open(copy)
    expect(lab.panel.page.locator(".top .console")).to_contain_text("copy.ipynb")
    (lab.folder / "go").touch()
    expect(lab.panel.page.locator(".meta")).to_contain_text("analysis.ipynb, cell 3")
    assert lab.sources()[1:] == CELLS
    lab.panel.page.locator(".apply-and-run").click()
    expect(lab.panel.button("Applied")).to_be_visible()
    lab.open(own)
    assert lab.sources()[1:] == MENDED


def test_a_kernel_in_a_container_is_diagnosed_but_none_of_its_code_runs_here(lab):
    lab.server.add_kernel("far", contained(lab.server.folder, lab.folder), "python")
    lab.open_notebook(*CELLS, "def double(n):\n    return 2 * n")
    lab.change_kernel(name="far")
    lab.wait_until_watched("analysis.ipynb")
    lab.run(0, 1)
    expect(lab.panel.detail).to_contain_text("'tea'")
    expect(lab.panel.card).to_contain_text("on another machine")
    expect(lab.panel.button("Check fix")).to_have_count(0)
    lab.panel.page.locator(".apply-and-run").click()
    expect(lab.cell(1).locator(".jp-OutputArea")).to_have_text("3")

    lab.right_click(lab.cell(2).locator(".cm-line").last, "Run This Function")
    expect(lab.panel.page.locator(".replay")).to_contain_text("on another machine")
    lab.command("silkline:replay-close")


def test_a_kernel_of_another_language_is_not_watched(lab):
    (lab.folder / "echo.py").write_text(OTHER_LANGUAGE)
    lab.server.add_kernel("echo", [sys.executable, str(lab.folder / "echo.py"), "-f", "{connection_file}"], "echo")
    lab.open_notebook("hello")
    lab.change_kernel(name="echo")
    lab.run(0)
    expect(lab.panel.page.locator(".welcome h2")).to_contain_text("Waiting for")
    assert (lab.folder / "executed").read_text() == "'hello'"
