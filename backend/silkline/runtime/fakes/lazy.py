"""The lazy fake. It takes any attribute, item or call, and gets a value only when it is used as one."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from typing import Any

from . import callers, defaults
from .calls import call
from .log import argument_text
from .node import UNSET, Node

_TEXT_METHODS = {name for name in dir(str) if name.startswith("is")} | {
    "strip", "lstrip", "rstrip", "lower", "upper", "split", "rsplit", "splitlines", "startswith", "endswith",
    "capitalize", "casefold", "encode", "zfill", "ljust", "rjust",
}  # fmt: skip
# These ask for attributes to tell what they were given, and must be left to convert it.
_DATA_LIBRARIES = ("numpy", "pandas", "scipy", "sklearn", "matplotlib", "torch")


def present(node: Node) -> Any:
    """What the user's code gets. Text is real from the start, since C code such as `re` takes nothing else."""
    if node.has_value:
        return node.value
    name = node.name.lower()
    is_pipe = name in ("stdout", "stderr") and node.expression.startswith("subprocess.Popen(")
    is_list = name == "content" and ".messages." in node.expression  # the blocks of a reply from anthropic
    is_bytes = defaults.BYTES.fullmatch(name) and not (node.is_data or is_pipe or is_list)
    if node.children or not (is_bytes or defaults.TEXT.fullmatch(name)):
        return Fake(node)
    text = defaults.text(node.expression.rpartition("(")[2] if name == "input" else name, node.position)
    made = FakeBytes(text.encode()) if is_bytes and not node.wants_text else FakeText(text)
    made._node = node
    node.take("as text", text.encode() if isinstance(made, bytes) else text, tentative=True)
    return made


def answer(node: Node) -> Any:
    """What a call gives."""

    async def later() -> Any:
        return present(node)

    return later() if callers.is_awaited() else present(node)


def node_of(value: object) -> Node | None:
    return value._node if type(value) in (Fake, FakeText, FakeBytes) else None  # type: ignore[attr-defined]


def settle(value: Any, depth: int = 8) -> Any:
    """With each fake in it as plain data, as far as that can be done. What holds no fake is left as it is."""
    if node := node_of(value):
        data = node.as_data("passed on")
        is_decoded = type(value) is FakeText and type(data) is bytes
        return value if data is UNSET else data.decode() if is_decoded else data
    if type(value) not in (list, tuple, dict) or not depth or len(value) > 1000:
        return value
    before = [*value.keys(), *value.values()] if type(value) is dict else value
    after = [settle(one, depth - 1) for one in before]
    if all(map(operator.is_, before, after)):
        return value
    return dict(zip(after, after[len(value) :])) if type(value) is dict else type(value)(after)


