"""A smoke test of the oldest Spyder, and one of PyQt6."""

import pytest

from tests.e2e.spyder.page import Page
from tests.e2e.spyder.session import Spyder, virtual_display, wait_for
from tests.environments import environment_with_silkline
from tests.models.scripted import ScriptedServer

pytestmark = pytest.mark.timeout(600)

SCRIPT = "def share(part=1, whole=4):\n    return part / whole\n\n\nrates = {'mass': 1}\nprint(rates['Mass'])\n\n"


@pytest.mark.parametrize(
    ("version", "binding", "packages"), [("6.0", "PyQt5", []), ("6.1", "PyQt6", ["pyqt6", "pyqt6-webengine"])]
)
def test_a_card_a_replay_and_ghost_text(tmp_path, version, binding, packages):
    python = environment_with_silkline(f"spyder-{version}-{binding}", f"spyder=={version}.*", *packages)
    (path := tmp_path / "rates.py").write_text(SCRIPT)
    with (
        ScriptedServer(llama_cpp=True) as model,
        virtual_display() as display,
        Spyder(tmp_path, display, python=python, environment={"QT_API": binding.lower()}) as spyder,
    ):
        assert spyder.versions() == (version, binding)
        page = Page(spyder)
        spyder.raise_pane("silkline")
        page.wait_until_watching()
        spyder.open_file(path, 2)
        spyder.run(f"%runfile {path}")
        page.shows(".card", "'mass'")
        wait_for(spyder.marked_code, "the failing line's mark")

        spyder.go_to(2)
        spyder.press("Ctrl+Alt+Return")
        wait_for(lambda: "Returned 0.25" in spyder.replay_status(), spyder.replay_status)
        assert spyder.painted_step()["lines"] == [2]

        model.install(tmp_path / "silkline")
        model.say("hare()")
        spyder.set_completions()
        wait_for(lambda: spyder.completion_status() == "scripted: ready", "the model")
        spyder.go_to(7)
        spyder.type_text("s")
        wait_for(spyder.ghost_text, "a suggestion")
        spyder.press("Tab")
        assert spyder.buffer() == SCRIPT[:-1] + "share()\n"
        assert spyder.internal_errors() == ""
