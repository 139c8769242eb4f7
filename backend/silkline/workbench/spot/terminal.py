"""A model's inputs and fake values for `silkline spot`, which has no panel."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

from silkline.assist.spot.adviser import Adviser
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import SilklineError
from silkline.replay.spot.recorded import RecordedRun
from silkline.replay.spot.targets import Target
from silkline.store.home import silkline_home
from silkline.workbench.consulting import parts_for
from silkline.workbench.spot.advice import MOST_VALUE_ROUNDS, subject_in_project
from silkline.workbench.tooling.context import make_context

# From the model's inputs and its values for fakes.
Running = Callable[[dict[str, str], dict[str, str]], AbstractAsyncContextManager[RecordedRun]]


@asynccontextmanager
async def advised_run(
    model: LanguageModel, target: Target, given: dict[str, str], running: Running, warn: Callable[[str], None]
) -> AsyncIterator[RecordedRun]:
    """A parameter that is given, or has a default, is not the model's to choose."""
    async with parts_for(silkline_home(), Path.cwd()) as parts:
        context = make_context(parts, None, model.may_see_values)
        subject = await subject_in_project(target, context.policy)
        subject.fixed = [one.name for one in target.parameters if one.default is not None or one.name in given]
        adviser = Adviser(model, subject, context, None)
        inputs = await adviser.inputs() if subject.open_parameters else {}
        values: dict[str, str] = {}
        for rounds_left in reversed(range(MOST_VALUE_ROUNDS + 1)):
            async with running(inputs, values) as run:
                wanted = [one for one in run.result.invented if rounds_left and one.expression not in values]
                try:
                    more = await adviser.values(wanted, [])
                except SilklineError as error:
                    warn(f"Some fakes keep their default values. {error.problem.message}")
                    more = {}
                if not more:
                    yield run
                    return
            values |= more
