"""An agent's edits: previewed, approved, and then made through the one write path."""

import asyncio
import hashlib
import os
import re
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from silkline.assist.edits.draft import Document, draft
from silkline.assist.edits.reading import Edit
from silkline.assist.tools.changing import Applied, Applying, Made, Preview, Previewing, Proposing
from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.notebooks import read_notebook
from silkline.assist.tools.trying import Replacement
from silkline.protocol.cells import is_notebook
from silkline.protocol.errors import BadInput, SilklineError, Stale, Unavailable
from silkline.protocol.host import CurrentFile
from silkline.protocol.patches import Change, FileDiff
from silkline.workbench.chat.code_blocks import place_code
from silkline.workbench.mcp.clients import Approve
from silkline.workbench.parts import Parts
from silkline.workspace.diff import file_diff
from silkline.workspace.notebooks.naming import read_label
from silkline.workspace.redaction import PLACEHOLDER

MOST_PREVIEWS = 16
PREVIEW_FIRST = "Call preview_file_edit, then give the same arguments with its document_sha256 and confirm."
Write = Callable[[list[Change], str], Awaitable[None]]


@dataclass(frozen=True)
class Previewed:
    keys: list[tuple[object, ...]]
    change: Change
    diff: FileDiff


class Editing:
    def __init__(self, parts: Parts, approve: Approve, write: Write) -> None:
        self._parts = parts
        self._write = write
        self._approve = approve
        # What was previewed is what is made, even if the user has since moved the cursor or turned to another tab.
        self._previews: deque[Previewed] = deque(maxlen=MOST_PREVIEWS)

    async def preview(self, context: ToolContext, given: Previewing) -> Preview:
        file = await _file_to_edit(context, given)
        return await asyncio.to_thread(self._draft, context, file, given)

    async def apply(self, context: ToolContext, given: Applying) -> Applied:
        if not given.confirm:
            raise BadInput("Nothing is changed without confirm.", PREVIEW_FIRST)
        key = _key(given, given.expected_document_sha256)
        previewed = next((one for one in list(self._previews) if key in one.keys), None)
        if previewed is None:
            raise BadInput("No preview has these arguments and this hash.", PREVIEW_FIRST)
        change, diff = previewed.change, previewed.diff
        if (await context.read(change.source))[1] != change.before:
            raise Stale(f"{diff.label} has changed since the preview.", PREVIEW_FIRST)
        await self._approve("edits", f"edit {'and save ' * given.save}`{diff.label}`", diffs=[diff])
        await asyncio.shield(self._write([change], diff.label))  # listed for undoing even if the client has gone
        saved, note = await self._settle(change.source, given.save)
        return Applied(filename=diff.label, saved=saved, note=note)

    async def propose(self, context: ToolContext, given: Proposing) -> Made:
        changes, labels = await drafted(context, given.edits, [])
        diffs = await asyncio.to_thread(lambda: [file_diff(one, labels[one.source]) for one in changes])
        names = [diff.label for diff in diffs]
        await self._approve("edits", f"edit {', '.join(f'`{name}`' for name in names)}", diffs=diffs)
        await asyncio.shield(self._write(changes, "; ".join(names)))
        return Made(changed=names, diff=await shown_diffs(context, changes, labels, given.edits))

    def _draft(self, context: ToolContext, file: CurrentFile, given: Previewing) -> Preview:
        label = context.policy.label(file.path)
        _refuse_to_split_a_secret(context, file.text, given)
        change = place_code(file, context.restore(given.code), given.mode)
        # A hash of the real text would let a short password be guessed from it.
        digest = hashlib.sha256(context.redact(file.text).encode(errors="surrogatepass")).hexdigest()
        keys = [_key(one, digest) for one in (given, given.model_copy(update={"filename": label}))]
        self._previews.appendleft(Previewed(keys, change, file_diff(change, label)))
        return Preview(filename=label, diff=shown_diff(context, change, label, given.code), document_sha256=digest)

    async def _settle(self, path: str, save: bool) -> tuple[bool, str]:
        """Whether the edit is on disk, and what else to say. It has been made, so nothing here may fail the call."""
        host = self._parts.host
        try:
            if not (host and await host.read([path])):
                return True, ""
            if save:
                await host.save(path)
        except SilklineError as error:
            return False, f"The edit is made in the editor, but not saved. {error}"
        return save, ""


