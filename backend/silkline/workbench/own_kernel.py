"""The console that belongs with some code."""

import os

from silkline.kernels.watch import KernelWatch
from silkline.protocol.cells import is_cell, split_address
from silkline.workbench.parts import Parts


def kernel_of(parts: Parts, path: str) -> KernelWatch | None:
    """That of the notebook which this cell is in. None for a file, and for a notebook that is not running."""
    if not (is_cell(path) and parts.host and parts.host.state):
        return None
    notebook = split_address(path)[0]
    running = {name: one.id for one in parts.host.state.consoles for name in one.notebooks.values()}
    linked = (console for name, console in running.items() if os.path.realpath(name) == os.path.realpath(notebook))
    console = running.get(notebook) or next(linked, None)
    return parts.consoles.probe(console) if console else None


def require_console(parts: Parts, path: str | None) -> KernelWatch:
    """A notebook's own kernel, or else the active console."""
    return kernel_of(parts, path or "") or parts.consoles.probe(parts.consoles.pick(None))
