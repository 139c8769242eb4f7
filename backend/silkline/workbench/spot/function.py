"""The replay of one function: getting its inputs, and running it on them."""

import asyncio
from contextlib import AbstractAsyncContextManager

from silkline.assist.spot.adviser import Advice, Adviser
from silkline.protocol import spot as s
from silkline.protocol.errors import BadInput, NotFound, SilklineError
from silkline.protocol.evidence import Environment
from silkline.protocol.runs import RunResult
from silkline.replay.spot.calls import calls_in_tests
from silkline.replay.spot.edges import edge_cases
from silkline.replay.spot.inputs import invent_inputs
from silkline.replay.spot.recorded import RecordedRun
from silkline.replay.spot.running import run_function
from silkline.replay.spot.targets import Target
from silkline.runtime.privacy import is_secret_file
from silkline.workbench.models.feature import Models
from silkline.workbench.own_kernel import kernel_of
from silkline.workbench.parts import Parts
from silkline.workbench.spot.advice import MOST_VALUE_ROUNDS, adviser_for
from silkline.workbench.spot.cursor import file_source
from silkline.workbench.spot.inputs import Case, Inputs
from silkline.workbench.spot.picking import read_target
from silkline.workbench.spot.stage import Stage
from silkline.workbench.spot.surroundings import Surroundings

THE_CODE = "the code"


