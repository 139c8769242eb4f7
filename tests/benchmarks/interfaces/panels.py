"""One round of clicks in the panel, and the three places where it shows. Each time ends with a painted frame."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.interfaces.study import FUNCTION, QUESTION
from tests.e2e.browser.panel import DOCK, PATIENCE_MS, Panel
from tests.e2e.lab.lab import CURRENT, WINDOW, Lab
from tests.e2e.lab.server import CHROMIUM_OPTIONS, Server, python_with_wheel
from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display, wait_for
from tests.kernels.consoles import start_blocking_kernel

PAUSE_SECONDS = 0.1  # so that no step pays for the end of the one before
RUN_CELL = f"""code => {{
    {CURRENT}.content.activeCell.model.sharedModel.setSource(code);
    jupyterapp.commands.execute("notebook:run-cell");
}}"""
HANDS = """
window.found = (selector, words) =>
  [...document.querySelectorAll(selector)].find((one) => one.textContent.includes(words) && !one.disabled);
window.enter = (selector, value) => {
  const box = document.querySelector(selector);
  box.value = value;
  box.dispatchEvent(new Event("input", {bubbles: true}));
};
window.stopAt = (selector, words) => {
  window.lap = {started: Date.now()};
  const observer = new MutationObserver(() => {
    if (!found(selector, words)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (lap.ended = Date.now() + 1)));
  });
  observer.observe(document.body, {childList: true, subtree: true, characterData: true, attributes: true});
};
true
"""


def js(function, *arguments):
    return f"{function}({json.dumps(arguments)[1:-1]})"


class Clicks:
    """By script, since that is the one way which Spyder's Chromium and Playwright share."""

    def __init__(self, script):
        self._script = script
        script(HANDS)

    def click(self, label, selector="button"):
        self.do(self.clicking(label, selector))

    def clicking(self, label, selector="button"):
        """Waits for it, and gives the script that clicks it."""
        self._wait(f"!!{js('found', selector, label)}")
        return f"{js('found', selector, label)}.click()"

    def do(self, action):
        self._script(f"{action}; true")

    def timed(self, action, selector, words, outside=lambda: None):
        """Seconds from the action, in the page or outside it, until the words show."""
        time.sleep(PAUSE_SECONDS)
        self.do(f"{js('stopAt', selector, words)}; {action}")
        outside()
        return self._wait("lap.ended && lap.ended - lap.started") / 1000

    def _wait(self, script):
        return wait_for(lambda: self._script(script), lambda: f"{script} in {self._script('document.body.innerText')}")


def one_round(page, run, open_file, study):
    page.click("Errors", "[role=tab]")
    seconds = {"card": page.timed("", ".headline", "Depth", lambda: run(f"%run {study.script.name}"))}
    seconds["check"] = page.timed(page.clicking("Check fix"), ".check", "Verified")
    seconds["apply"] = page.timed(page.clicking("Apply fix"), "button", "Applied")
    assert study.is_fixed
    page.click("", ".card [aria-label=Dismiss]")

    open_file(study.module)  # with an editor, the panel lists the functions of its file
    page.click("Replay", "[role=tab]")
    page.click("Pick a function")
    page.clicking("", ".entry")
    page.do(js("enter", "[aria-label='Find a function']", f"{study.module.name} {FUNCTION}"))
    seconds["spot"] = page.timed(page.clicking(FUNCTION, ".entry"), ".ending", "Returned")
    seconds["seek"] = page.timed(js("enter", ".scrubber input", 50), ".position", "50 /")
    page.click("More", ".replay-actions button")
    page.click("Close the replay")

    page.click("Chat", "[role=tab]")
    page.clicking("", ".composer textarea")
    page.do(js("enter", ".composer textarea", QUESTION))
    study.prepare_answer()
    send = "found('.composer textarea', '').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))"
    return seconds | {"chat": page.timed(send, ".exchange[aria-busy=false]", study.answer)}


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)


@contextmanager
def dock(scratch, model):
    (folder := scratch / "study").mkdir()
    model.install(scratch / "silkline")
    with virtual_display() as display, Spyder(scratch, display) as spyder:
        spyder.open_project(folder)
        spyder.raise_pane("silkline")
        Page(spyder).wait_until_watching()
        spyder.run(f"%cd {folder}")
        yield folder, partial(one_round, Clicks(spyder.script), spyder.execute, spyder.open_file)


@contextmanager
def served_page(scratch, model):
    """`silkline serve` in a browser, attached to a kernel."""
    (folder := scratch / "study").mkdir()
    os.environ.update(SILKLINE_HOME=str(scratch / "home"), JUPYTER_RUNTIME_DIR=str(scratch / "runtime"))
    model.install(scratch / "home")
    command = [sys.executable, "-m", "silkline", "serve", folder, "--port", "0", "--no-browser"]
    manager, kernel = start_blocking_kernel(folder)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, chromium() as program:
        try:
            page = program.new_page(viewport=DOCK)
            page.goto(server.stdout.readline().strip())
            Panel(page).attach(folder)
            yield folder, page, kernel
        finally:
            server.terminate()
            kernel.stop_channels()
            manager.shutdown_kernel(now=True)


@contextmanager
def browser(scratch, model):
    with served_page(scratch, model) as (folder, page, kernel):
        yield folder, partial(one_round, Clicks(page.evaluate), kernel.execute, lambda _: None)


@contextmanager
def lab(scratch, model):
    server = Server(python_with_wheel(scratch), scratch)
    model.install(server.home)
    with server, chromium() as program:
        window = Lab(program.new_page(viewport=WINDOW), server)
        notebook = window.open_notebook("")

        def run(code):
            window.page.evaluate(RUN_CELL, code)

        def in_notebook(study):
            window.open(notebook)
            return one_round(page, run, window.open, study)

        page = Clicks(window.panel.page.evaluate)
        yield server.root, in_notebook
