import json
import subprocess
import sys
from pathlib import Path

KINDS = 15


def test_each_fault_once_loses_nothing_and_is_told():
    command = [sys.executable, "-m", "tests.faults", "--runs", str(KINDS), "--seed", "0", "--json"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert counts.pop("all")["runs"] == len(counts) == KINDS
    assert all(counts[name].get("landed") for name in ("kill_in_apply", "kill_in_recording", "full_disk_in_apply"))
