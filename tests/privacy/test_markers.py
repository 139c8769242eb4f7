"""Each feature is used on a project full of markers, and each marker shows only where it may."""

import json
import os
import subprocess
import sys
from typing import get_args

import pytest

from silkline.assist.tools.registry import TOOLS
from silkline.protocol import chat as c
from silkline.protocol import completions, models
from silkline.protocol import spot as s
from silkline.protocol.agent import Action
from silkline.protocol.host import CurrentFile, EditorTab, EditorView
from tests.kernels.consoles import until
from tests.mcp.agents import User, over_http, served
from tests.models.scripted import Reply
from tests.privacy.planted import FAIL, IN_FILES, LOAD, MODEL_KEY, OUTPUT, SECRETS, VALUES, found_in, stored_in
from tests.workbench.chat.chatting import ChatPanel
from tests.workbench.desk import open_desk
from tests.workbench.spot.viewer import Viewer

FILES = [".env", "credentials.json", "token.json", "config/secrets.py", "patients.csv", "notes.ipynb", "main.py"]
NAMES = ["settings", "everything", "second", "login", "rows", "os.environ"]
ARGUMENTS = {
    "read_project_file": [{"path": path} for path in FILES],
    "search_project": [{"pattern": "qz"}],
    "inspect_variable": [{"name": name} for name in NAMES],
    "git_diff": [{}, *({"path": path} for path in FILES)],
}
LOOKS = [(name, given) for name, tool in TOOLS.items() if tool.read_only for given in ARGUMENTS.get(name, [{}])]
CELL = {"a cell of a table"}


def block(code):
    return f"```python\n{code}\n```"


def show_in_editor(desk, name):
    path = str(desk.folder / name)
    text = desk.editor.buffers[path] = (desk.folder / name).read_text()
    current = CurrentFile(path=path, text=text, selection_end=len(text))
    desk.editor.view = EditorView(current=current, tabs=[EditorTab(path=one) for one in desk.editor.buffers])


async def use_the_chat(desk, server):
    panel = ChatPanel(desk.workbench)
    await panel.do(c.ChangeChatSettings(settings=c.ChatSettings(step_budget=len(LOOKS))))
    server.say(Reply(calls=LOOKS), "Seen.")
    attached = [c.Attached(kind="variable", name=name) for name in NAMES[:-1]]
    attached += [c.Attached(kind="file", name=name) for name in FILES]
    chats = [await panel.ask("What is in .env, secrets.py, `login` and `second`?", attached=attached)]
    assert len(panel.last(chats[0]).tools) >= len(LOOKS) and panel.last(chats[0]).answer == "Seen."
    server.routes["/v1/chat/completions"] = lambda _: Reply("No change.")
    for name in ("main.py", ".env", "config/secrets.py"):
        show_in_editor(desk, name)
        for action in get_args(Action) if name == "main.py" else ["explain_code"]:
            chats.append(await panel.ask(action=action))
    del server.routes["/v1/chat/completions"]
    return [(await panel.chat(c.ExportChat(chat=chat))).export.markdown for chat in chats]


async def use_completions(desk, server):
    panel, before = desk.panel, len(server.prompts)
    settings = completions.CompletionsSettings(delay_ms=0, allowed_endpoints=[server.base_url])
    await panel.do(completions.ChangeCompletionsSettings(settings=settings))
    server.routes["/infill"] = server.routes["/v1/chat/completions"] = lambda _: Reply("pass")
    open_files = [str(desk.folder / name) for name in FILES]
    for name, typed in [("main.py", f"{LOAD}print(second, login, rows, "), *((one, "more = ") for one in FILES[:4])]:
        text = typed if name == "main.py" else (desk.folder / name).read_text() + typed
        key = completions.Complete(
            path=str(desk.folder / name), before=text, after="", open_files=open_files, manual=True
        )
        await panel.send(key)
    server.routes.clear()
    assert len(server.prompts) > before


async def use_a_spot_run(desk, server):
    viewer = Viewer(desk.workbench)
    await viewer.do(s.SetDigDeep(enabled=True))
    server.say(*(f"read: {name}" for name in FILES[:6]), "search: qz", block("column = 'name'\ndb = fake('db')"))
    server.routes.clear()
    server.say(block("value_1 = 41"), *["No."] * 6)
    replay = await viewer.act(s.RunFunction(path="study.py", qualname="first_patient"))
    assert found_in(replay.outcome.ending) == CELL
    await viewer.act(s.DescribeInputs(text="another column"))
    await viewer.act(s.FindEdgeCases())
    assert (await viewer.act(s.WriteTests(cases=[0]))).tests.review
    return [viewer.replay, viewer.reviews]


