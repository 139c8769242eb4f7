"""Tells the further lines of an exception's message from whatever was pasted after it."""

import re

from silkline.diagnose.paste.cleaning import BREAK, PYTEST_RULE
from silkline.diagnose.paste.printed import LINE_HEAD, indent_width

_OTHER_OUTPUT = re.compile(
    r"""
      >>>(?:\ |$) | (?:In\ ?|Out|IPdb\ )\[[\d\ *]*\]: | i?pdb> | \(Pdb\) | >\ \S.*\(\d+\)\S+\(\)$   # Python
    | (?:\([\w.\ -]+\)\ )?(?:[$%\u276f\u279c](?:\ |$) | \[?[\w.-]+@[\w.-]+[:\ ].*[$%\#](?:\ |$)   # shells
        | (?:PS\ )?[A-Za-z]:\\[^>]*> | PS\ /.*> | (?:ba|z)?sh-[\d.]+[$\#])
    | ``` | ~~~$ | \"\"\"$ | \[/code\] | </(?:pre|code)> | --$                                      # markup
    | \[?\d{4}-\d\d-\d\d[\ T]\d\d: | \[?\d\d:\d\d:\d\d | \[?(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b  # logs
    | \S.*:\d+:\ \w*Warning: | Exception\ (?:ignored|in\ thread) | \d+\ (?:failed|errors?)\b.*\ in\ \d
    | Process\ finished\ with | \[(?:Done|Finished)\b | Press\ any\ key | make(?:\[\d+\])?:\ \*
    | Output\ is\ truncated | (?i:search\ stack\ overflow) | (?:runfile|runcell)\( | %run(?:file|cell)
    """,
    re.VERBOSE,
)
_RULE = re.compile(r"-{20,}")
_PERSON = re.compile(
    r"(?i:^(?:thank|thx|any\b|why\b|how (?:do|can|to)\b|what\b|(?:can|could|does) (?:any|some|you)"
    r"|please help|help\b|cheers|regards|best\b|my\b))|\bI(?:'m|'ve)? [a-z]"
)
# These are hardly ever raised with a blank line in the message.
_ONE_PARAGRAPH = re.compile(
    r"(?:Key|Name|UnboundLocal|Attribute|Index|ZeroDivision|Recursion|Syntax|Indentation|Tab|ModuleNotFound"
    r"|FileNotFound|Permission|Unicode\w+|JSONDecode)Error|KeyboardInterrupt|StopIteration"
)


class Message:
    def __init__(self, error_type: str, first_line: str, indent: int) -> None:
        self._one_paragraph = _ONE_PARAGRAPH.fullmatch(error_type) is not None
        self._indent = indent
        self._lines = [first_line]
        self._last_words = first_line
        self._quotes_traceback = False

    @property
    def text(self) -> str:
        return "\n".join(self._lines).rstrip()

    def take(self, line: str, starts_traceback: bool) -> bool:
        """Adds the line if it belongs to the message."""
        line = line[min(self._indent, indent_width(line)) :]
        if line and not self._belongs(line[:LINE_HEAD], starts_traceback):
            return False
        self._lines.append(line)
        self._last_words = line or self._last_words
        return True

    def _belongs(self, line: str, starts_traceback: bool) -> bool:
        if line == BREAK or _OTHER_OUTPUT.match(line) or PYTEST_RULE.fullmatch(line):
            return False
        announced = self._last_words.endswith(":") or line.startswith("Original Traceback")
        if starts_traceback or _RULE.fullmatch(line):
            # PyTorch, Keras and scikit-learn quote a worker's traceback in their messages.
            self._quotes_traceback |= announced
            return self._quotes_traceback
        new_paragraph = not self._lines[-1] and bool(self._last_words)
        return announced or not (new_paragraph and (self._one_paragraph or _PERSON.search(line)))
