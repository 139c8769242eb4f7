"""Runs the benchmarks that docs/performance.md has a place for, each in a process of its own, and prints their tables.

For other sizes, run one by itself: python -m tests.benchmarks.NAME --help
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time

import psutil

from tests.benchmarks.tables import TABLE
from tools import ROOT

PAGE = ROOT / "docs" / "performance.md"
PLACE = re.compile(r"<!-- (\w+) -->\n(.*?)<!-- end -->", re.DOTALL)
OFFLINE = {"SILKLINE_FIND_OLLAMA": "0", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}


def tables_of(name):
    """Nothing, if it fails."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        variables = os.environ | OFFLINE | {"SILKLINE_HOME": home, "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-m", f"{__package__}.{name}"]
        done = subprocess.run(command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, encoding="utf-8")
    return "" if done.returncode else "\n".join(TABLE.findall(done.stdout))


def with_tables(page, name, tables):
    return PLACE.sub(lambda one: f"<!-- {name} -->\n\n{tables}\n<!-- end -->" if one[1] == name else one[0], page)


def describe_machine():
    system, busy = f"{platform.system()} {platform.machine()}", psutil.cpu_percent(interval=1)
    return f"{system}, Python {platform.python_version()}, {os.cpu_count()} cores, {busy:.0f}% busy beforehand"


def main():
    known = [name for name, _ in PLACE.findall(PAGE.read_text("utf-8"))]
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(known)}")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    machine, failed = describe_machine(), []
    for name in options.names or known:
        started = time.monotonic()
        if not (tables := tables_of(name)):
            failed.append(name)
            print(f"## {name}\n\nFailed.\n", flush=True)
            continue
        tables += f"\n{machine}. The run took {time.monotonic() - started:.0f} s.\n"
        print(f"## {name}\n\n{tables}", flush=True)
        if options.write:
            PAGE.write_text(with_tables(PAGE.read_text("utf-8"), name, tables), "utf-8")
    sys.exit(f"Failed, so the page keeps its earlier figures: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