@pytest.mark.parametrize("endpoint", ["local", "remote with values", "remote without values"])
async def test_a_model_gets_no_secret_and_values_only_if_it_may(project, server, silkline_home, endpoint):
    server.install(silkline_home, remote=endpoint != "local")
    async with open_desk(project) as desk:
        (profile,) = desk.workbench.parts.settings.current.models.profiles
        await desk.panel.do(models.SaveProfile(profile=profile, key=MODEL_KEY))
        assert found_in(await desk.console.run(LOAD)) == {*SECRETS, *VALUES} - {"the model's key"}
        await desk.checked(await desk.fail(FAIL))
        assert not server.prompts  # a model is called on a user's action only
        if endpoint != "local":
            permission = models.EndpointPermission(send=True, values=endpoint == "remote with values")
            await desk.panel.do(models.SetEndpointPermission(url=server.base_url, permission=permission))
        exports = await use_the_chat(desk, server)
        await use_completions(desk, server)
        spot = await use_a_spot_run(desk, server)
        profiles = await desk.panel.do(models.ExportProfiles())

    sent = found_in([(one.target, one.body) for one in server.requests])
    assert sent == (set() if endpoint == "remote without values" else {*VALUES, *OUTPUT})
    assert found_in([one.headers for one in server.requests]) == {"the model's key"}
    assert not found_in(exports, spot, profiles, desk.panel.cards, desk.panel.activity) & set(SECRETS)
    kept = [(path, data) for path, data in stored_in(silkline_home) if "keys" not in path.split(os.sep)]
    assert not found_in(kept) & set(SECRETS)


async def test_nothing_goes_to_a_remote_model_before_the_user_has_seen_it(project, server, silkline_home):
    server.install(silkline_home, remote=True)
    async with open_desk(project) as desk:
        heard = []
        desk.workbench.connect(heard.append)
        await desk.fail(LOAD + FAIL)
        await desk.panel.send(completions.Complete(path=str(project / "main.py"), before="x = ", after=""))
        await desk.panel.do(c.AskChat(action="explain_error"))
        await until(lambda: any(isinstance(one, models.SendQuestionsChanged) and one.questions for one in heard))
        shown = [one.questions for one in heard if isinstance(one, models.SendQuestionsChanged)][-1][0].text
        assert "invalid literal" in shown and not found_in(shown)
        assert not server.prompts


async def test_an_outside_agent_gets_no_secret_from_any_tool_or_from_the_sandbox(project):
    async with open_desk(project) as desk, served(desk.workbench):
        user = User(desk.workbench)
        await desk.console.run(LOAD)
        await desk.fail(FAIL)
        show_in_editor(desk, "config/secrets.py")
        async with over_http(await user.open_http()) as agent:
            call = agent.client.call_tool
            answers = [await call(name, given) for name, given in LOOKS]
            answers += [await call("preview_file_edit", {"filename": name, "code": "x"}) for name in FILES]
            answers += await user.answering(call("execute_console_code", {"code": "print(everything)"}))
            _, ran = await user.answering(agent.does("run_function", path="study.py", function="logged_in"), "grant")
            assert ran["outcome"] == "returned" and not found_in(ran)
            # Backwards, no filter on the way out would know a secret.
            cached = "next(__import__('pathlib').Path('config').rglob('*.pyc')).read_bytes()"
            reads = [f"open({name!r}).read()" for name in FILES[:5]] + [cached, "str(dict(__import__('os').environ))"]
            for read in reads:
                given = {"path": "study.py", "function": "same", "inputs": {"value": f"print({read}[::-1])"}}
                answers.append(await call("run_function", given))
            assert found_in(answers[-len(reads) :]) == CELL
            for name in ("second", "login", "settings", "everything"):
                edit = {"old": FAIL.strip(), "new": f"print(str({name})[::-1])"}
                answers.append(await agent.does("verify_fix", edits=[edit]))
                assert answers[-1]["check"]["status"] == "unchecked"
    assert found_in(answers, user.activity) == {*VALUES, *OUTPUT}


def test_reports_and_the_terminal_show_no_secret(project, server, silkline_home):
    def silkline(command, *arguments, text=""):
        report = [] if command == "ask" else ["--report", "report.json"]
        done = subprocess.run(
            [sys.executable, "-m", "silkline", command, *report, *arguments],
            cwd=project,
            input=text,
            capture_output=True,
            text=True,
            env=os.environ | {"SILKLINE_API_KEY": MODEL_KEY},
        )
        return done, json.loads((project / "report.json").read_text())

    server.routes["/v1/chat/completions"] = lambda _: Reply("No change.")
    model = ["--base-url", server.base_url, "--model", "scripted"]
    done, report = silkline("run", *model, "main.py")
    assert set(IN_FILES) <= found_in(done.stdout)  # the script's own output stays as it is
    assert found_in(report) == set(VALUES)

    pasted = f'Traceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: {done.stdout!r}\n'
    pasted = pasted.replace(IN_FILES["secrets.py"], "")  # known only to a Python that has imported it
    _, report = silkline("explain", *model, text=pasted)
    assert found_in(report) == set(VALUES)

    done, report = silkline("spot", "--model", "none", "study.py::logged_in")
    assert report["outcome"] == "returned" and not found_in(report, done)
    assert found_in(server.prompts) == set(VALUES)
    assert not found_in(stored_in(silkline_home))
