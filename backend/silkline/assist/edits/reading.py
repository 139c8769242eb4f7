"""Finds the edits in a reply. They are written as text, since models write worse code inside JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from silkline.protocol.errors import BadInput
from silkline.text.lines import shortened

_FENCE = re.compile(r"( *)(`{3,}|~{3,})([^`]*)")
_SEARCH, _DIVIDER, _REPLACE = (re.compile(one) for one in (r"<{5,9} ?SEARCH", r"={5,9}", r">{5,9} ?REPLACE"))
_FILE = re.compile(r"\b(?:file|path)=(.+)")
_PYTHON = ("", "python", "py", "python3")
_CUT = "An edit stops before its end.", "Write it again in full."


@dataclass(frozen=True)
class Edit:
    file: str  # as the model named it, or empty
    old: str | None  # None for code that stands for whole definitions or a whole file
    new: str


def read_edits(reply: str, plain_code: bool) -> list[Edit]:
    """With `plain_code`, a reply that marks no edit is taken to mean its Python fences."""
    edits: list[Edit] = []
    plain: list[Edit] = []
    lines = iter(without_reasoning(reply).replace("\r\n", "\n").split("\n"))
    above = ""
    for line in lines:
        if fence := _FENCE.fullmatch(line):
            body, closed = _fenced(lines, len(fence[1]), fence[2])
            named = _FILE.search(fence[3])
            file = named[1].strip(" \"'") if named else ""
            if any(_SEARCH.fullmatch(one.strip()) for one in body):
                edits += _replacements(iter(body), file or _file_in(above))
            elif file or (plain_code and fence[3].strip().lower() in _PYTHON):
                if not closed:
                    raise BadInput(*_CUT)
                (edits if file else plain).append(Edit(file, None, "\n".join(body)))
        elif _SEARCH.fullmatch(line.strip()):
            edits.append(_replacement(lines, _file_in(above)))
        above = line.strip() or above
    return edits or plain


def without_reasoning(reply: str) -> str:
    """Drafts inside reasoning are not edits. Some chat templates open the tag themselves, so only its end shows."""
    if reply.lstrip().startswith("<think>"):
        return reply.partition("</think>")[2]
    return re.split(r"(?m)^</think>$", reply, maxsplit=1)[-1]


def suggested_tests(reply: str) -> list[str]:
    lines = re.findall(r"(?im)^[*_ ]*tests?[*_]*:[*_]*(.+)$", without_reasoning(reply))
    words = (word.strip("`.;") for line in lines[-1:] for word in re.split(r"[,\s]+", line))
    return list(dict.fromkeys(word for word in words if re.search(r"/|\.py\b|^tests?$", word)))


def summary_of(reply: str) -> str:
    """The first line of prose."""
    prose = without_reasoning(reply)
    for start, end in (("<{5}", ">{5}"), ("```|~~~", "```|~~~")):
        prose = re.sub(rf"(?ms)^ *({start}).*?(^ *({end})[^\n]*$|\Z)", "", prose)
    first = next((line.strip("#*: ") for line in prose.splitlines() if " " in line.strip()), "")
    return shortened(first, 120) or "The model's change"


def _fenced(lines: Iterator[str], indent: int, mark: str) -> tuple[list[str], bool]:
    body: list[str] = []
    in_replacement = False  # whose lines may be fences themselves
    for line in lines:
        text = line.strip()
        depth = len(line) - len(line.lstrip(" "))
        if not in_replacement and text.startswith(mark) and not text.strip(mark[0]) and depth < indent + 4:
            return body, True
        in_replacement = bool(_SEARCH.fullmatch(text)) or (in_replacement and not _REPLACE.fullmatch(text))
        body.append(line[min(depth, indent) :])
    return body, False


def _replacements(lines: Iterator[str], file: str) -> Iterator[Edit]:
    for line in lines:
        if _SEARCH.fullmatch(line.strip()):
            yield _replacement(lines, file)
        else:
            file = _file_in(line) or file


def _replacement(lines: Iterator[str], file: str) -> Edit:
    body: list[str] = []
    for line in lines:
        if _SEARCH.fullmatch(line.strip()):
            break
        if _REPLACE.fullmatch(line.strip()):
            dividers = [at for at, one in enumerate(body) if _DIVIDER.fullmatch(one.rstrip())]
            if len(dividers) != 1:
                raise BadInput("An edit needs exactly one ======= line.", "Leave other such lines out of it.")
            return Edit(file, "\n".join(body[: dividers[0]]), "\n".join(body[dividers[0] + 1 :]))
        body.append(line)
    raise BadInput(*_CUT)


def _file_in(line: str) -> str:
    found = re.fullmatch(r"(?i)(?:file: *)?([^\s`]+\.\w{1,8})", line.strip("`*#: "))
    return found[1] if found else ""
