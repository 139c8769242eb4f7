import asyncio
import json
import subprocess
import threading

import pytest

from silkline.protocol.agent import Attachment, CallEnded, CallStarted, LeftOut, PlanMade, RequestSent, TextAdded, Turn
from silkline.protocol.conversation import Message
from silkline.protocol.errors import SilklineError
from silkline.protocol.host import CurrentFile, EditorTab, EditorView
from silkline.workbench.asking import ask
from silkline.workbench.consulting import parts_for
from tests.assist.test_edits import block
from tests.kernels.consoles import until
from tests.models.scripted import Reply, call, refusal

KEY = "sk-" + "a1B2" * 8
PLATES = f'API_KEY = "{KEY}"\n\n\ndef load_plate(path):\n    return open(path).read()\n'


class Asker:
    def __init__(self, parts, server):
        self.parts, self.server, self.events = parts, server, []

    async def __call__(self, question="", may_see_values=True, **fields):
        model = self.server.model()
        model.may_see_values = may_see_values
        return await ask(self.parts, model, Turn(question=question, **fields), self.events.append)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def told(self, request=-1):
        return self.server.prompts[request]["messages"][-1]["content"]


@pytest.fixture
async def asker(tmp_path, silkline_home, server):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "plates.py").write_text(PLATES)
    async with parts_for(silkline_home, tmp_path) as parts:
        yield Asker(parts, server)


async def test_the_plan_and_calls_show_and_each_request_extends_the_last(asker, server):
    plan = ("show_plan", {"steps": ["Search", "Read"]})
    server.say(Reply("Looking.", calls=[plan, ("search_project", {"pattern": "load_"})]))
    server.say(Reply(calls=[("read_project_file", "{broken"), ("run_shell", {})]), "It is in lab.")
    result = await asker("Where are plates loaded?")
    assert result.answer == "Looking.\n\nIt is in lab." == "".join(one.text for one in asker.seen(TextAdded))
    assert asker.seen(PlanMade)[0].steps == ["Search", "Read"]
    assert asker.seen(CallStarted)[0].line == "Searched `load_`" and "lab/plates.py" in asker.told(1)
    assert [one.failed for one in asker.seen(CallEnded)] == [False, True, True]
    first, second, third = (one["messages"] for one in server.prompts)
    assert second[: len(first)] == first and third[: len(second)] == second and len(asker.seen(RequestSent)) == 3


async def test_a_model_that_never_stops_calling_is_stopped(asker, server):
    server.say(*[Reply("More.", calls=[("list_project_files", {})] * 2)] * 9)
    await asker("List", steps=3)
    assert len(asker.seen(CallStarted)) == 3 and len(server.prompts) == 3 and not server.prompts[-1].get("tools")
    assert "3 tool calls" in asker.seen(LeftOut)[0].text


async def test_named_files_and_symbols_are_looked_up_even_without_tools(asker, server):
    server.tools = False
    server.say("No.")
    await asker(f"Does plates.py use `save_plate`? My key is {KEY}")
    assert "def load_plate" in asker.told() and "`save_plate`:\nIt occurs nowhere." in asker.told()
    assert KEY not in json.dumps(server.prompts)


async def test_only_a_file_that_was_read_can_be_changed(asker, server, tmp_path):
    edit = block(".read()", ".readlines()", "lab/plates.py")
    server.say(edit, call("read_project_file", path="lab/plates.py"), f"Give lines.\n{edit}Tests: tests/test_lab.py")
    proposal = (await asker("Return lines")).proposal
    assert "was not read" in asker.told(1)
    assert (proposal.summary, proposal.tests, proposal.check.status) == (
        "Give lines.",
        ["tests/test_lab.py"],
        "unchecked",
    )
    assert proposal.changes[0].after == PLATES.replace(".read()", ".readlines()")
    assert (tmp_path / "lab" / "plates.py").read_text() == PLATES


