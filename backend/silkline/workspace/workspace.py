"""The one way in which Silkline reads and changes the user's files."""

import asyncio
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from silkline.protocol.cells import Cell, is_cell, is_notebook, split_address
from silkline.protocol.errors import SilklineError, Unavailable, Unwritable
from silkline.protocol.patches import Change
from silkline.workspace.disk import Rewrite, changed_since, overwrite, read_bytes, shown_name
from silkline.workspace.editor import Editor, buffer_edit
from silkline.workspace.encoding import decode
from silkline.workspace.journal import Journal
from silkline.workspace.notebooks.cells import cell_text, read_cells
from silkline.workspace.plan import Applied, plan_edit

__all__ = ["Applied", "Workspace"]

LOCK_SECONDS = 30


class Workspace:
    def __init__(self, home: Path) -> None:
        self.editor: Editor | None = None
        self._journal = Journal(home)
        self._turn = asyncio.Lock()
        self._in_doubt: list[Change] = []

    async def read(self, path: str | Path) -> str:
        """The buffer if the file is open, else the disk, with LF line ends and no BOM."""
        name = str(path)
        if is_cell(name):
            return cell_text(await self.cells(split_address(name)[0]), name)
        texts = await self.editor.read([name]) if self.editor else {}
        if name in texts:
            return texts[name]
        return await asyncio.to_thread(lambda: decode(read_bytes(name), name))

    async def cells(self, notebook: str | Path) -> list[Cell]:
        """Those in the editor if the notebook is open, else those on disk."""
        return await read_cells(self.editor, str(notebook))

    async def apply(self, changes: list[Change]) -> Applied:
        """Makes every change or none. Once called it runs to its end, even if the caller is cancelled."""
        return await asyncio.shield(self._transact(changes, None))

    async def undo(self, applied: Applied) -> None:
        await asyncio.shield(self._transact([_reversed(change) for change in applied.changes], applied))

    def recover(self) -> list[str]:
        """Call at start. Mends an edit that a crash cut short, and returns sentences to show."""
        if not self._journal.exists() or self._turn.locked():
            return []
        try:
            with self._journal.lock.acquire(blocking=False):
                recovery = self._journal.recover()
        except Timeout:
            return []  # a live backend is at work
        except OSError as error:
            return [f"An interrupted edit could not be mended: {error}."]
        self._in_doubt = recovery.buffers
        return recovery.sentences

    async def recover_buffers(self) -> list[str]:
        """Call when an editor connects. Takes back the buffers' share of an edit that was cut short."""
        async with self._turn:  # the last editor's answer to an edit may still be waited for
            if not (self.editor and self._in_doubt):
                return []
        texts = await self.editor.read([change.source for change in self._in_doubt])
        made = [change for change in self._in_doubt if texts.get(change.source) == change.after]
        await self.undo(Applied(made))
        return [f"The interrupted edit was taken back in {shown_name(change.source)} too." for change in made]

    async def _transact(self, changes: list[Change], undone: Applied | None) -> Applied:
        changes = [change for change in changes if change.before != change.after]
        async with self._turn:
            self._in_doubt = []  # from here on, a buffer's text may be that of a later edit
            editor = self.editor
            open_texts = await editor.read(None) if editor and changes else {}
            has_notebooks = any(is_notebook(split_address(change.source)[0]) for change in changes)
            open_notebooks = await editor.notebooks(None) if editor and has_notebooks else {}
            plan = await asyncio.to_thread(plan_edit, changes, open_texts, open_notebooks, undone)
            if not plan.files:
                await _edit_buffers(editor, plan.buffers)
                return plan
            try:
                with await asyncio.to_thread(self._journal.lock.acquire, LOCK_SECONDS):
                    await self._write(editor, plan)
            except Timeout as error:
                raise Unavailable("Another Silkline is in the middle of an edit.", "Try again.") from error
            except OSError as error:
                raise Unwritable(
                    f"Silkline cannot keep a safety copy for this edit: {error.strerror}.",
                    f"Check that there is room in {Path(self._journal.lock.lock_file).parent}.",
                ) from error
            return plan

    async def _write(self, editor: Editor | None, plan: Applied) -> None:
        """The disk goes first, because it can be put back without the editor's help."""
        if sentences := (await asyncio.to_thread(self._journal.recover)).sentences:
            raise Unavailable(" ".join(sentences), "This new edit was not made. Try it again.")
        # Another backend may have made this very edit since the plan. A roll-back would take that one back.
        await asyncio.to_thread(_require_unchanged, plan.rewrites)
        # Files that grow go first: room given up by one that shrinks may not be there to take back.
        rewrites = sorted(plan.rewrites, key=lambda rewrite: len(rewrite.before) - len(rewrite.after))
        await asyncio.to_thread(self._journal.begin, rewrites, plan.buffers)
        try:
            await asyncio.to_thread(_overwrite_all, rewrites)
            await _edit_buffers(editor, plan.buffers)
        except Exception as error:
            if isinstance(error, Unavailable):
                self._in_doubt = plan.buffers
            if left := await asyncio.to_thread(self._journal.roll_back, rewrites):
                kind = type(error) if isinstance(error, SilklineError) else Unwritable
                raise kind(str(error), " ".join(left)) from error
            raise
        with suppress(OSError):  # the edit is made; a journal left behind is reported by `recover`
            await asyncio.to_thread(self._journal.end)


def _reversed(change: Change) -> Change:
    return Change(source=change.source, before=change.after, after=change.before)


def _require_unchanged(rewrites: list[Rewrite]) -> None:
    for rewrite in rewrites:
        if read_bytes(rewrite.path) != rewrite.before:
            raise changed_since(rewrite.path)


def _overwrite_all(rewrites: list[Rewrite]) -> None:
    for rewrite in rewrites:
        try:
            overwrite(rewrite.path, rewrite.before, rewrite.after)
        except OSError as error:
            raise Unwritable(f"{rewrite.path} cannot be written: {error.strerror}.") from error


async def _edit_buffers(editor: Editor | None, changes: list[Change]) -> None:
    if not (editor and changes):
        return
    try:
        await editor.edit(await asyncio.to_thread(lambda: [buffer_edit(change) for change in changes]))
    except Unavailable:
        # It may be only the answer that was lost.
        with suppress(Unavailable):
            wanted = {change.source: change.after for change in changes}
            if await editor.read(list(wanted)) == wanted:
                return
        raise
