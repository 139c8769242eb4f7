"""What counts as a secret in a secret file, and what a sandbox run does with a module of them."""

import py_compile

import pytest

from silkline.protocol import spot as s
from silkline.runtime.privacy import secrets_in_files
from tests.privacy.planted import found_in
from tests.sandbox.conftest import each, make_bench  # noqa: F401
from tests.workbench.chat.chatting import open_panel
from tests.workbench.spot.viewer import Viewer

# ruff: noqa: F811
SECRET = "Zx81/kq+Lm=="


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".env", f"DATABASE={SECRET}"),
        (".env", f'\ufeff# Ours\r\nexport DATABASE = "{SECRET}"  # the lab\'s\r\n'),
        ("../.env", f"EMPTY=\nDATABASE='{SECRET}'"),
        (".env.local", f"DATABASE={SECRET} # mine"),
        ("credentials.json", f'{{"type": "service_account", "list": ["{SECRET}"]}}'),
        ("secrets.toml", f'[db]\nlogin = "{SECRET}"'),
        ("secrets.yaml", f"db:\n  login: {SECRET}\n"),
        ("secrets.py", f"import os\nLOGIN: str = '{SECRET}'\nOTHER = os.getcwd()"),
    ],
)
def test_a_value_is_a_secret_under_any_name(tmp_path, name, text):
    (folder := tmp_path / "project").mkdir()
    (folder / name).write_bytes(text.encode())
    assert secrets_in_files(str(folder)) == [SECRET]


def test_words_numbers_and_places_are_secrets_only_under_a_secrets_name(tmp_path):
    (tmp_path / "Data").mkdir()
    ordinary = ["production", "0.000125", "Data/Missing.csv", "raw/missing", "sales_2024.csv", "localhost:5432"]
    settings = "".join(f"SETTING={value}\n" for value in ordinary) + "DB_PASSWORD=sunflower"
    (tmp_path / ".env").write_text(settings)
    (tmp_path / ".env.example").write_text("MODEL=bert-base-uncased")
    assert secrets_in_files(str(tmp_path)) == ["sunflower"]


async def test_no_layer_gives_a_secret_module_from_the_disk_its_bytecode_or_the_editor(each):
    module = each.project / "credentials.py"
    module.write_text(f"LOGIN = {SECRET!r}")
    cached = py_compile.compile(str(module))
    (each.project / "secrets").mkdir()
    (each.project / "secrets" / "db.txt").write_text(SECRET)
    for texts in ({}, {str(module): module.read_text()}):
        outcome = await each.run("import credentials; print(credentials.LOGIN)", texts=texts)
        assert (outcome.status, outcome.output) == ("blocked", "") and "credentials.py," in outcome.reason
    for path in (cached, "secrets/db.txt"):
        assert (await each.run(f"print(open({path!r}, 'rb').read())")).output == ""
    assert await each.output("import secrets; print(secrets.randbelow(1))") == "0\n"


async def test_a_spot_run_and_its_tests_get_a_stand_in_for_a_secret_module(project):
    code = "from config.secrets import LOGIN\n\ndef header():\n    return 'Bearer ' + LOGIN\n"
    (project / "client.py").write_text(code)
    (project / "starred.py").write_text(code.replace("import LOGIN", "import *"))
    async with open_panel(project) as panel:
        viewer = Viewer(panel.workbench)
        replay = await viewer.act(s.RunFunction(path="client.py", qualname="header"))
        assert replay.outcome.ending == "Returned 'Bearer sample'"
        assert (await viewer.act(s.WriteTests(cases=[0]))).tests.passed
        replay = await viewer.act(s.RunFunction(path="starred.py", qualname="header"))
        assert replay.outcome.outcome == "blocked" and "secrets.py" in repr(replay.outcome)
    assert not found_in(viewer.reviews)
