"""The commands of the Errors view."""

import asyncio
from typing import Any, assert_never

from silkline.diagnose.engine import all_rules
from silkline.protocol import messages as m
from silkline.protocol.errors import BadInput, Refused, SilklineError, Unavailable
from silkline.workbench.diagnosing import read_paste
from silkline.workbench.environment import describe_console
from silkline.workbench.example import Example
from silkline.workbench.jumping import jump
from silkline.workbench.parts import Parts


class Errors:
    commands: Any = m.ErrorsCommand

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.example = Example(parts.python, parts.fixing)

    async def start(self) -> None:
        parts, loop = self._parts, asyncio.get_running_loop()
        parts.settings.on_notice = lambda notice: loop.call_soon_threadsafe(self._tell_of_settings, notice)
        if parts.settings.notice:
            parts.board.note(parts.settings.notice, failed=True)
        layer, mended, _ = await asyncio.gather(
            asyncio.to_thread(lambda: parts.sandbox.layer),
            asyncio.to_thread(parts.workspace.recover),
            asyncio.to_thread(all_rules),
        )
        parts.board.set_status(layer=layer)
        self.show_settings()
        if mended:
            parts.board.note(" ".join(mended), failed=True)

    def catch_up(self) -> list[m.ServerMessage]:
        return []  # the board's snapshot holds the cards

    async def carry_out(self, command: m.ErrorsCommand) -> dict[str, Any]:
        parts = self._parts
        match command:
            case m.CheckFixes():
                await parts.fixing.check(command.card, command.consent)
            case m.StopCheck():
                parts.board.entry(command.card).stop()
            case m.ApplyFix():
                await (self._apply_and_run if command.run else parts.fixing.apply)(command.card, command.fix)
            case m.UndoFix():
                await parts.fixing.undo(command.card, command.fix)
            case m.GoOn():
                return {"card": await parts.fixing.go_on(command.card, command.fix, command.consent)}
            case m.Dismiss():
                parts.board.remove(command.cards)
            case m.Jump():
                entry = parts.board.entry(command.card)
                await parts.fixing.find_cells(entry)
                return {"excerpt": await jump(entry, command.location, parts.host, parts.workspace)}
            case m.ExplainPaste():
                evidence = await asyncio.to_thread(read_paste, command.text, parts.project)
                return {"card": await parts.fixing.report("Pasted", evidence, None)}
            case m.RunExample():
                return {"card": await self.example.run()}
            case m.ListKernels():
                return {"kernels": await parts.consoles.running()}
            case m.AttachKernel():
                await parts.consoles.attach(command.kernel)
            case m.DetachKernel():
                parts.consoles.detach(command.console)
            case m.DescribeConsole():
                return {"environment": await describe_console(parts.consoles.probe(command.console))}
            case m.ChangeSettings():
                await self._change_settings(command)
            case _:
                assert_never(command)
        return {}

    async def close(self) -> None:
        self.example.close()

    def show_settings(self) -> None:
        settings, board = self._parts.settings.current, self._parts.board
        allowed = any(self._parts.project.is_relative_to(one) for one in settings.auto_check_projects)
        board.set_status(
            auto_check=allowed, require_os_sandbox=settings.require_os_sandbox, tour_seen=settings.tour_seen
        )

    def _tell_of_settings(self, notice: str) -> None:
        self._parts.board.note(notice, failed=True)
        self.show_settings()

    async def _apply_and_run(self, card: str, fix: str) -> None:
        host, cells = self._parts.host, self._parts.board.entry(card).offer(fix).runs
        if not (host and cells):
            raise BadInput("There is no open notebook to run this fix in.", "Apply it, and run the code yourself.")
        await self._parts.fixing.apply(card, fix)
        try:
            for cell in cells:
                await host.run_cell(cell)
        except SilklineError as error:
            raise Unavailable("The fix is applied, but its cells were not all run.", error.problem.message) from error

    async def _change_settings(self, command: m.ChangeSettings) -> None:
        store, project = self._parts.settings, self._parts.project
        fields: dict[str, Any] = command.model_dump(include={"require_os_sandbox", "tour_seen"}, exclude_none=True)
        if command.auto_check and self._parts.sandbox.layer == "guard":
            raise Refused("Fixes are checked without a click only where an OS sandbox works.")
        if command.auto_check is not None:
            others = [one for one in store.current.auto_check_projects if not project.is_relative_to(one)]
            fields["auto_check_projects"] = others + [str(project)] * command.auto_check
        await asyncio.to_thread(store.update, **fields)
        self.show_settings()
