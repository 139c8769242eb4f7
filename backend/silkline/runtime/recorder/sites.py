"""The places in the code at which events are logged. An event holds only a site's number and its values."""

from __future__ import annotations

from typing import NamedTuple


class Scope:
    """A function, or the top level of a file or cell."""

    def __init__(self, source: str, namespace: str, name: str, lines: tuple[int, int], outer: Scope | None) -> None:
        self.source = source
        self.namespace = namespace  # sources that share their globals, as a console's cells do, share this
        self.name = name
        self.lines = lines
        self.outer = outer
        self.own: set[str] = set()  # local variables; at the top level there are none
        self.globals: set[str] = set()  # declared so
        self.used: set[str] = set()  # every name that its code mentions
        self.sites: list[int] = []

    def owner(self, name: str) -> Scope | None:
        """The function whose variable this is. None for a global."""
        scope: Scope | None = self
        while scope is not None and name not in scope.own:
            scope = None if name in scope.globals else scope.outer
        return scope


class Site(NamedTuple):
    kind: str  # "step"; "pass", a step that begins a loop's pass; "enter" or "write", with values; or "resume"
    scope: Scope
    line: int
    names: tuple[str, ...] = ()  # what a write binds; for a step, the items and attributes that it sets
    loop: int = -1  # for a pass, the step site at which its loop begins


RETURNED = "return"  # stands as a variable's name for the returned value
