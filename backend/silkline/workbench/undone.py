"""Keeps "Applied" true on cards and reviews when the editor's own undo or redo changes the text."""

import asyncio
import time
from contextlib import suppress

from silkline.protocol.errors import SilklineError
from silkline.workbench.board import Entry, Offer
from silkline.workbench.chat.reviews import Reviews
from silkline.workbench.host import Host
from silkline.workbench.parts import Parts
from silkline.workspace.workspace import Applied

LOOK_SECONDS = 1.0
REST_PER_LOOK = 50  # long files are looked at less often, so that the editor hardly notices


class Undone:
    """Editors tell of no keystroke, so the few texts that Silkline has changed are asked for while a panel is open."""

    def __init__(self, parts: Parts, reviews: Reviews) -> None:
        self._parts, self._reviews = parts, reviews
        self._made: dict[str, Applied] = {}  # by the fix's id; kept after an undo, for a redo
        self._host: Host | None = None

    async def follow(self) -> None:
        took = 0.0
        while True:
            await asyncio.sleep(max(LOOK_SECONDS, min(REST_PER_LOOK * took, 30)))
            began = time.monotonic()
            if self._parts.panels:
                await self._look()
            took = time.monotonic() - began

    async def _look(self) -> None:
        offers = [(entry, *item) for entry in self._parts.board.entries.values() for item in entry.offers.items()]
        self._made = {fix: made for _, fix, offer in offers if (made := offer.applied or self._made.get(fix))}
        for entry, fix, offer in offers:
            if fix in self._made:
                with suppress(SilklineError):  # a text that cannot be read says nothing
                    await self._follow_fix(entry, offer, self._made[fix])
        last, self._host = self._host, self._parts.host
        await self._reviews.follow_texts(has_new_editor=self._host is not last)

    async def _follow_fix(self, entry: Entry, offer: Offer, made: Applied) -> None:
        was = offer.applied
        texts = [await self._parts.workspace.read(change.source) for change in made.changes]
        if offer.applied is was and texts == [change.before if was else change.after for change in made.changes]:
            offer.applied = None if was else made
            self._parts.board.show(entry)
