"""Turns a recorded run into what people see of it."""

from silkline.protocol.recording import StepState
from silkline.protocol.runs import RunResult
from silkline.protocol.spot import Moment, Replay, SpotCall, SpotOutcome
from silkline.replay.spot.recorded import RecordedRun
from silkline.runtime.fakes.log import MOST_CALLS

LONGEST_INLINE = 120
_ENDINGS = {"timeout": "Timed out", "blocked": "Stopped", "import_failed": "Import failed", "crashed": "Crashed"}


async def outcome_of(run: RecordedRun) -> SpotOutcome:
    result = run.result
    has_returned = result.outcome == "returned"
    return SpotOutcome(
        outcome=result.outcome,
        ending=ending_of(result),
        error=result.error,
        notes=_notes(result),
        steps=result.steps,
        first_step=result.first_step,
        last_step=result.steps + has_returned,
        failing_step=None if has_returned or not result.steps else await run.opening_step(),
        output="" if result.steps else result.output,
        calls=await _calls(run),
        calls_cut=len(result.intercepted) == MOST_CALLS,
        layer=result.layer,
    )


def ending_of(result: RunResult) -> str:
    if result.outcome == "returned":
        return "Ran to the end" if result.value is None else f"Returned {result.value}"
    return _ENDINGS.get(result.outcome) or (result.error.type if result.error else "Raised")


def status_of(replay: Replay, moment: Moment | None) -> str:
    """For an editor's status bar."""
    outcome = replay.outcome
    if replay.busy or replay.problem:
        words = replay.busy or (replay.problem.message if replay.problem else "")
    elif replay.is_stale:
        words = "edited; save to run again" if replay.path else "edited"
    elif outcome and moment:
        words = f"step {moment.state.step:,} of {outcome.last_step:,} · {outcome.ending}"
    else:
        words = outcome.ending if outcome else "stopped"
    case = f" ({replay.cases[replay.case].title})" if len(replay.cases) > 1 else ""
    return _short(f"{replay.title}{case}: {words}")


def failure_of(outcome: SpotOutcome) -> str:
    return _short(f"{outcome.ending}: {outcome.error.message}" if outcome.error else outcome.ending)


def inline_values(state: StepState) -> dict[int, str]:
    pieces = {line: [f"{one.name} = {one.text}" for one in values] for line, values in state.lines.items()}
    texts = {line: _short(", ".join(words)) for line, words in pieces.items()}
    for loop in state.loops:
        if loop.number:
            texts[loop.line] = f"{texts.get(loop.line, '')}  pass {loop.number:,}".strip()
    return texts


def _short(text: str) -> str:
    line = text.replace("\n", " ")
    return line if len(line) <= LONGEST_INLINE else line[:LONGEST_INLINE] + "…"


def _notes(result: RunResult) -> list[str]:
    notes = [result.reason]
    if result.first_step > 1:
        notes.append(f"The run was too long to keep whole, so its first {result.first_step - 1:,} steps are gone.")
    if result.also_faked:
        notes.append(f"Stopped by the guard, and then faked: {', '.join(result.also_faked)}.")
    return [note for note in notes if note]


async def _calls(run: RecordedRun) -> list[SpotCall]:
    calls = run.result.intercepted
    notes = await run.query("step_of_notes", kind="call", most=MOST_CALLS) if calls and run.result.steps else []
    steps = [None] * (len(calls) - len(notes)) + [note["step"] for note in notes]
    return [SpotCall(call=one.call, line=one.line, step=step) for one, step in zip(calls, steps, strict=False)]