async def drafted(
    context: ToolContext, given: Sequence[Replacement], known: list[Document]
) -> tuple[list[Change], dict[str, str]]:
    """The changes and their labels. What the edits name is read, unless it is among the `known`."""
    label, documents = context.policy.label, {one.label: one for one in known}
    edits = []
    for one in given:
        name, cell = one.path, read_label(one.path)
        if cell or is_notebook(name):
            await read_notebook(context, cell[0] if cell else name)
        elif name and label(name) not in documents:
            name = label((await context.read(name))[0])
        edits.append(Edit(name, one.old and context.restore(one.old), context.restore(one.new)))
    read = {label(path): Document(path, label(path), text) for path, text in context.files_read.items()}
    documents = read | documents
    changes = await asyncio.to_thread(draft, edits, list(documents.values()))
    labels = {one.source: one.label for one in documents.values()}
    return changes, {one.source: labels.get(one.source) or label(one.source) for one in changes}


async def shown_diffs(
    context: ToolContext, changes: list[Change], labels: dict[str, str], given: Sequence[Replacement]
) -> str:
    written = "".join(one.new for one in given)
    return await asyncio.to_thread("".join, (shown_diff(context, one, labels[one.source], written) for one in changes))


def shown_diff(context: ToolContext, change: Change, label: str, given: str) -> str:
    """Whole texts are redacted, since a secret of several lines is not known in a hunk. `given` is the agent's code."""
    before, after = context.redact(change.before), change.after
    # The edit may have moved a secret to a name that no longer marks it as one.
    for secret, placeholder in _secrets_behind(context, before + given).items():
        after = after.replace(secret, placeholder)
    return file_diff(Change(source=change.source, before=before, after=context.redact(after)), label).unified


def _secrets_behind(context: ToolContext, redacted: str) -> dict[str, str]:
    return {context.restore(placeholder): placeholder for placeholder in PLACEHOLDER.findall(redacted)}


def _refuse_to_split_a_secret(context: ToolContext, text: str, given: Previewing) -> None:
    """Its halves would no longer be recognised."""
    for secret in _secrets_behind(context, context.redact(text)):
        for found in re.finditer(re.escape(secret), text):
            if any(
                found.start() < at < found.end()
                for at in (given.cursor_position, given.selection_start, given.selection_end)
            ):
                raise BadInput("A position lies inside a hidden secret.", "Replace its whole line instead.")


def _key(given: Previewing, digest: str) -> tuple[object, ...]:
    return digest, *(getattr(given, name) for name in Previewing.model_fields)


async def _file_to_edit(context: ToolContext, given: Previewing) -> CurrentFile:
    view = await context.editor()
    current = view.current if view else None
    if not (name := given.filename or (current and current.path)):
        raise Unavailable("No file is open in an editor.", "Give a filename.")
    path, text = await context.read(name)
    places = {"cursor": given.cursor_position, "selection_start": given.selection_start}
    places = {field: at for field, at in (places | {"selection_end": given.selection_end}).items() if at >= 0}
    if max(places.values(), default=0) > len(text):
        raise BadInput(f"A position is past the end of the file, which has {len(text):,} characters.", "Read it again.")
    if ("selection_start" in places) != ("selection_end" in places) or given.selection_start > given.selection_end:
        raise BadInput("The selection is incomplete.", "Give both selection_start and selection_end, in that order.")
    if current and os.path.realpath(current.path) == path and current.text == text:
        return current.model_copy(update={"path": path, **places})
    if given.mode == "insert" and "cursor" not in places:
        raise BadInput("This file is not the one in the editor, so it has no cursor.", "Give cursor_position.")
    if given.mode == "replace" and "selection_end" not in places:
        raise BadInput("This file is not the one in the editor.", "Give selection_start and selection_end.")
    return CurrentFile(path=path, text=text, **places)
