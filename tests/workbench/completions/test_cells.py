import pytest

from silkline.protocol import completions as c
from silkline.protocol.host import CurrentFile, EditorView
from silkline.protocol.review import ReviewChanged
from tests.kernels.consoles import until
from tests.workbench.completions.conftest import Typist
from tests.workbench.notebook import open_notebook

MEAN = "def mean(values):\n    return sum(values) / len(values)\n"


@pytest.fixture
async def notebook(tmp_path):
    async with open_notebook(tmp_path.resolve()) as opened:
        await opened.attach()
        opened.typist = Typist(opened.workbench, opened.folder, opened.editor)
        yield opened


async def test_a_cell_is_completed_from_its_own_kernel_and_the_cells_above(notebook, server, silkline_home):
    typist = notebook.typist
    await notebook.run_new("prices = {'tea': 3}", 'password = "hunter2x9"')
    notebook.add("Prose", "markdown")
    cell = notebook.address(notebook.add(""))
    notebook.add("below = 1")
    assert await typist.offers("x = |", cell) == []  # there is no model yet
    assert await typist.offers('prices["|"]', cell) == ["tea"]
    assert await typist.offers('prices["|"]', "other.ipynb#cell=a") == []
    server.install(silkline_home)
    server.say("1")
    assert await typist.offers("x = |", cell) == ["1"]
    sent = server.prompts[0]["input_prefix"]
    assert "prices = {'tea': 3}\n\npassword = \"<hidden:" in sent and sent.endswith("\n\nx = ")
    assert not any(word in str(server.prompts) for word in ("hunter", "Prose", "below"))


async def test_a_docstring_for_a_cell_with_magics_arrives_as_a_diff(notebook, server, silkline_home):
    typist, text = notebook.typist, f"%precision 3\n{MEAN}\nprint(mean([1]))"
    server.install(silkline_home)
    server.say("```python\n" + MEAN.replace(":\n", ':\n    """The average."""\n') + "```")
    notebook.editor.view = EditorView(
        current=CurrentFile(path=notebook.address(notebook.add(text)), text=text, cursor=30)
    )
    await typist.panel.do(c.ActOnCode(action="add_docstring"))
    await until(lambda: typist.last(ReviewChanged))
    assert server.prompts[-1]["messages"][-1]["content"].endswith(f"analysis.ipynb, cell 1:\n\n```python\n{MEAN}```")
    assert "The average." in typist.last(ReviewChanged).review.model_dump_json()
