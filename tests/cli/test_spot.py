import pytest

from tests.cli.test_run import silkline
from tests.e2e.lab.lab import notebook_text
from tests.models.scripted import ScriptedServer, refusal

TOTALS = """\
def logged(function):
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper

@logged
def total(n: int, step=1):
    result = 0
    for i in range(n):
        result += step
    return result // n

print(open("absent.csv").read())
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "totals.py").write_bytes(b"\xef\xbb\xbf" + TOTALS.replace("\n", "\r\n").encode())
    return tmp_path


def test_the_report_lists_every_change_of_a_watch(project, user_python):
    options = ["--python", user_python, "--model", "none", "--arg", "n=1500", "--watch", "result"]
    done, report = silkline(project, "spot", "totals.py::total", *options)
    assert (done.returncode, report["outcome"], report["value"], report["error"]) == (0, "returned", "1", None)
    assert [one["value"] for one in report["watches"]["result"]] == [str(n) for n in range(1501)]
    assert report["watches"]["result"][0] == {"step": 2, "line": 8, "value": "0"} and b"Returned 1" in done.stdout


def test_the_settings_for_spot_runs_apply(tmp_path, silkline_home):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "limits.py").write_text("MOST = 3")
    (tmp_path / "main.py").write_text("from limits import MOST\ndef count(n):\n    while n: pass\n    return MOST")
    settings = silkline_home / "settings.json"
    settings.write_text('{"check_seconds": 0.001, "spot": {"extra_paths": ["lib"]}}')
    assert silkline(tmp_path, "spot", "main.py::count", "--arg", "n=0")[1]["value"] == "3"
    settings.write_text('{"spot": {"seconds": 0.5, "extra_paths": ["lib"]}}')
    assert "0.5" in silkline(tmp_path, "spot", "main.py::count", "--arg", "n=1")[1]["reason"]


def test_errors_and_mistakes_have_their_own_exit_codes(project):
    done, report = silkline(project, "spot", "totals.py::totl")
    assert (done.returncode, report) == (2, None) and b"Did you mean total?" in done.stderr
    done, report = silkline(project, "spot", "totals.py::total", "--arg", "n=0")
    assert (done.returncode, report["error"]["file"], report["error"]["line"]) == (1, "totals.py", 11)
    (project / "totals.py").write_text("def total(:\n")
    done, report = silkline(project, "spot", "totals.py::total")
    assert (done.returncode, report["outcome"], report["error"]["type"]) == (1, "import_failed", "SyntaxError")


def test_the_guard_alone_needs_a_yes(project):
    done, report = silkline(project, "spot", "totals.py::total", SILKLINE_SANDBOX="guard")
    assert (done.returncode, report) == (2, None) and b"--yes" in done.stderr
    _, report = silkline(project, "spot", "totals.py::total", "--yes", SILKLINE_SANDBOX="guard")
    assert (report["outcome"], report["sandbox"]) == ("returned", "guard")


def test_a_model_gives_the_inputs_that_have_no_default(project):
    with ScriptedServer() as server:
        server.say("```python\nn = 17\nstep = 5\n```")
        _, report = silkline(project, "spot", "totals.py::total", "--base-url", server.base_url, "--model", "scripted")
    assert (report["inputs"], report["value"]) == ({"n": "17"}, "1")


@pytest.mark.parametrize(
    ("answer", "value"), [("```python\nvalue_1 = '41'\n```", "42"), (refusal(500, "Down"), "4")], ids=["up", "down"]
)
def test_a_model_gives_values_to_the_fakes(project, answer, value):
    (project / "ages.py").write_text("def next_age():\n    return int(input('Age? ')) + 1\n")
    with ScriptedServer() as server:
        server.say(answer)
        done, report = silkline(project, "spot", "ages.py::next_age", "--base-url", server.base_url)
    assert (report["value"], len(server.prompts), b"default values" in done.stderr) == (value, 1, value == "4")


def test_the_terminal_hides_what_the_report_hides(project):
    (project / "login.py").write_text(
        "import os\nPASSWORD = 'tr0ub4dor333'\ndef enter(api_key):\n    word = PASSWORD\n    print(word, api_key)\n"
        "    os.system('login ' + word)\n    raise ValueError(word)\n"
    )
    done, report = silkline(project, "spot", "login.py::enter", "--arg", "api_key='c0rrecthorse'", "--watch", "word")
    assert report["output"] == "<hidden> <hidden>\n" and b"ValueError: <hidden>" in done.stdout
    assert b"tr0ub4dor" not in done.stdout + done.stderr and b"c0rrect" not in done.stdout + done.stderr


ACCOUNT = """\
TRIES = [0]
class Account:
    def __init__(self):
        self.__seen = 0
    def open(self, password):
        TRIES[0] += 1
        self.__seen += 1
        return f"with {password}"
"""


def test_watches_of_globals_and_private_attributes_and_a_secret_input(project):
    (project / "bank.py").write_text(ACCOUNT)
    options = ["--arg", "password='tr0ub4dor333'", "--watch", "TRIES[0]", "--watch", "self.__seen"]
    _, report = silkline(project, "spot", "bank.py::Account.open", *options)
    changes = {name: [(one["line"], one["value"]) for one in found] for name, found in report["watches"].items()}
    assert changes == {"TRIES[0]": [(5, "0"), (6, "1")], "self.__seen": [(5, "0"), (7, "1")]}
    assert (report["inputs"]["password"], report["value"]) == ("'<hidden>'", "'with <hidden>'")


@pytest.mark.parametrize("watch", ["a +", "f(a)"])
def test_a_bad_watch_is_refused_before_the_run(project, watch):
    done, _ = silkline(project, "spot", "totals.py::total", "--watch", watch)
    assert (done.returncode, done.stdout) == (2, b"") and b"cannot be watched" in done.stderr


def test_a_notebooks_function_is_reported_by_cell_and_line(project, user_python):
    logged, total = TOTALS.split("\n\n", 1)
    (project / "totals.ipynb").write_text(notebook_text(["%precision 3", logged, "x = (", total]))
    options = ["--python", user_python, "--arg", "n=0", "--watch", "result"]
    done, report = silkline(project, "spot", "totals.ipynb::total", *options)
    place = [report["error"][key] for key in ("file", "cell", "line")]
    assert (place, report["watches"]["result"][0]["line"]) == (["totals.ipynb", 4, 6], 3)
    assert b"(totals.ipynb, cell 4, line 6)" in done.stdout
    done, _ = silkline(project, "spot", "absent.ipynb::total")
    assert done.returncode == 2 and b"absent.ipynb" in done.stderr
