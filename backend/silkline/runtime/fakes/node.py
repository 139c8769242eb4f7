"""What is known of one faked thing: its expression, the parts that were asked for, and its value once it has one."""

from __future__ import annotations

from typing import Any

from . import defaults
from .log import Log, evaluate

UNSET: Any = object()
_LONGEST_EXPRESSION = 2000


class Node:
    def __init__(self, log: Log, expression: str, name: str, target: str = "") -> None:
        self.log, self.expression = log, expression
        self.name = name  # the nearest attribute or key, which hints at a value
        self.target = target  # what a test patches to get here
        self.kind: type | None = None  # the class that it passes for
        self.is_data = False  # it is or lies in a payload, where `.get` is a dict's method
        self.wants_text = False  # the call was made with `text=True`
        self.depth = self.position = self.calls = 0
        self.children: dict[str, Node] = {}
        self.items: dict[Any, Node] = {}
        self.length: int | None = None
        self.value = UNSET
        self.is_tentative = False  # text that a later use may turn into something else

    def child(self, expression: str, name: str = "") -> Node:
        if len(expression) > _LONGEST_EXPRESSION:
            return self
        self.withdraw()
        if expression not in self.children:
            node = self.children[expression] = Node(self.log, expression, name or self.name, self.target)
            node.depth, node.position, node.wants_text = self.depth, self.position, self.wants_text
        return self.children[expression]

    def item(self, key: object, text: str) -> Node:
        name = key if isinstance(key, str) else "text" if defaults.OF_TEXTS.fullmatch(self.name) else ""
        node = self.child(f"{self.expression}[{text}]", name)
        if node is not self and type(key) in (str, int):
            self.items[key], node.is_data = node, True
        if type(key) is int:
            node.position, node.depth = abs(key), self.depth + 1
        return node

    def parsed(self) -> Node:
        node = self.child(f"json.loads({self.expression})", "json")
        node.is_data = True
        return node

    def elements(self, count: int | None = None) -> list[Node]:
        if self.length is None:
            has_any = self.depth < defaults.DEEPEST_LOOP and defaults.truth(self.name)
            usual = defaults.ITEMS * has_any if count is None else count
            self.length = self.log.decide(f"len({self.expression})", "looped over", usual)
        return [self.item(index, str(index)) for index in range(self.length)]

    @property
    def keys(self) -> list[str]:
        return [key for key in self.items if isinstance(key, str)]

    @property
    def has_value(self) -> bool:
        if self.value is UNSET and self.expression in self.log.given:
            self.take_source("given", self.log.given[self.expression])
        return self.value is not UNSET and not self.is_tentative

    def take(self, use: str, default: object, tentative: bool = False) -> Any:
        if not self.has_value:
            self.value, self.is_tentative = default, tentative
            self.log.note_value(self.expression, use, repr(default))
        return self.value

    def take_source(self, use: str, source: str) -> None:
        self.value = evaluate(source)
        self.log.note_value(self.expression, use, source)

    def withdraw(self) -> None:
        if self.is_tentative:
            self.value, self.is_tentative = UNSET, False
            self.log.values.pop(self.expression, None)

    def as_number(self, whole: bool = False) -> Any:
        return self.take("as a number", defaults.number("" if whole else self.name, self.position))

    def as_data(self, use: str) -> Any:
        """All that it has been so far, as plain values. UNSET for what is used as an object."""
        if self.has_value or self.is_tentative:
            return self.value
        if len(self.children) > len(self.items) or self.kind:
            return UNSET
        if not self.items and self.length is None:
            return self.take(use, defaults.scalar(self.name, self.position), tentative=True)
        parts = {key: node.as_data(use) for key, node in self.items.items()}
        if any(part is UNSET for part in parts.values()):
            return UNSET
        if self.keys:
            return parts
        return [parts[index] for index in range(len(parts))] if set(parts) == set(range(len(parts))) else UNSET
