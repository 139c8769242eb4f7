"""Makes a notebook's names: by running the statements that were chosen, and from a copy of its kernel's values."""

from __future__ import annotations
import __future__

import ast
import functools
from typing import Any

from .. import capture
from ..recorder.recording import Recording
from ..sandboxed import console
from .top_level import top_level_statements


def run_cells(
    steps: list[dict[str, Any]], job: dict[str, Any], namespace: dict[str, Any], recording: Recording
) -> None:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    @functools.cache
    def statements_of(cell: str) -> dict[tuple[int, int], ast.stmt]:
        tree = ast.parse(job["texts"][cell], cell)
        return {(node.lineno, node.col_offset): node for node, _ in top_level_statements(tree)}

    for one in steps:
        if "copy" in one:
            _copy(job["state"], one["copy"], namespace)
            continue
        try:
            node = statements_of(one["cell"])[one["line"], one["column"]]
            code = recording.compile(ast.Module([node], []), one["cell"], namespace, flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag  # a kernel keeps it for later cells
            console.run_code(code, namespace, namespace)
        except Exception:
            if one["is_needed"]:
                raise


def _copy(state: str, names: list[str], namespace: dict[str, Any]) -> None:
    """A copied function brings the kernel's helpers along, which may be older than those in the cells."""
    made = {name: value for name, value in namespace.items() if name not in names}
    capture.restore(state, namespace, made)
    namespace.update(made)
