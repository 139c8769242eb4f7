import pytest
from traitlets import TraitError
from traitlets.config import Application

from silkline.server.jupyter.extension import Silkline
from tests.server.jupyter import running_jupyter

ONE, TWO = "https://one.example/v1", "https://two.example/v1"


def locks(tmp_path, text, *options):
    (tmp_path / "config.py").write_text(text)
    application = Application()
    application.parse_command_line(list(options))
    application.load_config_file("config.py", str(tmp_path))
    return Silkline(parent=application).locks()


@pytest.mark.parametrize(
    ("text", "values", "allowed"),
    [
        ("", [ONE], [ONE]),
        ("", [ONE, TWO], [ONE, TWO]),
        ("", ["[]"], []),
        (f"c.Silkline.allowed_endpoints = {ONE!r}", [], [ONE]),
        (f"c.Silkline.allowed_endpoints.append({ONE!r})", [], [ONE]),
        ("c.Silkline.allowed_endpoints = []", [], []),
    ],
)
def test_every_way_to_list_endpoints_locks_them(tmp_path, text, values, allowed):
    options = [f"--Silkline.allowed_endpoints={value}" for value in values]
    assert locks(tmp_path, text, *options) == {"allowed_endpoints": allowed}


def test_nothing_is_locked_unasked(tmp_path):
    assert locks(tmp_path, "") == {}


@pytest.mark.parametrize("line", ["allowed_endpoint = []", "allowed_endpoints = None", "require_os_sandbox = 'yes'"])
def test_a_faulty_lock_is_an_error_and_not_an_open_door(tmp_path, line):
    with pytest.raises(TraitError):
        locks(tmp_path, f"c.Silkline.{line}")


async def test_the_command_line_outranks_a_users_own_files(tmp_path):
    own = f"c.Silkline.allowed_endpoints.append({TWO!r})\nc.Silkline.require_os_sandbox = False"
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "jupyter_lab_config.py").write_text(own)
    options = [f"--Silkline.allowed_endpoints={ONE}", "--Silkline.require_os_sandbox=True"]
    with running_jupyter(tmp_path, own, *options, "--LabApp.extension_manager=readonly", app="jupyterlab") as jupyter:
        status = (await (await jupyter.panel()).hear("snapshot"))["status"]
        assert f'"silklineRoot": "{tmp_path / "root"}/"' in jupyter.get("lab").text
    assert status["allowed_endpoints"] == [ONE]
    assert status["require_os_sandbox"] and status["os_sandbox_locked"]
