"""A model's fix that only invents a default is never verified."""

import pytest

from silkline.assist.edits.sidesteps import how_it_may_hide
from silkline.assist.edits.soundness import how_it_hides
from silkline.protocol.patches import Change
from tests.assist.test_edits import block
from tests.workbench.chat.chatting import ChatPanel
from tests.workbench.desk import open_desk


def hides(error, before, after):
    return how_it_hides([Change(source="a.py", before=before, after=after)], [("a.py", before)], [error])


@pytest.mark.parametrize(
    ("error", "before", "after"),
    [
        ("KeyError", "x = d[k]", "x = d.get(k, 0)"),
        ("KeyError", "x = self.d['a']", "x = self.d.get('a')"),
        ("KeyError", "x = d.pop(k)", "x = d.pop(k, None)"),
        ("KeyError", "x = d[k]", "x = d[k] if k in d else -1"),
        ("KeyError", "x = os.environ['A']", "x = os.getenv('A', '')"),
        ("AttributeError", "x = a.n", "x = getattr(a, 'n', None)"),
        ("ValueError", "x = pd.to_numeric(s)", "x = pd.to_numeric(s, errors='coerce')"),
        ("ValueError", "x = max(s)", "x = max(s, default=0)"),
        ("UnicodeDecodeError", "open(p).read()", "open(p, errors='ignore').read()"),
        ("ParserError", "pd.read_csv(p)", "pd.read_csv(p, on_bad_lines='skip')"),
        ("StopIteration", "x = next(s)", "x = next(s, None)"),
        ("ZeroDivisionError", "x = a / n", "x = np.nan if n == 0 else a / n"),
        ("TypeError", "x = f(a) + 1", "x = (f(a) or 0) + 1"),
    ],
)
def test_an_invented_default_is_no_fix(error, before, after):
    assert "hides it" in hides(error, before, after)


@pytest.mark.parametrize(
    ("error", "before", "after"),
    [
        ("KeyError", "n[w] += 1", "n[w] = n.get(w, 0) + 1"),
        ("KeyError", "x = renamed[n]", "x = renamed.get(n, n)"),
        ("KeyError", "n[w].append(1)", "n.setdefault(w, []).append(1)"),
        ("KeyError", "x = d['A'] + d.get('b', 0)", "x = d['a'] + d.get('b', 0)"),
        ("KeyError", "x = d['a']", "d = requests.get(url).json()\nx = d['a']"),
        ("TypeError", "x = d.get['a']", "x = d.get('a')"),
        ("ValueError", "x = 1 if s else 0", "x = 1 if s.any() else 0"),
        ("ValueError", "x = s[0] if s else 0", "x = s[0] if s.size else 0"),
        ("ValueError", "pd.to_numeric(s, errors='coerce').astype(int)", "pd.to_numeric(s, errors='coerce')"),
        pytest.param("KeyError", f"x = d['A']{' + 1' * 600}", f"x = d['a']{' + 1' * 600}", id="a deep tree"),
        ("KeyError", "x = d.get('a', 0) + e['B']", "x = d.get('a', 0) + e['b']"),
    ],
)
def test_a_default_that_is_the_fix_or_was_there_before_passes(error, before, after):
    assert hides(error, before, after) is None


async def test_the_model_is_told_and_its_real_fix_is_verified(tmp_path, server, silkline_home):
    server.install(silkline_home)
    server.say(*(block("prices['Tea']", new, "") for new in ("prices.get('Tea', 0)", "prices['tea']")))
    async with open_desk(tmp_path) as desk:
        await desk.fail("prices = {'tea': 2}\nprint(prices['Tea'])")
        panel = ChatPanel(desk.workbench)
        exchange = panel.last(await panel.ask(action="fix_error"))
    assert "`prices.get('Tea', 0)` makes up" in server.prompts[1]["messages"][-1]["content"]
    check = panel.reviews[exchange.review].check
    assert (check.status, check.output, check.choice) == ("verified", "2\n", "")


LOOP = "for n in s:\n    t += 1 / n"


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("x = s.astype(int)", "x = s.fillna(0).astype(int)", "`fillna`"),
        ("fit(x)", "x = np.nan_to_num(x)\nfit(x)", "`nan_to_num`"),
        ("fit(x)", "fit(x.dropna())", "`dropna`"),
        ("x = renamed[n]", "x = renamed.get(n, n)", "`get`"),
        (LOOP, "for n in s:\n    if n:\n        t += 1 / n", "`if`"),
        (LOOP, "for n in s:\n    if not n:\n        continue\n    t += 1 / n", "`if`"),
        (LOOP, "for n in s:\n    if type(n) is str:\n        n = int(n)\n    t += 1 / n", ""),
        ("if a:\n    f(x)", "x = 1\nif a:\n    f(x)", ""),
        ("x = d['A'].fillna(0)", "x = d['a'].fillna(0)", ""),
        ("n[w] += 1", "n[w] = n.get(w, 0) + 1", ""),
    ],
)
def test_changing_or_skipping_data_is_the_users_choice(before, after, word):
    why = how_it_may_hide([Change(source="a.py", before=before, after=after)], [("a.py", before.split("\n")[-1])])
    assert word in why and bool(word) == bool(why)


async def test_a_review_says_so_of_a_guard_that_runs_to_the_end(tmp_path, server, silkline_home):
    server.install(silkline_home)
    server.say(block("    print(2 // n)", "    if n:\n        print(2 // n)", ""))
    async with open_desk(tmp_path) as desk:
        await desk.fail("for n in (1, 0):\n    print(2 // n)")
        panel = ChatPanel(desk.workbench)
        exchange = panel.last(await panel.ask(action="fix_error"))
    check = panel.reviews[exchange.review].check
    assert check.status == "verified" and "skips the failing line" in check.choice
