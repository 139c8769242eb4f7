"""Answers about a recording, as `runtime.recorder` gives them.

Steps count from 1. A step shows the state before its line runs, and one past the last step shows the end.
"""

from silkline.protocol.base import Model
from silkline.protocol.values import Table


class StackEntry(Model):
    source: str
    label: str = ""  # of the source, for people; the workbench adds it
    line: int
    function: str
    first_line: int  # of the function
    last_line: int
    step: int


class Variable(Model):
    name: str  # an expression that can be watched; "return" is the returned value
    text: str
    type: str
    is_global: bool = False
    has_parts: bool = False
    may_have_changed: bool = False  # a change may have been missed
    table: Table | None = None


class LineValue(Model):
    name: str
    text: str


class LoopPass(Model):
    line: int
    number: int
    count: int


class StepState(Model):
    step: int
    is_end: bool
    stack: list[StackEntry]  # innermost first
    variables: list[Variable]
    lines: dict[int, list[LineValue]]  # what each line of the function set when it last ran
    loops: list[LoopPass]
    output: str


class WatchChange(Model):
    step: int  # the one that wrote the value
    line: int
    source: str
    value: str | None  # None where it has gone
    may_have_changed: bool = False


class Watch(Model):
    changes: list[WatchChange]
    cut: bool = False  # ask again, `after` the last step
    may_be_incomplete: bool = False
