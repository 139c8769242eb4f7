"""The place in a recording that is being looked at, and the ways to move it."""

import asyncio
import os
from typing import Any, assert_never

from silkline.protocol import spot as s
from silkline.protocol.errors import BadInput, NotFound
from silkline.protocol.evidence import Source
from silkline.protocol.recording import LineValue, StackEntry, StepState, Variable, Watch
from silkline.replay.spot.recorded import RecordedRun
from silkline.runtime.sources import read_source
from silkline.workbench.spot.presenting import failure_of, inline_values

LINES_AROUND = 60


class Cursor:
    moment: s.Moment

    def __init__(self, run: RecordedRun, outcome: s.SpotOutcome, sources: dict[str, Source]) -> None:
        self.run = run
        self.sources = sources
        self.watches: list[s.Watched] = []
        self._outcome = outcome

    @classmethod
    async def open(cls, run: RecordedRun, outcome: s.SpotOutcome, known: dict[str, Source]) -> "Cursor":
        """`known` has the texts that the run was given. The others are read now, before they can change."""
        names = await run.query("lines")
        sources = await asyncio.to_thread(lambda: {name: known.get(name) or _from_disk(name) for name in names})
        cursor = cls(run, outcome, sources)
        await cursor._go(outcome.failing_step or outcome.first_step)
        return cursor

    @property
    def frame(self) -> StackEntry:
        return self.moment.state.stack[self.moment.depth]

    def place(self) -> s.EditorPlace | None:
        path, state = self.sources[self.frame.source].path, self.moment.state
        failed = state.step == self._outcome.failing_step
        values = inline_values(state) | ({self.frame.line: failure_of(self._outcome)} if failed else {})
        return s.EditorPlace(path=path, line=self.frame.line, values=values, failed=failed) if path else None

    async def carry_out(self, command: s.SteppingCommand) -> s.SpotReply:
        step, depth = self.moment.state.step, self.moment.depth
        match command:
            case s.StepReplay(how="start"):
                await self._go(self._outcome.first_step)
            case s.StepReplay(how="end"):
                await self._go(self._outcome.last_step)
            case s.StepReplay():
                start = self.frame.step if depth and command.how not in ("forward", "back") else step
                await self._go(await self.run.query("move", step=start, how=command.how))
            case s.SeekStep():
                await self._go(command.step, command.depth)
            case s.SeekLine():
                await self._go(await self._next_hit(command))
            case s.SeekPass():
                start = self.frame.step if depth else step
                found = await self.run.query("loop_pass", step=start, line=command.line, number=command.number)
                await self._go(_found(found, f"No loop on line {command.line} has made a pass by this step."))
            case s.SeekOrigin():
                found = await self.run.query("origin", expression=command.expression, step=step, depth=depth)
                await self._go(_found(found, f"`{command.expression}` got its value before the recording starts."))
            case s.ReadValue():
                return s.SpotReply(value=await self._value(command))
            case s.ReadParts():
                parts = await self.run.query("parts", expression=command.expression, step=step, depth=depth)
                return s.SpotReply(parts=[Variable.model_validate(one) for one in parts])
            case s.SetWatches():
                await self.watch(command.expressions)
            case _:
                assert_never(command)
        return s.SpotReply()

    async def watch(self, expressions: list[str]) -> None:
        """A watch stays with the call in which it was added."""
        known = {one.expression: one for one in self.watches}
        wanted = dict.fromkeys(one.strip() for one in expressions)
        self.watches = [known.get(expression) or await self._watched(expression) for expression in wanted]

    async def _watched(self, expression: str) -> s.Watched:
        try:
            for step in self.frame.step, None:
                watch = Watch.model_validate(await self.run.query("watch", expression=expression, step=step))
                if watch.changes:
                    break
        except BadInput as refusal:
            return s.Watched(expression=expression, watch=Watch(changes=[]), problem=str(refusal))
        return s.Watched(expression=expression, watch=watch)

    async def _go(self, step: int, depth: int = 0) -> None:
        step = min(step, self._outcome.last_step)
        state = StepState.model_validate(await self.run.query("state", step=step, depth=depth))
        state.lines = {line: values for line, values in state.lines.items() if not _defines_code(values)}
        depth = min(depth, len(state.stack) - 1)
        for entry in state.stack:
            entry.label = self.sources[entry.source].label
        frame = state.stack[depth]
        source = self.sources[frame.source]
        first = max(frame.first_line, frame.line - LINES_AROUND)
        code = source.text.split("\n")[first - 1 : min(frame.last_line, frame.line + LINES_AROUND)]
        self.moment = s.Moment(state=state, depth=depth, label=source.label, first_line=first, code=code)

    async def _next_hit(self, command: s.SeekLine) -> int:
        # A cell that the kernel ran has a name of its own.
        named = (name for name in [self.frame.source, *self.sources] if self.sources[name].path == command.path)
        source = next(named, command.path) if command.path else self.frame.source
        place = {"source": source, "line": command.line, "backward": command.backward}
        ask = self.run.query
        if hit := await ask("next_hit", step=self.moment.state.step, **place):
            return int(hit)
        # Going round: the hit at the very start is found only by looking back from the second step.
        first, end = self._outcome.first_step, self._outcome.steps + 1
        at_start = not command.backward and await ask("next_hit", step=first + 1, **place | {"backward": True})
        hit = at_start or await ask("next_hit", step=end if command.backward else first, **place)
        return _found(hit, f"Line {command.line} did not run.")

    async def _value(self, command: s.ReadValue) -> str | None:
        state, line = self.moment.state, command.line
        depths = [self.moment.depth, *range(len(state.stack))]
        for depth, frame in ((depth, state.stack[depth]) for depth in depths):
            is_there = self.sources[frame.source].path == command.path
            if line is None or (is_there and frame.first_line <= line <= frame.last_line):
                try:
                    found = await self.run.query("value", expression=command.expression, step=state.step, depth=depth)
                except BadInput:  # the pointer can be over anything
                    return None
                return found and f"{found['text']}{' (may have changed)' * found['may_have_changed']}"
        return None


def file_source(path: str, text: str) -> Source:
    return Source(name=path, label=os.path.basename(path), text=text, path=path)


def _from_disk(name: str) -> Source:
    return file_source(name, read_source(name)) if os.path.isabs(name) else Source(name=name, label=name, text="")


def _defines_code(values: list[LineValue]) -> bool:
    """Beside an import or a definition, its value would only repeat the line."""
    return all(one.text.startswith(("module ", "function ", "class ")) for one in values)


def _found(step: Any, otherwise: str) -> int:
    if step is None:
        raise NotFound(otherwise)
    return int(step)
