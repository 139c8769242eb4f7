"""The JSON report of `run` and `explain`. docs/commands.md gives its format."""

from pathlib import Path
from typing import Any

from silkline.cli.report_file import relative, write_report
from silkline.diagnose.engine import Result
from silkline.protocol.cards import ErrorSummary, Fix, Location
from silkline.protocol.evidence import Evidence
from silkline.runtime.privacy import mask, secrets_in_code, secrets_in_files
from silkline.workbench.presenting import make_fix, summarize
from silkline.workbench.search import Attempt

_OUR_OWN_WORDS = {"confidence", "cause", "check", "sandbox"}


class Report:
    def __init__(self) -> None:
        self.fixes: list[Fix] = []
        self.applied = False
        self._failure: tuple[Evidence, Result] | None = None

    def set_failure(self, evidence: Evidence, found: Result) -> None:
        self._failure = evidence, found

    def set_fixes(self, attempts: list[Attempt]) -> None:
        assert self._failure
        self.fixes = [make_fix("", one, one.candidate.changes, self._failure[0], relative) for one in attempts]

    def write(self, file: Path) -> None:
        write_report(file, self._content())

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = {
            "error": None,
            "diagnosis": None,
            "fixes": [_fix(one) for one in self.fixes],
            "applied": self.applied,
        }
        if self._failure is None:
            return content
        evidence, found = self._failure
        diagnosis = {
            "confidence": found.diagnosis.confidence,
            "explanation": found.diagnosis.explanation,
            "origin": found.diagnosis.origin and _place(found.diagnosis.origin),
            "cause": found.diagnosis.cause,
        }
        content |= {"error": _error(summarize(evidence, evidence.error)), "diagnosis": diagnosis}
        # A report gets passed on, and its diffs and output can show a key that is written in the code.
        secrets = [secret for source in evidence.sources.values() for secret in secrets_in_code(source.text)]
        secrets += secrets_in_files(str(Path.cwd()))
        return {name: _masked(part, secrets) for name, part in content.items()}


def _masked(data: Any, secrets: list[str]) -> Any:
    if isinstance(data, dict):
        return {name: part if name in _OUR_OWN_WORDS else _masked(part, secrets) for name, part in data.items()}
    if isinstance(data, list):
        return [_masked(part, secrets) for part in data]
    return mask(data, secrets) if isinstance(data, str) else data


def _place(location: Location | None) -> dict[str, Any]:
    return {"file": location and relative(location.source), "line": location and location.line}


def _error(error: ErrorSummary) -> dict[str, Any]:
    return {"type": error.type, "message": error.message, **_place(error.location)}


def _fix(fix: Fix) -> dict[str, Any]:
    return {
        "title": fix.title.replace("`", ""),
        "diff": "".join(diff.unified for diff in fix.diffs),
        "check": fix.check.status,
        "needs_choice": fix.needs_choice,
        "reason": fix.check.reason or None,
        "choice_reason": fix.choice_reason or None,
        "output": fix.check.output,
        "next_error": fix.check.error and _error(fix.check.error),
        "sandbox": fix.check.layer,
    }
