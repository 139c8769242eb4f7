"""What an exception's name and message reveal of the exception itself."""

import ast
import builtins
import re
import warnings
from contextlib import suppress
from typing import Any

from silkline.diagnose.paste.printed import Printed
from silkline.protocol.values import Kind, Value
from silkline.text.lines import shortened

_LONGEST_READ = 10_000
_LONGEST_SUMMARY = 200
_STRING = r"""b?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_PATTERNS = {
    "NameError": [r"(?:(?:global )?name|(?:cannot access )?(?:local|free) variable) '(?P<name>\w+)'"],
    "AttributeError": [r".*? has no attribute '(?P<name>[^']+)'"],
    "ImportError": [
        r"No module named '(?P<name>[^']+)'",
        r"cannot import name '(?P<name_from>\w+)' from (?:partially initialized module )?'(?P<name>[^']+)'"
        r"(?: \(most likely [^)]*\))?(?: \((?P<path>(?!unknown location|consider ).+?)\)(?:$|\. ))?",
    ],
}
_OS_ERROR = re.compile(
    rf"\[(?P<system>Errno|WinError) (?P<number>-?\d{{1,9}})\] [^:]*"
    rf"(?:: (?P<filename>{_STRING})(?: -> (?P<filename2>{_STRING}))?)?"
)
_ERRNO_OF_WINERROR = {2: 2, 3: 2, 5: 13, 32: 13, 80: 17, 123: 22, 183: 17, 267: 20}
_KINDS: dict[type, Kind] = {
    type(None): "none", bool: "bool", int: "int", float: "float", complex: "complex",
    str: "str", bytes: "bytes", tuple: "tuple",
}  # fmt: skip
_NOT_A_LITERAL = object()


def bases_of(error: Printed) -> list[str]:
    """Known for the builtin exceptions only. A library's class may share a builtin's name."""
    found = None if error.module else getattr(builtins, error.type, None)
    if isinstance(found, type) and issubclass(found, BaseException):
        return [base.__name__ for base in found.__mro__[:-1] if base.__name__ != error.type]
    return []


def details_of(error: Printed) -> dict[str, Any]:
    line = _first_line(error)
    if found := _OS_ERROR.match(line):
        return _os_details(found)
    for name in (error.type, *bases_of(error)):
        for pattern in _PATTERNS.get(name, []):
            if found := re.match(pattern, line):
                return {key: value for key, value in found.groupdict().items() if value}
    return {}


def arguments_of(error: Printed) -> list[Value]:
    """A KeyError prints its key with `repr`, so the key can be read back."""
    if error.type != "KeyError":
        return []
    line = _first_line(error)
    key = _literal(line)
    if type(key) not in _KINDS:
        return []
    summary = shortened(line, _LONGEST_SUMMARY)
    length = len(key) if isinstance(key, str | bytes | tuple) else None
    return [Value(kind=_KINDS[type(key)], type=type(key).__name__, summary=summary, literal=line, length=length)]


def _os_details(found: re.Match[str]) -> dict[str, Any]:
    number = int(found["number"])
    details: dict[str, Any] = {"errno": number}
    if found["system"] == "WinError":
        details = {"winerror": number, "errno": _ERRNO_OF_WINERROR.get(number)}
    for key in ("filename", "filename2"):
        if found[key] and isinstance(name := _literal(found[key].removeprefix("b")), str):
            details[key] = name.encode(errors="backslashreplace").decode()
    return {key: value for key, value in details.items() if value is not None}


def _first_line(error: Printed) -> str:
    return error.message[:_LONGEST_READ].partition("\n")[0]


def _literal(text: str) -> object:
    unreadable = suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError, OverflowError)
    with unreadable, warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)
    return _NOT_A_LITERAL
