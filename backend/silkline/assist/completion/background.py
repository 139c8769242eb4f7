"""What a model is told beside the file: the console's variables, and definitions in other open files."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from silkline.assist.completion.cursor import Around
from silkline.protocol.values import Value

MOST_LINES = 12  # of one definition
SHORTEST_STEM = 3
_DEFINITION = re.compile(r"^(?:(?:async )?def|class) (\w+).*(?:\n(?:[ \t)].*|(?=\n)))*", re.M)
_METHOD = re.compile(r"\s+(?:async )?def (?:__init__|[^\W_])")


@dataclass(frozen=True)
class Definition:
    file: str
    name: str
    text: str


def definitions_in(file: str, text: str) -> list[Definition]:
    """Found by their indentation, since an open file need not parse."""
    found = []
    for definition in _DEFINITION.finditer(text):
        head, *body = (line for line in definition[0].split("\n") if line.strip())
        if head.startswith("class") and len(body) >= MOST_LINES:
            body = [line for line in body if _METHOD.match(line)] or body
        found.append(Definition(file, definition[1], "\n".join([head, *body][:MOST_LINES])))
    return found


def background(around: Around, variables: Mapping[str, Value], definitions: list[Definition], room: int) -> str:
    """As comments, in at most about `room` characters. The order is fixed, so it seldom changes from key to key."""
    words = re.findall(r"\w+", f"{around.after} {around.before}")
    nearness = {word: place for place, word in enumerate(words, 1)}
    stem = words[-1] if words and len(words[-1]) >= SHORTEST_STEM and around.before.endswith(words[-1]) else None

    def relevance(name: str) -> int:
        return len(words) if stem and name.startswith(stem) else nearness.get(name, 0)

    names = sorted(variables, key=relevance, reverse=True)
    described = _fitting((_describe(name, variables[name])[: room // 3] for name in names), room // 2)
    wanted = sorted((one for one in definitions if relevance(one.name)), key=lambda one: -relevance(one.name))
    snippets = _fitting((f"In {one.file}:\n{one.text}" for one in wanted), room // 2)
    sections = snippets + (["Variables in the console:", *described] if described else [])
    return "".join(f"# {line}\n" for section in sections for line in section.splitlines()) + "\n" * bool(sections)


def structure_of(variables: Mapping[str, Value]) -> int:
    """It changes when what a model would be told of them does."""
    return hash(frozenset(_describe(name, value) for name, value in variables.items()))


def _fitting(texts: Iterable[str], room: int) -> list[str]:
    kept = []
    for text in texts:
        if len(text) <= room:
            kept.append(text)
            room -= len(text)
    return sorted(kept)


def _describe(name: str, value: Value) -> str:
    """Its structure, and nothing of its content."""
    facts = [value.type]
    if value.shape is not None:
        facts.append(f"shape {tuple(value.shape)}")
    elif value.length is not None and value.kind != "str":
        facts.append(f"length {value.length}")
    if value.dtype:
        facts.append(value.dtype)
    if value.kind == "frame":
        facts.append(f"columns {value.keys}{' and more' * value.cut}")
    return f"{name}: {', '.join(facts)}"
