"""From the last key to a painted suggestion: Silkline and spyder-ai-assistant, with a model that answers at once.

python -m tests.benchmarks.ghost_text [--runs N]

The peer is installed under build/. Each has a start of the same Spyder to itself, with its default settings, and
the same scripted Ollama.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.meters import wait_until_quiet
from tests.benchmarks.peers import copy_assistant
from tests.benchmarks.tables import print_table
from tests.e2e.spyder.session import Spyder, virtual_display, wait_for
from tests.mcp.agents import free_port
from tests.models.scripted import Raw, ScriptedServer

MODEL = "qwen3-coder-next"  # the peer's default
FUNCTION = "def scale_{0}(values):\n    factor = {0}\n    return [value * factor for value in values]\n\n\n"
ONE_LINE = "um(values) / len(values)"
CASES = [(200, ONE_LINE), (200, f"{ONE_LINE}\n    spread = max(values) - min(values)\n    print(spread)")]
CASES += [(20_000, answer) for _, answer in CASES]
KEY_SECONDS = 0.06  # shorter than either's pause


def one_suggestion(spyder, number, is_ours):
    """A new line each time, so that no cache can answer."""
    spyder.press("Return")
    keys = f"mean_{number} = s"
    for key in keys[:-1]:
        spyder.type_text(key)
        time.sleep(KEY_SECONDS)
    spyder.type_last(keys[-1])
    time.sleep(0.25 if is_ours else 1)  # asking sooner would take CPU from what is being timed
    stamps = wait_for(spyder.stopwatch, "a suggestion")
    spyder.press("Escape")
    (key, key_cpu), (_, answer_cpu), (painted, painted_cpu) = (stamps[one] for one in ("key", "answer", "painted"))
    return [1000 * seconds for seconds in (painted - key, painted_cpu - key_cpu, painted_cpu - answer_cpu)]


def cost_of_a_key(spyder, server):
    """With a request for every key, and no suggestion, whose cost is counted by itself."""
    server.routes["/api/generate"] = Raw({"response": ""})
    spyder.press("Return")
    spyder.own_milliseconds()
    for key in (keys := "total_of_all_the_values = first + second"):
        spyder.type_text(key)
        time.sleep(KEY_SECONDS)
    return spyder.own_milliseconds() / len(keys)


def measure(spyder, server, runs, is_ours):
    rows = []
    for case, (lines, answer) in enumerate(CASES):
        server.routes["/api/generate"] = Raw({"model": MODEL, "response": answer, "done": True})
        path = spyder.home / f"case_{case}.py"
        path.write_text("".join(map(FUNCTION.format, range(lines // 5))))
        spyder.close_files()
        spyder.open_file(path, lines // 2 + 2)
        spyder.go_to(lines // 2 + 2)
        if not is_ours:
            spyder.watch_peer_paint()
        time.sleep(1)  # Spyder's own analysis of the file begins after a pause
        wait_until_quiet()
        timed = [one_suggestion(spyder, number, is_ours) for number in range(runs + 1)][1:]
        rows.append([*map(statistics.median, zip(*timed, strict=True))])
        rows[-1] += [cost_of_a_key(spyder, server)] if is_ours else []
    return rows


def measure_in_spyder(display, runs, is_ours):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        ScriptedServer(infill=True) as server,
    ):
        server.models, server.routes["/api/generate"] = [MODEL], Raw({"response": "", "done": True})
        options = {"hands": "tests.benchmarks.spyder_shared.ghost_text", "environment": {"OLLAMA_HOST": server.url}}
        if not is_ours:
            copy_assistant(Path(home, "peer"), ["ollama"], server.url, free_port())
            options |= {"paths": [Path(home, "peer")], "hidden_plugins": ["silkline"]}
        with Spyder(Path(home), display, **options) as spyder:
            if is_ours:
                wait_for(lambda: spyder.completion_status().endswith("ready"), "the model")
            (spyder.time_silkline if is_ours else spyder.time_peer)()
            return measure(spyder, server, runs, is_ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="suggestions in each case, after the first")
    runs = parser.parse_args().runs
    with virtual_display() as display:
        ours, theirs = (measure_in_spyder(display, runs, is_ours) for is_ours in (True, False))
    names = [f"{lines:,} lines, {answer.count(chr(10)) + 1} suggested" for lines, answer in CASES]
    cases = list(zip(names, ours, theirs, strict=True))
    print_table(
        f"Milliseconds from the last key to the painted suggestion, median of {runs}",
        ["File", "Silkline", "spyder-ai-assistant", "Times faster"],
        [[name, own[0], peer[0], peer[0] / own[0]] for name, own, peer in cases],
    )
    print_table(
        "Milliseconds of the UI thread's CPU. From the last key, Spyder's own work is included",
        [
            "File",
            "Answer to paint",
            "spyder-ai-assistant",
            "Last key to paint",
            "spyder-ai-assistant",
            "Silkline's handlers, per key",
        ],
        [[name, own[2], peer[2], own[1], peer[1], f"{own[3]:.2f}"] for name, own, peer in cases],
    )


if __name__ == "__main__":
    main()
