"""Turns one side of a plan into a job for the sandbox."""

import re

from silkline.protocol.evidence import Environment, Run
from silkline.replay.libraries import worth_preloading
from silkline.replay.plans import Plan
from silkline.replay.versions import Side, Versions
from silkline.runtime.boot import PACKAGE
from silkline.sandbox.job import Code, Job

_CHANCE = re.compile(r"rand|sample|shuffle|split")
_NUMPY_SEEDING = (
    "import numpy.random as r, random; r.seed(0)"
    "; r.bit_generator.randbits = random.Random(0).getrandbits"  # where default_rng() gets its seed
)
_SEEDING = {
    "random": "import random; random.seed(0)",
    "torch": "import torch; torch.manual_seed(0)",
    **dict.fromkeys(["numpy", "pandas", "scipy", "sklearn"], _NUMPY_SEEDING),
}


class Jobs:
    def __init__(self, run: Run, environment: Environment, seconds: float, memory_mb: int) -> None:
        self._run = run
        self._environment = environment
        self._seconds = seconds
        self._memory_mb = memory_mb

    def make(self, plan: Plan, side: Side, versions: Versions, libraries: list[str]) -> Job:
        imports = worth_preloading(libraries)
        if plan.capture and not imports:  # they were imported by code that we did not see
            imports = [name for name in plan.capture.modules if name in self._environment.packages]
        folder = (plan.whole_script and self._run.folder) or self._environment.cwd
        return Job(
            self._environment.model_copy(update={"cwd": folder}),
            pieces=_seeding(versions, libraries + imports) + _renumbering(plan, side, versions) + plan.pieces[side],
            texts=versions.texts(side),
            argv=self._run.argv,
            main_file=versions.sources[side][self._run.passage.source].path,
            state=plan.capture.path if plan.capture else None,
            imports=imports,
            interactive=self._run.kind == "cell",
            seconds=self._seconds,
            memory_mb=self._memory_mb,
        )


def _renumbering(plan: Plan, side: Side, versions: Versions) -> list[Code]:
    """Captured functions carry the line numbers that they were compiled with."""
    texts = versions.texts(side)
    capture = f"__import__('sys').modules['{PACKAGE}.capture']"
    shifts = [(name, source.shifts) for name, source in versions.sources[side].items() if name in texts]
    shifts += [(source, versions.shifts(source, side)) for source in versions.changed]
    return [
        Code("<silkline>", f"{capture}.renumber({source!r}, {moves!r})\n")
        for source, moves in shifts
        if plan.capture and any(shift for _, shift in moves)
    ]


def _seeding(versions: Versions, imports: list[str]) -> list[Code]:
    """Both runs must draw the same random numbers, or a wrong fix could pass by luck."""
    if not any(_CHANCE.search(source.text) for source in versions.sources["before"].values()):
        return []
    lines = {_SEEDING[top] for name in imports if (top := name.partition(".")[0]) in _SEEDING}
    return [Code("<silkline>", f"exec({line!r}, {{}})\n", tolerant=True) for line in sorted(lines)]
