"""Scores Silkline and two peers, with no model, on failing programs: python -m tests.benchmarks.causes [BATCH]

The programs are model-written and their causes model-labelled. An explanation counts if it matches all of a program's
`facts`, which the bare traceback does not. `fixed_stdout` is null where no one fix is clearly right.
"""

import argparse
import json
import os
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path

from tests.benchmarks.peers import peer_folder
from tests.benchmarks.tables import print_table

BATCHES = Path(__file__).with_name("failing_programs")
FRIENDLY = """
import runpy, sys
sys.path.append(sys.argv[1])
import friendly_traceback
try:
    runpy.run_path("main.py", run_name="__main__")
except Exception:
    friendly_traceback.set_include("why")
    friendly_traceback.explain_traceback()
"""


def score(program, folder, code_agent):
    for name, text in program["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))
    variables = os.environ | {
        "KERAS_BACKEND": "torch",
        "MPLBACKEND": "Agg",
        "SILKLINE_HOME": str(folder.parent / "home"),
    }

    def python(*arguments):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "errors": "replace"}
        return subprocess.run([sys.executable, *arguments], cwd=folder, env=variables, timeout=180, **options)

    friendly = python("-c", FRIENDLY, peer_folder("friendly-traceback")).stderr
    report_file = folder.parent / "report.json"
    ours = python("-m", "silkline", "run", "--python", sys.executable, "--report", report_file, "--apply", "main.py")
    report = json.loads(report_file.read_text())
    answers = {
        "Silkline": report["diagnosis"]["explanation"],
        "friendly-traceback": friendly,
        "spyder-code-agent": str(astuple(code_agent(ours.stderr.partition("\nSilkline: ")[0]))),
    }
    marks = [tool for tool, text in answers.items() if all(re.search(fact, text, re.I) for fact in program["facts"])]
    if report["applied"]:
        after, meant = python("main.py"), program["fixed_stdout"]
        is_wrong = after.returncode or (meant is not None and after.stdout != meant)
        marks.append("wrong" if is_wrong else "unasked" if meant is None else "fixed")
    return marks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", nargs="?", default="unseen", choices=[file.stem for file in BATCHES.glob("*.json")])
    parser.add_argument("--programs", type=int, help="only the first so many")
    options = parser.parse_args()
    programs = dict(list(json.loads((BATCHES / f"{options.batch}.json").read_text()).items())[: options.programs])
    diagnostics = peer_folder("spyder-code-agent==0.2.1", alone=True) / "spyder_code_agent" / "diagnostics.py"
    code_agent, totals = runpy.run_path(str(diagnostics))["diagnose_traceback"], Counter()
    peer_folder("friendly-traceback")  # installed before the threads need it
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:

        def marks_of(program):
            return score(program, Path(tempfile.mkdtemp(dir=scratch), "project"), code_agent)

        for name, marks in zip(programs, pool.map(marks_of, programs.values()), strict=True):
            totals.update(marks)
            print(name, marks, file=sys.stderr)
    fixable = sum(program["fixed_stdout"] is not None for program in programs.values())
    ours = [f"{totals['fixed']} of {fixable}", str(totals["wrong"]), str(totals["unasked"])]
    rows = [
        [tool, f"{totals[tool]} of {len(programs)}", *(ours if tool == "Silkline" else [""] * 3)]
        for tool in ("Silkline", "friendly-traceback", "spyder-code-agent")
    ]
    print_table(
        f"Today's rules on {options.batch}.json",
        ["Tool", "Explained", "Fixed", "Wrong fixes", "Applied where a choice was due"],
        rows,
    )


if __name__ == "__main__":
    main()
