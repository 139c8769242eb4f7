"""The one way that a benchmark gives its result: Markdown tables on standard output."""

import re

TABLE = re.compile(r"^\*\*.+\*\*\n\n(?:\|.*\n)+", re.MULTILINE)


def print_table(title, columns, rows):
    """A number gets one decimal. Pass a string for any other form."""
    lines = [_line(columns), "|---" * len(columns) + "|", *map(_line, rows)]
    print(f"**{title}**\n", *lines, "", sep="\n", flush=True)


def _line(cells):
    texts = (cell.replace("|", r"\|") if isinstance(cell, str) else f"{cell:,.1f}" for cell in cells)
    return f"| {' | '.join(texts)} |"