async def test_a_refused_edit_is_tried_twice_more_and_never_reported_as_done(asker, server):
    server.say(*["Done!\n" + block("absent", "other")] * 9)
    result = await asker("Change plates.py")
    assert len(server.prompts) == 3 and result.proposal is None and "No change is proposed" in result.answer


async def test_a_hidden_secret_comes_back_in_a_rewritten_file(asker, server):
    def rewrite(body):
        shown = body["messages"][-1]["content"].split("```python\n")[1].split("```")[0]
        return f"```python file=plates.py\n{shown.replace('open(path)', 'open(path, mode=chr(114))')}```"

    server.say(rewrite)
    [change] = (await asker("Change plates.py")).proposal.changes
    assert change.after == PLATES.replace("open(path)", "open(path, mode=chr(114))") and KEY not in asker.told()


async def test_callers_are_read_before_a_proposal(asker, server, tmp_path):
    (tmp_path / "main.py").write_text("from lab.plates import load_plate\nprint(load_plate('a'))\n")
    server.say(block("load_plate(path)", "load_plate(path, wells)"), block("('a')", "('a', 96)", "main.py"))
    proposal = (await asker("Add a parameter in plates.py")).proposal
    assert "print(load_plate('a'))" in asker.told()
    assert [one.source for one in proposal.changes] == [str(tmp_path / "lab" / "plates.py"), str(tmp_path / "main.py")]


async def test_what_does_not_fit_or_may_not_go_is_named(asker, server, tmp_path):
    server.context_tokens = 2048
    (tmp_path / "long.py").write_text("value = 12345\n" * 5000)
    (tmp_path / ".env").write_text("hunter2")
    earlier = [Message(role=role, content="word " * 100) for role in ["user", "assistant"] * 20]
    server.say("Fine.")
    await asker(
        "Well?", earlier=earlier, attachments=[Attachment(kind="file", name=one) for one in ("long.py", ".env")]
    )
    left_out = " ".join(one.text for one in asker.seen(LeftOut))
    assert all(words in left_out for words in ("too small for tools", "oldest", "long.py", ".env could not be sent"))
    sent = json.dumps(server.prompts[0]["messages"])
    assert asker.told().endswith("Well?") and len(sent) < 2048 * 4 and "hunter2" not in sent
    with pytest.raises(SilklineError, match="has room for"):
        await asker("word " * 5000)


async def test_old_tool_results_make_way_for_new_ones(asker, server, tmp_path):
    server.context_tokens = 8192
    (tmp_path / "long.py").write_text("value = 12345\n" * 5000)
    server.say(*[call("read_project_file", path="long.py", start_line=line) for line in range(1, 7)], "Read.")
    assert (await asker("Read on")).answer == "Read."
    assert any("earlier tool result" in one.text for one in asker.seen(LeftOut)) and "value = 12345" in asker.told()


async def test_a_server_that_refuses_tools_is_asked_without(asker, server):
    server.say(refusal(400, "scripted does not support tools"), "Hello.")
    assert (await asker("Hello?")).answer == "Hello." and not server.prompts[1].get("tools")


async def test_a_cut_reply_keeps_its_text_and_proposes_nothing(asker, server):
    server.say(Reply(block(".read()", ".readlines()"), finish="length"))
    with pytest.raises(SilklineError, match="token limit"):
        await asker("Change plates.py")
    assert "readlines" in "".join(one.text for one in asker.seen(TextAdded))


async def test_cancelling_ends_the_request(asker, server):
    server.say(Reply("Thinking", hold=threading.Event()))
    turn = asyncio.create_task(asker("Well?"))
    await until(lambda: asker.seen(TextAdded))
    turn.cancel()
    await until(server.hung_up.is_set)
    assert turn.cancelled()


