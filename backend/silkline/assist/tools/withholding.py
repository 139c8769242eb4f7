"""Takes the user's data out of prose about an error, for a model that may not see values.

A message is free text, so this errs towards saying less: what looks like data stays only if the code says it too.
"""

import re

from silkline.assist.tools.context import ToolContext
from silkline.protocol.evidence import Evidence, Raised

WITHHELD = "…"
_WORD = re.compile(r"\w+")
_SINGLE, _DOUBLE, _CURLY = r"'(?:\\.|[^'\\\n])*", r'"(?:\\.|[^"\\\n])*', r"“[^”\n]*"
_CLOSED = rf"""(?:{_SINGLE}['…]|{_DOUBLE}["…]|{_CURLY}”)(?![A-Za-z])"""
# Taken up to the last quote inside it, or the search would start again from each of them.
_UNCLOSED = rf"""{_SINGLE}\\'|{_DOUBLE}\\"|{_CURLY}“"""
_QUOTED = rf"(?<![A-Za-z])b?(?:{_CLOSED}|{_UNCLOSED})"
_LITERAL = re.compile(rf"{_QUOTED}|\b\d[\w.]*")
_PIECE = re.compile(
    rf"""(?P<structure>\b(?:lines?|axis|dimension|dim|size|length|shapes?)(?:\ of)?\ (?:-?\d+\b|(?:\ ?\([\d, ]*\))+)
        |\[Errno\ \d+\]\ \w+|\b[a-z_.]{{1,100}}(?=\((?:\.\.\.|\))))
    |(?P<quoted>{_QUOTED})
    |(?P<listed>\[[^\[\]]*\]|\{{[^{{}}]*\}}|(?<=:\ )[^\s'"`][^'"`\n:]*$)
    |(?P<word>\w+(?:[.@/-]\w+)*)""",
    re.VERBOSE | re.MULTILINE,
)
_STARTS_SENTENCE = re.compile(r"(?:^|[.!?] |\n)$")
_OF_PYTHON = """bool int float complex str bytes list tuple set dict range object None NoneType NaN nan NaT inf True
False Python NumPy DataFrame Series Index Timestamp ndarray Tensor dtype int32 int64 float32 float64 datetime64 1D 2D
coerce"""


def sayable(context: ToolContext, evidence: Evidence, text: str) -> str:
    """Any text about this failure, as it may go to the model."""
    return context.redact(text if context.may_see_values else Withholder(evidence).prose(text))


class Withholder:
    def __init__(self, evidence: Evidence) -> None:
        errors = [evidence.error, *evidence.related]
        frames = [frame for error in errors for frame in error.frames]
        values = [value for frame in frames for value in frame.values.values()]
        known = [_OF_PYTHON, *(f"{one.label} {one.text}" for one in evidence.sources.values())]
        known += [f"{frame.function} {frame.code}" for frame in frames] + [error.type for error in errors]
        for value in values:
            known += map(str, (value.type, value.shape, value.length, value.dtype, value.device, value.nulls))
            known += [*value.dtypes, *map(str, value.keys if value.kind == "frame" else [])]
        self._known = set(_WORD.findall(" ".join(known)))
        # Data in plain lower-case words reads like the message's own, so the cells that were seen are looked for.
        shown = [value.summary for value in values if value.kind in ("str", "list", "tuple", "set", "dict")]
        shown += [cell for value in values if value.table for row in value.table.rows for cell in row]
        self._data = set(_WORD.findall(" ".join(shown))) - self._known
        self._own_messages = [error.message for error in errors if error.message and _is_own(error)]

    def prose(self, text: str) -> str:
        for message in self._own_messages:
            if not self.is_known(message):  # the code that words it is there to read
                text = text.replace(message, WITHHELD)
        return _PIECE.sub(self._piece, text)

    def is_known(self, text: str) -> bool:
        return self._known.issuperset(_WORD.findall(text))

    def holds_data(self, code: str) -> bool:
        return not all(map(self.is_known, _LITERAL.findall(code)))

    def _piece(self, found: re.Match[str]) -> str:
        text = found[0]
        if found["structure"] or self.is_known(text):
            return text
        if not found["word"]:
            return f"'{WITHHELD}'" if found["quoted"] else WITHHELD
        starts_sentence = _STARTS_SENTENCE.search(found.string[max(0, found.start() - 2) : found.start()])
        is_english = re.fullmatch(r"[A-Za-z][a-z]*(-[a-z]+)*" if starts_sentence else r"[a-z]+([-_][a-z]+)*", text)
        return text if is_english and self._data.isdisjoint(_WORD.findall(text)) else WITHHELD


def _is_own(error: Raised) -> bool:
    """Whether the user's own code worded the message, which can then hold anything."""
    last = error.frames[-1] if error.frames else None
    return bool(last and last.is_user and re.search(r"\b(raise|assert)\b", last.code))
