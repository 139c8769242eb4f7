"""Sets a model up to advise on one function's inputs."""

import asyncio

from silkline.assist.spot.adviser import Adviser
from silkline.assist.spot.briefing import Subject
from silkline.protocol.conversation import LanguageModel
from silkline.replay.spot.calls import calls_in_tests
from silkline.replay.spot.notebooks import as_script
from silkline.replay.spot.targets import Target
from silkline.workbench.parts import Parts
from silkline.workbench.spot.inputs import Inputs
from silkline.workbench.spot.stage import Stage
from silkline.workbench.tooling.context import make_context
from silkline.workspace.policy import Policy

MOST_VALUE_ROUNDS = 2  # a value can lead the run to further fakes


def subject_of(target: Target) -> Subject:
    text, lines = as_script(target)
    return Subject(str(target.file), text, target.qualname, lines, [one.name for one in target.parameters])


async def subject_in_project(target: Target, policy: Policy) -> Subject:
    subject = subject_of(target)
    if policy.enabled and policy.root:
        subject.calls = await asyncio.to_thread(calls_in_tests, target, policy.root)
    return subject


async def adviser_for(parts: Parts, model: LanguageModel, inputs: Inputs, stage: Stage) -> Adviser:
    context, case = make_context(parts, None, model.may_see_values), inputs.case
    subject = await subject_in_project(inputs.target, context.policy)
    subject.inputs = inputs.expressions(case)
    subject.fixed = [*inputs.pinned, *inputs.copied]
    subject.invented = case.result.invented if case.result else []
    stage.replay.lookups = []

    def looked_up(line: str) -> None:
        stage.replay.lookups.append(line)
        stage.show()

    return Adviser(model, subject, context, looked_up if parts.settings.current.spot.dig_deep else None)
