"""Changes to a notebook's cells as the check needs them, and the cells to run once they are made."""

import os
from contextlib import suppress

from silkline.protocol.cells import is_cell
from silkline.protocol.evidence import Evidence, Source
from silkline.protocol.patches import Change
from silkline.replay.selection import Console, Selection
from silkline.replay.statements import parse_cell
from silkline.replay.timeline import Timeline
from silkline.replay.versions import Versions


def in_order_run(evidence: Evidence) -> list[Source]:
    """A cell that ran several times is several sources, of which the last counts."""
    passages = [*evidence.run.history, evidence.run.passage] if evidence.run else []
    order = {passage.source: index for index, passage in enumerate(passages)}
    return sorted(evidence.sources.values(), key=lambda source: order.get(source.name, -1))


def as_inputs(evidence: Evidence, changes: list[Change]) -> list[Change]:
    """A change to a cell becomes one to the Python of its latest run. Without such a run it stays as it is."""
    latest = {os.path.realpath(source.cell): source for source in in_order_run(evidence) if source.cell}
    return [
        Change(source=source.name, before=_python(source, change.before), after=_python(source, change.after))
        if is_cell(change.source) and (source := latest.get(os.path.realpath(change.source)))
        else change
        for change in changes
    ]


def cells_to_run(evidence: Evidence, changes: list[Change]) -> list[str]:
    """The edited cells, those that carry the change on or make its inputs afresh, and the one that failed.

    Empty where running cells would not do: one of them is gone, or the change is in a module that is loaded already.
    """
    run, sources = evidence.run, evidence.sources
    names = [change.source for change in changes]
    if not (run and evidence.environment) or not all(name in sources and sources[name].cell for name in names):
        return []
    if names != [run.passage.source]:
        timeline = Timeline(evidence, run, evidence.environment, Versions(evidence, changes))
        steps = Selection(timeline, None, Console(), spare=True).steps
        names = [step.source for step in steps if step.patched or not step.imports]
    cells = [sources[name].cell for name in [*names, run.passage.source]]
    last_runs = dict.fromkeys(cell for cell in reversed(cells) if cell)
    return [*reversed(last_runs)] if all(cells) else []


def _python(source: Source, typed: str) -> str:
    if typed == source.typed_text:
        return source.text
    with suppress(SyntaxError, ValueError, RecursionError):  # running it says what is wrong
        typed = parse_cell(typed)[0]
    return typed.rstrip("\n") + "\n"
