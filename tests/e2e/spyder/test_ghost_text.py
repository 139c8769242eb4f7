import threading
import time

import pytest

from tests.e2e.spyder.session import wait_for
from tests.e2e.spyder.writing import coder  # noqa: F401
from tests.models.scripted import refusal

HEAD, TAIL = "# 😀\ndef mean(values):\n    ", "\n\n\nprint(mean([1, 2]))\n"
BODY = "otal = sum(values)\n    count = len(values)\n    return total / count"


@pytest.fixture
def model(request):
    return request.getfixturevalue("coder")


@pytest.fixture
def open_script(spyder, open_script):
    """Spyder's automatic list comes at no fixed time, so the tests that want it bring it up themselves."""

    def open_quietly(text):
        path = open_script(text)
        spyder.set_automatic_popup(False)
        return path

    return open_quietly


@pytest.fixture
def suggest(spyder, model, open_script):
    def open_and_type(text=HEAD + TAIL, at=(3,), key="t", answer=BODY, shown=None):
        path = open_script(text)
        spyder.go_to(*at)
        model.say(answer)
        spyder.type_text(key)
        shows(spyder, answer if shown is None else shown)
        return path

    return open_and_type


def shows(spyder, text):
    wait_for(lambda: spyder.ghost_text() == text, lambda: f"{text!r}, not {spyder.ghost_text()!r}", 20)


def settle(spyder):
    wait_for(lambda: not spyder.awaits_suggestion(), "the reply")


def test_it_is_only_painted_until_it_is_accepted_as_one_undo_step(spyder, model, suggest):
    path = suggest()
    spyder.save()
    assert spyder.buffer() == path.read_text() == f"{HEAD}t{TAIL}"
    assert model.prompts[0]["input_prefix"].endswith(f"{HEAD}t") and model.prompts[0]["input_suffix"] == TAIL

    spyder.type_text("ot")
    assert spyder.ghost_text() == BODY[2:]
    spyder.press("Tab")
    assert (spyder.buffer(), spyder.ghost_text(), spyder.place()[1]) == (f"{HEAD}t{BODY}{TAIL}", "", 5)
    spyder.press("Ctrl+Z")
    assert spyder.buffer() == f"{HEAD}tot{TAIL}"
    assert len(model.prompts) == 1


def test_words_lines_and_alternatives_need_no_new_request(spyder, model, suggest):
    suggest()
    spyder.press("Alt+]")
    assert spyder.ghost_text() == "otal = sum(values)"
    assert spyder.set_shortcut("silkline", "next suggestion", "Alt+N") == ["next suggestion"]
    spyder.press("Alt+N")
    spyder.set_shortcut("silkline", "next suggestion", "Alt+]")
    spyder.press("Alt+Right")
    assert spyder.buffer() == f"{HEAD}total{TAIL}"
    spyder.type_text(" = sum(")  # Spyder closes the bracket
    shows(spyder, "values")
    assert len(model.prompts) == 1


def test_lines_are_accepted_one_at_a_time_in_a_split_editor(spyder, model, open_script):
    open_script(HEAD + TAIL)
    spyder.split_editor()
    spyder.go_to(3)
    model.say(BODY)
    spyder.type_text("t")
    shows(spyder, BODY)
    spyder.press("Alt+Shift+Right")
    spyder.press("Alt+Shift+Right")
    assert spyder.ghost_text() == "\n    return total / count"
    assert spyder.buffer() == f"{HEAD}t{BODY.rpartition(chr(10))[0]}{TAIL}"
    spyder.close_split()
    shows(spyder, "")


