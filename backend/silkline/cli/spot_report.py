"""What `silkline spot` prints, and its JSON report. docs/commands.md gives the format."""

from pathlib import Path
from typing import Any

from silkline.cli.report_file import relative, write_report
from silkline.cli.terminal import Terminal
from silkline.protocol.cards import Layer
from silkline.protocol.cells import is_cell, split_address
from silkline.protocol.runs import RunError, RunResult
from silkline.replay.spot.recorded import RecordedRun
from silkline.replay.spot.targets import Target
from silkline.runtime.privacy import mask, secrets_in_code
from silkline.workspace.notebooks.naming import cell_label, cell_number

MOST_CHANGES, LINES_SHOWN = 100_000, 20

Watches = dict[str, dict[str, Any]]  # by expression, as protocol.recording.Watch


def unparsed(path: str, error: SyntaxError, python: str, layer: Layer) -> RunResult:
    found = RunError(type=type(error).__name__, message=error.msg, source=path, line=error.lineno)
    reason = f"{cell_label(path)} could not be imported with {python}: {found.type}: {found.message}"
    return RunResult(outcome="import_failed", error=found, reason=reason, layer=layer)


async def read_watches(run: RecordedRun, target: Target, expressions: list[str]) -> Watches:
    watches = {}
    step = await _first_step_in(target, run) if expressions and run.result.steps else None
    for expression in expressions:
        watch = await run.query("watch", expression=expression, step=step) if run.result.steps else {"changes": []}
        while watch.get("cut") and 0 < len(changes := watch["changes"]) < MOST_CHANGES:
            watch = await run.query("watch", expression=expression, step=step, after=changes[-1]["step"])
            is_stuck, watch["changes"] = not watch["changes"], changes + watch["changes"]
            if is_stuck:
                break
        watches[expression] = watch
    return watches


async def _first_step_in(target: Target, run: RecordedRun) -> int | None:
    """None where the run starts in it, which it does not under a decorator of the user's."""
    first = run.result.first_step
    outermost = (await run.query("state", step=first))["stack"][-1]
    if outermost["source"] == target.path and outermost["line"] in target.lines:
        return None
    reached = (await run.query("lines"))[target.path]["reached"]
    line = next((one for one in reached if target.node.body[0].lineno <= one < target.lines.stop), None)
    step: int | None = line and await run.query("next_hit", step=first, source=target.path, line=line)
    return step


def conclude(result: RunResult, watches: Watches, source: str, report: Path | None) -> int:
    """Returns the command's exit code."""
    inputs = [f"{name} = {text}" for name, text in (result.call.inputs if result.call else {}).items()]
    secrets = secrets_in_code("\n".join([source, *inputs]))  # a report gets passed on, and so does a terminal's log
    _show(result, watches, secrets)
    if report:
        write_report(report, _content(result, watches, secrets))
    return int(result.outcome != "returned")


def warn(text: str) -> None:
    Terminal(err=True).say(text, "yellow")


def _show(result: RunResult, watches: Watches, secrets: list[str]) -> None:
    terminal, error = Terminal(err=False), result.error

    def say(text: str, colour: str | None = None, bold: bool = False) -> None:
        terminal.say(mask(text, secrets), colour, bold)

    def listing(heading: str, lines: list[str]) -> None:
        if lines:
            say(heading, bold=True)
        for line in lines[:LINES_SHOWN]:
            say(f"  {line}")
        if len(lines) > LINES_SHOWN:
            say(f"  … and {len(lines) - LINES_SHOWN:,} more")

    if result.call:
        say(result.call.expression, bold=True)
    listing("Output", result.output.splitlines())
    listing("Intercepted", [f"line {one.line}: {one.call}" for one in result.intercepted])
    listing("Invented", [f"{one.expression} = {one.value}" for one in result.invented])
    for expression, watch in watches.items():
        changes = [f"step {one['step']}, line {one['line']}: {one['value'] or 'gone'}" for one in watch["changes"]]
        doubt = " (a change may have been missed)" if watch.get("may_be_incomplete") else ""
        listing(f"Watch {expression}{doubt}", changes or ["It had no value."])
    if result.outcome == "returned":
        say(f"Returned {result.value}", "green")
    elif error:
        where = f" ({cell_label(error.source, _file(error.source))}, line {error.line})" if error.source else ""
        say(f"Raised {error.type}: {error.message}{where}", "red")
    if result.reason:
        say(result.reason, "yellow")
    kept = f", kept from step {result.first_step:,} on" if result.first_step > 1 else ""
    say(f"{result.steps:,} step{'s' * (result.steps != 1)}{kept}, in {result.layer}.")


def _file(source: str) -> str:
    return relative(split_address(source)[0])


def _content(result: RunResult, watches: Watches, secrets: list[str]) -> dict[str, Any]:
    def masked(text: str | None) -> str | None:
        return text and mask(text, secrets)

    error = result.error
    return {
        "outcome": result.outcome,
        "value": masked(result.value),
        "error": error
        and {
            "type": error.type,
            "message": masked(error.message),
            "file": error.source and _file(error.source),
            **({"cell": cell_number(error.source)} if error.source and is_cell(error.source) else {}),
            "line": error.line,
        },
        "reason": masked(result.reason) or None,
        "steps": result.steps,
        "first_step": result.first_step,
        "sandbox": result.layer,
        "inputs": {name: masked(text) for name, text in (result.call.inputs if result.call else {}).items()},
        "output": masked(result.output),
        "intercepted": [{"call": masked(one.call), "line": one.line} for one in result.intercepted],
        "invented": [{"expression": masked(one.expression), "value": masked(one.value)} for one in result.invented],
        "watches": {
            expression: [
                {"step": one["step"], "line": one["line"], "value": masked(one["value"])} for one in watch["changes"]
            ]
            for expression, watch in watches.items()
        },
        "incomplete_watches": [text for text, one in watches.items() if one.get("cut") or one.get("may_be_incomplete")],
    }
