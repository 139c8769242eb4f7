"""The whole list of faked libraries: the real ones in an environment of their own, and none at all."""

import pytest

from silkline.runtime.fakes.libraries import ENTRIES
from tests.environments import environment_with
from tests.runtime.fakes.faked import run_faked
from tests.runtime.fakes.typical_uses import USES
from tools.interpreters import OLDEST, bare_python

pytestmark = pytest.mark.timeout(600)

PACKAGES = """
    aiohttp anthropic asyncpg azure-storage-blob boto3 docker elasticsearch google-cloud-storage httpx kafka-python
    openai pandas paramiko pika psycopg[binary,pool] psycopg2-binary pymongo pymysql pyodbc redis requests
    sqlalchemy[asyncio]
"""
# No sandbox runs here, so the hook keeps a library that is not faked from looking for a server of its own.
PROGRAM = """
import asyncio, json, os, sys, traceback
HOST, result = "127.0.0.1", {{}}
DATABASE = f"postgresql://{{HOST}}:{{PORT}}/sky?connect_timeout=2"

class Reached(BaseException): ...

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto", "subprocess.Popen"):
        raise Reached(event)

sys.addaudithook(refuse)

def attempt(name, use):
    try:
        result[name] = asyncio.run(use())
    except ModuleNotFoundError as error:
        result[name] = f"no {{error.name}}"
    except (Exception, Reached):
        result[name] = traceback.format_exc(-4)
{uses}
"""


def try_all(folder, python):
    uses = "".join(
        f"\nasync def use():\n        import {name}{body.rstrip()}\nattempt({name!r}, use)\n"
        for name, body in USES.items()
    )
    return run_faked(folder, PROGRAM.format(uses=uses), python=python)


def test_each_has_a_typical_use():
    packages = {name.partition(".")[0] for name in USES}
    assert {name.partition(".")[0] for name in ENTRIES} - packages == {"asyncio", "getpass"}


def test_typical_uses_of_the_real_libraries_run_to_their_end(tmp_path):
    run = try_all(tmp_path, environment_with("libraries", *PACKAGES.split()))
    assert not (faults := [f"{name}: {end}" for name, end in run.result.items() if end != 4]), "\n".join(faults)
    intercepted = {call.removeprefix("await ").partition(".")[0].partition("(")[0] for call in run.calls}
    assert intercepted >= {name.partition(".")[0] for name in USES} - {"builtins"} | {"input"}
    assert not (tmp_path / "stars.db").exists()


def test_a_library_that_is_not_installed_is_missing_as_it_would_be_in_a_real_run(tmp_path):
    standard = {"urllib.request", "subprocess", "os", "smtplib", "ftplib", "sqlite3", "builtins"}
    ends = {name: 4 if name in standard else f"no {name.partition('.')[0]}" for name in USES}
    assert try_all(tmp_path, bare_python(OLDEST)).result == ends
