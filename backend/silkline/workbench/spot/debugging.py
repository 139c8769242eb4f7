"""Open in debugger: the code that makes a replay's call again, in a console of the editor's."""

import asyncio
from typing import Any

from silkline.protocol.errors import Refused, Unavailable
from silkline.protocol.spot import StartDebugger
from silkline.replay.spot.calls import arguments_for
from silkline.replay.spot.layout import lay_out
from silkline.replay.spot.running import describe_call
from silkline.replay.spot.slicing import slice_for
from silkline.runtime.boot import loader_expression
from silkline.workbench.parts import Parts
from silkline.workbench.spot.function import FunctionReplay


async def open_in_debugger(parts: Parts, function: FunctionReplay) -> None:
    if function.inputs.target.notebook:
        raise Unavailable("A notebook's function cannot be opened in a debugger from here.", "Use the notebook's own.")
    if parts.settings.current.require_os_sandbox:
        raise Refused("The debugger runs outside the OS sandbox, which your settings require.")
    await function.prepare()
    request = await asyncio.to_thread(_request, parts, function)
    if parts.host is None:
        raise Unavailable("No editor is connected, so there is no debugger to open.")
    code = f"{loader_expression()}('debugging').debug({request!a})"
    title, environment = function.stage.replay.title, function.environment
    parts.host.tell(StartDebugger(title=title, code=code, folder=environment.cwd, python=environment.executable))


def _request(parts: Parts, function: FunctionReplay) -> dict[str, Any]:
    inputs = function.inputs
    target, case, values = inputs.target, inputs.case, inputs.values(inputs.case)
    arguments = arguments_for(target, inputs.expressions(case) | inputs.copied)
    needed = [one.expression for one in arguments if one.name not in inputs.copied] + list(values.values())
    layout = lay_out(target, function.environment, parts.project, parts.settings.current.spot.extra_paths)
    return {
        "folder": layout.environment.cwd,
        "sys_path": layout.environment.sys_path,
        "folders": layout.folders,
        "texts": {path: text for path, text in function.texts.items() if path in function.stage.paths},
        **describe_call(target, layout, arguments, inputs.copied),
        "kept": slice_for(target, needed).kept,
        "entry": (target.path, target.lines.start),
        "state": inputs.live and str(inputs.live.capture.path),
        "values": values,
        "also_fake": case.result.also_faked if case.result else [],
    }