def test_the_code_below_moves_down_and_can_be_clicked_there(spyder, suggest):
    suggest()
    top, row = spyder.line_top(6), spyder.line_top(2) - spyder.line_top(1)
    moved = spyder.strip_of_editor(top + 2 * row, row)
    spyder.click_editor(top + 2 * row + row // 2)
    assert (spyder.ghost_text(), spyder.place()[1]) == ("", 6)
    spyder.go_to(3)
    assert len(set(moved)) > 10
    wait_for(lambda: spyder.strip_of_editor(top, row) == moved, "the same pixels in their own place", 20)


def test_folds_stay_as_they_are_and_a_folded_line_gets_no_suggestion(spyder, model, open_script):
    above, below = "def above():\n    a = 1\n    return a\n\n\n", "\n\n\ndef below():\n    b = 2\n    return b\n"
    open_script(f"{above}x = 1{below}")
    wait_for(lambda: spyder.fold(9), "the language server's folds")
    spyder.go_to(9)
    spyder.press("Ctrl+Shift+Space")
    assert not spyder.awaits_suggestion()

    spyder.go_to(6)
    model.say("3\ny = 4", "5\nz = 6")
    spyder.type_text("2")
    shows(spyder, "3\ny = 4")
    assert model.prompts[0]["input_suffix"] == below
    assert wait_for(lambda: spyder.fold(1), "the fold above") and spyder.ghost_text() == ""
    spyder.go_to(6)
    spyder.type_text("4")
    shows(spyder, "5\nz = 6")
    spyder.press("Tab")
    assert (spyder.buffer(), spyder.hidden_lines()) == (f"{above}x = 1245\nz = 6{below}", [2, 3, 11, 12])


@pytest.mark.parametrize(
    "how", ["Escape", "Ctrl+Space", "Backspace", "Left", "wheel", "console", "input method", "call tip"]
)
def test_it_goes_away(spyder, model, suggest, how):
    suggest(HEAD + TAIL + "\n" * 200)
    ways = {
        "call tip": lambda: spyder.show_call_tip("sum(values)") or spyder.press("Escape"),
        "wheel": spyder.turn_wheel,
        "console": lambda: spyder.press("Ctrl+Shift+I"),
        "input method": lambda: spyder.compose(preedit="ni"),
    }
    ways.get(how, lambda: spyder.press(how))()
    assert (spyder.ghost_text(), spyder.awaits_suggestion()) == ("", False)
    if how == "input method":
        model.say(" = 1")
        spyder.compose(commit="你")
        shows(spyder, " = 1")
    if spyder.popup_is_open():
        spyder.press("Escape")


def test_an_answer_that_comes_after_the_cursor_has_left_is_not_shown(spyder, model, open_script):
    late = threading.Event()
    model.say(lambda _: late.wait(30) and "1")
    open_script("x =\n")
    spyder.go_to(1)
    spyder.type_text(" ")
    wait_for(lambda: spyder.completion_status() == "scripted: generating", "the request")
    spyder.press("Down")
    late.set()
    wait_for(lambda: spyder.completion_status() == "scripted: ready", "its end")
    assert spyder.ghost_text() == ""


def test_manual_mode_and_an_offline_model(spyder, model, open_script):
    spyder.set_completions(mode="manual")
    open_script("x =\n")
    spyder.go_to(1)
    spyder.type_text(" ")
    assert not spyder.awaits_suggestion()
    model.say(refusal(500, "Down"), "42")
    spyder.press("Ctrl+Shift+Space")
    wait_for(lambda: spyder.completion_status() == "scripted: offline", "the failure")
    spyder.press("Ctrl+Shift+Space")
    shows(spyder, "42")


@pytest.mark.parametrize(
    ("policy", "while_waiting", "after"),
    [("ghost_first", False, "lue_one"), ("replace", True, "lue_one"), ("popup_first", True, "")],
)
def test_the_policies_for_spyder_s_own_list(spyder, model, open_script, policy, while_waiting, after):
    spyder.set_completions(popup=policy)
    answer = threading.Event()
    model.say(lambda _: answer.wait(30) and "lue_one")
    open_script("value_one = value_two = 1\nv\n")
    spyder.go_to(2)
    spyder.type_text("a")
    wait_for(lambda: model.prompts, "the request")
    spyder.answer_popup_request("value_one", "value_two")
    assert spyder.popup_is_open() == while_waiting
    answer.set()
    settle(spyder)
    assert (spyder.ghost_text(), spyder.popup_is_open()) == (after, not after)
    if policy == "ghost_first":
        time.sleep(1.6)  # longer than a list is ever held back
        assert not spyder.popup_is_open()
        # Spyder's language server may still be starting, and each press puts off the request of the one before.
        wait_for(lambda: spyder.popup_is_open() or spyder.press("Ctrl+Space") or time.sleep(1), "the list")
        assert spyder.ghost_text() == ""
    spyder.press("Escape")


def test_escape_in_spyder_s_list_ends_the_request_too(spyder, model, open_script):
    spyder.set_completions(popup="replace")
    answer = threading.Event()
    model.say(lambda _: answer.wait(30) and "lue_one")
    open_script("value_one = value_two = 1\nv\n")
    spyder.go_to(2)
    spyder.type_text("a")
    wait_for(lambda: model.prompts, "the request")
    spyder.answer_popup_request("value_one", "value_two")
    assert spyder.popup_is_open() and spyder.awaits_suggestion()
    spyder.press("Escape")
    assert not (spyder.popup_is_open() or spyder.awaits_suggestion())
    answer.set()


def test_a_lone_suggestion_gets_alternatives_when_the_key_asks_for_one(spyder, model, suggest):
    suggest("x =\n", (1,), " ", "1")
    model.say("1", "2", "3")
    seen = []
    for _ in range(4):
        before = spyder.ghost_text()
        spyder.press("Alt+]")
        seen.append(wait_for(lambda before=before: (now := spyder.ghost_text()) != before and now, "another"))
    assert (sorted(seen[:3]), seen[3], len(model.prompts)) == (["1", "2", "3"], seen[0], 4)


def test_with_no_model_columns_are_offered_and_spyder_s_list_is_left_alone(spyder, open_script):
    wait_for(spyder.host_is_linked, "the backend")
    spyder.run("import pandas as pd; orders = pd.DataFrame({'units': [1], 'price ': [2.5]})")
    open_script("\n")
    spyder.go_to(1)
    spyder.type_text("ord")
    spyder.answer_popup_request("orders", "ord")
    assert spyder.popup_is_open()
    spyder.press("Escape")
    spyder.type_text('ers["')
    wait_for(lambda: spyder.ghost_text() or spyder.press("Ctrl+Shift+Space"), "a column")
    spyder.press("Alt+]")
    spyder.press("Tab")
    assert spyder.buffer() == 'orders["price "]\n'