class Fake:
    __slots__ = ("__weakref__", "_node")
    _node: Node

    def __init__(self, node: Node) -> None:
        object.__setattr__(self, "_node", node)

    def __silkline_text__(self) -> str:
        node = self._node
        return node.expression if node.value is UNSET or node.is_tentative else repr(node.value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by."""
        node = self._node
        if node.has_value:
            return type(node.value)
        if node.is_data and callers.is_users(callers.caller()):
            is_plural = node.expression.endswith("s']") and not node.keys
            return list if node.length is not None or is_plural else dict
        return node.kind or Fake

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or callers.package() in _DATA_LIBRARIES:
            raise AttributeError(name)
        node = self._node
        if node.has_value:
            return getattr(node.value, name)
        if name in _TEXT_METHODS and not node.children:
            return getattr(node.take("as text", defaults.text(node.name, node.position)), name)
        if node.is_data and name == "get":
            return lambda key, default=None: self[key]
        if node.is_data and name in ("keys", "values", "items"):
            return getattr({key: self[key] for key in node.keys or ("first", "second")}, name)
        part = node.child(f"{node.expression}.{name}", name)
        if f".{name}" in defaults.USUAL:
            part.take("a success", defaults.USUAL[f".{name}"])
        part.wants_text |= ".choices[" in node.expression  # a chat's `message.content`
        return present(part)

    def __setattr__(self, name: str, value: object) -> None:
        part = self._node.child(f"{self._node.expression}.{name}", name)
        part.withdraw()
        part.value = value

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        if self._node.has_value:
            return self._node.value(*arguments, **options)
        return answer(call(self._node, arguments, options))

    def __getitem__(self, key: Any) -> Any:
        node, key = self._node, settle(key)
        if node.has_value:
            return node.value[key]
        return list(self)[key] if isinstance(key, slice) else present(node.item(key, argument_text(key)))

    def __setitem__(self, key: Any, value: object) -> None:
        part = self._node.item(key, argument_text(key))
        part.withdraw()
        part.value = value

    def __delitem__(self, key: Any) -> None:
        self._node.items.pop(key, None)

    def __contains__(self, key: Any) -> bool:
        node, text = self._node, argument_text(key)
        if node.has_value:
            return key in node.value
        found = node.log.decide(f"{text} in {node.expression}", "as a condition", defaults.truth(str(key)))
        return bool(found)

    def __iter__(self) -> Iterator[Any]:
        node = self._node
        if node.has_value or node.keys:
            return iter(node.value if node.has_value else node.keys)
        count = 2 if node.name == "communicate" else callers.names_to_unpack()
        return map(present, node.elements(count))

    def __len__(self) -> int:
        node = self._node
        return len(node.value if node.has_value else node.keys or node.elements())

    def __bool__(self) -> bool:
        node = self._node
        if node.has_value:
            return bool(node.value)
        if not defaults.truth(node.name):
            return bool(node.take("as a condition", None))
        return bool(node.log.decide(f"bool({node.expression})", "as a condition", True))

    def __eq__(self, other: object) -> Any:
        node = self._node
        if node_of(other) is node:
            return True
        if node.children or (not node.has_value and type(other) not in (str, int, float, bool, bytes)):
            return False
        return node.take("compared", other) == other

    def __hash__(self) -> int:
        node = self._node
        if node.children or not (node.is_data or callers.is_users(callers.caller())):
            return hash(node.expression)
        return hash(node.take("as a key", defaults.scalar(node.name, node.position)))

    def __repr__(self) -> str:
        return f"<fake {self._node.expression}>" if self._node.value is UNSET else repr(self._node.value)

    def __str__(self) -> str:
        return format(self)

    def __format__(self, specification: str) -> str:
        node = self._node
        if specification[-1:] in tuple("deEfFgGn%,_xb"):
            return format(node.as_number(whole=specification[-1] in "dxb"), specification)
        data = node.as_data("as text")
        return format(repr(self) if data is UNSET else data, specification)

    def __fspath__(self) -> Any:
        return self._node.take("as a path", "sample.txt")

    def __index__(self) -> int:
        return operator.index(self._node.as_number(whole=True))

    def __int__(self) -> int:
        return int(self._node.as_number(whole=True))

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        node, numpy = self._node, sys.modules["numpy"]
        if node.items or node.length is not None:
            return numpy.array(node.value if node.has_value else [numpy.array(one) for one in self], dtype)
        if defaults.SEVERAL.fullmatch(node.name) and not node.depth:
            node.take("as an array", [defaults.number(node.name, row) for row in range(3)])
        return numpy.array(node.as_number(), dtype)

    def __enter__(self) -> Fake:
        return self

    def __exit__(self, *_: object) -> None:
        return None

    async def __aenter__(self) -> Fake:
        return self

    async def __aexit__(self, *_: object) -> None:
        return None

    def __await__(self) -> Generator[Any, None, Any]:
        yield from ()
        return present(self._node)

    async def __aiter__(self) -> AsyncIterator[Any]:
        for item in self:
            yield item

    def __copy__(self) -> Fake:
        return self

    def __deepcopy__(self, memo: object) -> Fake:
        return self

    def _like(self, other: object) -> Any:
        node = self._node
        if isinstance(other, str):
            return node.take("as text", defaults.text(node.name, node.position))
        return list(self) if type(other) is list and not node.has_value else node.as_number()


class _Tentative:
    """Real text that turns back into a lazy fake if it is used as something else."""

    _node: Node

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not callers.is_users(callers.caller()):
            raise AttributeError(name)
        return getattr(Fake(self._node), name)

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return Fake(self._node)(*arguments, **options)

    def __getitem__(self, key: Any) -> Any:
        return Fake(self._node)[key] if isinstance(key, str) else super().__getitem__(key)  # type: ignore[misc]

    def __await__(self) -> Generator[Any, None, Any]:
        return Fake(self._node).__await__()

    def __int__(self) -> int:
        return int(self._become(str(defaults.number("", self._node.position))))

    def __float__(self) -> float:
        return float(self._become(str(defaults.number("value", self._node.position))))

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(settle(self)), (settle(self),)

    def _become(self, text: str) -> Any:
        now = self._node.value
        if type(now) in (str, bytes) and now.isdigit():
            return now
        return self._node.take("as a number", text.encode() if type(now) is bytes else text)

    def strip(self, *characters: Any) -> Any:
        stripped = super().strip(*characters)  # type: ignore[misc]
        return self if len(stripped) == len(self) else stripped


class FakeText(_Tentative, str):
    def __eq__(self, other: object) -> bool:
        """Asked again, a person gives the answer that the code is waiting for."""
        node = self._node
        if node.name == "input" and node.position and type(other) is str and other:
            return bool(node.take("compared", other) == other)
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not isinstance(other, str) or not self == other

    def lower(self) -> Any:
        return self if self.islower() else super().lower()

    __hash__ = str.__hash__


class FakeBytes(_Tentative, bytes):
    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> FakeText:
        text = FakeText(super().decode())
        text._node = self._node
        return text


def _unary(operation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda fake, *more: operation(fake._node.as_number(), *more)


def _binary(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[Fake, Any], Any]:
    if reflected:
        return lambda fake, other: operation(other, fake._like(other))
    return lambda fake, other: operation(fake._like(other), other)


for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor":
    setattr(Fake, f"__{_name}__", _binary(getattr(operator, f"__{_name}__")))
    setattr(Fake, f"__r{_name}__", _binary(getattr(operator, f"__{_name}__"), reflected=True))
for _name in "lt", "le", "gt", "ge":
    setattr(Fake, f"__{_name}__", _binary(getattr(operator, _name)))
_NUMERIC: list[Callable[..., Any]] = [float, complex, round, abs, operator.neg, operator.pos, math.floor, math.ceil]
for _operation in _NUMERIC:
    setattr(Fake, f"__{_operation.__name__}__", _unary(_operation))
