import json

import pytest

from silkline.protocol import mcp as p
from silkline.protocol.agent import Turn
from silkline.protocol.cells import Cell, cell_address
from silkline.protocol.host import CurrentFile, EditorTab, EditorView, HostState
from silkline.workbench.asking import ask
from silkline.workbench.chat.reviews import Reviews
from silkline.workbench.workbench import Workbench
from tests.assist.test_edits import block
from tests.mcp.agents import User, over_http, served
from tests.models.scripted import call
from tests.workbench.desk import Editor
from tests.workbench.notebook import open_notebook
from tests.workspace.test_notebooks import written

KEY = "sk-" + "a1B2" * 8
CELLS = [f'%matplotlib inline\nAPI_KEY = "{KEY}"\nrate = 1', 'if a < b:\n    print("rate", rate)', "rate = 1"]


@pytest.fixture
async def workbench(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "a.ipynb").write_bytes(written(CELLS, minor=4).replace(b"<", rb"\u003c"))
    (tmp_path / "tools.py").write_text("x = 1\n")
    opened = Workbench(tmp_path, None, lambda: None)
    await opened.start()
    async with served(opened):
        yield opened
    await opened.close()


async def asked(workbench, server, question="", **fields):
    model = server.model()
    model.may_see_values = False
    return await ask(workbench.parts, model, Turn(question=question, **fields), lambda _: None)


async def texts(workbench):
    return [cell.text for cell in await workbench.parts.workspace.cells(workbench.parts.project / "lab" / "a.ipynb")]


async def test_the_agent_reads_cells_and_changes_several_with_a_file_in_one_review(workbench, server, tmp_path):
    original = (tmp_path / "lab" / "a.ipynb").read_bytes()
    reply = "".join(
        [
            block("rate = 1", "rate = 2\nfiles = !ls", "a.ipynb, cell 1"),
            block("if a < b:", "if a > b:", "lab/a.ipynb"),
            "```python file=lab/a.ipynb, new cell below cell 1\ndef f():\n    pass\n```\n",
            block("x = 1", "x = 2", "tools.py"),
        ]
    )
    refused = [block("rate = 1", "rate = 2", "a.ipynb"), block("rate = 1", "rate = (", "a.ipynb, cell 1")]
    server.say(call("read_project_file", path="tools.py"), *refused, reply)
    proposal = (await asked(workbench, server, "Change the rate in a.ipynb")).proposal
    told = [one["messages"][-1]["content"] for one in server.prompts]
    assert "# %% lab/a.ipynb, cell 2 (In [2])\nif a < b:\n" in told[0]
    assert KEY not in told[0] and "é" not in told[0]  # which only the outputs hold
    assert "more than one file or cell" in told[2] and "lab/a.ipynb, cell 1 is not valid Python" in told[3]

    reviews = Reviews(workbench.parts)
    review = await reviews.offer("Rate", proposal.changes)
    labels = ["lab/a.ipynb, cell 1", "lab/a.ipynb, cell 2", "tools.py", "lab/a.ipynb, new cell below cell 1"]
    assert [(one.diff.label, one.is_new) for one in review.files] == [(label, False) for label in labels]
    await reviews.apply(review.id, [one.path for one in review.files])
    first, second = CELLS[0].replace("= 1", "= 2\nfiles = !ls"), CELLS[1].replace("<", ">")
    assert await texts(workbench) == [first, "def f():\n    pass", second, CELLS[2]]
    await reviews.undo(review.id)
    assert ((tmp_path / "lab" / "a.ipynb").read_bytes(), (tmp_path / "tools.py").read_text()) == (original, "x = 1\n")


