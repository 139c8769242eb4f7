"""The questions that a replay asks, answered as protocol/recording.py types them.

Steps count from 1. A step shows the state before its line runs, and one past the last step shows the end.
"""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from ..evaluate import holder_name
from .index import NONE, Index
from .marks import Signal, Write
from .sites import RETURNED, Scope
from .timelines import ABSENT, NEVER
from .values import Reading, table_of, type_name

MOST_CHANGES, MOST_READINGS, MOST_FRAMES, MOST_PARTS, LONGEST_OUTPUT = 1000, 200_000, 50, 100, 20_000


class Queries:
    def __init__(
        self, index: Index, dropped: int, steps_dropped: int, hidden: int, notes: list[Any], globals_: Any
    ) -> None:
        self._index = index
        self._dropped = dropped
        self._first = hidden  # the steps before it only set the scene, after the start of a long run was dropped
        self._offset = steps_dropped + 1 - hidden
        self._end = len(index.position)
        self._notes = notes
        self._note_moments = [note[0] for note in notes]
        self._initial_globals = globals_
        self._writers: dict[tuple[Any, str], list[int]] = defaultdict(list)
        for number, site in enumerate(index.sites):
            for name in site.names if site.kind in ("enter", "write") else ():
                self._writers[site.scope.owner(name) or site.scope.namespace, name].append(number)

    def state(self, step: int, depth: int = 0) -> dict[str, Any]:
        """`depth` picks a caller's frame: 0 is the innermost."""
        frame, position = self._seen_from(step, depth)
        stack = self._stack(step := self._inside(step))
        scope = self._index.scope(frame)
        names = [name for site in scope.sites for name in self._written_at(site)] + sorted(scope.used)
        variables = [self._variable(name, frame, position) for name in dict.fromkeys(names)]
        notes = self._notes[: bisect_right(self._note_moments, position + self._dropped)]
        output = "".join([text for _, kind, text in notes[-2000:] if kind == "output"])
        return {
            "step": step + self._offset,
            "is_end": step == self._end,
            "stack": [self._place(one) for one in stack],
            "variables": [one for one in variables if one],
            "lines": self._beside_lines(frame, position),
            "loops": self._loops(frame, position + 1),
            "output": output[-LONGEST_OUTPUT:],
        }

    def move(self, step: int, how: str) -> int:
        """forward, back, over, back_over, out or back_out."""
        index, step = self._index, self._inside(step)
        if how in ("forward", "back") or step == self._end:
            return self._number(step + (-1 if how.startswith("back") else 1))
        if how.startswith("back"):
            before = index.previous[step] if how == "back_over" else NONE
            return self._number(
                before if before != NONE else index.caller[step] if index.caller[step] != NONE else step - 1
            )
        later = (index.following[one] for one in self._stack(step)[how == "out" :])
        return self._number(next((one for one in later if one > step), self._end))

    def next_hit(self, step: int, source: str, line: int, backward: bool = False) -> int | None:
        index, position = self._index, self._position(self._inside(step))
        sites = [n for n, site in enumerate(index.sites) if (site.line, site.scope.source) == (line, source)]
        stepping = [n for n in sites if index.sites[n].kind in ("step", "pass")]
        hits = [index.around(n, None, position + (not backward))[not backward] for n in stepping]
        steps = [step for hit in hits if hit != NONE and (step := index.step_at(hit)) >= self._first]
        return self._number((max if backward else min)(steps)) if steps else None

    def loop_pass(self, step: int, line: int, number: int) -> int | None:
        """The step that begins this pass of the loop on `line`, in the run of it that `step` is in or after."""
        step = self._inside(step)
        frame = self._index.frame[self._stack(step)[0]]
        for site, passes in self._passes(frame, self._position(step) + 1):
            if self._index.sites[site].line == line and passes:
                chosen = passes[min(max(number, 1), len(passes)) - 1]
                return self._number(self._index.step_at(self._index.position_of(site, chosen)))
        return None

    def watch(self, expression: str, step: int | None = None, after: int = 0) -> dict[str, Any]:
        """Each change of the expression's value in the frame of `step`, by default the outermost call."""
        node, index = _parse(expression), self._index
        frame = 0 if step is None else index.frame[self._stack(self._inside(step))[0]]
        position = max(index.entry[frame] + 1, self._position(self._inside(after + 1)) if after else 0)
        changes: list[dict[str, Any]] = []
        last, in_doubt = self._read(node, frame, position)[0] if after else None, False
        for _ in range(MOST_READINGS):
            text, reading = self._read(node, frame, position)
            in_doubt |= reading.in_doubt
            if text != last and (text is not None or changes):
                changes.append({**self._writer(position, frame), "value": text, "may_have_changed": reading.in_doubt})
            last, position = text, reading.until - self._dropped
            if reading.until >= NEVER or len(changes) == MOST_CHANGES:
                break
        return {"changes": changes, "cut": reading.until < NEVER, "may_be_incomplete": in_doubt}

    def origin(self, expression: str, step: int, depth: int = 0) -> int | None:
        """The step that gave the expression the value that it has at `step`."""
        node, (frame, position) = _parse(expression), self._seen_from(step, depth)
        text, reading = self._read(node, frame, position)
        # A part may have been carried unchanged into a new copy of its container.
        for _ in range(0 if isinstance(node, ast.Name) else MOST_CHANGES):
            earlier_text, earlier = self._read(node, frame, max(reading.since - self._dropped - 1, 0))
            if earlier_text != text or earlier.since >= reading.since:
                break
            reading = earlier
        since = reading.since - self._dropped
        if since == self._index.entry[frame] + 1:  # an argument
            caller = self._index.caller[min(self._index.step_at(since - 1) + 1, self._end - 1)]
            return self._number(caller) if caller >= self._first else None
        is_recorded = text is not None and self._index.step_at(since - 1) >= self._first
        return self._writer(since, frame)["step"] if is_recorded else None

    def value(self, expression: str, step: int, depth: int = 0) -> dict[str, Any] | None:
        node = _parse(expression)
        value, reading = self._kept(node, *self._seen_from(step, depth))
        return None if value is ABSENT else _described(expression, value, reading.moment, holder_name(node))

    def parts(self, expression: str, step: int, depth: int = 0) -> list[dict[str, Any]]:
        """The first items or attributes of a value, for unfolding it."""
        value, reading = self._kept(_parse(expression), *self._seen_from(step, depth))
        is_object = getattr(value, "kind", "") == "object"
        return [
            _described(
                f"{expression}.{key}" if is_object else f"{expression}[{reading.text(key)}]", item, reading.moment, key
            )
            for key, item in reading.parts(value, MOST_PARTS)
        ]

    def step_of_notes(self, kind: str, most: int = 1000) -> list[dict[str, Any]]:
        found = [note for note in self._notes if note[1] == kind][-most:]
        return [
            {"step": self._number(self._index.step_at(at - self._dropped - 1)), "data": data} for at, _, data in found
        ]

    def _inside(self, number: int) -> int:
        return min(max(number - self._offset, self._first), self._end)

    def _number(self, step: int) -> int:
        return min(max(step, self._first), self._end) + self._offset

    def _position(self, step: int) -> int:
        return self._index.position[step] if step < self._end else len(self._index.entries)

    def _stack(self, step: int) -> list[int]:
        """The step that each frame is at, innermost first. The end is shown in the first frame."""
        steps = [step if step < self._end else self._index.last_step[self._index.frame[0]]]
        while len(steps) < MOST_FRAMES and self._index.caller[steps[-1]] != NONE:
            steps.append(self._index.caller[steps[-1]])
        return steps

    def _place(self, step: int) -> dict[str, Any]:
        site = self._index.site(step)
        first, last = site.scope.lines
        place = {"source": site.scope.source, "line": site.line, "function": site.scope.name}
        return {**place, "step": self._number(step), "first_line": first, "last_line": last}

    def _writer(self, position: int, frame: int) -> dict[str, Any]:
        """The step whose effect is first seen at this position."""
        index = self._index
        step, event = max(index.step_at(position - 1), 0), index.entries[max(position - 1, 0)]
        if type(event) is Write and position - 1 == index.entry[frame]:
            site = index.sites[event]
            return {
                "step": self._number(index.step_at(position - 1) + 1),
                "line": site.line,
                "source": site.scope.source,
            }
        if type(event) is Write:
            # The line may have made calls, whose steps lie in between.
            step = next((one for one in self._stack(step) if index.site(one).line == index.sites[event].line), step)
        elif (event is Signal.LEAVE or event is Signal.SUSPEND) and index.caller[step] != NONE:
            step = index.caller[step]
        site = index.site(step)
        return {"step": self._number(step), "line": site.line, "source": site.scope.source}

    def _written_at(self, site: int) -> tuple[str, ...]:
        found = self._index.sites[site]
        return found.names if found.kind in ("enter", "write") else ()

    def _lookup(self, name: str, frame: int, position: int, reading: Reading) -> Any:
        index = self._index
        scope: Scope = index.scope(frame)
        owner = scope.owner(name)
        value, latest = ABSENT if owner else self._initial_globals.get((scope.namespace, name), ABSENT), NONE
        for site in self._writers.get((owner or scope.namespace, name), ()):
            # A variable that closures share is written in their frames too.
            is_own = owner is not None and index.sites[site].scope is scope
            before, after = index.around(site, frame if is_own else None, position)
            if before > latest and (owner is None or before >= index.entry[frame]):
                latest, value = before, index.values(before)[index.sites[site].names.index(name)]
            reading.note(0, NEVER if after == NONE else after + 1 + self._dropped)
        reading.note(0 if latest == NONE else latest + 1 + self._dropped, NEVER)
        return value

    def _seen_from(self, step: int, depth: int) -> tuple[int, int]:
        """The frame at this depth, and the step's position."""
        stack = self._stack(step := self._inside(step))
        return self._index.frame[stack[min(depth, len(stack) - 1)]], self._position(step)

    def _kept(self, node: ast.AST, frame: int, position: int) -> tuple[Any, Reading]:
        reading = Reading(position + self._dropped)
        return reading.of(node, lambda name: self._lookup(name, frame, position, reading)), reading

    def _read(self, node: ast.AST, frame: int, position: int) -> tuple[str | None, Reading]:
        value, reading = self._kept(node, frame, position)
        return None if value is ABSENT else reading.text(value, holder_name(node)), reading

    def _variable(self, name: str, frame: int, position: int) -> dict[str, Any] | None:
        reading = Reading(position + self._dropped)
        value = self._lookup(name, frame, position, reading)
        if value is ABSENT:
            return None
        found = _described(name, value, reading.moment, name)
        is_global = self._index.scope(frame).owner(name) is None
        is_code = not found["type"] and found["text"].startswith(("module ", "function ", "class "))
        return None if is_global and is_code else {**found, "is_global": is_global}

    def _beside_lines(self, frame: int, position: int) -> dict[int, list[dict[str, str]]]:
        """What each line set when it last ran, as it was just then."""
        index = self._index
        lines: dict[int, list[dict[str, str]]] = defaultdict(list)
        for number in index.scope(frame).sites:
            site = index.sites[number]
            at = index.around(number, frame, position)[0] if site.names else NONE
            if at != NONE and site.kind == "step":
                following = index.following[index.step_at(at)]
                done = self._position(following if following != NONE else index.step_at(at) + 1)
                shown = [(name, self._read_or_none(name, frame, done)) for name in site.names if done <= position]
            elif at != NONE:
                values = zip(site.names, index.values(at))
                shown = [
                    (name, Reading(at + 1 + self._dropped).text(one, name)) for name, one in values if one is not ABSENT
                ]
            else:
                continue
            lines[site.line] += [{"name": name, "text": text} for name, text in shown if text is not None]
        return {line: values for line, values in lines.items() if values}

    def _read_or_none(self, expression: str, frame: int, position: int) -> str | None:
        try:
            return self._read(_parse(expression), frame, position)[0]
        except ValueError:  # a target such as `f().x`
            return None

    def _passes(self, frame: int, position: int) -> list[tuple[int, range]]:
        index, found = self._index, []
        for number in index.scope(frame).sites:
            start, end = index.around(index.sites[number].loop, frame, position)
            if start != NONE:
                found.append(
                    (number, index.positions(number, frame, start, len(index.entries) if end == NONE else end))
                )
        return found

    def _loops(self, frame: int, position: int) -> list[dict[str, int]]:
        return [
            {
                "line": self._index.sites[site].line,
                "number": self._index.positions(site, frame, 0, position).stop - passes.start,
                "count": len(passes),
            }
            for site, passes in self._passes(frame, position)
        ]


def _parse(expression: str) -> ast.AST:
    if expression == RETURNED:
        return ast.Name(RETURNED, ast.Load())
    try:
        return ast.parse(expression.strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"{expression!r} is not a Python expression.") from error


def _described(name: str, value: Any, moment: int, holder: object) -> dict[str, Any]:
    reading = Reading(moment)
    text = reading.text(value, holder)
    details = {"has_parts": bool(reading.parts(value, 1)), "table": table_of(value, moment)}
    return {"name": name, "text": text, "type": type_name(value), "may_have_changed": reading.in_doubt, **details}
