"""Replays in a notebook that is open in an editor, with a real kernel."""

import os

import pytest

from silkline.protocol import completions as c
from silkline.protocol import spot as s
from silkline.protocol.host import CurrentFile, EditorView, HostState
from tests.kernels.consoles import until
from tests.workbench.notebook import open_notebook
from tests.workbench.spot.viewer import Viewer

# It stands for an hour's work, which only the kernel has done.
SLOW = """import os
def load():
    while os.getppid() != {pid}:
        pass
    return [4, 8]
hits = load()"""
SHARE = "%precision 3\ndef share(part, whole):\n    return part / whole"
RATE = """# per visit

def rate(visits: int):
    if visits == visits + 1:
        return None
    return share(sum(hits), visits)"""


@pytest.fixture
async def notebook(tmp_path):
    async with open_notebook(tmp_path.resolve()) as opened:
        await opened.attach()
        opened.viewer, opened.told = Viewer(opened.workbench), []
        tell = opened.workbench.parts.host.tell
        opened.workbench.parts.host.tell = lambda message: (opened.told.append(message), tell(message))
        yield opened


def told(notebook, kind):
    return next((one for one in reversed(notebook.told) if isinstance(one, kind)), None)


async def test_a_cells_function_is_replayed_in_the_cells_own_lines(notebook):
    viewer = notebook.viewer
    notebook.add("# Visits", "markdown")
    await notebook.run_new(SLOW.format(pid=os.getpid()))
    share, rate = (notebook.address(notebook.add(text)) for text in (SHARE, RATE))  # neither was run
    notebook.editor.view = EditorView(current=CurrentFile(path=rate, text=RATE, cursor=len(RATE)))
    listed = (await viewer.do(s.ListFunctions())).spot.functions
    assert [(one.label, one.qualname, one.line) for one in listed[1:]] == [
        ("analysis.ipynb, cell 3", "share", 2),
        ("analysis.ipynb, cell 4", "rate", 3),
    ]
    await viewer.act(s.RunFunction())
    outcome = (await viewer.act(s.SetInput(name="visits", expression="4"))).outcome
    assert (outcome.ending, outcome.notes) == ("Returned 3.0", ["Copied from the kernel, not made again: `hits`."])

    await viewer.do(s.SeekLine(path=share, line=3))
    moment, shown = viewer.moment, told(notebook, s.ShowReplay)
    assert (moment.label, moment.first_line, moment.code) == ("analysis.ipynb, cell 3", 2, SHARE.split("\n")[1:])
    assert [(one.label[-6:], one.line) for one in moment.state.stack] == [("cell 3", 3), ("cell 4", 6)]
    assert (shown.place.path, shown.place.line, shown.paths[0], share in shown.paths) == (share, 3, rate, True)
    assert (await viewer.do(s.ReadValue(expression="visits", path=rate, line=6))).spot.value == "4"

    await viewer.act(s.SetInput(name="visits"))
    replay = await viewer.act(s.FindEdgeCases())
    assert (replay.outcome.ending, replay.unreached) == ("ZeroDivisionError", [5])
    await viewer.do(s.WriteTests(cases=[0]))
    assert "cannot import a notebook" in viewer.replay.problem.message

    await viewer.act(s.ShowCase(case=0))
    notebook.cells[2].text = SHARE.replace("/", "*")
    await viewer.do(s.SourceEdited(path=share))
    assert viewer.replay.is_stale
    assert (await viewer.act(s.SourceSaved(path=share))).outcome.ending == "Returned 48"


async def test_copies_from_the_kernel_meet_the_code_as_it_is_now(notebook):
    viewer = notebook.viewer
    classes = "import enum\nclass Mode(enum.Enum): FAST = 1\nclass Plate(list):\n    def size(self): return 0"
    defining, _ = await notebook.run_new(classes, "plate, mode, rows = Plate([1]), Mode(1), iter([5])\nN = 1")
    notebook.cell(defining).text = classes.replace("return 0", "return super().__len__() + N, mode is Mode.FAST")
    notebook.cells[1].text = "mode = Mode(1)\nrows = iter([5])\nN = 10"
    await viewer.act(s.RunFunction(path="analysis.ipynb", qualname="Plate.size"))
    assert (await viewer.act(s.SetInput(name="self", live="plate"))).outcome.ending == "Returned (11, True)"
    # An iterator cannot be copied, so its statement runs.
    notebook.add("def first(): return next(rows)")
    outcome = (await viewer.act(s.RunFunction(path="analysis.ipynb", qualname="first"))).outcome
    assert (outcome.ending, outcome.notes) == ("Returned 5", [])

    notebook.editor.client.receive(HostState(name="Lab", project=str(notebook.folder)))
    await viewer.do(s.RunAgain())
    assert viewer.replay.problem.next_step == "Start its kernel."


async def test_a_failing_cell_is_marked_and_replayed(notebook):
    viewer = notebook.viewer
    _, share = await notebook.run_new(SLOW.format(pid=os.getpid()), f"\n\n{SHARE}")
    failing = notebook.add("\n%time visits = 0\nshare(hits[0], visits)")
    card = await notebook.fail_in(failing)
    await until(lambda: told(notebook, c.MarkLines))
    mark = told(notebook, c.MarkLines).marks[0]
    assert (mark.path, mark.line, mark.code) == (notebook.address(share), 5, "return part / whole")

    replay = await viewer.act(s.ReplayFailure(card=card.id))
    place = told(notebook, s.ShowReplay).place
    assert (replay.outcome.ending, viewer.variables) == ("ZeroDivisionError", {"part": "4", "whole": "0"})
    assert (viewer.moment.label, place.path, place.line) == ("analysis.ipynb, cell 2", notebook.address(share), 5)
    assert (await viewer.do(s.ReadValue(expression="part", path=place.path, line=5))).spot.value == "4"
    await viewer.do(s.SeekLine(path=notebook.address(failing), line=3))
    assert viewer.moment.code[-2:] == ["%time visits = 0", "share(hits[0], visits)"]

    notebook.cell(share).text = SHARE
    await viewer.act(s.ReplayFailure(card=card.id))
    assert told(notebook, s.ShowReplay).place is None  # its lines have moved
