"""Errors that the oldest and the newest Python report in their own ways."""

import json
import subprocess

import pytest

from silkline.runtime.boot import loader_expression
from silkline.sandbox.sandbox import Sandbox
from tests.diagnose.programs import Program, RuleRunner

# The comprehension, the expression asked for, and its value in the pass that failed.
COMPREHENSIONS = [
    ("[row['age'] for row in [{'age': 1}, {'id': 2}, {'id': 3}]]", "row", "{'id': 2}"),
    ("{x: float(x) for x in ['1', 'n/a', '?']}", "x", "'n/a'"),
    ("{x.strip() for x in ['a', None, 3]}", "x", "None"),
    ("[1 / y for i, (x, y) in enumerate(zip('abc', [1, 0, 0]), 5)]", "(i, x)", "(6, 'b')"),
    ("[[1 / y for y in x] for x in [[1], [2, 0], [0]]]", "x", "[2, 0]"),
    ("[y for x in [{'a': [1]}, {'b': 2}] for y in x['a']]", "x", "{'b': 2}"),
    ("[x for x in [0, '', 1, 'b'] if x if x > 0]", "x", "'b'"),
    ("[1 / y if x else 0 for x, y in [(0, 0), (1, 1), (2, 0)]]", "x", "2"),
    ("[x and 1 / y for x, y in [(0, 0), (3, 0)]]", "x", "3"),
    ("('é', [\n  x\n  .upper()\n  for x in ['a', 7]\n])", "x", "7"),
    ("[x for x in [1][x]]", "x", "'outer'"),
]
# From 3.12 on these cannot be gone through again. The outer `x` must not stand in.
BEYOND_REACH = ["[1 / x for x in iter([1, 0])]", "[(lambda: 0)() / x for x in [1, 0]]"]

ASK = """\
import json, sys
answer = {loader}("service").answer
try:
    exec(compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec"), {{}})
except Exception as error:
    last = answer(error, {{"op": "evidence"}})["result"]["error"]["frames"][-1]
    print(json.dumps(answer(error, {{"op": "value", "frame": last["id"], "expression": sys.argv[2]}})["result"]))
"""


def value_after(python, folder, code, expression):
    (folder / "main.py").write_text(f"x = 'outer'\n{code}\n", encoding="utf-8")
    command = [python, "-c", ASK.format(loader=loader_expression()), folder / "main.py", expression]
    found = json.loads(subprocess.check_output(command))
    return found and found["summary"]


@pytest.mark.parametrize(("code", "expression", "expected"), COMPREHENSIONS)
def test_a_comprehension_has_the_values_of_the_pass_that_failed(newest_python, tmp_path, code, expression, expected):
    assert value_after(newest_python, tmp_path, code, expression) == expected


@pytest.mark.parametrize("code", BEYOND_REACH)
def test_a_pass_that_cannot_be_found_is_unknown(newest_python, tmp_path, code):
    assert value_after(newest_python, tmp_path, code, "x") is None


SPY = """\
class Spy(list):
    def note(self, *_):
        seen.append(1)
        return 1
    __index__ = __bool__ = __len__ = note
    def __iter__(self):
        return iter([self.note(), 0])
seen, spy, rest = [], Spy(), iter([1, 0, 5])
try:
    {}
finally:
    seen.clear()"""


@pytest.mark.parametrize(
    "loop", ["x in spy", "x, _ in zip(rest, 'abc')", "_, x in enumerate([1, 0], spy)", "x in [1, 0] if spy"]
)
def test_the_search_for_the_pass_runs_no_user_code_and_takes_from_no_iterator(newest_python, tmp_path, loop):
    code = SPY.format(f"[1 / x for {loop}]")
    assert value_after(newest_python, tmp_path, code, "x") is None
    assert value_after(newest_python, tmp_path, code, "seen") == "[]"


PROGRAMS = [
    Program("record_lacks_key", "rows = [{'id': 1, 'age': 3}, {'id': 2}]\nprint([row['age'] for row in rows])"),
    Program("circular_import", "import a", files={"a.py": "import b\nK = 1\n", "b.py": "from a import K\n"}),
    Program("misspelt_name", "print(totl)", cells=("total = 4",)),
    Program("misspelt_attribute", "print(rows.cont(1))", cells=("rows = [1]",)),
    Program("too_many_arguments", "f(1, 2)", cells=("def f(x):\n    pass",)),
    Program("loop_over_a_number", "n = 2\nprint([i for i in n])"),
]


async def test_causes_do_not_depend_on_the_version(user_python, tmp_path):
    sandbox = Sandbox(tmp_path / "home")
    runner = RuleRunner(sandbox, user_python)
    try:
        causes = [(await runner.examine(one, tmp_path / one.cause))[0].diagnosis.cause for one in PROGRAMS]
    finally:
        await sandbox.close()
    assert causes == [one.cause for one in PROGRAMS]
