"""An agent's runs outside the sandbox: code in the live console, and pytest."""

import asyncio
import shlex
from contextlib import suppress
from functools import partial

from silkline.assist.tools.changing import Executed, Executing, Tested, Testing
from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.files import PAGE_CHARS
from silkline.kernels.execution import execute
from silkline.protocol.errors import Unavailable
from silkline.protocol.review import PytestPlan
from silkline.replay.pytest_runs import run_pytest
from silkline.replay.pytest_targets import valid_target
from silkline.workbench.mcp.clients import Approve
from silkline.workbench.parts import Parts
from silkline.workbench.spot.surroundings import Surroundings

_NOTES = {
    "ok": "",
    "error": "diagnose_error explains it.",
    "running": "It is still running. Do not send it again: get_console_output shows how it goes on.",
}


async def execute_console_code(parts: Parts, approve: Approve, context: ToolContext, given: Executing) -> Executed:
    key = parts.consoles.pick(given.shell_id)
    console, code = next(one for one in context.consoles() if one.id == key), context.restore(given.code)
    hidden = "The console will not show it." if given.hidden else ""
    await approve("console", f"run this in {console.label}", code=code, note=hidden)
    watch = parts.consoles.probe(key)
    if watch.state == "lost":
        raise Unavailable("The console's kernel has gone, so nothing was run.", "Ask the user to restart it.")
    is_typed = parts.consoles.is_editors(key) and not given.hidden
    type_in = partial(parts.host.run, key, code) if parts.host and is_typed else None
    execution = await execute(watch.client, code, given.seconds, not given.hidden, type_in)
    dropped, output = execution.shown.read()
    with suppress(Unavailable):  # the code may have ended the kernel
        output = await watch.ask("masked", text=output)
    output = await asyncio.to_thread(context.redact, output)
    is_cut = dropped > 0 or len(output) > PAGE_CHARS
    note = _NOTES[execution.status] + " get_console_output has more of the output." * is_cut
    return Executed(status=execution.status, output=output[-PAGE_CHARS:], output_cut=is_cut, note=note.strip())


async def run_tests(parts: Parts, approve: Approve, context: ToolContext, given: Testing) -> Tested:
    root = context.policy.require_root()
    targets = await asyncio.to_thread(lambda: [valid_target(root, one) for one in given.targets])
    environment = await Surroundings(parts).of(str(root / "conftest.py"))
    view = await context.editor()
    unsaved = [context.policy.label(tab.path) for tab in (view.tabs if view else []) if tab.modified]
    command = shlex.join([environment.executable, "-m", "pytest", *targets])
    await approve("tests", "run tests", code=command, note=f"They run in {root}, with no sandbox.")
    plan = PytestPlan(
        id="", targets=targets, interpreter=environment.executable, folder=str(root), seconds=given.seconds
    )
    run = await run_pytest(plan, environment.variables, asyncio.Event(), lambda *_: None)
    return Tested(**run.model_dump(exclude={"plan"}), unsaved=unsaved)
