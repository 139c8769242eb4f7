"""From the raise in the kernel to a diagnosis in JupyterLab's sidebar, timed as spyder_latency times Spyder's pane.

python -m tests.benchmarks.lab_latency [--runs N]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.spyder_latency import PANDAS, PLAIN, SMALL
from tests.benchmarks.spyder_shared.stopwatch import PAGE_STOPWATCH
from tests.benchmarks.tables import print_table
from tests.e2e.lab.lab import CURRENT, WINDOW, Lab
from tests.e2e.lab.server import CHROMIUM_OPTIONS, Server, python_with_wheel

ERRORS = {"NameError": (PLAIN, "totl"), "pandas KeyError": (PANDAS, "'Price'")}
SETTINGS = {"3 cells": (3, 1), "500 cells": (500, 1), "3 cells, 20 kernels": (3, 20)}
RAISED = f"""async () => {{
    const request = {{ code: "", silent: true, user_expressions: {{ raised: "raised" }} }};
    const reply = await {CURRENT}.sessionContext.session.kernel.requestExecute(request).done;
    return Number(reply.content.user_expressions.raised.data["text/plain"]);
}}"""
# The panel shares its thread with Lab's page. A worker does not, so it shows how long a card waits for Lab.
WORKER_STOPWATCH = """url => {
    const source = `new WebSocket("${url}").onmessage = (got) => /"card"/.test(got.data) && postMessage(Date.now())`;
    new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => (stamps.sent ??= (data + 1) / 1000);
}"""
TRACEBACK_STOPWATCH = f"""() => {{
    {CURRENT}.sessionContext.iopubMessage.connect((_, {{ header }}) => {{
        if (header.msg_type === "error") stamps.traceback ??= (Date.now() + 1) / 1000;
    }});
}}"""
EVENTS = {
    "sent": "Card reaches the browser",
    "received": "The page takes it",
    "shown": "Text is in it",
    "painted": "Painted",
    "traceback": "Lab takes the traceback",
}
RUN_SOON = "window.stamps = {}; setTimeout(() => jupyterapp.commands.execute('notebook:run-cell'), 250)"


def one_error(lab, headline):
    """Milliseconds from the raise to each event."""
    panel = lab.panel
    panel.page.evaluate("window.stamps = {}")
    lab.page.evaluate(RUN_SOON)
    time.sleep(0.8)  # asking sooner would take CPU from what is being timed
    expect(panel.headline).to_contain_text(headline)
    stamps = panel.page.wait_for_function("stamps.painted && stamps").json_value()
    stamps |= lab.page.wait_for_function("stamps.sent && stamps.traceback && stamps").json_value()
    lab.wait_until_idle()
    raised = lab.page.evaluate(RAISED)
    panel.button("Dismiss").dispatch_event("click")
    expect(panel.card).to_have_count(0)
    return {event: (stamp - raised) * 1000 for event, stamp in stamps.items()}


def start_kernels(lab, number):
    for index in range(number):
        session = {"path": f"other_{index}.ipynb", "type": "notebook", "kernel": {"name": "python3"}}
        lab.server.api("POST", "sessions", json=session).raise_for_status()
    lab.page.evaluate("jupyterapp.serviceManager.sessions.refreshRunning()")


def measure(lab, setting, runs):
    """A row for each error. Every cell above the two that fail has been run."""
    cells, kernels = SETTINGS[setting]
    lab.clear()
    start_kernels(lab, kernels - 1)
    above = [f"import time; {SMALL}", *(f"value_{number} = {number} * 2" for number in range(cells - 3))]
    lab.open_notebook(*above, *(source for source, _ in ERRORS.values()), name=f"study_{cells}_{kernels}.ipynb")
    lab.select(len(above))
    lab.command("notebook:run-all-above")
    # Lab draws a long notebook's cells bit by bit after it opens, and the page is slow until then.
    lab.page.wait_for_function(f"{CURRENT}.content.widgets.every((cell) => !cell.isPlaceholder())", timeout=600_000)
    lab.page.evaluate(TRACEBACK_STOPWATCH)
    time.sleep(2 + kernels / 2)
    for index, (error, (_, headline)) in enumerate(ERRORS.items(), len(above)):
        lab.select(index)
        lab.page.evaluate(f"{CURRENT}.content.scrollToItem({index})")
        first, *rest = (one_error(lab, headline) for _ in range(runs + 1))
        medians = [statistics.median(run[event] for run in rest) for event in EVENTS]
        yield [setting, error, *medians, max(run["shown"] for run in rest), first["shown"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="errors in each case, after the first")
    runs = parser.parse_args().runs
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, sync_playwright() as playwright:
        folder = Path(name).resolve()
        with Server(python_with_wheel(folder), folder) as server:
            program = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)
            lab = Lab(browser.new_page(viewport=WINDOW), server)
            lab.panel.page.evaluate(PAGE_STOPWATCH)
            lab.page.evaluate("window.stamps = {}")
            lab.page.evaluate(WORKER_STOPWATCH, lab.server.socket_url)
            rows = [row for setting in SETTINGS for row in measure(lab, setting, runs)]
    print_table(
        f"Milliseconds since the raise, median of {runs}",
        ["Notebook", "Error", *EVENTS.values(), "Slowest text", "First text"],
        rows,
    )


if __name__ == "__main__":
    main()