async def test_with_a_live_console(desk, server, tmp_path):
    asker = Asker(desk.workbench.parts, server)
    server.tools = False
    await desk.console.run("wells = {'blank': 'hsifarbez'[::-1]}")
    cell = "def dose(wells):\n    return len(wells['blank']) + wells\n\nprint(dose(wells))\n"
    file = str(tmp_path / "dose.py")
    desk.editor.buffers[file] = f"import math\n\n{cell}"
    await desk.fail(cell)

    hiding = "def dose(wells):\n    try:\n        return 1 + wells\n    except TypeError:\n        return 0"
    rewrites = [hiding, "def dose(wells):\n    return 1 + wells", "def dose(wells):\n    return 1 + len(wells)"]
    server.say(*(f"```python\n{code}\n```" for code in rewrites))
    proposal = (await asker(action="fix_error")).proposal
    assert "zebrafish" in asker.told(0) and "hides it" in asker.told(1) and "TypeError" in asker.told(2)
    assert (proposal.check.status, proposal.check.output) == ("verified", "2\n")
    assert proposal.changes[0].source == file and proposal.changes[0].after.startswith("import math\n\ndef dose")

    server.say(f"```python\n{rewrites[2]}\n```")
    unasked = (await asker("Fix the error", False, attachments=[Attachment(kind="variable", name="wells")])).proposal
    assert unasked.check.status == "unchecked" and "TypeError" in asker.told() and "zebrafish" not in asker.told()
    assert [one.tool for one in asker.seen(CallStarted)][-1] != "check"  # a check that was not made is no step

    text = desk.editor.buffers[file]
    current = CurrentFile(path=file, text=text, cursor=11, selection_start=0, selection_end=11)
    desk.editor.view = EditorView(current=current, tabs=[EditorTab(path=file), EditorTab(path=str(tmp_path / "b.py"))])
    server.say("It imports.")
    result = await asker(action="explain_code", templates={"explain_code": "Why {code} in {filename}?"})
    assert result.question == "Why import math in dose.py?" and "b.py" in asker.told() and "def dose" in asker.told()


async def test_a_failed_check_goes_back_without_values_also_beside_a_dotenv(desk, server, tmp_path):
    (tmp_path / ".env").write_text("DB_PASSWORD=hunter2hunter2\n")
    (tmp_path / "names.txt").write_text("smith")
    (tmp_path / "first.py").write_text("def first():\n    return 1 / 0\n\n\nfirst()\n")
    card, asker = await desk.fail("%run first.py"), Asker(desk.workbench.parts, server)
    server.say("```python\ndef first():\n    raise ValueError('no ' + open('names.txt').read())\n```", "No idea.")
    result = await asker(action="fix_error", card=card.id, consent=True, may_see_values=False)
    assert (result.proposal.check.status, result.proposal.check.error.message) == ("failed", "no smith")
    assert "ValueError" in asker.told() and "smith" not in asker.told()


async def test_quick_actions_bring_their_own_context(desk, server, tmp_path):
    asker = Asker(desk.workbench.parts, server)
    (tmp_path / "staged.py").write_text("wells = 384\n")
    for command in (["init", "--quiet"], ["add", "staged.py"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True)
    await desk.fail("depth = 6 * 7\nprint(depth * 101)\n[][0]")
    expected = {"use_variables": '"42"', "use_console": "4242", "review_changes": "+wells = 384"}
    for action, words in (expected | {"explain_error": "IndexError", "review_ml": "leakage"}).items():
        server.say("For example:\n```python\ndepth = 6 * 7\nprint(depth * 101)\n[1][0]\n```")
        assert (await asker(action=action)).proposal is None and words in asker.told()


async def test_without_an_os_sandbox_a_check_needs_consent(desk, server, monkeypatch):
    asker = Asker(desk.workbench.parts, server)
    await desk.fail("def first():\n    return [][0]\n\nfirst()\n")
    monkeypatch.setattr(type(asker.parts.sandbox), "layer", property(lambda _: "guard"))
    monkeypatch.setattr(asker.parts.sandbox, "run", lambda _: pytest.fail("It was run"))
    server.say("```python\ndef first():\n    return [1][0]\n```")
    check = (await asker(action="fix_error")).proposal.check
    assert check.status == "unchecked" and "No OS sandbox" in check.reason
