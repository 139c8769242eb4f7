"""What a backend imports as it starts and first answers. Each backend of the runs is forked after this."""

import importlib

from silkline.diagnose.engine import all_rules
from silkline.server import wire

for name in (
    *("cli.main", "cli.serve", "server.app", "server.lenient_doors", "workbench.workbench", "workbench.asking"),
    *("models.compatible", "workbench.spot.commands"),
):
    importlib.import_module(f"silkline.{name}")
for name in ("openai.resources.chat", "tests.faults.backend"):
    importlib.import_module(name)
all_rules()
wire.build_schemas()
