"""Seeded faults against real backends: python -m tests.faults [--runs 210] [--seed 0] [--only NAME ...]

After each run no file is half patched, no chat is lost, no process is left behind, and the user has been told.
It needs Linux with user namespaces. A seed fixes the choices; where a kill falls in a stream also depends on timing.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

OWN_NAMESPACES = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
LAYERS = ("bubblewrap", "landlock", "guard")
RUNS_IN_A_SCENE = 24
COLUMNS = ("runs", "landed", "torn", "failed")


def choose(runs: int, seed: int, only: list[str]) -> list:
    """Each fault comes once before any comes twice."""
    from tests.faults import chatting as c
    from tests.faults import editing as e
    from tests.faults import running as r

    each = [
        *(e.kill_in_apply, c.kill_in_stream, r.kill_in_recording, r.kill_kernel_in_probe),
        *(e.full_disk_in_apply, c.full_disk_in_chat, c.full_disk_at_start, c.damaged_store, c.damaged_settings),
        *(e.drop_editor_in_apply, e.drop_panel_in_apply, c.drop_panel_in_stream),
        *(e.two_backends_apply, e.two_backends_one_killed, e.edit_before_apply),
    ]
    weighted = [*each, *[e.kill_in_apply] * 4, c.kill_in_stream, c.damaged_store]
    faults = [fault for fault in weighted if not only or fault.__name__ in only]
    chosen = [faults[number % len(faults)] for number in range(runs)]
    Random(seed).shuffle(chosen)
    return chosen


async def run_all(faults: list, seed: int, folder: Path) -> dict[str, Counter]:
    from tests.faults.scene import open_scene

    counts, scene, began = defaultdict(Counter), None, time.monotonic()
    async with AsyncExitStack() as stack:
        for number, fault in enumerate(faults):
            if scene is None or number % RUNS_IN_A_SCENE == 0:
                await stack.aclose()
                layer = LAYERS[(seed + number // RUNS_IN_A_SCENE) % len(LAYERS)]
                scene = await stack.enter_async_context(open_scene(folder / str(number), layer))
            print(f"{time.monotonic() - began:4.0f} s  run {number}  {fault.__name__}  {layer}", file=sys.stderr)
            try:
                outcome = await fault(scene, Random(f"{seed} {number}"))
                await scene.check(outcome)
                counts[fault.__name__].update(runs=1, landed=int(outcome.landed), torn=int(outcome.torn))
            except Exception:
                traceback.print_exc()
                counts[fault.__name__].update(runs=1, failed=1)
                scene = None
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=210)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    if os.getpid() != 1:
        os.execvp("unshare", [*OWN_NAMESPACES, sys.executable, "-m", "tests.faults", *sys.argv[1:]])
    with tempfile.TemporaryDirectory(prefix="faults-") as folder:
        os.environ.pop("OLLAMA_HOST", None)
        os.environ.update(SILKLINE_FIND_OLLAMA="0", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        os.environ.update(SPYDER_CONFDIR=folder, TMPDIR=folder)  # killed backends leave files there
        counts = asyncio.run(run_all(choose(given.runs, given.seed, given.only), given.seed, Path(folder)))
    counts = {**dict(sorted(counts.items())), "all": sum(counts.values(), Counter())}
    rows = [["", *COLUMNS], *([name, *(row[column] for column in COLUMNS)] for name, row in counts.items())]
    table = "\n".join(f"{name:<26}" + "".join(f"{cell:>8}" for cell in cells) for name, *cells in rows)
    print(json.dumps(counts) if given.json else table)
    return int(counts["all"]["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
