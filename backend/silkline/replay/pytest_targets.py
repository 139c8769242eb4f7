"""Which of a model's suggested pytest targets may be run: existing test files and folders of the project."""

import os
from pathlib import Path

from silkline.protocol.errors import BadInput, SilklineError
from silkline.protocol.review import PytestTarget
from silkline.workspace.policy import Policy

_LIKE = "Name one such as tests, tests/test_load.py or tests/test_load.py::test_empty."


def judge_target(folder: Path, target: str) -> PytestTarget:
    try:
        return PytestTarget(target=valid_target(folder, target))
    except SilklineError as error:
        return PytestTarget(target=target, problem=error.problem.message)


def valid_target(folder: Path, target: str) -> str:
    """The target with its path relative to the folder. Raises where it must not be run."""
    name, mark, test = target.strip().partition("::")
    if not name or not target.isprintable():
        raise BadInput(f"{target!r} is not the name of a test.", _LIKE)
    policy = Policy(folder.resolve())
    if name.endswith(".py"):
        path = policy.locate(name)
        is_test = os.path.isfile(path) and (path.match("test_*.py") or path.match("*_test.py"))
    else:
        path = policy.locate(name, folder=True)
        is_test = not mark and os.path.isdir(path)
    relative = policy.label(path)
    # Pytest reads "-" as the start of an option, and "@" as that of a file of options.
    if not is_test or relative.startswith(("-", "@")):
        raise BadInput(f"{target} is not a test file or folder in the project.", _LIKE)
    return relative + mark + test
