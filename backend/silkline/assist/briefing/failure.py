"""The evidence about an error: enough for a model to fix it without calling a tool."""

import os
from dataclasses import dataclass, field

from silkline.assist.briefing.sections import Section
from silkline.assist.calls import Calls
from silkline.assist.edits.draft import Document, Passage
from silkline.assist.tools.failures import Diagnosed, FailingFrame, Frames, Traceback
from silkline.assist.tools.values import Described


@dataclass
class FailureBrief:
    sections: list[Section] = field(default_factory=list)
    unfiled: list[Document] = field(default_factory=list)  # cells, and code known only from a pasted traceback
    passage: Passage | None = None  # the code shown around the failing line


async def brief_failure(calls: Calls, card: str) -> FailureBrief:
    about = {"error_id": card}
    trace, frames = await calls.run("get_traceback", about), await calls.run("get_failing_frames", about)
    diagnosed = await calls.run("diagnose_error", about)
    assert isinstance(trace, Traceback) and isinstance(frames, Frames) and isinstance(diagnosed, Diagnosed)
    if frames.cut:
        calls.leave_out("Only the innermost calls of the traceback were sent with their code.")
    brief = FailureBrief()
    shown = [frame for frame in frames.frames if frame.code]
    for frame in _widest(shown):
        brief.sections.append(Section(f"{frame.path}, from line {frame.start_line}", frame.code, "python"))
        document = _document(calls, card, frame, brief)
        if document and brief.passage is None and _holds(frame, shown[0]):
            brief.passage = Passage(document, _lines(frame), shown[0].line)
    brief.sections.append(Section("The error", trace.traceback, ""))
    values = [f"- {_fact(value, frame)}" for frame in frames.frames for value in frame.values]
    if values:
        brief.sections.append(Section("Values when it failed", "\n".join(dict.fromkeys(values))))
    if diagnosed.confidence != "unknown":
        title = "The cause" if diagnosed.confidence == "certain" else "The likely cause"
        brief.sections.append(Section(title, diagnosed.explanation))
    return brief


def _document(calls: Calls, card: str, frame: FailingFrame, brief: FailureBrief) -> Document | None:
    context = calls.context
    for source in context.failure(card).evidence.sources.values():
        if context.policy.label(source.address or source.label) != frame.path:
            continue
        if source.address and not source.partial:  # the frames' sources come first, before a cell's other runs
            return Document(os.path.realpath(source.address), frame.path, source.own_text)
        document = Document(source.name, frame.path, source.text)
        brief.unfiled += [document] * (document not in brief.unfiled)
        return document
    return None


def _widest(frames: list[FailingFrame]) -> list[FailingFrame]:
    """Leaves out code that is part of another frame's."""
    kept: list[FailingFrame] = []
    for frame in frames:
        if not any(_holds(one, frame) for one in kept):
            kept = [one for one in kept if not _holds(frame, one)] + [frame]
    return kept


def _lines(frame: FailingFrame) -> range:
    start = (frame.start_line or 1) - 1
    return range(start, start + frame.code.rstrip("\n").count("\n") + 1)


def _holds(outer: FailingFrame, inner: FailingFrame) -> bool:
    lines = _lines(inner)
    return outer.path == inner.path and lines[0] in _lines(outer) and lines[-1] in _lines(outer)


def _fact(value: Described, frame: FailingFrame) -> str:
    fields = value.model_dump(exclude_defaults=True, exclude={"name", "type", "value", *["keys"] * bool(value.value)})
    facts = ", ".join([value.type, *(f"{name} {fact}" for name, fact in fields.items())])
    where = "" if frame.function == "<module>" else f" in {frame.function}"
    return f"`{value.name}`{where}{f' is {value.value}' if value.value else ''} ({facts})"
