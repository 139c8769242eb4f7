"""The main features through each interface that has them, on a small project and a large one.

python -m tests.benchmarks.features [--runs N] [--sizes small large] [--interfaces dock browser lab command mcp]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.interfaces import direct, panels
from tests.benchmarks.interfaces.study import SIZES, Study
from tests.benchmarks.tables import print_table
from tests.models.scripted import ScriptedServer

FEATURES = {
    "card": "Run to card",
    "check": "Check the fix",
    "apply": "Apply it",
    "spot": "Spot run",
    "seek": "Seek",
    "chat": "Chat turn",
}
# Each is given a scratch folder and the model. It yields the project's folder, and a function that times one round.
INTERFACES = {
    "dock": ("Spyder's dock", panels.dock),
    "browser": ("Browser", panels.browser),
    "lab": ("JupyterLab", panels.lab),
    "command": ("Command line", direct.command_line),
    "mcp": ("MCP", direct.mcp),
}


def measure(opening, sizes, runs):
    """The rounds at each size. The project grows under one start of the interface."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        ScriptedServer() as model,
        opening(Path(scratch).resolve(), model) as (folder, one_round),
    ):
        studies = (Study(folder, size, model) for size in sizes)
        return {study.size: [one_round(study.next_round()) for _ in range(runs + 1)] for study in studies}


def cell(rounds, feature):
    if feature not in rounds[0]:
        return ""
    first, *rest = (one[feature] * 1000 for one in rounds)
    return f"{statistics.median(rest):,.0f} ({first:,.0f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="rounds at each size, after the first")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    options = parser.parse_args()
    chosen = [INTERFACES[name] for name in options.interfaces]
    results = {title: measure(opening, options.sizes, options.runs) for title, opening in chosen}
    for size in options.sizes:
        rows = [[name, *(cell(one[size], feature) for one in results.values())] for feature, name in FEATURES.items()]
        print_table(f"{SIZES[size]}: ms, median of {options.runs} (the first time)", ["Feature", *results], rows)


if __name__ == "__main__":
    main()
