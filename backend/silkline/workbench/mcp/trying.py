"""An agent's runs in the sandbox. Its latest run of a function stays open for questions."""

import asyncio
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from dataclasses import dataclass, replace

from silkline.assist.edits.draft import Document
from silkline.assist.tools import trying as t
from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.tool import page_end
from silkline.protocol.cells import is_notebook
from silkline.protocol.errors import NotFound, Refused
from silkline.protocol.evidence import Environment, Evidence
from silkline.replay.cells import in_order_run
from silkline.replay.spot.calls import calls_in_tests
from silkline.replay.spot.edges import edge_cases
from silkline.replay.spot.inputs import invent_inputs
from silkline.replay.spot.recorded import RecordedRun
from silkline.replay.spot.running import run_function
from silkline.replay.spot.targets import Target
from silkline.workbench.asking import check_proposal
from silkline.workbench.mcp.clients import Approve
from silkline.workbench.mcp.editing import drafted, shown_diffs
from silkline.workbench.own_kernel import kernel_of
from silkline.workbench.parts import Parts
from silkline.workbench.permission import has_standing_permission, may_check_unasked, require_permission
from silkline.workbench.spot.picking import read_target
from silkline.workbench.spot.surroundings import Surroundings
from silkline.workspace.diff import file_diff

NO_SANDBOX = "No OS sandbox works here. Only Silkline's own guard holds back what the code writes and sends."


@dataclass(frozen=True)
class Trial:
    target: Target
    environment: Environment
    texts: dict[str, str]
    inputs: dict[str, str]
    values: dict[str, str]

    def __str__(self) -> str:
        """All of the agent's code that would be run."""
        inputs = ", ".join(f"{name}={expression}" for name, expression in self.inputs.items())
        return "\n".join([f"{self.target.qualname}({inputs})", *(f"  {k} gives {v}" for k, v in self.values.items())])


class Trying:
    def __init__(self, parts: Parts, approve: Approve) -> None:
        self.recording: RecordedRun | None = None
        self._parts = parts
        self._approve = approve
        self._surroundings = Surroundings(parts)
        self._latest: t.Calling | None = None
        self._kept = AsyncExitStack()

    async def verify_fix(self, context: ToolContext, given: t.Verifying) -> t.Verdict:
        parts, failure = self._parts, context.failure(given.error_id, given.shell_id)
        changes, labels = await drafted(context, given.edits, _documents(context, failure.evidence))
        if not may_check_unasked(parts.sandbox.layer, parts.settings.current, failure.evidence):
            diffs = await asyncio.to_thread(lambda: [file_diff(one, labels[one.source]) for one in changes])
            await self._ask("try this fix", diffs=diffs)
        check = await check_proposal(parts, failure.card.id, changes, consent=True)
        diff = await shown_diffs(context, changes, labels, given.edits)
        return t.Verdict(error_id=failure.card.id, check=check, diff=diff)

    async def run_function(self, context: ToolContext, given: t.Calling) -> t.Ran:
        trial = await self._prepare(context, given)
        await self._permit(context, [trial])
        async with AsyncExitStack() as lifetime:
            run = await lifetime.enter_async_context(self._running(trial))
            earlier, self._kept, self.recording, self._latest = self._kept, lifetime.pop_all(), run, given
        await earlier.aclose()
        return t.Ran(inputs=trial.inputs, **run.result.model_dump())

    async def answer_value(self, context: ToolContext, given: t.Answering) -> t.Ran:
        if (latest := self._latest) is None:
            raise NotFound("You have not run a function yet.", "Call run_function, which takes `values` too.")
        known = [
            *latest.values,
            *(one.expression for one in (self.recording.result.invented if self.recording else [])),
        ]
        if not any(given.expression in one for one in known):
            advice = "Copy an expression from `invented`, or call run_function with `values`."
            raise NotFound(f"The last run invented nothing for {given.expression[:200]}.", advice)
        values = latest.values | {given.expression: given.value}
        return await self.run_function(context, latest.model_copy(update={"values": values}))

    async def find_edge_cases(self, context: ToolContext, given: t.SeekingEdges) -> t.Edges:
        typical = await self._prepare(context, given)
        target, end = typical.target, given.offset + t.CASES_PER_PAGE
        derived = [] if given.cases else await asyncio.to_thread(edge_cases, target, typical.inputs)
        cases = [t.Case(title="Typical inputs"), *given.cases, *(t.Case(**one.model_dump()) for one in derived)]
        trials = [
            (one.title, replace(typical, inputs=typical.inputs | one.inputs, values=typical.values | one.values))
            for one in cases[given.offset : end]
        ]
        await self._permit(context, [trial for _, trial in trials])
        results, missed = [], set(range(target.node.body[0].lineno, target.lines.stop))
        for title, trial in trials:
            async with self._running(trial) as run:
                results.append(t.RanCase(title=title, inputs=trial.inputs, **run.result.model_dump()))
                if run.result.steps and (lines := (await run.query("lines")).get(target.path)):
                    missed &= set(lines["missed"])
        return t.Edges(cases=results, unreached_lines=sorted(missed), **page_end(end, len(cases)))

    async def close(self) -> None:
        await self._kept.aclose()

    async def _prepare(self, context: ToolContext, given: t.Calling) -> Trial:
        if is_notebook(given.path):
            path, text = str(context.policy.notebook(given.path)), None
        else:
            path, text = await context.read(given.path)
        target = await read_target(self._parts.workspace, path, given.function, text=text)
        invented = await asyncio.to_thread(lambda: invent_inputs(target, calls_in_tests(target, self._parts.project)))
        environment = await self._surroundings.of(target.path)
        code = {name: text for name, text in (await context.buffers()).items() if name.endswith((".py", ".pyw"))}
        return Trial(target, environment, code, invented | given.inputs, given.values)

    async def _permit(self, context: ToolContext, trials: list[Trial]) -> None:
        parts = self._parts
        for path in {str(trial.target.file) for trial in trials}:
            if not has_standing_permission(parts.sandbox.layer, parts.settings.current, path):
                await self._ask(f"run this from `{context.policy.label(path)}`", code="\n".join(map(str, trials)))

    async def _ask(self, wish: str, **shown: object) -> None:
        layer = self._parts.sandbox.layer
        require_permission(layer, self._parts.settings.current, consent=True)  # the approval is that consent
        note = NO_SANDBOX if layer == "guard" else "It runs in the sandbox, and changes nothing."
        await self._approve("sandbox", wish, note=note, **shown)

    def _running(self, trial: Trial) -> AbstractAsyncContextManager[RecordedRun]:
        parts, settings = self._parts, self._parts.settings.current
        return run_function(
            parts.sandbox,
            trial.environment,
            trial.target,
            trial.inputs,
            trial.values,
            trial.texts,
            kernel=kernel_of(parts, trial.target.path),
            project=parts.project,
            extra_paths=settings.spot.extra_paths,
            seconds=settings.spot.seconds,
            memory_mb=settings.check_memory_mb,
        )


def _documents(context: ToolContext, evidence: Evidence) -> list[Document]:
    """The failing code as it ran."""
    policy, documents = context.policy, {}
    for source in in_order_run(evidence):
        with suppress(Refused):
            if source.address:
                policy.require_showable(source.address)
            label = policy.label(source.address or source.label)
            documents[label] = Document(source.cell or source.name, label, source.own_text)
    return list(documents.values())