class FunctionReplay:
    environment: Environment

    def __init__(self, parts: Parts, models: Models, surroundings: Surroundings, target: Target) -> None:
        self.stage = Stage(parts, target.qualname, target.path)
        self.inputs = Inputs(parts, target)
        self.texts: dict[str, str] = {}
        self._parts = parts
        self._models = models
        self._surroundings = surroundings
        self._remarks: list[str] = []

    async def run(self, may_ask_model: bool = True) -> None:
        await self._refresh()
        await (self._play() if self.inputs.are_remembered else self._start_over(may_ask_model))

    async def new_inputs(self) -> None:
        await self._refresh()
        self.stage.replay.conversation = []
        await self._start_over(may_ask_model=True)

    async def set_input(self, command: s.SetInput) -> None:
        await self.inputs.pin_input(command)
        await self.run(may_ask_model=False)

    async def set_value(self, expression: str, value: str | None) -> None:
        await self.inputs.pin_value(expression, value)
        await self.run(may_ask_model=False)

    async def show_case(self, number: int) -> None:
        self.inputs.case = self.case_at(number)
        await self.run(may_ask_model=False)

    async def describe_inputs(self, text: str) -> None:
        await self.prepare()
        inputs, replay = self.inputs, self.stage.replay
        adviser = await self._adviser()
        said = [*replay.conversation, s.SpotRemark(role="user", text=text)]
        advice = await adviser.steer(said)
        replay.conversation = [*said, s.SpotRemark(role="assistant", text=advice.words or "Done.")]
        case = inputs.case
        values = inputs.remembered.values | case.values | advice.values
        await inputs.replace(inputs.remembered.inputs | case.inputs | advice.inputs, values, adviser.name)
        await self._play_with_values(adviser, said)

    async def find_edge_cases(self) -> None:
        await self.prepare()
        inputs, target = self.inputs, self.inputs.target
        inputs.case = inputs.cases[0]
        advised: list[Advice] = []
        try:
            advised = await (await self._adviser()).edge_cases()
        except SilklineError as error:
            self._go_without(error)
        derived = [] if advised else await asyncio.to_thread(edge_cases, target, inputs.expressions(inputs.case))
        cases = [Case(one.words, one.inputs, one.values) for one in advised]
        inputs.set_cases(cases or [Case(one.title, one.inputs) for one in derived])
        if len(inputs.cases) == 1:
            raise NotFound("No edge cases were found.", "They come from the inputs that are not pinned.")
        missed = set(range(target.node.body[0].lineno, target.lines.stop))
        for number, case in enumerate(inputs.cases, 1):
            self.stage.wait_for(f"Running case {number} of {len(inputs.cases)}…")
            missed &= await self.try_case(case)
            inputs.describe(self.stage.replay)
        inputs.case = next(
            (one for one in inputs.cases if one.result and one.result.outcome != "returned"), inputs.case
        )
        self.stage.replay.unreached = (
            sorted(missed) if any(one.result and one.result.steps for one in inputs.cases) else []
        )
        await self._play()

    async def prepare(self) -> None:
        """Afterwards there are inputs for the function as it is now."""
        await self._refresh()
        if not self.inputs.are_remembered:
            await self.inputs.replace(await self._from_the_code(), {}, THE_CODE)

    async def try_case(self, case: Case) -> set[int]:
        """Runs it out of view, and gives the lines that it did not reach."""
        target = self.inputs.target
        async with self._running(case) as run:
            case.result = run.result
            lines = (await run.query("lines")).get(target.path) if run.result.steps else None
        return set(lines["missed"] if lines else target.lines)

    def case_at(self, number: int) -> Case:
        if not 0 <= number < len(self.inputs.cases):
            raise BadInput("There is no such case.")
        return self.inputs.cases[number]

    async def close(self) -> None:
        await self.stage.close()
        await self.inputs.close()

    async def _refresh(self) -> None:
        parts, old = self._parts, self.inputs.target
        self.stage.require_permission()
        self.stage.wait_for("Running…")
        buffers = await parts.host.read(None) if parts.host else {}
        self.texts = {path: text for path, text in buffers.items() if path.endswith(".py") and not is_secret_file(path)}
        if old.notebook is None:
            self.texts[old.path] = await parts.workspace.read(old.path)
        await self.inputs.follow(
            await read_target(parts.workspace, old.path, old.qualname, text=self.texts.get(old.path))
        )
        self.environment = await self._surroundings.of(old.path)
        self._remarks = []

    async def _start_over(self, may_ask_model: bool) -> None:
        inputs, plain, adviser = self.inputs, await self._from_the_code(), None
        await inputs.replace(plain, {}, THE_CODE)
        try:
            adviser = await self._adviser() if may_ask_model else None
            if adviser and any(one.name not in inputs.pinned | inputs.copied for one in inputs.target.parameters):
                await inputs.replace(plain | await adviser.inputs(), {}, adviser.name)
        except SilklineError as error:
            self._go_without(error)
            adviser = None
        result = await self._play_with_values(adviser, [])
        if adviser and result.failed_input and inputs.remembered.inputs != plain and result.error:
            self._remarks.append(f"The inputs of {adviser.name} raised {result.error.type}, so these are plainer.")
            await inputs.replace(plain, {}, THE_CODE)
            await self._play()

    async def _play_with_values(self, adviser: Adviser | None, said: list[s.SpotRemark]) -> RunResult:
        """Fakes have defaults. A model then gives them values that suit the code."""
        inputs, result = self.inputs, await self._play()
        for _ in range(MOST_VALUE_ROUNDS if adviser else 0):
            wanted = [one for one in result.invented if one.expression not in inputs.values(inputs.case)]
            if not (adviser and wanted):
                break
            self.stage.wait_for(f"Asking {adviser.name} for values…")
            try:
                values = await adviser.values(wanted, said)
            except SilklineError as error:
                self._go_without(error)
                values = {}
            if values:
                remembered = inputs.remembered
                await inputs.replace(remembered.inputs, remembered.values | values, adviser.name)
            result = await self._play()
            adviser = adviser if values else None
        return result

    async def _play(self) -> RunResult:
        inputs, replay = self.inputs, self.stage.replay
        case, sources = inputs.case, {path: file_source(path, text) for path, text in self.texts.items()}
        sources |= inputs.target.notebook.sources if inputs.target.notebook else {}
        inputs.describe(replay)
        result = case.result = await self.stage.play(self._running(case), sources)
        inputs.describe(replay)
        if replay.outcome:
            replay.outcome.notes += self._remarks
        return result

    def _running(self, case: Case) -> AbstractAsyncContextManager[RecordedRun]:
        inputs, settings = self.inputs, self._parts.settings.current
        return run_function(
            self._parts.sandbox,
            self.environment,
            inputs.target,
            inputs.expressions(case),
            inputs.values(case),
            self.texts,
            live=inputs.live,
            kernel=kernel_of(self._parts, inputs.target.path),
            project=self._parts.project,
            extra_paths=settings.spot.extra_paths,
            seconds=settings.spot.seconds,
            memory_mb=settings.check_memory_mb,
        )

    async def _from_the_code(self) -> dict[str, str]:
        target, project = self.inputs.target, self._parts.project
        return await asyncio.to_thread(lambda: invent_inputs(target, calls_in_tests(target, project)))

    async def _adviser(self) -> Adviser:
        model = await self._models.model(None)
        self.stage.wait_for(f"Asking {model.name}…")
        return await adviser_for(self._parts, model, self.inputs, self.stage)

    def _go_without(self, error: SilklineError) -> None:
        if error.code != "no_model":
            self._remarks.append(f"This was made with no model. {error.problem.message}")
