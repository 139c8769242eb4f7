"""The code around the cursor, which is seldom valid Python, and what is open at each point of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"""\\[^\n]|"{3}|'{3}|["'#\n()\[\]{}]""")
_PARAGRAPH_STARTS = [re.compile(one) for one in (r"\n\n(?=\S)", r"\n\n", r"\n")]


class Around(NamedTuple):
    before: str
    after: str

    @property
    def line_before(self) -> str:
        return self.before.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        return self.after.partition("\n")[0]

    def narrowed(self, most_before: int, most_after: int) -> "Around":
        """It starts at a paragraph, so that it stays the same from key to key and a server can reuse its work."""
        before, after = self.before[-most_before:], self.after[:most_after]
        if before != self.before:
            starts = (start.search(before, 0, most_before // 2) for start in _PARAGRAPH_STARTS)
            before = before[next((found.end() for found in starts if found), 0) :]
        if after != self.after:
            after = after[: after.rfind("\n") + 1] or after
        return Around(before, after)


class Nesting(NamedTuple):
    depth: int = 0  # of brackets
    quote: str = ""  # of the string that is open, or "#" in a comment

    @property
    def in_string(self) -> bool:
        return self.quote not in ("", "#")

    def steps(self, code: str) -> Iterator[tuple[int, "Nesting"]]:
        """The position of each quote, bracket and line end, with the nesting after it."""
        depth, quote = self
        for found in _TOKEN.finditer(code):
            token = found[0]
            if token == "\n":
                quote = quote if len(quote) == 3 else ""
            elif quote:
                quote = "" if quote != "#" and token.startswith(quote) else quote
            elif token[0] in "\"'#":
                quote = token
            else:
                depth += (token in "([{") - (token in ")]}")
            yield found.start(), Nesting(depth, quote)

    def after(self, code: str) -> "Nesting":
        return [(0, self), *self.steps(code)][-1][1]
