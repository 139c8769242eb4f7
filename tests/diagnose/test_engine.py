import pytest

from silkline.diagnose import engine
from silkline.diagnose.findings import Finding, Rule
from silkline.diagnose.spelling import is_clear, near_misses
from tests.runtime.failing import Failed


def diagnosed(folder, code):
    failed = Failed(folder, code)
    return engine.diagnose(failed.evidence, failed.ask).diagnosis


def test_with_no_rule_it_shows_the_expression_and_says_that_it_does_not_know(tmp_path):
    diagnosis = diagnosed(tmp_path, "class Odd(Exception): pass\nlevel = 7\nraise Odd(level)")
    assert (diagnosis.confidence, diagnosis.cause) == ("unknown", None)
    assert "unknown" in diagnosis.headline and "`level` is `7`" in diagnosis.detail


def test_a_failing_rule_costs_only_its_own_finding(tmp_path, monkeypatch, caplog):
    def broken(case):
        raise RuntimeError

    def wordy(case):
        return Finding("Headline", "word " * 500)

    rules = [Rule(find, frozenset({"ArithmeticError"}), "", False, False) for find in (broken, wordy)]
    monkeypatch.setattr(engine, "all_rules", lambda *_: rules)
    diagnosis = diagnosed(tmp_path, "1 / 0")
    assert diagnosis.cause == "wordy" and len(diagnosis.explanation) == 600
    assert "broken" in caplog.text


@pytest.mark.parametrize("raising", ["raise RuntimeError('no') from error", "raise ExceptionGroup('all', [error])"])
def test_the_cause_is_found_behind_a_wrapper(tmp_path, raising):
    code = f"mass = {{'Iron': 56}}\ntry:\n    mass['iron']\nexcept KeyError as error:\n    {raising}"
    assert "`'Iron'`" in diagnosed(tmp_path, code).explanation


@pytest.mark.parametrize(
    ("wanted", "names", "clear"),
    [
        ("Price", ["price ", "prices"], "price "),
        ("id", ["\ufeffid"], "\ufeffid"),
        ("first_name", ["First Name"], "First Name"),
        ("lenght", ["length", "width"], "length"),
        ("temp_min", ["temp_max"], None),
        ("run2", ["run1"], None),
        ("group_b", ["group_a"], None),
        ("score", ["score_x", "score_y"], None),
        ("N", ["n"], None),
        ("cat", ["car"], None),
    ],
)
def test_only_a_slip_of_spelling_is_mended_without_asking(wanted, names, clear):
    misses = near_misses(wanted, names)
    assert (misses[0].name if is_clear(misses) else None) == clear


def test_a_folder_that_is_loaded_on_demand_holds_only_its_librarys_rules():
    homes = {(one.find.__module__.split(".")[3], one.library) for one in engine.all_rules()}
    assert {home for home in homes if home[0] in engine.LIBRARIES} == {(name, name) for name in engine.LIBRARIES}