async def test_an_outside_agent_searches_cells_and_proposes_edits_under_one_approval(workbench, tmp_path):
    user = User(workbench)
    (tmp_path / "broken.ipynb").write_text('{"cells": [rate')
    async with over_http(await user.open_http()) as agent:

        async def found(pattern):
            return [
                (one["path"], one["line"]) for one in (await agent.does("search_project", pattern=pattern))["matches"]
            ]

        assert await found('print("rate"') == [("lab/a.ipynb, cell 2", 2)]
        assert await found("a < b") == [("lab/a.ipynb, cell 2", 1)]
        assert await found("^rate") == [("lab/a.ipynb, cell 1", 3), ("lab/a.ipynb, cell 3", 1)]
        assert await found("stdout") == await found(KEY[:12]) == []
        assert "broken.ipynb" in (await agent.does("search_project", pattern="rate"))["note"]
        assert (await agent.does("read_project_file", path="lab/a.ipynb, cell 3"))["text"] == "rate = 1"
        assert "has no cell 9" in await agent.fails("read_project_file", path="lab/a.ipynb, cell 9")
        assert "outside the project" in await agent.fails("read_project_file", path="../a.ipynb, cell 1")
        assert "edited by cells" in await agent.fails("preview_file_edit", filename="lab/a.ipynb", code="x")

        edits = [
            {"path": "lab/a.ipynb, cell 1", "old": "rate = 1", "new": "rate = 2"},
            {"path": "lab/a.ipynb, new cell below cell 3", "new": "print(rate)"},
            {"path": "tools.py", "old": "x = 1", "new": "x = 2"},
        ]
        await user.answering(agent.fails("propose_edits", edits=edits), "no")
        assert await texts(workbench) == CELLS
        approval, made = await user.answering(agent.does("propose_edits", edits=edits))
        assert {diff.label for diff in approval.diffs} == set(made["changed"]) == {one["path"] for one in edits}
        assert KEY not in made["diff"]
        assert await texts(workbench) == [CELLS[0].replace("= 1", "= 2"), *CELLS[1:], "print(rate)"]
        await user.do(p.UndoAgentEdit(edit=user.mcp.edits[0].id))
        assert (await texts(workbench), (tmp_path / "tools.py").read_text()) == (CELLS, "x = 1\n")

        edit = await agent.edit(filename="lab/a.ipynb, cell 3", code="y = 2", cursor_position=0)
        await user.answering(agent.does("apply_file_edit", **edit))
        assert (await texts(workbench))[2] == "y = 2\nrate = 1"


async def test_the_current_cell_comes_with_its_notebook_as_it_is_in_the_editor(workbench, server, tmp_path):
    editor, path = Editor(workbench), str(tmp_path / "lab" / "a.ipynb")
    editor.open_notebooks[path] = [Cell(id="m", kind="markdown", text="# Title"), Cell(id="x", text="unsaved = 1")]
    current = CurrentFile(path=cell_address(path, "x"), text="unsaved = 1")
    editor.view = EditorView(current=current, tabs=[EditorTab(path=path, modified=True)])
    editor.client.receive(HostState(name="Lab", project=str(tmp_path)))
    server.say(call("search_project", pattern="unsaved"), block("# Title", "# Title\nIn plain words.", "a.ipynb"))
    (change,) = (await asked(workbench, server, "Describe it")).proposal.changes
    opening, matches = (one["messages"][-1]["content"] for one in server.prompts)
    assert (
        "is lab/a.ipynb, cell 2:" in opening and "cell 1 (markdown)\n# Title" in opening and "Other open" not in opening
    )
    assert json.loads(matches)["matches"] == [{"path": "lab/a.ipynb, cell 2", "line": 1, "text": "unsaved = 1"}]
    assert change.source == cell_address(path, "m")


async def test_a_models_fix_is_written_to_the_cell_as_typed_and_checked_on_the_kernels_values(tmp_path, server):
    async with open_notebook(tmp_path) as notebook, served(notebook.workbench):
        await notebook.attach()
        _, cell = await notebook.run_new("prices = {'tea': 3}", "an older run")
        notebook.cell(cell).text = text = "%%time\n\n%pprint\nprint(prices['milk'])"
        await notebook.fail_in(cell)
        server.say(f"```python\n{text.replace('milk', 'tea')}\n```")
        proposal = (await asked(notebook.workbench, server, action="fix_error", consent=True)).proposal
        assert (
            f"analysis.ipynb, cell 2, from line 1:\n```python\n{text}" in server.prompts[0]["messages"][-1]["content"]
        )
        assert (proposal.check.status, proposal.check.output) == ("verified", "3\n")
        assert [(one.source, one.before) for one in proposal.changes] == [(notebook.address(cell), text)]

        user = User(notebook.workbench)
        async with over_http(await user.open_http()) as agent:
            edit = {"path": "analysis.ipynb, cell 1", "old": "prices = {'tea': 3}", "new": "prices = {'milk': 2}"}
            _, verdict = await user.answering(agent.does("verify_fix", edits=[edit]))
        assert (verdict["check"]["status"], verdict["check"]["output"]) == ("verified", "2\n")
