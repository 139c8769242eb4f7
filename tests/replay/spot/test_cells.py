"""Functions in a notebook's cells, with no kernel."""

import pytest

from silkline.protocol.cells import Cell, cell_address
from silkline.protocol.errors import BadInput, NotFound
from silkline.replay.spot.inputs import invent_inputs
from silkline.replay.spot.notebooks import as_script, find_in_cells
from silkline.replay.spot.running import run_function
from silkline.workspace.notebooks.naming import remember_order
from tests.sandbox.bench import LIBRARY_PATH

pytestmark = pytest.mark.asyncio(loop_scope="module")

SLOW = "while True: pass"


def find(folder, texts, name="f", cell=None):
    """Cells are counted from 1."""
    path, cells = str(folder / "my study.ipynb"), [Cell(id=f"c{n}", text=text) for n, text in enumerate(texts, 1)]
    remember_order(path, cells)
    return find_in_cells(cell_address(path, f"c{cell}") if cell else path, cells, name)


async def run(project, texts, name="f", cell=None):
    target = find(project.folder, texts, name, cell)
    async with run_function(project.sandbox, project.environment(LIBRARY_PATH), target, invent_inputs(target)) as run:
        return run.result


CASES = {
    "imports, helpers and constants": (
        [
            "import math\nfrom beside import two",
            "N = 8",
            SLOW,
            "def g(): return two * N",
            "def f(): return math.sqrt(g())",
        ],
        "4.0",
    ),
    "magics": (
        [
            "%matplotlib inline\n!pip install \\\n  this\nfiles = !ls\nlen?\n%time N = 3",
            '%%bash\necho "it\'s"',
            "%%writefile other.py\nN = 9",
            "\n%%time\nM = (10\n% 4)\ndef f():\n    display(N)\n    return N + M",
        ],
        "5",
    ),
    "await": (["import asyncio\nN = await asyncio.sleep(0, 4)", "await never()", "async def f(): return N"], "4"),
    "a syntax error elsewhere": (["N = 1", "def g(:", "  def f():\n      return N"], "1"),
    "imports that it does not need": (
        ["import absent, absent_too as b\nb.go()", "import gone", "def f(): return 1"],
        "1",
    ),
    "the latest version": (["A = sum(iter(int, 1))", "def f(): return A", "def f(): return 2"], "2"),
    "a constant set again before the call": (["N = 1", "def f(): return N", "N = 2", "f()", "N = 3\ndel f"], "2"),
    "a constant set again, and no call": (["N = 1", "def f(): return g()", "N = 3", "def g(): return N"], "1"),
    "cells out of order": (
        ["class B(A): n = pi", "def f(): return B().m + int(B.n)", "class A: m = 1", "from math import pi"],
        "4",
    ),
    "a builtin hidden later": (["def f(): return sum([1, 2])", "sum = 0"], "3"),
    "postponed annotations": (["from __future__ import annotations", "def f(x: Later = 1): return x"], "1"),
    "a main guard": (
        ["if __name__ == '__main__':\n    N = 6; slow()", "def f(): return N, __name__"],
        "(6, '__main__')",
    ),
    "inputs from a later call": (["def f(x): return x * 2", "print(f(21))"], "42"),
    "a name that only eval shows": (["N = int('7')", "def f(): return eval('N')"], "7"),
}


@pytest.mark.parametrize(("texts", "value"), CASES.values(), ids=list(CASES))
async def test_a_function_gets_what_it_needs_from_other_cells(project, texts, value):
    project.write({"beside.py": "two = 2"})
    result = await run(project, texts)
    assert (result.outcome, result.value) == ("returned", value), result


async def test_an_earlier_version_runs_with_the_helpers_of_its_time(project):
    texts = ["def g(): return 1", "def f(): return g()", "def g(): return 2", "def f(): return -g()"]
    assert [(await run(project, texts, cell=cell)).value for cell in (2, 4)] == ["1", "-2"]


async def test_failures_name_cells_and_their_own_lines(project):
    result = await run(project, ["# one\n\ndef g(): return N", "N = (", "def f(): return g()"])
    assert (result.error.source[-7:], result.error.line) == ("cell=c1", 3)
    assert result.reason == "Left out for a syntax error: my study.ipynb, cell 2."
    result = await run(project, ["import absent", "def f(): return absent"])
    assert result.outcome == "import_failed" and result.reason.startswith("my study.ipynb, cell 2 could not be")
    result = await run(project, ["def f():\n    !touch made"])
    assert result.outcome == "blocked" and result.reason.endswith("(my study.ipynb, cell 1, line 2).")


async def test_a_function_that_cannot_be_found_says_why(tmp_path):
    with pytest.raises(BadInput, match="cell 2 has a syntax error on line 2"):
        find(tmp_path, ["def f(): pass", "def f():\n    return ("])
    with pytest.raises(NotFound, match="no function totl") as raised:
        find(tmp_path, ["def total(): pass"], "totl")
    assert raised.value.problem.next_step == "Did you mean total?"
    with pytest.raises(NotFound, match="no such code cell"):
        find(tmp_path, ["def f(): pass"], cell=2)


async def test_a_model_reads_the_cells_above(tmp_path):
    text, lines = as_script(find(tmp_path, ["N = 1\n", "# here\ndef f(): pass", "later = 2"]))
    assert (text, lines) == ("N = 1\n\n# here\ndef f(): pass", range(4, 5))
