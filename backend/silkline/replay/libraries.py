"""Tells the libraries that code imports from the project's own modules."""

import ast
import asyncio
import re
import sys
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from silkline.protocol.evidence import Environment
from silkline.replay.statements import parse
from silkline.sandbox.sandbox import Sandbox
from silkline.text.syntax import Import

MAX_PROJECT_FILES = 50
MAX_FILE_BYTES = 500_000
_INSTALLED = re.compile(r"(site|dist)-packages|[\\/](lib(64)?[\\/]python\d[^\\/]*|Lib|DLLs)([\\/]|$)")
# By line rather than by parsing, so that code with a syntax error or magics still shows its imports.
_IMPORT = re.compile(r"^[ \t]*((?:import|from)[ \t](?:[^\n(#;]|\([^()]*\))+)", re.MULTILINE)


async def warm_up(sandbox: Sandbox, environment: Environment, texts: list[str]) -> None:
    """Start the warm process that a later check of this code will use."""
    libraries = await asyncio.to_thread(imported_libraries, environment, texts)
    await sandbox.warm(environment, worth_preloading(libraries))


def worth_preloading(libraries: list[str]) -> list[str]:
    """Each distinct list gets a process of its own, which the standard library's modules do not merit."""
    return [name for name in libraries if name.partition(".")[0] not in sys.stdlib_module_names]


def imported_libraries(environment: Environment, texts: Iterable[str]) -> list[str]:
    libraries: set[str] = set()
    seen: set[Path] = set()
    pending: list[tuple[str, Path | None]] = [(text, None) for text in texts]
    for text, origin in pending:  # grows as the project's modules are met
        for node in _imports(text):
            folders = _folders(environment, node, origin)
            for module, members in _modules(node):
                files = list(_files(folders, module, members))
                if not _is_in(folders, module) and not getattr(node, "level", 0):
                    libraries.add(module)
                for file in sorted(set(files) - seen)[: max(0, MAX_PROJECT_FILES - len(seen))]:
                    seen.add(file)
                    pending.append((_read(file), file))
    return sorted(libraries - {"__future__", "__main__"})


def imports_project_module(environment: Environment, node: Import) -> bool:
    folders = _folders(environment, node, None)
    return any(_is_in(folders, module) for module, _ in _modules(node))


def _imports(text: str) -> Iterator[Import]:
    for line in _IMPORT.findall(text):
        with suppress(SyntaxError, ValueError):  # prose that starts with "import" or "from"
            yield from (node for node in parse(line).body if isinstance(node, Import))


def _modules(node: Import) -> list[tuple[str, list[str]]]:
    names = [alias.name for alias in node.names]
    return [(name, []) for name in names] if isinstance(node, ast.Import) else [(node.module or "", names)]


def _folders(environment: Environment, node: Import, origin: Path | None) -> list[Path]:
    if isinstance(node, ast.ImportFrom) and node.level:
        return list(origin.parents[node.level - 1 : node.level]) if origin else []
    entries = dict.fromkeys(["", *environment.sys_path])
    return [Path(environment.cwd, entry) for entry in entries if not _INSTALLED.search(entry)]


def _is_in(folders: list[Path], module: str) -> bool:
    top = module.partition(".")[0]
    return any((folder / f"{top}.py").is_file() or any((folder / top).glob("*.py")) for folder in folders)


def _files(folders: list[Path], module: str, members: list[str]) -> Iterator[Path]:
    parts = module.split(".") if module else []
    paths = [parts[:count] for count in range(1, len(parts) + 1)] + [[*parts, name] for name in members]
    for folder in folders:
        for *packages, name in paths:
            candidates = (
                folder.joinpath(*packages, f"{name}.py"),
                folder.joinpath(*packages, name, "__init__.py"),
            )
            yield from (file for file in candidates if file.is_file())


def _read(file: Path) -> str:
    try:
        with tokenize.open(file) as stream:
            return stream.read(MAX_FILE_BYTES)
    except (OSError, SyntaxError, UnicodeError):  # its libraries then load at the first run instead
        return ""
