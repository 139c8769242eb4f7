"""What the log holds besides values. An event is its values, then its mark, and its position is that of the mark."""

from __future__ import annotations

from enum import Enum
from typing import Any

# Unique among living objects, as `id` is. That one raises an audit event, which in the sandbox costs thrice as much.
identity: Any = object.__hash__


class Step(int):
    """The number of a site at which a step begins."""

    __slots__ = ()


class Write(int):
    """The number of any other site. Before it stand the values of its names; for a resumption, the frame's identity."""

    __slots__ = ()


class Signal(Enum):
    LEAVE = 1  # the call has ended
    SUSPEND = 2  # the generator yields
    NAME = 3  # the generator that was just entered has the identity that stands before this
    NEST = 4  # no more routes follow


class Route:
    """Says whose the events after it are."""

    __slots__ = ("caller", "frame")

    def __init__(self, frame: object, caller: object) -> None:
        self.frame = frame
        self.caller = caller


class Stack(tuple):  # type: ignore[type-arg]
    """The identities of the frames that were running when routes began, innermost first."""

    __slots__ = ()


MARKS = (Step, Write, Signal, Route, Stack)
