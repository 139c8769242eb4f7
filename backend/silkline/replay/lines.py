"""Follows lines from one version of a text to another."""

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """Items of an old sequence, and those that took their place. Either range may be empty."""

    old: range
    new: range


def edits_between(old: Sequence[str], new: Sequence[str], first: int = 0) -> list[Edit]:
    from rapidfuzz.distance import Indel

    edits = []
    old_start = new_start = first
    for block in Indel.opcodes(old, new).as_matching_blocks():  # the last is empty, at both ends
        edit = Edit(range(old_start, block.a + first), range(new_start, block.b + first))
        if edit.old or edit.new:
            edits.append(edit)
        old_start, new_start = edit.old.stop + block.size, edit.new.stop + block.size
    return edits


class LineMap:
    def __init__(self, old: str, new: str) -> None:
        self.old_lines, self.new_lines = old.split("\n"), new.split("\n")
        self.edits = edits_between(self.old_lines, self.new_lines, first=1)

    def forward(self, line: int) -> range:
        """The new line that this old one is, or if it was edited, the lines that took its place."""
        shift = 0
        for edit in self.edits:
            if line in edit.old:
                return edit.new
            if line >= edit.old.stop:
                shift = edit.new.stop - edit.old.stop
        return range(line + shift, line + shift + 1)

    def is_edited(self, new_line: int) -> bool:
        return any(new_line in edit.new for edit in self.edits)

    def stretch(self, lines: range) -> range:
        """What became of these lines, with any that were added at their edges."""
        start, stop = self.forward(lines.start).start, self.forward(lines.stop - 1).stop
        for edit in self.edits:
            if edit.old:
                continue
            # Indented lines carry on the statement above them.
            if edit.old.start == lines.start and not self.new_lines[edit.new.start - 1][:1].isspace():
                start = edit.new.start
            if edit.old.start == lines.stop:
                stop = edit.new.stop
        return range(start, stop)
