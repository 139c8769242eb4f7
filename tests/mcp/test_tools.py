"""The tools that only outside agents have, against a real kernel and the real sandbox."""

import asyncio

from silkline.protocol import messages as m
from silkline.protocol.host import CurrentFile, EditorTab, EditorView
from tests.kernels.consoles import until
from tests.mcp.agents import over_http, over_stdio

WEIGH = "def weigh(masses):\n    return masses['iron']\n"
SHOP = """\
import requests


def total(prices, rate):
    fee = requests.get("https://shop.test/fee").json()["fee"]
    amount = 0
    for price in prices:
        amount += price
    if rate < 0:
        return None
    return amount / rate + fee
"""


async def test_an_agent_sees_the_error_checks_fixes_and_edits_the_unsaved_buffer(desk):
    file, user = desk.folder / "tools.py", desk.user
    file.write_text(WEIGH)
    await desk.fail("from tools import weigh\nmasses = {'Iron': 56}\nprint(weigh(masses))")
    async with over_stdio(desk.folder) as agent:
        assert "'Iron'" in (await agent.does("diagnose_error"))["explanation"]
        assert "56" in str(await agent.does("inspect_variable", name="masses"))

        right = [{"path": "tools.py", "old": "'iron'", "new": "'Iron'"}]
        approval, verdict = await user.answering(agent.does("verify_fix", edits=right), "grant")
        assert (approval.power, approval.diffs[0].label) == ("sandbox", "tools.py")
        assert (verdict["check"]["status"], verdict["check"]["output"]) == ("verified", "56\n")
        hiding = "def weigh(masses):\n    try:\n        return masses['iron']\n    except KeyError:\n        pass\n"
        for edit in ({"old": "'iron'", "new": "'IRON'"}, {"new": hiding}):
            assert (await agent.does("verify_fix", edits=[edit]))["check"]["status"] != "verified"

        text = desk.editor.buffers[str(file)] = "# unsaved\n" + WEIGH
        start = text.index("'iron'")
        current = CurrentFile(path=str(file), text=text, cursor=start, selection_start=start, selection_end=start + 6)
        desk.editor.view = EditorView(current=current, tabs=[EditorTab(path=str(file), modified=True)])
        edit = await agent.edit(code="'Iron'", mode="replace")
        desk.editor.view = EditorView(current=CurrentFile(path=str(file), text=text))  # the user clicks elsewhere
        _, applied = await user.answering(agent.does("apply_file_edit", **edit, filename="tools.py"))
    assert not applied["saved"]
    assert (desk.editor.buffers[str(file)], file.read_text()) == (text.replace("iron", "Iron"), WEIGH)


async def test_console_code_runs_only_after_a_yes_and_never_waits_behind_other_code(desk, monkeypatch):
    monkeypatch.setattr("silkline.kernels.execution.READY_SECONDS", 2)
    user = desk.user
    async with over_http(await user.open_http()) as agent:

        def run(code, **more):
            return agent.does("execute_console_code", code=code, hidden=True, **more)

        await user.answering(agent.fails("execute_console_code", code="refused = 1", hidden=True), "no")
        approval, ran = await user.answering(run("n = 6 * 7\nprint(n, 'refused' in dir())"), "grant")
        assert (approval.wish, approval.code) == ("run this in Console 1/A", "n = 6 * 7\nprint(n, 'refused' in dir())")
        assert (ran["status"], ran["output"]) == ("ok", "42 False\n")
        flood = await run("print('x' * 500_000 + 'end')")
        assert flood["output_cut"] and flood["output"].endswith("end\n")
        failed = await run("n / 0")
        assert failed["status"] == "error" and "ZeroDivisionError" in failed["output"]
        await until(lambda: user.cards)

        waiting = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
        assert (await run(waiting, seconds=0.1))["status"] == "running"
        assert "busy" in await agent.fails("execute_console_code", code="n = 0", hidden=True)
    (desk.folder / "go").touch()
    assert "42" in await desk.console.run("print(n)")


async def test_an_agent_runs_a_function_answers_its_fake_and_reads_the_recording(user, tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    call = {"path": "shop.py", "function": "total", "inputs": {"prices": "[2, 4]", "rate": 2}}
    async with over_http(await user.open_http()) as agent:
        assert "run_function first" in await agent.fails("query_recording")
        approval, ran = await user.answering(agent.does("run_function", **call))
        assert approval.code == "total(prices=[2, 4], rate=2)"
        assert "shop.test" in ran["intercepted"][0]["call"]

        await user.do(m.ChangeSettings(auto_check=True))  # the project's standing permission
        assert "invented nothing" in await agent.fails("answer_value", expression="tax", value="10")
        again = await agent.does("answer_value", expression=ran["invented"][0]["expression"], value="10")
        assert (again["outcome"], again["value"]) == ("returned", "13.0")
        watch = await agent.does("query_recording", question="watch", expression="amount")
        assert [one["value"] for one in watch["answer"]["changes"]] == ["0", "2", "6"]

        derived = await agent.does("find_edge_cases", **call)
        assert "ZeroDivisionError" in [one["error"]["type"] for one in derived["cases"] if one["error"]]
        own = await agent.does("find_edge_cases", **call, cases=[{"title": "None", "inputs": {"prices": "[]"}}])
        assert ([one["title"] for one in own["cases"]], own["unreached_lines"]) == (["Typical inputs", "None"], [10])
        assert "total" in await agent.fails("run_function", path="shop.py", function="totl")


async def test_a_long_watch_comes_in_pages_and_a_broken_file_is_named(user, tmp_path):
    (tmp_path / "a.py").write_text("def count():\n    for n in range(450):\n        pass\n")
    (tmp_path / "b.py").write_text("def (:\n")
    async with over_http(await user.open_http()) as agent:
        assert "syntax error on line 1" in await agent.fails("run_function", path="b.py", function="f")
        await user.answering(agent.does("run_function", path="a.py", function="count"))
        seen, page = [], {"next_page": {}}
        while page["next_page"] is not None:
            page = await agent.does("query_recording", question="watch", expression="n", **page["next_page"])
            seen.append([int(one["value"]) for one in page["answer"]["changes"]])
    assert seen == [list(range(200)), list(range(200, 400)), list(range(400, 450))]


async def test_tests_run_after_a_yes_and_stop_when_the_client_gives_up(user, tmp_path):
    (tmp_path / "test_a.py").write_text("def test_good(): pass\ndef test_bad(): assert 1 == 2\n")
    (tmp_path / "test_b.py").write_text("import time\ndef test(): open('began', 'w'); time.sleep(600)\n")
    async with over_http(await user.open_http()) as agent:
        assert "not a test file" in await agent.fails("run_tests", targets=["--collect-only"])
        approval, run = await user.answering(agent.does("run_tests", targets=["test_a.py"]), "grant")
        assert approval.code.endswith("-m pytest test_a.py")
        assert (run["status"], sorted(one["outcome"] for one in run["results"])) == ("failed", ["failed", "passed"])

        running = asyncio.create_task(agent.does("run_tests", targets=["test_b.py"]))
        await until((tmp_path / "began").exists)
        running.cancel()
        await until(lambda: "stopped waiting" in user.activity[-1].text)
