from silkline.protocol import spot as s
from silkline.protocol.review import ApplyReview
from tests.workbench.spot.viewer import SITES


async def test_pins_outlive_new_inputs_a_closed_replay_and_a_new_signature(viewer):
    await viewer.run(visits="7")
    await viewer.act(s.NewInputs())
    await viewer.do(s.CloseReplay())
    assert viewer.replay is None
    (viewer.folder / "sites.py").write_text(SITES.replace("visits: int,", "visits: int, label: str,"))
    await viewer.run()
    assert (viewer.inputs["visits"], viewer.inputs["digits"]) == ("7", None)
    assert [one.pinned for one in viewer.replay.inputs] == [False, True, False, False]
    assert viewer.inputs["label"]

    await viewer.do(s.SetInput(name="visits", expression="two words"))
    assert "not a Python expression" in viewer.replay.problem.message
    await viewer.act(s.SetInput(name="visits"))
    assert (viewer.inputs["visits"], viewer.replay.inputs[1].pinned) == ("7", False)


async def test_damaged_inputs_are_set_aside(viewer, silkline_home):
    await viewer.run(visits="7")
    [file] = (silkline_home / "inputs").iterdir()
    file.write_text('{"pinned_inputs": {"visits": "7"')
    assert (await viewer.run()).outcome.outcome == "returned"
    assert [one.read_text() for one in file.parent.glob("*.damaged-*")] == ['{"pinned_inputs": {"visits": "7"']


async def test_an_invented_value_can_be_pinned(viewer):
    replay = await viewer.run("fetch_count")
    [call], [status] = replay.outcome.calls, replay.invented
    await viewer.do(s.SeekStep(step=call.step))
    assert "urlopen" in call.call
    assert viewer.place == ("fetch_count", call.line)
    replay = await viewer.act(s.SetValue(expression=status.expression, value="404"))
    assert (replay.outcome.ending, replay.invented[0].pinned) == ("Returned 405", True)
    assert not (viewer.folder / "log.txt").exists()


async def test_edge_cases_are_marked_respect_pins_and_become_tests(viewer):
    await viewer.run()
    replay = await viewer.act(s.FindEdgeCases())
    endings = {one.title: one.summary for one in replay.cases}
    assert endings["hits is empty"] == endings["visits is 0"] == replay.outcome.ending == "ZeroDivisionError"
    assert replay.unreached == [11]
    await viewer.act(s.ShowCase(case=list(endings).index("visits is 0")))
    assert viewer.inputs["visits"] == "0"
    await viewer.act(s.ShowCase(case=0))
    assert (await viewer.act(s.MoveCase(offset=-1))).case == len(endings) - 1
    assert (await viewer.act(s.MoveCase())).case == 0

    replay = await viewer.run(visits="3")
    assert not any(one.title.startswith("visits") for one in replay.cases)
    empty = [one.title for one in replay.cases].index("hits is empty")
    tests = (await viewer.act(s.WriteTests(cases=[0, empty]))).tests
    [file] = viewer.reviews[tests.review].files
    assert (tests.passed, file.diff.label) == (True, "tests/test_sites.py")
    assert not (viewer.folder / "tests").exists()
    await viewer.do(ApplyReview(review=tests.review, paths=[file.path]))
    assert "pytest.raises(ZeroDivisionError" in (viewer.folder / "tests/test_sites.py").read_text()
