"""One round with no panel: whole commands, and an outside agent's calls through `silkline mcp`."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.benchmarks.interfaces.panels import PAUSE_SECONDS, served_page
from tests.benchmarks.interfaces.study import FUNCTION, QUESTION, RIGHT, WRONG
from tests.mcp.agents import in_thread, over_stdio


def command_seconds(folder, words, *arguments, to_the_end=True):
    """Until it ends, having printed the words, or only until it prints them."""
    started, options = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-m", "silkline", *arguments], cwd=folder, **options) as process:
        seen = [time.perf_counter() for line in process.stdout if words in line]
    assert seen, f"silkline {arguments} did not print {words!r}"
    return (time.perf_counter() if to_the_end else seen[0]) - started


@contextmanager
def command_line(scratch, model):
    (folder := scratch / "study").mkdir()
    os.environ["SILKLINE_HOME"] = str(scratch / "home")
    model.install(scratch / "home")

    def one_round(study):
        study.prepare_answer()
        return {
            "card": command_seconds(folder, "Silkline: ", "run", study.script, to_the_end=False),
            "check": command_seconds(folder, "Verified", "run", study.script),
            "apply": command_seconds(folder, "was applied", "run", "--apply", study.script),
            "spot": command_seconds(folder, "Returned", "spot", f"{study.module}::{FUNCTION}"),
            "chat": command_seconds(folder, study.answer, "ask", QUESTION),
        }

    yield folder, one_round


async def agents_round(agent, kernel, study):
    seconds = {}

    async def timed(feature, tool, **arguments):
        await asyncio.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        result = await agent.does(tool, **arguments)
        seconds[feature] = time.perf_counter() - started
        return result

    started = time.perf_counter()
    kernel.execute(f"%run {study.script.name}", reply=True, timeout=60)
    async with asyncio.timeout(60):  # the kernel's reply can come before Silkline has the error
        while study.script.name not in str(await agent.client.call_tool("get_traceback", {})):
            await asyncio.sleep(0.002)
    assert "depth" in (await agent.does("diagnose_error"))["explanation"]
    seconds["card"] = time.perf_counter() - started
    edits = [{"path": study.script.name, "old": WRONG, "new": RIGHT}]
    verdict = await timed("check", "verify_fix", edits=edits)
    assert verdict["check"]["status"] == "verified", verdict
    await timed("apply", "propose_edits", edits=edits)
    assert study.is_fixed
    assert (await timed("spot", "run_function", path=study.module.name, function=FUNCTION))["outcome"] == "returned"
    await timed("seek", "query_recording", step=50)
    return seconds


@contextmanager
def mcp(scratch, model):
    with served_page(scratch, model) as (folder, page, kernel):
        page.close()  # an open panel would ask the user about each call
        with in_thread(over_stdio(folder, "--allow", "sandbox,edits")) as (agent, start):
            yield folder, lambda study: start(agents_round(agent, kernel, study)).result()
