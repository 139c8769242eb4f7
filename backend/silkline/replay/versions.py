"""The user's code three times over: as it failed, as the fix found it, and as the fix leaves it."""

from pathlib import PurePath
from typing import Literal

from silkline.protocol.cards import Location
from silkline.protocol.evidence import Evidence, Passage, Source
from silkline.protocol.patches import Change
from silkline.replay.lines import LineMap
from silkline.text.lines import line_of
from silkline.workspace.notebooks.typed import as_typed

Side = Literal["before", "after"]
SIDES: tuple[Side, Side] = ("before", "after")


class Versions:
    def __init__(self, evidence: Evidence, changes: list[Change]) -> None:
        self.changed = [change.source for change in changes if change.before != change.after]
        self.sources: dict[Side, dict[str, Source]] = {side: dict(evidence.sources) for side in SIDES}
        self._failed = dict(evidence.sources)
        self._drifts: dict[str, LineMap] = {}
        self._patches: dict[str, LineMap] = {}
        for change in changes:
            source = self._failed.setdefault(change.source, _new_source(change))
            typed = as_typed(source, change.after) if source.cell else None
            self.sources["before"][source.name] = source.model_copy(update={"text": change.before})
            self.sources["after"][source.name] = source.model_copy(update={"text": change.after, "typed": typed})
            self._drifts[source.name] = LineMap(source.text, change.before)
            self._patches[source.name] = LineMap(change.before, change.after)

    def drift(self, source: str) -> LineMap:
        """From the text that failed to the text that the fix was made for."""
        return self._drifts.get(source) or LineMap("", "")

    def patch(self, source: str) -> LineMap:
        return self._patches.get(source) or LineMap("", "")

    def line(self, source: str, number: int, side: Side) -> str:
        found = self.sources[side].get(source)
        return line_of(found.text, number) if found else ""

    def lines(self, passage: Passage, side: Side) -> range:
        count = self.sources[side][passage.source].text.count("\n") + 1
        lines = range(passage.first_line, (passage.last_line or passage.first_line) + 1)
        lines = self.drift(passage.source).stretch(lines)
        if side == "after":
            lines = self.patch(passage.source).stretch(lines)
        return range(
            1 if passage.first_line == 1 else lines.start,
            count + 1 if passage.last_line is None else lines.stop,
        )

    def patched_passage(self, passage: Passage) -> Passage:
        if passage.source not in self._patches:
            return passage
        lines = self.lines(passage, "after")
        last_line = passage.last_line and lines.stop - 1
        return Passage(source=passage.source, first_line=lines.start, last_line=last_line)

    def shifts(self, source: str, side: Side) -> list[tuple[int, int]]:
        """How far the lines of the text that failed have moved, from each of these lines on."""
        edits = LineMap(self._failed[source].text, self.sources[side][source].text).edits
        return [(edit.old.stop, edit.new.stop - edit.old.stop) for edit in edits]

    def texts(self, side: Side) -> dict[str, str]:
        """The files, for imports, and the cells that a captured function can come from."""
        return {s.name: s.text for s in self.sources[side].values() if s.text and (s.path or "def " in s.text)}

    def location(self, name: str, line: int) -> Location:
        source = self.sources["after"].get(name) or _new_source(Change(source=name, before="", after=""))
        return Location(source=name, label=source.label, line=line, path=source.path)


def _new_source(change: Change) -> Source:
    path = PurePath(change.source)
    return Source(
        name=change.source,
        label=path.name,
        text=change.before,
        path=change.source if path.is_absolute() else None,
    )
