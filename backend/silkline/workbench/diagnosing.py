"""Diagnoses a failure off the event loop, with the live Python at hand for the rules' questions."""

import asyncio
import logging
import tokenize
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from silkline.diagnose.engine import Result, diagnose
from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Evidence
from silkline.protocol.probe import Probe
from silkline.protocol.remote import mark_remote
from silkline.runtime.sources import LARGEST_SOURCE

ANSWER_SECONDS = 3
log = logging.getLogger(__name__)


async def investigate(evidence: Evidence, probe: Probe | None) -> Result:
    loop = asyncio.get_running_loop()

    async def answer(op: str, arguments: dict[str, Any]) -> Any:
        nonlocal probe
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await probe.ask(op, failure=evidence.id, **arguments) if probe else None
        except Unavailable as error:
            log.info("No answer to %s %s: %s", op, arguments, error)
        except TimeoutError:
            probe = None  # it is stuck, and every further question would wait as long
        return None

    def ask(op: str, **arguments: Any) -> Any:
        return asyncio.run_coroutine_threadsafe(answer(op, arguments), loop).result(2 * ANSWER_SECONDS)

    return await asyncio.to_thread(diagnose, evidence, ask)


def read_paste(text: str, folder: Path) -> Evidence:
    """A file that the traceback names is looked for at that path, then by its name alone in `folder`."""
    from silkline.diagnose.paste import read_traceback

    def read_file(name: str) -> tuple[str, str] | None:
        # Even looking at a network path such as \\host\share would contact that host.
        as_named = [] if name.startswith(("\\\\", "//")) else [name]
        for candidate in (*as_named, PureWindowsPath(name).name):
            with suppress(OSError, SyntaxError, ValueError, RuntimeError):
                path = folder / Path(candidate).expanduser()
                if path.suffix in (".py", ".pyw") and path.is_file() and path.stat().st_size <= LARGEST_SOURCE:
                    with tokenize.open(path) as file:
                        return str(path.absolute()), file.read()
        return None

    return read_traceback(text, read_file)


def read_remote_traceback(text: str) -> Evidence:
    from silkline.diagnose.paste import read_traceback

    evidence = read_traceback(text, lambda name: None)
    mark_remote(evidence)
    return evidence
