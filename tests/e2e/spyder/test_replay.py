"""Spot runs and their replay in Spyder's editor, by keys and mouse, with the real backend."""

import pytest

from tests.e2e.spyder.session import wait_for

RATES = '''\
from counting import double


def mean_rate(counts=(4, 6), unit="<b>🙂"):
    total = 0
    for count in counts:
        total += double(count)
    return total / len(counts)


HELP = """
def example():
"""


class Site:
    async def share(self, part=0):
        return 1 / part
'''
COUNTING = "def double(number):\n    twice = 2 * number\n    return twice\n"


@pytest.fixture
def rates(spyder, page, open_script, tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    path = open_script(RATES, "rates.py")
    spyder.open_file(path, 5)
    yield path
    spyder.close_replay()
    wait_for(lambda: not spyder.replay_status(), "the replay to close")


def status_shows(spyder, words):
    def instead():
        return f"{words!r}, not {spyder.replay_status()!r} {spyder.status_message()!r} {spyder.internal_errors()}"

    wait_for(lambda: words in spyder.replay_status(), instead, 30)


def step(spyder, keys):
    before = spyder.replay_status()
    spyder.press(keys)
    wait_for(lambda: spyder.replay_status() != before, f"{keys} to move on from {before!r}", 30)
    return spyder.place()[0].rpartition("/")[2], *spyder.painted_step()["lines"]


def hover(spyder, line, column, words):
    spyder.point_at(line, column)
    wait_for(lambda: spyder.tooltip() == words, lambda: f"the tooltip {words!r}, not {spyder.tooltip()!r}", 30)


def test_a_function_runs_by_key_and_steps_both_ways_by_the_debuggers_keys(spyder, page, rates):
    spyder.raise_pane("variable_explorer")
    spyder.open_file(rates, 5)
    spyder.press("Ctrl+Alt+Return")
    status_shows(spyder, "mean_rate: step 1 of")
    assert "Returned 10.0" in spyder.replay_status()
    assert spyder.pane_is_visible()
    assert spyder.focused_pane() == "editor"
    assert spyder.painted_step()["lines"] == [5]

    assert step(spyder, "Ctrl+F10") == ("rates.py", 6)
    assert step(spyder, "Ctrl+F10") == ("rates.py", 6)  # its first pass
    assert step(spyder, "Ctrl+F10") == ("rates.py", 7)
    assert step(spyder, "Ctrl+Shift+F10") == ("rates.py", 6)
    assert step(spyder, "Ctrl+F10") == ("rates.py", 7)
    assert spyder.painted_step()["values"][5] == "total = 0"
    assert step(spyder, "Ctrl+F11") == ("counting.py", 2)
    assert step(spyder, "Alt+Shift+F11") == ("rates.py", 7)
    assert step(spyder, "Ctrl+F11") == ("counting.py", 2)
    assert step(spyder, "Ctrl+Shift+F11")[0] == "rates.py"
    assert step(spyder, "Ctrl+F12") == ("rates.py", 8)
    assert spyder.painted_step()["values"][7] == "total = 20"
    assert not spyder.painted_step()["failed"]
    assert spyder.place()[1:3] == (5, 0)
    assert spyder.buffer() == RATES

    hover(spyder, 8, 12, "total = 20")
    hover(spyder, 4, 30, "unit = '<b>🙂'")
    hover(spyder, 6, 5, "")
    hover(spyder, 8, 5, "return = 10.0")
    hover(spyder, 5, 13, "total = 0")

    step(spyder, "Ctrl+Shift+F12")
    assert spyder.replay_status() == ""
    assert spyder.painted_step() == {"lines": [], "failed": False, "values": {}}


def test_each_def_has_a_marker_and_a_run_that_raised_opens_on_the_failing_line(spyder, rates, open_script):
    assert spyder.run_markers() == [4, 17]
    spyder.click_run_marker(17)
    status_shows(spyder, "ZeroDivisionError")
    assert spyder.painted_step()["lines"] == [18]
    assert spyder.painted_step()["failed"]

    spyder.split_editor()
    try:
        spyder.open_file(rates, 18)
        wait_for(lambda: spyder.painted_step(split=1)["lines"] == [18], "the mark in the new split", 15)
    finally:
        spyder.close_split()
    open_script(RATES, "notes.txt")
    assert spyder.run_markers() == []
    assert spyder.painted_step()["lines"] == []


def test_editing_ends_the_replay_and_saving_runs_it_again(spyder, rates):
    assert spyder.context_menu(choose="Run this function").count("Run this function") == 1
    status_shows(spyder, "Returned 10.0")
    spyder.arrange()  # the menu took the focus
    spyder.open_file(rates, 7)
    spyder.context_menu(choose="Replay to this line")
    wait_for(lambda: spyder.painted_step()["lines"] == [7], "the line's first hit")
    spyder.arrange()

    spyder.open_file(rates, 5)
    spyder.press("End")
    for digits, result in [("+2", "11.0"), ("0", "20.0")]:
        spyder.type_text(digits)
        assert spyder.painted_step() == {"lines": [], "failed": False, "values": {}}
        status_shows(spyder, "edited; save to run again")
        cursor = spyder.place()
        spyder.press("Ctrl+S")
        status_shows(spyder, f"Returned {result}")
        assert spyder.place() == cursor
        assert spyder.painted_step()["lines"] == [5]
    assert "Replay to this line" in spyder.context_menu()
    spyder.arrange()


def test_the_step_is_scrolled_to_and_a_lost_backend_leaves_nothing_behind(spyder, rates, open_script):
    path = open_script("def far(a=1):\n" + "\n" * 300 + "    return a / 0\n", "far.py")
    spyder.open_file(path, 1)
    spyder.set_editor_shortcut("silkline run this function", "Ctrl+Alt+J")
    spyder.press("Ctrl+Alt+J")
    spyder.set_editor_shortcut("silkline run this function", "Ctrl+Alt+Return")
    status_shows(spyder, "ZeroDivisionError")
    assert spyder.painted_step()["lines"] == [302]

    spyder.drop_link()
    assert spyder.replay_status() == ""
    assert spyder.painted_step()["lines"] == []
    wait_for(spyder.host_is_linked, "the link")


def test_keys_move_between_edge_cases(spyder, page, rates):
    spyder.press("Ctrl+Alt+Return")
    status_shows(spyder, "Returned 10.0")
    spyder.press("Alt+PgDown")
    wait_for(lambda: "no edge cases" in spyder.status_message(), "the message")
    page.click("Edge cases")
    status_shows(spyder, "ZeroDivisionError")
    spyder.open_file(rates, 5)
    spyder.press("Alt+PgUp")
    status_shows(spyder, "Returned")
    spyder.press("Alt+PgDown")
    status_shows(spyder, "ZeroDivisionError")
    assert spyder.painted_step()["lines"] == [8]


def test_outside_a_function_the_status_bar_says_so(spyder, rates):
    spyder.open_file(rates, 1)
    spyder.press("Ctrl+Alt+Return")
    wait_for(lambda: "function" in spyder.status_message(), "the message")
    assert spyder.replay_status() == ""


def test_the_debugger_gets_its_own_console_and_its_keys_back_and_effects_stay_held(spyder, rates, open_script):
    text = (
        "import subprocess\n\n\n"
        "def export(rate=3):\n"
        "    open(__file__ + '.out', 'w').close()\n"
        "    subprocess.run(['touch', __file__ + '.touched'])\n"
        "    return rate * 111\n"
    )
    path = open_script(text, "export.py")
    spyder.click_run_marker(4)
    status_shows(spyder, "Returned 333")
    watched, at_first = spyder.host_state()["consoles"], spyder.replay_status()
    spyder.context_menu(choose="Open in debugger")
    wait_for(lambda: spyder.console_name().startswith("Debug export"), "the new console")
    try:
        wait_for(spyder.debugger_is_waiting, lambda: spyder.console_text() + spyder.internal_errors(), 45)
        assert [one["id"] for one in spyder.host_state()["consoles"]] == [one["id"] for one in watched]
        spyder.arrange()
        spyder.open_file(path)
        assert spyder.painted_step()["lines"] == []
        spyder.press("Ctrl+F12")
        wait_for(lambda: "333" in spyder.console_text(), spyder.console_text, 20)
        assert spyder.replay_status() == at_first
        assert list(path.parent.glob("export.py.*")) == []
        spyder.wait_for_prompt()
        spyder.open_file(path)
        assert step(spyder, "Ctrl+F10") == ("export.py", 6)
    finally:
        spyder.close_console()
