"""Sensible values, chosen by what a thing is called."""

from __future__ import annotations

import re

ITEMS = 2  # in whatever is looped over
DEEPEST_LOOP = 4  # so that a walk down a tree ends

# Attributes and calls that mean the same in every library. Each gives the answer of a success.
USUAL: dict[str, object] = {
    ".status_code": 200, ".status": 200, ".getcode()": 200, ".ok": True, ".is_success": True, ".reason": "OK",
    ".returncode": 0, ".rowcount": 1, ".lastrowid": 1, ".wait()": 0, ".recv_exit_status()": 0,
    "os.system()": 0, "subprocess.call()": 0, "subprocess.check_call()": 0,
}  # fmt: skip
# Each call of these gives the next thing, and not the same again.
READERS = re.compile(r"fetchone|fetchmany|read|readline|recv|poll|input|getpass")
BYTES = re.compile(r"content|read|readline|recv|check_output|stdout|stderr|download_as_bytes|readall")
TEXT = re.compile(
    r"(\w*_)?(text|name|title|url|email|description|label|city|country|token|path|date|login)"
    r"|input|getpass|getoutput"
)
OF_TEXTS = re.compile(r"text_stream|iter_text|nlst|listdir")
SEVERAL = re.compile(r".*[^su]s|json|data|fetchall|fetchmany|all")
_ABSENT = re.compile(r"(has_?)?(next.*|more|errors?)|is_?truncated|is_(client_|server_)?error|last_?evaluated_?key")
_FRACTIONAL = re.compile(r"price|temp|rate|ratio|score|amount|weight|height|mean|cost|value|\b(lat|lon)")
_WHOLE = re.compile(r"(\b|_)(id|age|count|number|year|size|many|quantity|total|integer)(\b|_)")
_TEXTS = {
    r"\by(es)?/n": "y",
    r"e-?mail": "someone@example.com",
    r"(\b|_)(ur[li]|endpoint)\b": "https://example.invalid",
    r"host": "example.invalid",
    r"(\b|_)(date|time|timestamp|at)\b": "2024-01-15",
    r"(\b|_)port\b": "8080",
}
_SELECT = re.compile(r"\s*select\s+(?:distinct\s+)?(.*?)\s+from\b", re.IGNORECASE | re.DOTALL)


def truth(name: str) -> bool:
    """There is no error and no next page."""
    return not _ABSENT.fullmatch(name.lower())


def number(name: str, position: int = 0) -> float:
    return (2.5 if _FRACTIONAL.search(name.lower()) else 3) + position


def text(name: str, position: int = 0) -> str:
    name = name.lower()
    known = next((value for pattern, value in _TEXTS.items() if re.search(pattern, name)), None)
    if known or _is_numeric(name):
        return known or str(number(name, position))
    return f"sample{position + 1}" if position else "sample"


def scalar(name: str, position: int = 0) -> object:
    return number(name, position) if _is_numeric(name.lower()) else text(name, position)


def table(columns: list[str]) -> str:
    """The source of a small frame. A column is numeric unless its name says otherwise."""
    makers = {name: text if TEXT.fullmatch(name.lower()) else number for name in columns}
    return f"pd.DataFrame({ {name: [make(name, row) for row in range(3)] for name, make in makers.items()} })"


def selected_columns(query: str) -> list[str]:
    """Empty where the query does not name them all."""
    found = _SELECT.match(query)
    parts = re.split(r",(?![^(]*\))", found[1]) if found else []
    names = [re.search(r"(\w+\(.*\)|\w+)[\"'`\]]?\s*$", re.split(r"(?i)\sas\s", part)[-1]) for part in parts]
    return [name[1] for name in names if name] if all(names) else []


def _is_numeric(name: str) -> bool:
    return bool(_FRACTIONAL.search(name) or _WHOLE.search(name))
