"""One JupyterLab for all these tests, and one page for each file of them."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from silkline.protocol.completions import CompletionsSettings
from silkline.store.settings import SettingsStore
from tests.e2e.browser.panel import PATIENCE_MS
from tests.e2e.lab.lab import WINDOW, Lab
from tests.e2e.lab.server import CHROMIUM_OPTIONS, Server, python_with_wheel
from tests.models.scripted import ScriptedServer

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def model():
    """The default model of the Lab's Silkline. It fills in the middle too."""
    with ScriptedServer(infill=True) as server:
        yield server


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory, model):
    python = os.environ.get("SILKLINE_TEST_LAB_PYTHON") or python_with_wheel(tmp_path_factory.mktemp("wheel"))
    server = Server(Path(python), tmp_path_factory.mktemp("lab").resolve())
    model.install(server.home)
    SettingsStore(server.home).update(completions=CompletionsSettings(mode="off"))  # typing would use up replies
    with server:
        yield server


# Playwright holds the thread's event loop while it is open, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS).new_context(
            viewport=WINDOW
        )
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture(scope="module")
def shared_lab(browser, lab_server):
    return Lab(browser.new_page(), lab_server)


@pytest.fixture
def lab(shared_lab):
    """The panel shows, nothing is open, and `folder` is new. An uncaught error in our scripts fails the test."""
    faults = []

    def note(error):
        if "silkline/static" in (error.stack or ""):
            faults.append(error.stack)

    shared_lab.clear()
    shared_lab.folder = Path(tempfile.mkdtemp(dir=shared_lab.server.root, prefix="study "))
    shared_lab.page.on("pageerror", note)
    yield shared_lab
    shared_lab.page.remove_listener("pageerror", note)
    assert not faults, "\n".join(faults)
