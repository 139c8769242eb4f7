"""The project that every interface is timed on."""

from dataclasses import dataclass
from itertools import count

from tests.benchmarks.meters import wait_until_quiet
from tests.models.scripted import call

WRONG, RIGHT = '"Depth"', '"depth"'
FUNCTION = "thaw_days"
QUESTION = f"Where is {FUNCTION} used?"
SCRIPT = f"""\
import pandas as pd

import {{module}}

cores = pd.read_csv("cores.csv")
frozen = cores[cores["celsius"] < 0]
print(frozen.groupby("lake")[{WRONG}].max(), {{module}}.layer_0(2.0))
"""
LAYER = '''
def layer_{0}(depth, porosity=0.4):
    """The water held above a depth."""
    if depth < {0} / 100:
        return 0.0
    return round(sum(porosity * part for part in (depth, {0})), 2)

'''
THAW = f"""
def {FUNCTION}(warming: float):
    ice, days = 50.0, 0
    for day in range({{steps}}):
        ice += 0.1 - layer_1(day % 7) * warming / 100
        days += ice < 0
    return days
"""


@dataclass(frozen=True)
class Size:
    files: int
    functions: int
    rows: int
    passes: int

    def __str__(self):
        module = f"a module of {self.functions:,} functions"
        return f"{self.files:,} files, {module}, {self.rows:,} rows, a loop of {self.passes:,}"


SIZES = {"small": Size(10, 10, 200, 20), "large": Size(3000, 1000, 100_000, 5000)}


class Study:
    def __init__(self, folder, size, model):
        self.folder, self.size, self._model, self._numbers = folder, size, model, count()
        self.module, wanted = folder / f"ice_{size}.py", SIZES[size]
        self.module.write_text("".join(map(LAYER.format, range(wanted.functions))) + THAW.format(steps=wanted.passes))
        rows = (f"lake {row % 11},{row % 90}.5,{row % 13 - 8}\n" for row in range(wanted.rows))
        (folder / "cores.csv").write_text("lake,depth,celsius\n" + "".join(rows))
        for number in range(wanted.files):
            file = folder / f"season_{number // 60}" / f"site_{number}.py"
            file.parent.mkdir(exist_ok=True)
            file.write_text(LAYER.format(number))
        wait_until_quiet()

    def next_round(self):
        """A new script fails each time, so that no earlier check can answer."""
        number = next(self._numbers)
        self.script = self.folder / f"survey_{self.size}_{number}.py"
        self.script.write_text(SCRIPT.format(module=self.module.stem))
        self.answer = f"Only in its own module, as of {self.script.stem.replace('_', ' ')}."
        return self

    def prepare_answer(self):
        """The model searches the project once, and then answers."""
        self._model.say(call("search_project", pattern=FUNCTION), self.answer)

    @property
    def is_fixed(self):
        return RIGHT in self.script.read_text()
