import re
from importlib import import_module
from pathlib import Path

import pytest

TABLE = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
ROWS = re.findall(r"^\|[^|]+\|[^|\d]*([\d,.]+) ?([KMG]B)?[^|]*\|[^|]+\| `([\w.]+)` \|$", TABLE, re.MULTILINE)
UNITS = {"": [1], "KB": [2**10], "MB": [10**6, 2**20], "GB": [2**30]}


def test_every_row_that_names_a_constant_is_read():
    assert len(ROWS) == TABLE.count("` |\n") > 0


@pytest.mark.parametrize(("number", "unit", "constant"), ROWS)
def test_the_table_of_limits_gives_the_constants_value(number, unit, constant):
    module, _, name = constant.rpartition(".")
    stated = [float(number.replace(",", "")) * size for size in UNITS[unit]]
    assert getattr(import_module(f"silkline.{module}"), name) in stated
