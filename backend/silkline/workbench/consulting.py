"""Asks a model to fix an error, for front doors that have no panel."""

import secrets
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from silkline.diagnose.engine import Candidate, Result
from silkline.protocol.agent import Emit, Proposal, Turn, TurnResult
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.evidence import Evidence
from silkline.protocol.probe import Probe
from silkline.workbench.asking import ask
from silkline.workbench.board import Entry
from silkline.workbench.parts import Parts
from silkline.workbench.presenting import make_card
from silkline.workbench.search import Attempt


@asynccontextmanager
async def parts_for(home: Path, folder: Path) -> AsyncIterator[Parts]:
    parts = Parts.assemble(home, folder, sys.executable)
    try:
        yield parts
    finally:
        await parts.close()


async def fix_with_model(
    parts: Parts, model: LanguageModel, evidence: Evidence, found: Result, probe: Probe | None, turn: Turn, emit: Emit
) -> TurnResult:
    card = make_card(secrets.token_hex(6), "Terminal", time.time(), evidence, found)
    parts.board.add(Entry(card, evidence, found, probe, repeats=card.id, first=evidence))
    about = {"action": "fix_error", "mode": "debugging", "card": card.id}
    return await ask(parts, model, turn.model_copy(update=about), emit)


def with_proposal(attempts: list[Attempt], proposal: Proposal | None, model: str) -> list[Attempt]:
    """A model's fix always needs the user's choice: code that runs to its end can still mean something else."""
    if proposal is None:
        return attempts
    choice = f"{model} wrote this, so read it before you use it. {proposal.check.choice}".strip()
    attempt = Attempt(Candidate(proposal.summary, proposal.changes, choice), proposal.check)
    return sorted([*attempts, attempt], key=lambda one: one.check.status != "verified")
