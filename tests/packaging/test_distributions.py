"""Builds and installs a copy of this checkout, as a user with no Node would."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from contextlib import contextmanager

import pytest

from tests.packaging.environments import borrowing_python, empty_python, run, site_packages, uv
from tools import ROOT

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def no_node(tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    for name in ("git", "sh", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    return {**os.environ, "PATH": str(programs)}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files as they are now, committed or not, with nothing built."""
    folder = tmp_path_factory.mktemp("a clone")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "Copy"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(clone, no_node, tmp_path_factory):
    """A Python with only Silkline, from a wheel that was made from the sdist."""
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--python", sys.executable, "--out-dir", folder, clone, env=no_node)
    python = empty_python(folder / "environment")
    uv("pip", "install", "--python", python, *folder.glob("*.whl"), env=no_node, cwd=folder)
    return python


@contextmanager
def served(python, folder, environment):
    command = [python.with_name("silkline"), "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def assert_serves_the_panel(python, folder, environment):
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with served(python, folder, environment) as url:
        assert b'<div id="app">' in browser.open(url).read()
        for name in ("panel.js", "panel.css"):
            assert len(browser.open(f"{url.partition('?')[0]}static/{name}").read()) > 1000


def assert_extends_jupyter(environment):
    extension = environment / "share/jupyter/labextensions/silkline"
    entry = json.loads((extension / "package.json").read_text())["jupyterlab"]["_build"]["load"]
    assert "_JUPYTERLAB" in (extension / entry).read_text()
    config = json.loads((environment / "etc/jupyter/jupyter_server_config.d/silkline.json").read_text())
    assert config["ServerApp"]["jpserver_extensions"] == {"silkline.server.jupyter": True}


def test_a_wheel_serves_the_panel(from_wheel, no_node, tmp_path):
    assert_serves_the_panel(from_wheel, tmp_path, no_node)
    assert_extends_jupyter(from_wheel.parents[1])


def test_a_wheel_alone_is_enough_to_name_a_cause(from_wheel, no_node, tmp_path):
    (tmp_path / "main.py").write_text("prices = {'apple': 1}\nprint(prices['aple'])\n")
    command = [from_wheel.with_name("silkline"), "run", "main.py"]
    result = subprocess.run(command, cwd=tmp_path, env=no_node, capture_output=True, text=True)
    assert result.returncode == 1
    assert "print(prices['apple'])" in result.stderr


def test_doctor_is_content_without_spyder(from_wheel, no_node, tmp_path):
    report = run(from_wheel.with_name("silkline"), "doctor", cwd=tmp_path, env=no_node).stdout
    assert "No Spyder was found" in report
    assert "standalone" in report


def test_pip_installs_a_git_url(clone, no_node, tmp_path):
    python = empty_python(tmp_path / "environment")
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-compile", f"git+{clone.as_uri()}", env=no_node, cwd=tmp_path)
    assert_serves_the_panel(python, tmp_path, no_node)


def test_an_installed_wheel_installs_itself_into_spyder_and_mends_a_damaged_copy(from_wheel, no_node, tmp_path):
    spyder = borrowing_python(tmp_path / "my spyder")
    install = [from_wheel.with_name("silkline"), "install", "--spyder-python", spyder]
    assert "plugin loads" in run(*install, cwd=tmp_path, env=no_node).stdout

    (site_packages(tmp_path / "my spyder") / "silkline/server/static/panel.js").unlink()
    doctor = subprocess.run([install[0], "doctor", *install[2:]], capture_output=True, text=True)
    assert doctor.returncode == 1
    assert "its panel has not been built" in doctor.stdout
    assert "plugin loads" in run(*install, cwd=tmp_path, env=no_node).stdout

    refusal = subprocess.run([*install, "--editable"], capture_output=True, text=True)
    assert refusal.returncode != 0
    assert "not a checkout" in refusal.stderr


@pytest.mark.parametrize("editable", [False, True])
def test_a_checkout_installs_itself_into_spyder(clone, no_node, tmp_path, editable):
    spyder = borrowing_python(tmp_path / "spyder")
    environment = {**no_node, "PYTHONPATH": str(clone / "backend")}
    install = [sys.executable, "-m", "silkline", "install", "--spyder-python", spyder]
    report = run(*install, *["--editable"] * editable, cwd=tmp_path, env=environment).stdout
    assert "plugin loads" in report
    place = run(spyder, "-c", "import silkline; print(silkline.__file__)", cwd=tmp_path).stdout
    assert place.startswith(str(clone if editable else tmp_path / "spyder"))
    assert_extends_jupyter(tmp_path / "spyder")
