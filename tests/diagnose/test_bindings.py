import argparse
import ast
import inspect
import json.decoder
import statistics

import pytest

from silkline.diagnose.bindings import Bindings, may_bind
from silkline.diagnose.program import Program
from silkline.protocol.evidence import Source


@pytest.mark.parametrize("module", [argparse, json.decoder, statistics], ids=lambda module: module.__name__)
def test_no_statement_that_binds_a_name_is_passed_over(module):
    text = inspect.getsource(module)
    program = Program({"m": Source(name="m", label="m", text=text)}, lambda _: None)
    bindings, lines = Bindings(program, [], []), text.split("\n")
    names = [one for one in program.nodes("m", ast.Name) if bindings.in_scope(program.scope(one), one.id)]
    bound = [one for one in names if not isinstance(one.ctx, ast.Load)]
    assert bound and all(may_bind(lines[one.lineno - 1], one.id) for one in bound)


@pytest.mark.parametrize("text", ["y = f(x['a'])", "print(x)", "x.plot()", "xs = 1", "max = 1", "z = 1"])
def test_a_cell_that_only_reads_a_name_need_not_be_parsed(text):
    assert not may_bind(text, "x")


@pytest.mark.parametrize("text", ["from a import (\n    x\n)", "f(x := 1)", "y = 1; x += 1", "del (x)", "(x,\n y) = z"])
def test_odd_ways_to_bind_are_seen(text):
    assert may_bind(text, "x")
