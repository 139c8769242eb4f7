"""The path that was not found, the code that spelt it, and the edit that points it elsewhere."""

import ast
import ntpath
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import PurePosixPath

from silkline.diagnose.calls import argument, arguments, called_name, receiver
from silkline.diagnose.case import Case
from silkline.diagnose.edits import Edit
from silkline.diagnose.findings import Find, Finding, Repair, rule
from silkline.diagnose.rules.files.sources import mode_of, path_value
from silkline.diagnose.wording import code, listing, shown

ERRORS = ("OSError", "ValueError", "RuntimeError")
WHICH_FILE = "Check that this is the file that you meant."
_MESSAGES = (
    r"No such file or directory: '(.*)'$", r"non-existent directory: '(.*)'", r"^File (.*) does not exist",
    r"name = '(.*?)', errno = 2,", r"Parent directory (.*) does not exist", r"File not found: filepath=(.*)\. Please",
    r"No such file: '(.*)'",
)  # fmt: skip
_WRITERS = re.compile(r"to_\w+|\w*save\w*|\w*write\w*|dump|mkdir|touch|FileHandler|ExcelWriter|PdfPages")


@dataclass(frozen=True)
class Missing:
    case: Case
    path: str
    node: ast.expr | None  # the expression that gave the path
    is_output: bool

    @property
    def name(self) -> str:
        return re.split(r"[/\\]", self.path.rstrip("/\\"))[-1]

    @property
    def folder(self) -> str:
        return ntpath.dirname(self.path)  # which knows both separators

    @property
    def literals(self) -> list[ast.Constant]:
        """The strings in the user's code from which the path is built."""
        parts = self.case.origins.upstream(self.node) if self.node else ()
        strings = [one for one in parts if isinstance(one, ast.Constant) and isinstance(one.value, str)]
        return [one for one in strings if one.value and str(one.value) in self.path]

    @property
    def origin(self) -> ast.expr | None:
        return self.case.origins.maker(self.node) if self.node else None

    def exists(self, *paths: str) -> list[str]:
        return self.case.inspect("existing_paths", paths=paths) or []

    def repairs(self, actual: str, choice: str = "") -> list[Repair]:
        environment = self.case.evidence.environment
        home = f"{environment.cwd.replace(os.sep, '/')}/" if environment else None
        # A path that is built from `__file__` stays absolute.
        full = home + actual if home and self.path.startswith(home) and not os.path.isabs(actual) else actual
        edits = self._retyped(full) or self._prefixed(actual)
        return [Repair(f"Use {shown(actual)}", *edits, choice=choice)] if edits else []

    def _retyped(self, actual: str) -> list[Edit]:
        """Changes the one string that holds all of the difference."""
        moves = self.folder != os.path.dirname(actual)
        for typed in sorted(self.literals, key=lambda one: self.path.index(str(one.value))):
            before, old, after = self.path.partition(str(typed.value))
            new = actual[len(before) : len(actual) - len(after)]
            is_item = isinstance(self.case.program.parent(typed), ast.List | ast.Tuple | ast.Dict)
            is_label = is_item or not (re.search(r"[./\\]", old) or after[:1] in ("", "/", "\\"))
            # A word such as a sample's name has other uses, in which a folder would be wrong.
            if before + new + after == actual and new and not (moves and is_label and actual.endswith(self.path)):
                return _set_text(self.case, typed, new)
        is_fixed = isinstance(self.origin, ast.Call | ast.BinOp) and all(
            isinstance(one, ast.Constant)
            for one in (arguments(self.origin) if isinstance(self.origin, ast.Call) else [self.origin])
        )
        if self.origin and is_fixed and called_name(self.origin) == "join":
            return [self.case.edit.set_value(self.origin, actual)]
        return []

    def _prefixed(self, actual: str) -> list[Edit]:
        if self.node is None or not actual.endswith(f"/{self.path}"):
            return []
        return joined(self.case, self.case.edit.literal(actual[: -len(self.path) - 1], self.node), self.node)


