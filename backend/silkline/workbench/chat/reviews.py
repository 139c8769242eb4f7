"""Changes that wait for the user's choice of files. Any feature can offer some."""

import asyncio
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from silkline.protocol.cards import Check
from silkline.protocol.cells import is_cell
from silkline.protocol.errors import BadInput, NotFound, SilklineError
from silkline.protocol.patches import Change
from silkline.protocol.review import Review, ReviewChanged, ReviewFile, ReviewsRemoved
from silkline.replay.pytest_targets import judge_target
from silkline.workbench.chat.new_files import create_empty, remove_created
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.access import file_access
from silkline.workspace.diff import file_diff
from silkline.workspace.policy import Policy
from silkline.workspace.workspace import Applied

MOST_SUGGESTED_TARGETS = 50


@dataclass
class Pending:
    """A review, and what is needed to act on it."""

    review: Review
    changes: dict[str, Change]  # by path
    folder: Path  # what labels and pytest targets are relative to
    applied: list[Applied] = field(default_factory=list)
    created: list[Path] = field(default_factory=list)  # files, and the folders made for them
    cancel_tests: asyncio.Event = field(default_factory=asyncio.Event)
    was_applied: set[str] = field(default_factory=set)  # the paths that the editor may undo or redo
    card: str | None = None  # the error that it can be checked against
    checking: asyncio.Task[Check] | None = None

    def stop_checking(self) -> None:
        if self.checking:
            self.checking.cancel()


class Reviews:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._pending: dict[str, Pending] = {}
        self._turn = asyncio.Lock()

    def catch_up(self) -> list[ReviewChanged]:
        return [ReviewChanged(review=one.review) for one in self._pending.values()]

    async def offer(
        self,
        summary: str,
        changes: Sequence[Change],
        check: Check | None = None,
        tests: Sequence[str] = (),
        folder: Path | None = None,
        card: str | None = None,
    ) -> Review:
        """Shows the changes and writes nothing. One with an empty `before` may be for a file that is not there."""
        folder = folder or Path(file_access(self._parts).root or self._parts.project)
        files = [await self._describe(change, folder) for change in changes]
        targets = await asyncio.to_thread(lambda: [judge_target(folder, one) for one in tests[:MOST_SUGGESTED_TARGETS]])
        unique = list({one.target: one for one in targets}.values())
        review = Review(id=secrets.token_hex(8), summary=summary, files=files, check=check, targets=unique)
        pending = self._pending[review.id] = Pending(review, {change.source: change for change in changes}, folder)
        pending.card = card
        pending.applied = [Applied([pending.changes[file.path]]) for file in files if file.applied]
        pending.was_applied = {file.path for file in files if file.applied}
        self.show(pending)
        return review

    def get(self, review: str) -> Pending:
        if review not in self._pending:
            raise NotFound("These changes are no longer on offer.", "Ask for them again.")
        return self._pending[review]

    def discard(self, *reviews: str | None) -> None:
        gone = [self._pending.pop(review) for review in reviews if review and review in self._pending]
        for pending in gone:
            pending.cancel_tests.set()
            pending.stop_checking()
        if gone:
            self._parts.board.tell(ReviewsRemoved(ids=[pending.review.id for pending in gone]))

    def show(self, pending: Pending) -> None:
        if pending.review.id in self._pending:
            self._parts.board.tell(ReviewChanged(review=pending.review.model_copy(deep=True)))

    async def apply(self, review: str, paths: list[str]) -> None:
        async with self._turn:
            pending = self.get(review)
            files = [file for file in pending.review.files if file.path in paths and not file.applied]
            if not files or {file.path for file in files} != set(paths):
                raise BadInput("Choose among the files that are not applied yet.")
            pending.stop_checking()
            created = await asyncio.to_thread(create_empty, [file.path for file in files if file.is_new])
            try:
                applied = await self._parts.workspace.apply([pending.changes[file.path] for file in files])
            except Exception:
                await asyncio.to_thread(remove_created, created)
                raise
            pending.applied.append(applied)
            pending.created += created
            await self._mark(pending, files, True)

    async def undo(self, review: str) -> None:
        async with self._turn:
            pending = self.get(review)
            files = [file for file in pending.review.files if file.applied]
            if not files:
                raise BadInput("None of these changes has been applied.")
            changes = [pending.changes[file.path] for file in files]
            # The editor's own undo may have come first.
            remaining = [change for change in changes if (await self._text(change.source) or "") != change.before]
            rewrites = {path: rewrite for one in pending.applied for path, rewrite in one.files.items()}
            await self._parts.workspace.undo(Applied(remaining, files=rewrites))
            await asyncio.to_thread(remove_created, pending.created)
            pending.applied, pending.created = [], []
            await self._mark(pending, files, False)

    async def follow_texts(self, has_new_editor: bool) -> None:
        """Marks each file as applied or not, where its text has come to be just one or the other.

        An editor that has just connected may hold what an earlier backend applied.
        """
        for pending in list(self._pending.values()):
            for file in (one for one in pending.review.files if has_new_editor or one.path in pending.was_applied):
                change = pending.changes[file.path]
                async with self._turn:
                    with suppress(SilklineError):
                        if (await self._text(file.path) or "") == (change.before if file.applied else change.after):
                            file.applied = not file.applied
                            pending.was_applied.add(file.path)
                            self.show(pending)

    async def _mark(self, pending: Pending, files: list[ReviewFile], applied: bool) -> None:
        pending.was_applied |= {file.path for file in files}
        for file in files:
            file.applied = applied
        # A target may be one of these files.
        pending.review.targets = await asyncio.to_thread(
            lambda: [judge_target(pending.folder, one.target) for one in pending.review.targets]
        )
        self.show(pending)
        self._parts.board.note(f"{'Applied' if applied else 'Undone'}: {', '.join(one.diff.label for one in files)}")

    async def _describe(self, change: Change, folder: Path) -> ReviewFile:
        can_apply, is_new, applied = os.path.isabs(change.source), False, False
        with suppress(SilklineError):  # applying it will say what is wrong
            text = await self._text(change.source)  # first, since reading a cell tells its number
            is_new = text is None and not change.before and can_apply and not is_cell(change.source)
            applied = text == change.after
        diff = await asyncio.to_thread(lambda: file_diff(change, Policy(folder.resolve()).label(change.source)))
        return ReviewFile(path=change.source, diff=diff, can_apply=can_apply, is_new=is_new, applied=applied)

    async def _text(self, path: str) -> str | None:
        with suppress(NotFound):
            return await self._parts.workspace.read(path)
        return None
