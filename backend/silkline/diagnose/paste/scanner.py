"""Reads the tracebacks of Python, IPython and Spyder, line by line."""

import re
from dataclasses import dataclass

from silkline.diagnose.paste.cleaning import BREAK
from silkline.diagnose.paste.frames import read_place, read_source
from silkline.diagnose.paste.message import Message
from silkline.diagnose.paste.printed import (
    ERROR_NAME,
    HEADER,
    LAST_LINE,
    LINE_HEAD,
    LINKS,
    Link,
    Printed,
    indent_width,
)

_ERROR_NAME = re.compile(ERROR_NAME)
_CLASS_NAME = re.compile(r"_?[A-Z]\w*")
_CUT = re.compile(
    r"\[Previous line repeated (\d{1,9}) more times?\]"
    r"|\[\.\.\. skipping (?:hidden (\d{1,9}) frames?|similar frames: (.*))\]"
    r"|\.\.\. last \d+ frames repeated, from the frame below \.\.\."
)
_BOX_START = re.compile(r"\+ Exception Group Traceback|\| [\w.]+: .*\(\d+ sub-exceptions?\)$")
_BOX_RULE = re.compile(r"(?P<opens>\+-)?\+-{16,}(?: (?P<number>\d{1,9}|\.\.\.) -+)?")
_GROUP_SIZE = re.compile(r"\((\d{1,9}) sub-exceptions?\)")


def scan(lines: list[str]) -> Printed | None:
    """The last whole traceback in the lines, or else the last line that reports an exception."""
    scanner = _Scanner()
    for line in (*lines, BREAK):
        scanner.feed(line)
    return scanner.best


@dataclass
class _OpenGroup:
    group: Printed
    size: int
    number: int = 0  # of the member that is being read


class _Scanner:
    def __init__(self) -> None:
        self.best: Printed | None = None
        self._latest: Printed | None = None  # the exception whose last line was read most recently
        self._link: Link | None = None
        self._open: Printed | None = None  # the one whose frames are being read
        self._announced = ""  # its type, from IPython's header
        self._body: list[str] = []
        self._frame_indent = 0
        self._message: Message | None = None
        self._in_box = False
        self._groups: list[_OpenGroup] = []
        self._ignored = False  # raised in a destructor, often as the program ends from the real error

    def feed(self, line: str) -> None:
        text = line.strip()
        if _BOX_START.match(text) and not self._in_box:
            self._end_message()
            self._in_box = True
        if self._in_box:
            if rule := _BOX_RULE.fullmatch(text):
                self._cross_rule(rule)
                return
            if text.startswith(("|", "+ ")):
                line = text[2:]
            elif text:
                # Python 3.11 leaves the margin off the further lines of a message.
                if self._message and text not in LINKS and self._message.take(line, HEADER in text):
                    return
                self._end_message()
                self._in_box = False
                self._latest = self._groups[0].group if self._groups else self._latest
                self._groups.clear()
        self._read(line)

    def _read(self, line: str) -> None:
        text = line.strip()
        if text in LINKS:
            self._end_message()
            self._link, self._open = LINKS[text], None
            return
        is_header = text.endswith((HEADER, HEADER + ":"))
        frame = read_place(line) if text else None
        if self._message and not text.endswith(HEADER) and self._message.take(line, is_header or bool(frame)):
            return
        self._end_message()
        if not text or text == BREAK:
            return
        if text.startswith("Exception ignored"):
            self._ignored = True
        elif is_header:
            self._open, self._body = Printed(), []
            self._announced = text.removesuffix(HEADER).strip() if text.endswith(HEADER) else ""
        elif frame:
            self._end_frame()
            self._open = self._open or Printed()
            self._open.frames.append(frame)
            self._frame_indent = indent_width(line)
        elif (last := LAST_LINE.fullmatch(text)) and self._is_last_line(last, indent_width(line)):
            self._end_traceback(last, indent_width(line))
        elif self._open and (cut := _CUT.fullmatch(text)):
            counts = re.findall(r"\((\d{1,9}) times\)", cut[3]) if cut[3] else [cut[1] or cut[2] or 1]
            self._open.frames_cut += sum(map(int, counts))
        elif self._open:
            self._body.append(line)

    def _is_last_line(self, last: re.Match[str], indent: int) -> bool:
        """Indentation tells it from a line of code. Where that was lost, the name has to."""
        name, has_colon = last["type"], ":" in last[0]
        if not self._open or not self._open.frames:
            expected = bool(self._open or self._link or self._groups)
            return bool(_ERROR_NAME.fullmatch(name)) or (expected and has_colon)
        if self._announced:
            return name == self._announced.rpartition(".")[2] or bool(_ERROR_NAME.fullmatch(name) and has_colon)
        if indent != self._frame_indent:
            return indent < self._frame_indent
        class_like = last["module"] or (_CLASS_NAME.fullmatch(name) and not name.isupper())
        return bool(_ERROR_NAME.fullmatch(name) or (class_like and has_colon))

    def _end_frame(self) -> None:
        if self._open and self._open.frames:
            read_source(self._open.frames[-1], self._body)
        self._body = []

    def _end_traceback(self, last: re.Match[str], indent: int) -> None:
        self._end_frame()
        error = self._open or Printed()
        error.type, error.module = last["type"], last["module"].rstrip(".")
        if self._link and self._latest:
            error.earlier = (self._link, self._latest)
        if self._groups:
            # A chain inside a group ends with the member itself.
            inner = self._groups[-1]
            inner.group.members[inner.number - 1 :] = [error]
        elif not self.best or (not self._ignored and (error.frames or error.earlier or not self.best.frames)):
            self.best = error
        self._message = Message(error.type, last["message"] or "", indent)
        self._latest, self._link, self._open, self._announced, self._ignored = error, None, None, "", False

    def _end_message(self) -> None:
        if self._message and self._latest:
            self._latest.message = self._message.text
        self._message = None

    def _cross_rule(self, rule: re.Match[str]) -> None:
        """Follows the nesting by the members' numbers, which outlast the loss of indentation."""
        self._end_message()
        self._open = None
        if rule["opens"] and self._latest:
            size = _GROUP_SIZE.search(self._latest.message[:LINE_HEAD])
            self._groups.append(_OpenGroup(self._latest, int(size[1]) if size else 1))
        if rule["number"]:
            while self._groups and self._groups[-1].number >= self._groups[-1].size:
                self._groups.pop()
            if self._groups:
                self._groups[-1].number += 1
        elif self._groups:
            self._latest = self._groups.pop().group
