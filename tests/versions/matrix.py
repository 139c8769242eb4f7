"""Installs the wheel outside the checkout in many set-ups, takes the journey in each, and prints a table.

python -m tests.versions.matrix [--wheel FILE] [ROW...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tools import ROOT
from tools.environment import python_of
from tools.interpreters import bare_python, conda_python

STEPS = ("run", "spot", "mcp", "kernel")
_DESCRIBE = """\
import importlib.metadata, platform
found = {one.metadata["Name"]: one.version for one in importlib.metadata.distributions()}
print(platform.python_version(), *(f"{name} {found[name]}" for name in ("pandas", "numpy") if name in found), sep=", ")
"""


@dataclass(frozen=True)
class Row:
    backend: str
    user: str
    packages: tuple[str, ...] = ()
    conda: bool = False
    lowest: bool = False  # the oldest releases that pyproject.toml allows
    locked_down: bool = False  # not root, and the install cannot be written to
    variables: dict[str, str] = field(default_factory=dict)


ROWS = {
    "3.9": Row("3.14", "3.9"),
    "3.10": Row("3.13", "3.10"),
    "3.11": Row("3.12", "3.11"),
    "3.12": Row("3.11", "3.12"),
    "3.13": Row("3.11", "3.13"),
    "3.14": Row("3.11", "3.14"),
    "pandas-2": Row("3.12", "3.9", ("pandas==2.*", "numpy==1.*")),
    "pandas-3": Row("3.14", "3.14", ("pandas==3.*", "numpy==2.*")),
    "conda": Row("3.12", "3.12", ("pandas=2", "numpy=2"), conda=True),
    "lowest": Row("3.11", "3.11", lowest=True),
    "cp1252": Row("3.13", "3.13", variables={"PYTHONIOENCODING": "cp1252:strict"}),
    "no-os-sandbox": Row("3.13", "3.9", variables={"SILKLINE_SANDBOX": "guard"}),
}
if sys.platform == "linux":
    ROWS["no-bubblewrap"] = Row("3.13", "3.14", variables={"PATH": os.devnull})
if os.name == "posix":
    # With conda, since a Python in root's home is out of another user's reach.
    ROWS["locked-down"] = Row("3.12", "3.12", conda=True, locked_down=True)


def _uv(*arguments) -> None:
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def _environment(folder: Path, version: str, conda: bool, packages: tuple[str, ...] = ()) -> Path:
    if conda:
        return conda_python(folder, version, *packages)
    _uv("venv", "--python", bare_python(version), folder)
    if packages:
        _uv("pip", "install", "--python", python_of(folder), *packages)
    return python_of(folder)


def _install(wheel: Path, folder: Path, row: Row) -> Path:
    python = _environment(folder, row.backend, row.conda)
    lowest = ["--resolution", "lowest-direct", "--requirements", ROOT / "pyproject.toml"] if row.lowest else []
    _uv("pip", "install", "--python", python, *lowest, wheel)
    if row.locked_down:
        for inside, _, _ in os.walk(folder):  # not the files: they are hard links into a cache
            os.chmod(inside, 0o555)
    return python


def _journey(backend: Path, user: Path, folder: Path, row: Row, *steps: str) -> dict[str, dict]:
    home = folder / "home"
    home.mkdir(exist_ok=True)
    identity = {}
    if row.locked_down and os.getuid() == 0:
        shutil.chown(home, "nobody")
        identity = {"user": "nobody", "group": 65534, "extra_groups": []}
    variables = {
        "HOME": str(home),
        "SILKLINE_HOME": str(home / "silkline"),
        "SILKLINE_FIND_OLLAMA": "0",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        **row.variables,
    }
    command = [backend, shutil.copy(Path(__file__).with_name("journey.py"), folder), user, *steps]
    done = subprocess.run(command, cwd=home, env=os.environ | variables, stdout=subprocess.PIPE, **identity)
    return {one["step"]: one for one in map(json.loads, done.stdout.splitlines())}


def _try_row(name: str, wheel: Path, folder: Path) -> list[str]:
    row = ROWS[name]
    backend = _install(wheel, folder / "backend", row)
    user = _environment(folder / "user", row.user, row.conda, row.packages)
    outcomes = _journey(backend, user, folder, row, *STEPS[:-1])
    _uv("pip", "install", "--python", user, "ipykernel")  # only now: the other steps need nothing installed
    outcomes |= _journey(backend, user, folder, row, STEPS[-1])
    for step, outcome in outcomes.items():
        if "why" in outcome:
            print(f"{name}, {step}: {outcome['why']}", file=sys.stderr, flush=True)
    versions = [subprocess.check_output([one, "-c", _DESCRIBE], encoding="ascii").strip() for one in (backend, user)]
    return [name, *versions, *(outcomes[step]["said"] if step in outcomes else "FAILED" for step in STEPS)]


def _show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="instead of building one")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"There is no row {min(unknown)}. Choose from: {', '.join(ROWS)}.")
    with tempfile.TemporaryDirectory(prefix="silkline-", ignore_cleanup_errors=True) as scratch:
        os.chmod(scratch, 0o755)
        if not options.wheel:
            _uv("build", "--wheel", "--out-dir", scratch, ROOT)
        wheel = options.wheel or next(Path(scratch).glob("*.whl"))
        _show("Row", "Backend", "User's code", *STEPS)
        _show(*["---"] * (3 + len(STEPS)))
        failed = False
        for name in options.rows or ROWS:
            cells = _try_row(name, wheel, Path(scratch, f"{name} é 温"))  # every path has these in it
            _show(*cells)
            failed |= "FAILED" in cells
    sys.exit(failed)


if __name__ == "__main__":
    main()
