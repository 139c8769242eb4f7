"""Reads the log once, into arrays from which any step's frame, caller and variables are found by binary search."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .marks import Route, Signal, Stack, Step, Write
from .sites import Scope, Site

NONE = -1
_SHIFT = 32
_LOW = (1 << _SHIFT) - 1


def _numbers() -> array[int]:
    return array("q")


class Index:
    """Steps and frames are numbered from 0, and a position is an index of `entries`."""

    def __init__(self, entries: list[Any], sites: list[Site]) -> None:
        self.entries, self.sites = entries, sites
        self.position, self.frame, self.caller, self.previous, self.following = (array("i") for _ in range(5))
        self.entry, self.parent, self.last_step = (array("i") for _ in range(3))  # for each frame
        self.hits: dict[int, array[int]] = defaultdict(_numbers)  # by site: positions
        self.by_frame: dict[int, array[int]] = defaultdict(_numbers)  # by site: frame and position, in one number
        self._names: dict[int, object] = {}  # of the frames that have not ended and that a route or resumption may name
        self._current = NONE
        self._route: Route | None = None
        self._read()
        for site, keys in self.by_frame.items():
            self.by_frame[site] = array("q", sorted(keys))

    def _read(self) -> None:
        current, route, kinds = NONE, None, [site.kind for site in self.sites]
        entries, parent, last_step, hits, by_frame = self.entries, self.parent, self.last_step, self.hits, self.by_frame
        names, named = self._names, dict[object, int]()
        leave, suspend = Signal.LEAVE, Signal.SUSPEND
        for position, entry in enumerate(entries):
            cls = type(entry)
            if cls is Step and current != NONE:  # else its function began before the recording did
                step, before = len(self.position), last_step[current]
                self.position.append(position)
                self.frame.append(current)
                self.caller.append(last_step[parent[current]] if parent[current] != NONE else NONE)
                self.previous.append(before)
                self.following.append(NONE)
                if before != NONE:
                    self.following[before] = step
                last_step[current] = step
                hits[entry].append(position)
                by_frame[entry].append(current << _SHIFT | position)
            elif cls is Write and kinds[entry] == "write":
                hits[entry].append(position)
                by_frame[entry].append(current << _SHIFT | position)
            elif cls is Write and kinds[entry] == "resume" and entries[position - 1] in named:
                if (resumed := named[entries[position - 1]]) != current:  # else it failed before it could yield
                    parent[resumed], current = current, resumed
            elif cls is Write:  # a call, or the first that is seen of a generator which began before the recording
                parent.append(named.get(route.caller, NONE) if route else current)
                current = len(self.entry)
                self.entry.append(position)
                last_step.append(NONE)
                by_frame[entry].append(current << _SHIFT | position)
                if route or kinds[entry] == "resume":
                    names[current] = name = route.frame if route else entries[position - 1]
                    named[name] = current
            elif cls is Route:
                route, current = entry, named.get(entry.frame, NONE)
                if current != NONE:
                    parent[current] = named.get(entry.caller, NONE)
            elif cls is Signal and current != NONE and (entry is leave or entry is suspend):
                if entry is leave and current in names:
                    named.pop(names.pop(current), None)
                current = parent[current]
            elif cls is Signal and entry is Signal.NAME:
                names[current], named[entries[position - 1]] = entries[position - 1], current
            elif cls is Signal and entry is Signal.NEST:
                route = None
            elif cls is Stack:
                for name, frame in zip(entry, self.ancestry(current)):
                    names[frame], named[name] = name, frame
        self._current, self._route = current, route

    def ancestry(self, frame: int) -> Iterator[int]:
        seen = set()
        while frame != NONE and frame not in seen:
            seen.add(frame)
            yield frame
            frame = self.parent[frame]

    def scope(self, frame: int) -> Scope:
        site: int = self.entries[self.entry[frame]]
        return self.sites[site].scope

    def site(self, step: int) -> Site:
        return self.sites[self.entries[self.position[step]]]  # type: ignore[no-any-return]

    def values(self, position: int) -> list[Any]:
        """Those that the event at this position logged."""
        site = self.sites[self.entries[position]]
        return self.entries[position - {"step": 0, "resume": 1}.get(site.kind, len(site.names)) : position]

    def step_at(self, position: int) -> int:
        """The last step that began at or before this position."""
        return bisect_right(self.position, position) - 1

    def around(self, site: int, frame: int | None, position: int) -> tuple[int, int]:
        """The site's last event before the position, and its first from it on: in that frame, or in any."""
        keys = (self.hits if frame is None else self.by_frame).get(site, ())
        high = 0 if frame is None else frame << _SHIFT
        at = bisect_left(keys, high | position)
        before, after = (keys[i] - high if 0 <= i < len(keys) else NONE for i in (at - 1, at))
        return before if 0 <= before <= _LOW else NONE, after if 0 <= after <= _LOW else NONE

    def positions(self, site: int, frame: int, start: int, end: int) -> range:
        """The indexes in `by_frame[site]` of that frame's events from `start` up to `end`."""
        keys = self.by_frame.get(site, ())
        return range(bisect_left(keys, frame << _SHIFT | start), bisect_left(keys, frame << _SHIFT | end))

    def position_of(self, site: int, index: int) -> int:
        return self.by_frame[site][index] & _LOW

    def summary(self) -> list[Any]:
        """Entries that give the state at the end of these: the running frames and every variable's last value."""
        stack = [*self.ancestry(self._current)][::-1]
        names = {**{frame: object() for frame in stack}, **self._names}
        end = len(self.entries)
        owners = {}
        for frame in names:
            last = [self.around(site, frame, end)[0] for site in self.scope(frame).sites]
            owners.update(dict.fromkeys(last, frame))
        for number, site in enumerate(self.sites):
            if site.kind == "write" and any(site.scope.owner(name) is None for name in site.names):
                owners.setdefault(self.around(number, None, end)[0], NONE)
        routes = {frame: Route(name, names.get(self.parent[frame])) for frame, name in names.items()}
        entries: list[Any] = []
        for position, frame in sorted(item for item in owners.items() if item[0] != NONE):
            entries += [routes.get(frame, Route(None, None)), *self.values(position), self.entries[position]]
        return [*entries, Route(None, None), *map(routes.get, stack), self._route or Signal.NEST]
