"""What Silkline adds to Spyder's start, and what its backend uses when idle.

python -m tests.benchmarks.spyder_footprint [--runs N] [--age SECONDS]
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.meters import cpu_seconds, wait_until_quiet
from tests.benchmarks.tables import print_table
from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display

WITHOUT, BEHIND, IN_FRONT = "Without Silkline", "Its pane behind another", "Its pane in front"
SETTLING_SECONDS = 4
IDLE_SECONDS = 5


def start(home, display, variant):
    return Spyder(home, display, hidden_plugins=["silkline"] if variant == WITHOUT else [])


def leave(spyder):
    spyder.quit_spyder()
    spyder.process.wait(60)


def prepare(home, display, variant):
    """A first start fills Spyder's caches, and saves which pane is in front. Returns the seconds that it took."""
    home.mkdir()
    began = time.monotonic()
    with start(home, display, variant) as spyder:
        seconds = time.monotonic() - began
        spyder.raise_pane("silkline" if variant == IN_FRONT else "variable_explorer")
        leave(spyder)
    return seconds


def time_start(home, display, variant, age):
    """CPU seconds of Spyder's own process, of Qt WebEngine's helpers, and of the backend."""
    began = time.monotonic()
    with start(home, display, variant) as spyder:
        if variant == IN_FRONT:
            Page(spyder).wait_until_watching()
        if variant != WITHOUT:
            assert spyder.pane_is_visible() == (variant == IN_FRONT)
        assert time.monotonic() < began + age, f"Spyder took over {age} s to start. Give a higher --age."
        time.sleep(max(0, began + age - time.monotonic()))
        helpers = [child for child in spyder.process.children(recursive=True) if "WebEngine" in child.name()]
        backend = [] if variant == WITHOUT else [psutil.Process(spyder.backend_pid())]
        seconds = [cpu_seconds(group) for group in ([spyder.process], helpers, backend)]
        leave(spyder)
    return seconds


def idle_row(name, spyder):
    backend = psutil.Process(spyder.backend_pid())
    wait_until_quiet()
    before = cpu_seconds([backend])
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds([backend]) - before) / IDLE_SECONDS
    warm = sum(child.memory_full_info().pss for child in backend.children(recursive=True))
    return [name, f"{share:.1%}", f"{backend.memory_info().rss / 1e6:.0f} MB", f"{warm / 1e6:.0f} MB"]


def time_idling(home, display):
    (home / "sales.py").write_text("import pandas as pd\nprint(pd.DataFrame({'price': [1]})['Price'])\n")
    with start(home, display, IN_FRONT) as spyder:
        page = Page(spyder)
        page.wait_until_watching()
        rows = [idle_row("Watching one console", spyder)]
        spyder.open_file(home / "sales.py")
        spyder.press("F5")
        page.click("Check fix")
        page.shows(".check", "Verified")
        return [*rows, idle_row("After checking a pandas fix", spyder)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="starts of each kind")
    parser.add_argument("--age", type=int, help="seconds from a start to its reading; by default, as starts need")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, virtual_display() as display:
        homes = {variant: Path(folder, str(n)) for n, variant in enumerate([WITHOUT, BEHIND, IN_FRONT])}
        slowest = max(prepare(home, display, variant) for variant, home in homes.items())
        # Every start is read at the same age, since an idle Spyder uses some CPU too.
        age = options.age or round(slowest) + SETTLING_SECONDS
        starts = {variant: [] for variant in homes}
        for _ in range(options.runs):  # in turn, so that a change in the machine's load falls on all alike
            for variant, home in homes.items():
                starts[variant].append(time_start(home, display, variant, age))
        idle = time_idling(homes[IN_FRONT], display)

    baseline = statistics.median(own for own, _, _ in starts[WITHOUT])
    rows = []
    for variant, samples in starts.items():
        own, helpers, backend = zip(*samples, strict=True)
        spread, growth = f"{min(own):.2f} to {max(own):.2f}", f"{statistics.median(own) / baseline - 1:+.1%}"
        medians = [f"{statistics.median(seconds):.2f}" for seconds in (own, helpers, backend)]
        rows.append([variant, medians[0], spread, growth, *medians[1:]])
    columns = ["Start", "Spyder", "Range", "Growth", "WebEngine's helpers", "Backend"]
    print_table(f"CPU seconds in the first {age} s, median of {options.runs}", columns, rows)
    columns = ["Backend", "CPU", "Memory (RSS)", "Warm processes (PSS)"]
    print_table(f"Idle for {IDLE_SECONDS} s", columns, idle)


if __name__ == "__main__":
    main()
