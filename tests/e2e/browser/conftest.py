import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.e2e.browser.chat import Chat
from tests.e2e.browser.panel import DOCK, PATIENCE_MS, SALES, Panel
from tests.kernels.consoles import start_blocking_kernel
from tests.models.scripted import ScriptedServer

expect.set_options(timeout=PATIENCE_MS)

REPORT_POLICY_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
    throw new Error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`);
});
"""


# Playwright holds the thread's event loop while it is open, so it must not outlive a module.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    folder = tmp_path.resolve() / "shop"
    folder.mkdir()
    (folder / "orders.csv").write_text("item,price \ntea,2.0\njam,3.0\n")
    (folder / "sales.py").write_text(SALES)
    return folder


@pytest.fixture
def url(project):
    command = [sys.executable, "-m", "silkline", "serve", str(project), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture
def kernel(project):
    manager, client = start_blocking_kernel(project)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def panel(chromium, url):
    """The panel at the size of Spyder's dock. A script error or a CSP violation fails the test."""
    with chromium.new_context(viewport=DOCK) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_POLICY_VIOLATIONS)
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        page = context.new_page()
        page.goto(url)
        yield Panel(page)
    assert faults == []


@pytest.fixture
def run(kernel, panel, project):
    """Runs code in the test's own kernel, to which the panel is attached."""
    panel.attach(project)
    return lambda code: kernel.execute(code, reply=True, timeout=PATIENCE_MS / 1000)


@pytest.fixture
def model(silkline_home):
    """Name it before `panel`, so that it is in the settings when the backend starts."""
    with ScriptedServer() as server:
        server.install(silkline_home)
        yield server


@pytest.fixture
def chat(model, panel):
    return Chat(panel)
