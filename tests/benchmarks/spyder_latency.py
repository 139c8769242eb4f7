"""From the raise in the kernel to a diagnosis in the pane: Silkline and spyder-code-agent, in one Spyder.

python -m tests.benchmarks.spyder_latency [--runs N]

The peer is installed under build/, and has no model endpoint, so it gives its local diagnosis. A second
Spyder runs the peer alone, since Silkline holds a traceback back for a moment and so could slow the peer.
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path

from jupyter_client import BlockingKernelClient

from tests.benchmarks.meters import wait_until_quiet
from tests.benchmarks.peers import peer_folder
from tests.benchmarks.tables import print_table
from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display, wait_for

PEER = "spyder-code-agent==0.2.1"
PEER_POLL_SECONDS = 0.5

SMALL = "import pandas as pd; orders = pd.DataFrame({'units': [2, 1], 'price ': [2.5, 10.0]})"
LARGE = (
    "import numpy as np, pandas as pd;"
    "orders = pd.DataFrame(np.random.default_rng(0).random((12_500_000, 10)),"
    " columns=['units', 'price ', *'abcdefgh'], copy=False);"
    "globals().update({f'value_{number}': [number] for number in range(1000)})"
)
PLAIN = "total = 3\nraised = time.time()\nprint(totl)\n"
PANDAS = "units = orders['units']\nraised = time.time()\nprint(orders['Price'] * units)\n"
CASES = {
    "NameError": ("pass", PLAIN, "totl"),
    "pandas KeyError": (SMALL, PANDAS, "'Price'"),
    "NameError, 1 GB and 1,000 variables": (LARGE, PLAIN, "totl"),
    "pandas KeyError, 1 GB and 1,000 variables": (LARGE, PANDAS, "'Price'"),
}


def memory_mb(pid, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def traceback_time(listener):
    """When IPython sent its own traceback, by the kernel's date on the message."""
    while (message := listener.get_iopub_msg(timeout=30))["msg_type"] != "error":
        pass
    return message["header"]["date"].timestamp()


def one_error(spyder, page, listener, script, headline, phase):
    """Milliseconds from the raise to each event. `phase`, from 0 to 1, is a point between two of the peer's polls."""
    if page:
        page.dismiss_all()
        spyder.script("window.stamps = {}")
    spyder.reset_peer()
    time.sleep(0.1)
    time.sleep((phase * PEER_POLL_SECONDS - time.monotonic()) % PEER_POLL_SECONDS)
    spyder.execute(f"%runfile {script} --current-namespace")  # F5, with the console's variables
    time.sleep(PEER_POLL_SECONDS + 0.1)  # asking sooner would take CPU from what is being timed
    stamps = {"traceback": traceback_time(listener), "peer": wait_for(spyder.peer_shown, "the peer")}
    spyder.wait_for_prompt()
    if page:
        page.shows(".headline", headline)
        stamps |= wait_for(lambda: spyder.script("stamps.painted && stamps"), "a frame")
    raised = spyder.kernel_value("raised")
    return {event: (stamp - raised) * 1000 for event, stamp in stamps.items()}


def measure(spyder, page, name, runs):
    """One case in a new console: the median of each event, and what the first error and the memory did."""
    prepare, source, headline = CASES[name]
    script = spyder.home / f"case_{list(CASES).index(name)}.py"
    script.write_text(f"import time\n{source}")
    spyder.new_console()
    spyder.run(f"import os; pid = os.getpid(); {prepare}")
    listener = BlockingKernelClient()
    listener.load_connection_file(spyder.connection_file())
    listener.start_channels(shell=False, stdin=False, hb=False, control=False)
    wait_until_quiet()  # Spyder starts a spare kernel behind each new console

    pid = spyder.kernel_value("pid")
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # forget the peak so far
    before = memory_mb(pid, "VmRSS")
    first, *rest = (one_error(spyder, page, listener, script, headline, run / runs) for run in range(runs + 1))
    peak = memory_mb(pid, "VmHWM")
    listener.stop_channels()
    spyder.close_console()
    medians = {event: statistics.median(run[event] for run in rest) for event in first}
    slowest = max(run.get("shown", 0) for run in rest)
    return medians | {"first": first.get("shown"), "slowest": slowest, "before": before, "peak": peak}


def measure_all(display, runs, with_silkline):
    options = {
        "hands": "tests.benchmarks.spyder_shared.hands",
        "paths": [peer_folder(PEER, alone=True)],
        "hidden_plugins": [] if with_silkline else ["silkline"],
    }
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        Spyder(Path(home), display, environment={"TMPDIR": home}, **options) as spyder,
    ):
        spyder.time_peer()
        page = Page(spyder) if with_silkline else None
        if page:
            spyder.raise_pane("silkline")
            page.wait_until_watching()
            spyder.time_page()
        return [measure(spyder, page, name, runs) for name in CASES]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="errors in each case, after the console's first")
    runs = parser.parse_args().runs
    with virtual_display() as display:
        results = zip(CASES, measure_all(display, runs, True), measure_all(display, runs, False), strict=True)

    totals, stages, memory = [], [], []
    for name, both, alone in results:
        ratio = min(both["peer"], alone["peer"]) / both["shown"]
        totals.append([name, both["shown"], both["slowest"], both["first"], both["peer"], alone["peer"], ratio])
        events = [both[event] for event in ("received", "shown", "painted", "traceback")]
        stages.append([name, *events, alone["traceback"]])
        sizes = [both["before"], alone["before"], both["peak"], alone["peak"]]
        memory.append([name, *sizes, both["peak"] - alone["peak"]])
    print_table(
        f"Milliseconds from the raise to the text in the pane, median of {runs}",
        ["Error", "Silkline", "Its slowest", "A console's first", "Peer", "Peer alone", "Times faster"],
        totals,
    )
    print_table(
        "Where the time goes, in milliseconds since the raise",
        ["Error", "Card reaches the page", "Text is in it", "Painted", "IPython's traceback", "Without Silkline"],
        stages,
    )
    print_table(
        "The kernel's memory, in MB",
        ["Error", "Before the errors", "Without Silkline", "Peak", "Without Silkline", "Growth from Silkline"],
        memory,
    )


if __name__ == "__main__":
    main()