def missing_path(case: Case) -> Missing | None:
    named = next(filter(None, map(case.match, _MESSAGES)), None)
    is_absent = "FileNotFoundError" in (case.error.type, *case.error.bases) or case.error.details.get("errno") == 22
    named = named or (case.match(r"^(.*) not found\.$") if is_absent else None)
    path = (case.error.details.get("filename") if is_absent else None) or (named and named[1])
    if not isinstance(path, str) or case.library_frame(module="subprocess"):
        return None
    call = case.call or next((one for one in ast.walk(case.node or ast.Pass()) if isinstance(one, ast.Call)), None)
    given = [one for one in (*arguments(call), receiver(call)) if one] if call else []
    values = [(one, text) for one in given if (text := path_value(case, one))]
    node, text = next(
        (pair for test in (str.__eq__, _is_inside, _is_extended) for pair in values if test(pair[1], path)),
        (next(iter(given), None), path),
    )
    name = called_name(call)
    is_output = bool(_WRITERS.fullmatch(name))
    if call and name in ("open", "File", "ZipFile"):
        is_output = bool(set(mode_of(case, call)) & set("wax"))
    if name in ("copy", "copy2", "copyfile", "move", "rename", "replace") and call:
        target = case.error.details.get("filename2")
        if target and case.inspect("existing_paths", paths=[path]):
            return Missing(case, target, call.args[-1], True)
        is_output = node is argument(call, 1, "dst")
    missing = Missing(case, text, node, is_output)
    # On Windows `Path` and `os.path.join` make backslashes of their own, where the code has slashes or nothing.
    with_slashes = Missing(case, text.replace(os.sep, "/"), node, is_output)
    return with_slashes if len(with_slashes.literals) >= max(1, len(missing.literals)) else missing


def _is_inside(given: str, reported: str) -> bool:
    """Some writers report only the folder, and some readers the absolute path."""
    return PurePosixPath(given).parent == PurePosixPath(reported) or reported.endswith(f"/{given}")


def _is_extended(given: str, reported: str) -> bool:
    return os.path.splitext(reported)[0] == given


def _set_text(case: Case, typed: ast.Constant, text: str) -> list[Edit]:
    whole = case.program.parent(typed)
    if not isinstance(whole, ast.JoinedStr):
        return [case.edit.set_value(typed, text)]
    # Before Python 3.12 the pieces of an f-string have no positions of their own.
    written, old = case.program.text(whole), repr(typed.value)[1:-1]
    outside = [found for found in re.finditer(rf"\{{[^{{}}]*\}}|({re.escape(old)})", written[2:]) if found[1]]
    if len(outside) != 1 or re.search(r"[{}'\"\\]", text):
        return []
    return [case.edit.replace(whole, written[: outside[0].start() + 2] + text + written[outside[0].end() + 2 :])]


def joined(case: Case, folder: str, name: ast.expr) -> list[Edit]:
    return [
        case.edit.replace(name, f"os.path.join({folder}, {case.program.text(name)})"),
        *case.importing(name, "import os"),
    ]


def folder_words(folder: str) -> str:
    return f"the folder {code(folder)}" if folder not in ("", ".") else "the working folder"


def holding(names: list[str]) -> str:
    shown_names = [code(name) for name in names if not name.startswith((".", "__pycache__"))]
    return f"holds {listing(shown_names)}" if shown_names else "is empty"


def path_rule(
    output: bool | None = False, broad: bool = False
) -> Callable[[Callable[[Case, Missing], Finding | None]], Find]:
    """A rule about a path that is read, or with `output` written, or with None either."""

    def register(explain: Callable[[Case, Missing], Finding | None]) -> Find:
        @wraps(explain)
        def find(case: Case) -> Finding | None:
            missing = missing_path(case)
            return explain(case, missing) if missing and output in (None, missing.is_output) else None

        return rule(*ERRORS, broad=broad)(find)

    return register
