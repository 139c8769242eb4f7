"""What an interpreter would be like for a script, found out without running the script."""

import ast
import asyncio
import os
import subprocess

from silkline.protocol.errors import BadInput, NotFound, SilklineError
from silkline.protocol.evidence import Environment
from silkline.runtime.boot import loader_expression

StrPath = str | os.PathLike[str]
DESCRIBE_SECONDS = 30
NAME_A_PYTHON = "Give the path of a Python from 3.9 to 3.14."


async def describe_interpreter(python: StrPath, cwd: StrPath | None, script: StrPath) -> Environment:
    """The Environment in which `python SCRIPT` would start."""
    folder = os.path.dirname(os.path.realpath(os.path.join(cwd or "", script)))
    code = (
        "import sys\n"
        f"sys.path[:] = [{folder!a} if entry == '' else entry for entry in sys.path]\n"
        f"print('\\n' + ascii({loader_expression(lend=())}('environment').describe()))"
    )
    try:
        done = await asyncio.to_thread(
            subprocess.run,
            [python, "-c", code],
            cwd=cwd,
            env=os.environ,  # as for a script: without what a C library has set
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=DESCRIBE_SECONDS,
            check=True,
        )
        return Environment.model_validate(ast.literal_eval(done.stdout.splitlines()[-1].decode()))
    except OSError as error:
        raise cannot_start(python, error) from error
    except (subprocess.SubprocessError, IndexError, SyntaxError, ValueError) as error:
        raise BadInput(f"{python} is not a Python that Silkline can use.", NAME_A_PYTHON) from error


def cannot_start(python: StrPath, error: OSError) -> SilklineError:
    if isinstance(error, FileNotFoundError):
        return NotFound(f"There is no Python at {python}.", NAME_A_PYTHON)
    return BadInput(f"{python} cannot be started: {error.strerror}.", NAME_A_PYTHON)
