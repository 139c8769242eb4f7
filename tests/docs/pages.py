import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
TEXTS = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]}


def sources(*folders: str) -> str:
    """All the Python and TypeScript in them, as one text."""
    files = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".ts", ".tsx"))
    return "\n".join(path.read_text("utf-8") for path in files)


def found(pattern: str) -> list[tuple[Path, str]]:
    return [(page, match) for page, text in TEXTS.items() for match in re.findall(pattern, text, re.MULTILINE)]
