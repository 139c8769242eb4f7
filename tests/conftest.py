from pathlib import Path

import pytest

from tests.models.scripted import ScriptedServer
from tools.interpreters import NEWEST, OLDEST, bare_python


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in this same hook
def pytest_collection_modifyitems(items):
    """Keeps the tests of a file, or of a named group, in one worker, to share what is slow to start."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            file = f"{item.path.parent.name}.{item.path.stem}"
            shared = (name for name in ("shared_spyder", "lab_server") if name in item.fixturenames)
            item.add_marker(pytest.mark.xdist_group(next(shared, file)))


@pytest.fixture(scope="session", autouse=True)
def _shared_home(tmp_path_factory):
    """Keeps fixtures that outlive one test out of the real home too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SILKLINE_HOME", str(tmp_path_factory.mktemp("home")))
        # Tests reach no model server, key or keyring of the person who runs them.
        patch.setenv("SILKLINE_FIND_OLLAMA", "0")
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        for name in ("OLLAMA_HOST", "SILKLINE_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def silkline_home(tmp_path_factory, monkeypatch) -> Path:
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SILKLINE_HOME", str(home))
    return home


@pytest.fixture
def server():
    """A model server with a queue of replies."""
    with ScriptedServer() as started:
        yield started


@pytest.fixture(scope="session")
def oldest_python() -> str:
    return str(bare_python(OLDEST))


@pytest.fixture(scope="session")
def newest_python() -> str:
    return str(bare_python(NEWEST))


@pytest.fixture(scope="session", params=[OLDEST, NEWEST])
def user_python(request) -> str:
    """The oldest and then the newest Python that a user's code can run in, with nothing installed."""
    return str(bare_python(request.param))
