"""Writes docs/causes.md from the rules."""

import importlib
from itertools import groupby
from pathlib import Path

from silkline.diagnose.engine import all_rules

PAGE = Path(__file__).parents[2] / "docs" / "causes.md"


def page() -> str:
    def family(rule):
        return rule.find.__module__.rpartition(".")[0]

    rules = sorted(all_rules(), key=lambda rule: (rule.find.__module__, rule.find.__code__.co_firstlineno))
    lines = [
        "# Causes that Silkline knows",
        "",
        f"There are {len(rules)}. This page is generated from the rules; see [Adding a rule](internals/rules.md).",
    ]
    for name, members in groupby(rules, family):
        lines += [
            "",
            f"## {importlib.import_module(name).__doc__.rstrip('.')}",
            "",
            "| Cause | Name in reports |",
            "|---|---|",
        ]
        for rule in members:
            cause = rule.find.__doc__.partition("\n")[0].rstrip(".").replace("|", "\\|")
            lines.append(f"| {cause} | `{rule.name}` |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
