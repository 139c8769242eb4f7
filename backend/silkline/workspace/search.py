"""Finds the lines that match a pattern, in every file that a policy allows."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from silkline.protocol.cells import Cell, is_notebook
from silkline.protocol.errors import BadInput, Refused, SilklineError
from silkline.workspace.notebooks.document import parse, read_notebook
from silkline.workspace.notebooks.naming import numbered
from silkline.workspace.policy import Policy
from silkline.workspace.tree import glob_matcher, read_data, text_of, walk

PATTERN_SECONDS = 2.0  # for one match
SEARCH_SECONDS = 30.0
SHOWN_CHARS = 240
_PLAIN_PATTERN = re.compile(r"(?:[^\\.^$*+?{}\[\]|()\n]|\\[^\w\n])+")
_MAY_BE_CODE = re.compile(r"(?!.*\.[*+])(?=.*[\[(*+])[^\\^|]+")
_REPEAT = re.compile(r"\{(\d{1,20})")
_MOST_REPEATS = 100_000


@dataclass(frozen=True)
class Hit:
    path: str
    line: int
    text: str


@dataclass
class Found:
    hits: list[Hit] = field(default_factory=list)
    total: int = 0
    files: int = 0
    skipped: list[str] = field(default_factory=list)  # too large, or unreadable
    stopped: bool = False  # time ran out, so files remain


class _TooSlow(BadInput):
    """The pattern's fault, as against a file's."""


class Pattern:
    """A regular expression, without regard to case. Text such as `rows[0]` or `load(` also finds itself."""

    def __init__(self, pattern: str) -> None:
        import regex  # unlike `re`, it can be stopped, and it lets other threads run

        if _repeats(pattern) > _MOST_REPEATS:  # the library unrolls them as it compiles
            raise _too_slow()
        flags = regex.IGNORECASE | regex.MULTILINE
        plain = re.sub(r"\\(.)", r"\1", pattern) if _PLAIN_PATTERN.fullmatch(pattern) else None
        try:
            self._compiled = regex.compile(pattern, flags)
            if _MAY_BE_CODE.fullmatch(pattern):
                self._compiled = regex.compile(f"{pattern}|{regex.escape(pattern)}", flags)
        except (regex.error, RecursionError, ValueError, KeyError):
            self._compiled, plain = regex.compile(regex.escape(pattern), flags), pattern
        self._needle = plain.lower().encode() if plain and plain.isascii() else None

    def is_in_file(self, data: bytes, path: str) -> bool:
        if self._needle:
            return self._needle in data.lower()
        return self.is_in(text_of(data, path))

    def is_in_json(self, data: bytes) -> bool:
        """No only where that is sure. JSON may escape any sign, but no writer escapes a letter or digit."""
        return max(re.findall(rb"\w+", self._needle or b""), key=len, default=b"") in data.lower()

    def is_in(self, text: str) -> bool:
        return self._first(text, 0) is not None

    def lines(self, text: str) -> Iterator[tuple[int, str]]:
        """The number of each line on which a match starts, and its text around the match."""
        number, start = 1, 0
        while start < len(text) and (at := self._first(text, start)) is not None:
            number += text.count("\n", start, at)
            start = max(start, text.rfind("\n", start, at) + 1)
            if start == len(text):
                return
            end = text.find("\n", at)
            end = len(text) if end < 0 else end
            left = max(start, min(at - SHOWN_CHARS // 3, end - SHOWN_CHARS))
            right = min(end, left + SHOWN_CHARS)
            yield number, "…" * (left > start) + text[left:right] + "…" * (right < end)
            number, start = number + 1, end + 1

    def _first(self, text: str, start: int) -> int | None:
        try:
            found = self._compiled.search(text, start, concurrent=True, timeout=PATTERN_SECONDS)
        except (TimeoutError, MemoryError):
            raise _too_slow() from None
        if found is None:
            return None
        # In `^\s*def`, the spaces can take in the blank lines above, which are not the line that was meant.
        lead = len(found[0]) - len(found[0].lstrip())
        return found.start() + (lead if lead < len(found[0]) else 0)


def search(
    policy: Policy,
    pattern: str,
    wanted: range,
    buffers: Mapping[str, str | list[Cell]],
    redact: Callable[[str], str],
    subdir: str = "",
    glob: str = "",
    is_abandoned: Callable[[], bool] = bool,
) -> Found:
    """Counts every hit, and keeps those whose place in that count is `wanted`. `buffers` stand in for their files."""
    matcher, found = Pattern(pattern), Found()
    unsaved = {os.path.realpath(path): text for path, text in buffers.items()}
    deadline = time.monotonic() + SEARCH_SECONDS
    for label, path in _with_new_buffers(policy, unsaved, subdir, glob):
        if not (policy.shows_text(path.rpartition(os.sep)[2]) or is_notebook(path)):
            continue
        if time.monotonic() > deadline or is_abandoned():
            found.stopped = True
            break
        try:
            texts = _texts(matcher, label, path, unsaved.get(path))
        except Refused:
            continue
        except _TooSlow:
            raise
        except SilklineError:
            found.skipped.append(label)
            continue
        found.files += 1
        for name, text in texts:
            # Matching the redacted text keeps a pattern from spelling out a secret letter by letter.
            for number, line in matcher.lines(redact(text)):
                if found.total in wanted:
                    found.hits.append(Hit(name, number, line))
                found.total += 1
                if time.monotonic() > deadline or is_abandoned():
                    found.stopped = True
                    return found
    return found


def _texts(matcher: Pattern, label: str, path: str, unsaved: str | list[Cell] | None) -> list[tuple[str, str]]:
    """The file's text or its cells', each with its label, leaving out those that plainly have no match."""
    if not is_notebook(path):
        if isinstance(unsaved, str):
            return [(label, unsaved)]
        data = read_data(path)
        return [(label, text_of(data, path))] if matcher.is_in_file(data, path) else []
    if not isinstance(unsaved, list):
        data = read_notebook(path) if unsaved is None else unsaved.encode(errors="replace")
        unsaved = parse(data, path).cells if matcher.is_in_json(data) else []
    return [(numbered(label, number), cell.text) for number, cell in enumerate(unsaved, 1) if matcher.is_in(cell.text)]


def _with_new_buffers(
    policy: Policy, buffers: Mapping[str, object], subdir: str, glob: str
) -> Iterator[tuple[str, str]]:
    yield from walk(policy, subdir, glob)
    folder, matches = policy.locate(subdir, folder=True), glob_matcher(glob)
    for path in sorted(buffers):
        is_new = not os.path.exists(path) and Path(path).is_relative_to(folder)
        may_read = is_new and policy.can_open(path)
        if may_read and (matches is None or matches(policy.label(path), "")):
            yield policy.label(path), path


def _repeats(pattern: str) -> int:
    return math.prod(max(1, int(count)) for count in _REPEAT.findall(pattern))


def _too_slow() -> BadInput:
    return _TooSlow("This pattern takes too long, and was stopped.", "Search for plain words, or a simpler pattern.")
