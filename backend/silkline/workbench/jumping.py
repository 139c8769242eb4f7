"""Following a card's link: to the line in the editor, or else to an excerpt in the panel."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from silkline.protocol.cards import Location
from silkline.protocol.errors import NotFound
from silkline.protocol.messages import Excerpt
from silkline.replay.lines import LineMap
from silkline.runtime.sources import read_source
from silkline.workbench.board import Entry
from silkline.workbench.host import Host
from silkline.workspace.placement import locate
from silkline.workspace.workspace import Workspace

LINES_AROUND = 7


async def jump(entry: Entry, location: Location, host: Host | None, workspace: Workspace) -> Excerpt | None:
    # The place is looked up in the card's own evidence, so that a request can name no other file.
    evidence = entry.evidence
    source = evidence.sources.get(location.source)
    in_frames = any(
        frame.source == location.source for one in (evidence.error, *evidence.related) for frame in one.frames
    )
    is_here = evidence.environment and os.path.isabs(location.source)
    path = source.path if source else location.source if in_frames and is_here else None
    if host and path and _can_open(host, path):
        host.open(path, location.line)
        return None
    if host and source and source.cell:
        with suppress(NotFound):
            now = await workspace.read(source.cell)
            line = LineMap(source.own_text, now).forward(location.line).start
            host.open(source.cell, min(line, now.count("\n") + 1))
            return None
    if host and source and not source.partial and (selected := await locate(workspace, source.text)):
        host.open(selected[0], selected[1] + location.line - 1)
        return None
    text = source.own_text if source else await asyncio.to_thread(read_source, path) if path else ""
    if not text:
        raise NotFound(f"The code of {location.label} is not on this computer.")
    first = max(location.line - LINES_AROUND, 1)
    lines = text.rstrip("\n").split("\n")[first - 1 : location.line + LINES_AROUND]
    return Excerpt(location=location, first_line=first, lines=lines)


def _can_open(host: Host, path: str) -> bool:
    """JupyterLab serves nothing outside its root, and no hidden file."""
    state, file = host.state, Path(path)
    if not (state and state.project_only and state.project):
        return True
    return file.is_relative_to(state.project) and not any(
        part.startswith(".") for part in file.relative_to(state.project).parts
    )
