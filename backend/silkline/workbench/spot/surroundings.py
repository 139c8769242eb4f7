"""The Python and the folder in which a function is run."""

import asyncio
from contextlib import suppress
from pathlib import Path

from silkline.kernels.interpreter import describe_interpreter
from silkline.protocol.cells import is_cell, split_address
from silkline.protocol.errors import NotFound, Unavailable
from silkline.protocol.evidence import Environment
from silkline.protocol.probe import Probe
from silkline.workbench.own_kernel import kernel_of
from silkline.workbench.parts import Parts

PATIENCE_SECONDS = 10


class Surroundings:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._described: dict[Path, Environment] = {}

    async def of(self, path: str) -> Environment:
        """Those of a notebook's kernel. Else the active console's, in the file's folder if that works elsewhere."""
        if kernel := kernel_of(self._parts, path):
            return await _environment(kernel)
        file, host = Path(split_address(path)[0]), self._parts.host
        if is_cell(path) and host and await host.notebooks([str(file)]):
            raise Unavailable(f"{file.name} has no kernel, so its Python is not known.", "Start its kernel.")
        environment = await self._of_console() or await self._with_no_console(file)
        folder = Path(environment.cwd)
        is_related = file.is_relative_to(folder) and folder != Path.home()
        return environment if is_related else environment.model_copy(update={"cwd": str(file.parent)})

    async def _of_console(self) -> Environment | None:
        consoles = self._parts.consoles
        with suppress(NotFound):
            return await _environment(consoles.probe(consoles.pick(None)))
        return None

    async def _with_no_console(self, file: Path) -> Environment:
        if file.parent not in self._described:
            self._described[file.parent] = await describe_interpreter(self._parts.python, self._parts.project, file)
        return self._described[file.parent]


async def _environment(probe: Probe) -> Environment:
    try:
        return Environment.model_validate(await asyncio.wait_for(probe.ask("environment"), PATIENCE_SECONDS))
    except TimeoutError:
        raise Unavailable("The console does not say which Python it is.", "Try when it is idle.") from None
