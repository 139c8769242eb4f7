"""Keeps values as they are at one moment, and follows the changes of those that can change."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable, Iterable
from itertools import chain, compress, count
from operator import is_, is_not
from typing import Any

from ..kinds import class_name, package_of
from ..summaries import plain, summarize
from . import arrays
from .marks import identity
from .shapes import base_of, content_of, described, field_reader, is_delicate, shape_of, whole_copy, whole_size
from .timelines import ABSENT, LENGTH, Rough, Text, Timeline, no_fields, same

ROOM_BYTES = 160_000_000  # for copies and changes; the largest single copy is half of it
# Looking for changes may cost this many item comparisons, plus some for each log entry, so that time stays linear.
FREE_LOOKS, LOOKS_PER_ENTRY = 5_000_000, 12
LONGEST_TEXT, LONGEST_INT_BITS, LONGEST_TUPLE, DEEPEST = 300, 4000, 4, 8
NUMBERS = frozenset({int, float, bool, type(None)})
_PLAIN = NUMBERS | {complex, str, bytes}
_TIMELINE_BYTES, CHANGE_BYTES, _CELLS_PER_LOOK = 900, 100, 64
_LONG_JOURNAL = 600


class Heap:
    def __init__(self, clock: Callable[[], int]) -> None:
        self.room = ROOM_BYTES
        self._clock = clock
        self._looks = 0
        self._delicate_seen = 0
        self._shapes: dict[type, tuple[str, str, bool]] = {}
        self._field_readers: dict[type, Callable[[Any], dict[str, Any]]] = {}
        self._builtins: dict[type, type] = {}  # what each class of NumPy's numbers is kept as
        self._released_long: list[Timeline] = []
        self.followed: dict[int, Timeline] = {}  # by identity
        self._held: dict[int, Any] = {}  # each such object or a weak reference to it, which keeps that identity its own

    def keep(self, value: Any, depth: int = 0) -> Any:
        """What stands for the value in the log."""
        cls = type(value)
        if cls is str or cls is bytes:
            return value if len(value) <= LONGEST_TEXT else Text(f"{summarize(value)} ({len(value):,} long)")
        if cls in _PLAIN:
            return Text(summarize(value)) if cls is int and value.bit_length() > LONGEST_INT_BITS else value
        if cls is tuple and len(value) <= LONGEST_TUPLE and _PLAIN.issuperset(map(type, value)):
            return value
        key = identity(value)
        if (cls is list or cls is dict or cls is tuple) and key in self.followed:
            return self.followed[key]
        shape, label, delicate = self._shapes.get(cls) or self._learn(value)
        if shape == "scalar":
            return self._builtins[cls](value) if cls in self._builtins else self.keep(plain(value))
        if delicate or (shape == "object" and weakref.getweakrefcount(value) > (key in self.followed)):
            self._delicate_seen += 1  # the program can tell when this one goes
        if shape == "described":
            return Text(described(value))
        if shape == "array" and (root := arrays.root_of(value)) is not None:
            memory = self.followed.get(identity(root)) or self._timeline(root, "memory", str(root.dtype), depth)
            return arrays.view_of(value, root, memory) if memory else Rough(summarize(value))
        return self._timeline(value, "whole" if shape == "array" else shape, label, depth) or Rough(summarize(value))

    def is_array(self, value: Any) -> bool:
        return (self._shapes.get(type(value)) or ("",))[0] == "array"

    def check(self, value: Any, key: Any = (), thorough: bool = False) -> None:
        """Finds any change to the object itself, or to that part of an array."""
        if self.is_array(value) and (root := arrays.root_of(value)) is not None:
            if memory := self.followed.get(identity(root)):
                view = arrays.view_of(value, root, memory)
                self._check_cells(memory, root, *(view.select(key) or view).bounds(), thorough)
        elif timeline := self.followed.get(identity(value)):
            if timeline.kind == "whole":
                self._copy_whole(timeline, value)
            elif timeline.kind != "tuple" and (thorough or self._may_look(timeline, len(timeline.now))):
                self._refresh(timeline, value, 0)

    def check_cell(self, memory: Timeline, root: Any, key: Any) -> None:
        """As `check`, for an array that owns its memory, and quicker for one cell of it."""
        cell = arrays.cell_number(root, key)
        if cell is None or root.size != len(memory.copy):
            return self.check(root, key)
        return self._put_cell(memory, cell, root[key], self._clock())

    def check_key(self, timeline: Timeline, value: Any, key: Any) -> None:
        """Finds a change to one index of a list, or one key of a dict or set, at no cost in its size."""
        now, kind, seen = timeline.now, timeline.kind, self._delicate_seen
        if kind == "dict" and (type(key) in _PLAIN or _is_plain_key(key)):
            item = dict.get(value, key, ABSENT)
        elif kind == "list" and type(key) is int and (base := base_of(value)).__len__(value) == len(now) > 0:
            key, item = key % len(now), base.__getitem__(value, key % len(now))
        elif kind == "set" and _is_plain_key(key):
            item = True if base_of(value).__contains__(value, key) else ABSENT
        else:
            return self.check(value)
        self.put(timeline, key, item if item is ABSENT else self.keep(item), self._clock())
        if seen != self._delicate_seen:
            self._let_go(timeline, value)
        return None

    def check_field(self, timeline: Timeline, owner: Any, name: str, value: Any) -> None:
        """An attribute that the object does not hold itself was deleted, or went through a property."""
        if value is ABSENT:
            self.check(owner)
        else:
            self.put(timeline, name, self.keep(value), self._clock())

    def check_tail(self, timeline: Timeline, value: Any) -> None:
        """For a plain list or deque that can only have grown or shrunk at its end."""
        now, length, moment, seen = timeline.now, len(value), self._clock(), self._delicate_seen
        if length != len(now):
            for index in range(len(now), length):
                now.append(self.keep(value[index]))
                timeline.journal += (moment, len(now) - 1, now[-1])
                self.room -= 2 * CHANGE_BYTES
            del now[length:]
            timeline.journal += (moment, LENGTH, length)
        if seen != self._delicate_seen:
            self._let_go(timeline, value)

    def check_head(self, timeline: Timeline, value: Any) -> None:
        """For a plain deque whose first item was taken."""
        if timeline.doubts or len(value) != len(timeline.now) - 1 or 40 * len(value) > self.room:
            return self.check(value)
        return self._restart(timeline, timeline.now[1:])

    def audit(self) -> None:
        """At the end: whatever differs now changed unseen, at some time since it was last seen to change."""
        self.release_unused()
        for key in list(self.followed):
            self._audit(key)

    def _audit(self, key: int) -> None:
        timeline, held = self.followed.get(key), self._held.get(key)
        value = held() if type(held) is weakref.ref else held
        if not timeline or value is None or timeline.kind in ("whole", "tuple") or self._is_as_seen(timeline, value):
            return
        room, last = self.room, timeline.last_change()
        self.check(value, thorough=True)
        if self.room != room and not timeline.doubts:
            timeline.doubts = (last, self._clock())

    def _is_as_seen(self, timeline: Timeline, value: Any) -> bool:
        """A quick test that suffices for most small lists and dicts."""
        now = timeline.now
        if type(value) is not type(now) or len(value) != len(now):
            return False
        if type(now) is dict:
            value, now = [*value, *value.values()], [*now, *now.values()]
        return all(map(is_, value, now)) or all(map(is_, map(self.followed.get, map(identity, value), value), now))

    def release_unused(self) -> None:
        """Drops the lists and dicts that only we still hold, after a last look."""
        held, sample = self._held, {0: object()}
        lone = sys.getrefcount(sample.get(0))
        for key in list(held):
            if sys.getrefcount(held.get(key)) <= lone and type(held.get(key)) is not weakref.ref:
                self._audit(key)
                self._release(key)

    def sort_long_journals(self) -> None:
        """So that no later question waits for that."""
        for timeline in (*self._released_long, *self.followed.values()):
            if len(timeline.journal) > _LONG_JOURNAL:
                timeline.past()

    def forget_before(self, moment: int) -> None:
        for timeline in list(self.followed.values()):
            timeline.past().forget_before(moment)
        self._released_long.clear()
        self.room = (self.room + ROOM_BYTES) // 2

    def _learn(self, value: Any) -> tuple[str, str, bool]:
        cls = type(value)
        self._shapes[cls] = shape_of(value), class_name(cls).rpartition(".")[2], is_delicate(cls)
        if self._shapes[cls][0] == "object":
            self._field_readers[cls] = field_reader(cls)
        elif self._shapes[cls][0] == "scalar" and package_of(value) == "numpy" and type(plain(value)) in NUMBERS:
            self._builtins[cls] = type(plain(value))
        return self._shapes[cls]

    def _timeline(self, value: Any, kind: str, label: str, depth: int) -> Timeline | None:
        key, cls = identity(value), type(value)
        if key in self.followed:
            return self.followed[key]
        size = value.nbytes if kind == "memory" else whole_size(value) if kind == "whole" else 0
        if kind in ("list", "tuple", "dict", "set"):
            size = 40 * base_of(value).__len__(value)
        if depth > DEEPEST or size + _TIMELINE_BYTES > min(self.room, ROOM_BYTES // 2):
            return None
        self._held[key] = weakref.ref(value, lambda _: self._release(key)) if cls.__weakrefoffset__ else value
        timeline = self.followed[key] = Timeline(kind, label, self._field_readers.get(cls, no_fields))
        self.room -= _TIMELINE_BYTES
        if kind == "memory":
            self._copy_cells(timeline, arrays.cells_of(value))
        elif kind == "whole":
            self._copy_whole(timeline, value)
        elif (cls is list or cls is tuple) and _all_plain(items := list(value)):
            self._restart(timeline, items)
        elif cls is dict and _all_plain(value) and _all_plain(value.values()):
            self._restart(timeline, value.copy())
        else:
            self._refresh(timeline, value, depth)
        return timeline

    def _release(self, key: int) -> None:
        if (timeline := self.followed.pop(key, None)) and len(timeline.journal) > _LONG_JOURNAL:
            self._released_long.append(timeline)
        self._held.pop(key, None)

    def _restart(self, timeline: Timeline, content: Any) -> None:
        timeline.now = content
        timeline.restart(self._clock(), content.copy())
        self.room -= (16 if type(content) is list else 80) * len(content) + 1

    def _refresh(self, timeline: Timeline, value: Any, depth: int) -> None:
        seen, moment, old = self._delicate_seen, self._clock(), timeline.now
        if timeline.kind == "object":
            fields = timeline.fields_of(value)
            content: Any = list(fields), list(dict.values(fields))
        else:
            content = content_of(value, timeline.kind)
        if type(content) is list:
            new: Any = self._keep_all(content, depth)
            keys = [i for i in compress(count(), map(is_not, old or (), new)) if not same(old[i], new[i])]
            is_small_change = old is not None and len(old) == len(new) and 4 * len(keys) <= len(new)
        else:
            names = content[0] if _all_plain(content[0]) else [self._key(one, depth) for one in content[0]]
            new = dict(zip(names, self._keep_all(content[1], depth)))
            keys = (
                [] if old is None else [k for k in {**old, **new} if not same(old.get(k, ABSENT), new.get(k, ABSENT))]
            )
            is_small_change = old is not None and (bool(keys) or timeline.kind != "dict" or list(old) == list(new))
        if is_small_change:
            for key in keys:
                self.put(timeline, key, new[key] if type(new) is list else new.get(key, ABSENT), moment)
        elif old is None or self._has_room(timeline, 40 * len(new)):
            self._restart(timeline, new)
        else:
            return
        timeline.set_doubt(moment, False)
        if seen != self._delicate_seen:
            self._let_go(timeline, value)

    def _keep_all(self, items: list[Any], depth: int) -> list[Any]:
        return (
            items if _all_plain(items) or _all_short_tuples(items) else [self.keep(item, depth + 1) for item in items]
        )

    def _key(self, key: Any, depth: int) -> Any:
        return key if _is_plain_key(key) else self.keep(key, depth + 1)

    def put(self, timeline: Timeline, key: Any, item: Any, moment: int) -> None:
        now = timeline.now
        old = now[key] if type(now) is list else now.get(key, ABSENT)
        if old is item or (type(old) is type(item) and same(old, item)):
            return
        if item is ABSENT:
            del now[key]
        else:
            now[key] = item
        timeline.journal += (moment, key, item)
        if item is ABSENT or old is ABSENT:
            timeline.journal += (moment, LENGTH, len(now))
        self.room -= CHANGE_BYTES

    def _let_go(self, timeline: Timeline, value: Any) -> None:
        """Holding this object would keep a file or the like inside it open."""
        if type(self._held.get(identity(value))) is not weakref.ref:
            self._release(identity(value))
            timeline.set_doubt(self._clock() + 1, True)

    def _check_cells(self, memory: Timeline, root: Any, start: int, end: int, thorough: bool) -> None:
        cells, moment = arrays.cells_of(root), self._clock()
        if len(cells) != len(memory.copy):
            return memory.set_doubt(moment, True)  # it was resized
        if end - start == 1:
            changed = [start]
        elif thorough or self._may_look(memory, (end - start) // _CELLS_PER_LOOK):
            changed = arrays.differing(memory, cells, start, end)
        else:
            return None
        if len(changed) * 2 * CHANGE_BYTES > cells.nbytes + _TIMELINE_BYTES:
            return self._copy_cells(memory, cells) if self._has_room(memory, cells.nbytes) else None
        for cell in map(int, changed):
            self._put_cell(memory, cell, cells[cell], moment)
        return memory.set_doubt(moment, False) if end - start == len(cells) else None

    def _put_cell(self, memory: Timeline, cell: int, value: Any, moment: int) -> None:
        memory.journal += (moment, cell, value)
        if memory.now is not None:
            memory.now[cell] = value
        self.room -= 2 * CHANGE_BYTES

    def _copy_cells(self, memory: Timeline, cells: Any) -> None:
        memory.now = None
        memory.restart(self._clock(), cells.copy())
        memory.set_doubt(self._clock(), False)
        self.room -= cells.nbytes

    def _copy_whole(self, timeline: Timeline, value: Any) -> None:
        size = whole_size(value)
        if timeline.copy is None or self._has_room(timeline, size):
            timeline.restart(self._clock(), whole_copy(value))
            self.room -= size

    def _has_room(self, timeline: Timeline, size: int) -> bool:
        timeline.set_doubt(self._clock(), size > self.room)
        return size <= self.room

    def _may_look(self, timeline: Timeline, cost: int) -> bool:
        if cost > 32 and self._looks + cost > FREE_LOOKS + LOOKS_PER_ENTRY * self._clock():
            timeline.set_doubt(self._clock(), True)
            return False
        self._looks += cost
        return True


def _all_plain(values: Iterable[Any]) -> bool:
    return _PLAIN.issuperset(map(type, values))


def _all_short_tuples(values: list[Any]) -> bool:
    are_short = {tuple}.issuperset(map(type, values)) and max(map(len, values)) <= LONGEST_TUPLE
    return are_short and _all_plain(chain.from_iterable(values))


def _is_plain_key(key: Any) -> bool:
    return type(key) in _PLAIN or (type(key) is tuple and _all_plain(key))
