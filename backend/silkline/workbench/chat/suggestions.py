"""What `@` can attach: the console's variables and the project's files."""

import asyncio
from contextlib import suppress
from itertools import islice

from silkline.assist.tools.context import ToolContext
from silkline.protocol.cells import is_notebook
from silkline.protocol.chat import Attached, Suggestion
from silkline.protocol.errors import SilklineError
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.context import make_context
from silkline.workspace.policy import Policy
from silkline.workspace.tree import walk

MOST_SUGGESTIONS = 20
MOST_VARIABLES = 500
MOST_FILES = 20_000
CONSOLE_SECONDS = 1  # a busy console must not hold up the files


async def suggest(parts: Parts, console: str | None, typed: str) -> list[Suggestion]:
    """Names that start with what was typed come before those that only hold it."""
    context, wanted = make_context(parts, console, may_see_values=True), typed.casefold()
    variables, files = await asyncio.gather(
        _variables(context, wanted), asyncio.to_thread(_files, context.policy, wanted)
    )
    found = variables + [Suggestion(attached=Attached(kind="file", name=name)) for name in files]
    if not wanted:
        del found[MOST_SUGGESTIONS // 2 : len(variables)]  # room for both kinds
    return sorted(found, key=lambda one: _is_weak(one.attached.name, wanted))[:MOST_SUGGESTIONS]


async def _variables(context: ToolContext, wanted: str) -> list[Suggestion]:
    with suppress(SilklineError, TimeoutError):
        asking = context.console().ask("variables", offset=0, limit=MOST_VARIABLES)
        return [
            Suggestion(attached=Attached(kind="variable", name=one["name"]), detail=one["value"]["type"])
            for one in (await asyncio.wait_for(asking, CONSOLE_SECONDS))["variables"]
            if wanted in one["name"].casefold()
        ]
    return []


def _files(policy: Policy, wanted: str) -> list[str]:
    found = []
    with suppress(SilklineError):  # there is no folder to offer files from, or access is off
        for label, _ in islice(walk(policy), MOST_FILES):
            if wanted in label.casefold() and (policy.shows_text(label.rpartition("/")[2]) or is_notebook(label)):
                found.append(label)
    return sorted(found, key=lambda label: (_is_weak(label, wanted), label.count("/")))[:MOST_SUGGESTIONS]


def _is_weak(name: str, wanted: str) -> bool:
    return not any(one.casefold().startswith(wanted) for one in (name, name.rpartition("/")[2]))
