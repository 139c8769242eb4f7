"""What a call does is known through any chain of functions, in whatever order they are defined."""

import pytest

from silkline.replay.scope import Scope
from silkline.replay.statements import Statement, parse

CIRCLE = """
def even(rows): return LIMIT and odd(rows)
def odd(rows): return even(rows) or Log().note(rows)
class Log:
    def note(self, rows):
        global count
        count = STEP
        rows.append(1)
"""


def effects(code, call):
    return Scope(parse(code).body, [], set()).effects(Statement(range(0), call, parse(call).body))


@pytest.mark.parametrize("function", ["even", "odd"])
def test_functions_that_call_each_other_share_their_effects(function):
    found = effects(CIRCLE, f"{function}(data)")
    assert {"LIMIT", "STEP"} <= found.reads
    assert found.changes == {"count", "data"}


@pytest.mark.parametrize("order", [list, reversed])
def test_a_chain_deeper_than_pythons_stack_is_followed(order):
    links = ["def step_0(rows): rows.sort()\n"]
    links += [f"def step_{n}(rows): step_{n - 1}(rows)\n" for n in range(1, 1100)]
    assert effects("".join(order(links)), "step_1099(data)").changes == {"data"}
