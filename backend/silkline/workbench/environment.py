"""The environment view: a console's Python, the libraries that it has imported, and its GPUs."""

from silkline.protocol.evidence import Environment
from silkline.protocol.messages import Fact
from silkline.protocol.probe import Probe


async def describe_console(probe: Probe) -> list[Fact]:
    found = Environment.model_validate(await probe.ask("description"))
    python = {"Python": found.version, "Interpreter": found.executable, "Working folder": found.cwd}
    gpus = await probe.ask("inspect", name="accelerators", frame=None, expressions=[], options={})
    versioned = sorted(name for name, version in found.packages.items() if version)
    return [
        *(Fact(group="Python", name=name, value=value) for name, value in python.items()),
        *(Fact(group="GPU", **row) for row in gpus),
        *(Fact(group="Imported libraries", name=name, value=found.packages[name]) for name in versioned),
    ]
