"""Titled pieces of background, and how they share the room."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from silkline.assist.budget import clip, shares, tokens
from silkline.assist.tools.files import Excerpt

FENCE_TOKENS = 12


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    language: str | None = None  # with one, the text goes in a fence

    def written(self, text: str) -> str:
        if self.language is None:
            return f"{self.title}:\n{text}"
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
        return f"{self.title}:\n{fence}{self.language}\n{text.rstrip()}\n{fence}"


def code_section(found: Excerpt, title: str = "") -> Section:
    is_all = (found.start_line, found.end_line) == (1, found.total_lines) and not found.cut
    lines = "" if is_all else f", lines {found.start_line} to {found.end_line} of {found.total_lines}"
    is_python = found.path.endswith(".py") or ".ipynb" in found.path
    return Section(f"{title}{found.path}{lines}", found.text, "python" if is_python else "")


def fit(sections: list[Section], room: int, leave_out: Callable[[str], None]) -> str:
    room -= sum(tokens(section.title) + FENCE_TOKENS for section in sections)
    written = []
    for section, share in zip(sections, shares([tokens(one.text) for one in sections], room), strict=True):
        text = clip(section.text, share)
        if text != section.text:
            leave_out(f"{section.title}: only the start fitted the model's context.")
        written.append(section.written(text))
    return "\n\n".join(written)
