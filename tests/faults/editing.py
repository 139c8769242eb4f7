"""Faults around an edit of several files."""

import asyncio
from random import Random

from silkline.protocol import chat as c
from silkline.protocol import review as r
from tests.faults.scene import Outcome, Scene, full
from tests.kernels.consoles import until

RESTARTED = "stopped unexpectedly"


async def kill_in_apply(scene: Scene, random: Random) -> Outcome:
    while_editor_works = random.random() < 0.25
    change = await scene.propose(random, has_buffer=while_editor_works or None)
    window, command = scene.window, change.applying(scene.panel)
    if random.random() < 0.2:
        await scene.panel.do(command)
        command = r.UndoReview(review=command.review)
    if while_editor_works:
        window.interrupt_next_edit(window.backend.kill, after_editing=random.random() < 0.7)
    else:
        window.backend.die_in_next_edit(random.randrange(random.choice([6, 45, 45, 45, 45]) + 2 * len(change.modules)))
    landed = await scene.panel.attempt(command) is None
    window.backend.kill()
    torn = change.state == "torn"
    await window.restart()
    words = [RESTARTED, *["taken back"] * torn]
    return Outcome(landed, lambda: scene.panel.alerts(*words) and change.is_shown_truly(scene.panel), torn)


async def drop_editor_in_apply(scene: Scene, random: Random) -> Outcome:
    change, window = await scene.propose(random, has_buffer=True), scene.window
    window.interrupt_next_edit(window.editor.client.close, after_editing=random.random() < 0.7)
    problem = await scene.panel.refusal(change.applying(scene.panel))
    torn = change.state == "torn"
    await window.connect_editor()
    return Outcome(bool(problem), lambda: "editor" in problem.message and change.is_shown_truly(scene.panel), torn)


async def drop_panel_in_apply(scene: Scene, random: Random) -> Outcome:
    change, window = await scene.propose(random, has_buffer=True), scene.window
    edit = window.editor.edit

    async def drop_and_edit(buffers):
        scene.panel.client.close()
        window.editor.edit = edit
        await edit(buffers)

    window.editor.edit = drop_and_edit
    reply = await scene.panel.attempt(change.applying(scene.panel))
    await window.connect_panel()
    return Outcome(reply is None, lambda: change.state == "after" and change.is_shown_truly(scene.panel))


async def edit_before_apply(scene: Scene, random: Random) -> Outcome:
    change, window = await scene.propose(random), scene.window
    path = random.choice([*change.modules, change.folder / "analysis.ipynb"])
    if str(path) in window.buffers:
        window.buffers[str(path)] += "mine = 1\n"
    elif str(path) in window.notebooks:
        window.notebooks[str(path)][2].text += "\nmine = 1"
    elif random.random() < 0.2:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes().replace(b"rate", b"my_rate").replace(b"third", b"my_third"))
    change.before, change.after = change.found(), None  # the user's text is now the only right one
    problem = await scene.panel.refusal(change.applying(scene.panel))
    return Outcome(True, lambda: problem.code in ("stale", "not_found") and path.name in problem.message)


async def full_disk_in_apply(scene: Scene, random: Random) -> Outcome:
    change = await scene.propose(random)
    with full(random.choice([scene.home, scene.project]), free_blocks=random.choice([0, 0, 1, 2])):
        problem = await scene.panel.refusal(change.applying(scene.panel))
        assert change.state == ("before" if problem else "after")
    if problem:
        await scene.panel.do(change.applying(scene.panel))
    return Outcome(bool(problem), lambda: not problem or "No space left" in problem.message)


async def two_backends_apply(scene: Scene, random: Random) -> Outcome:
    """Both make the same edit at once, and both add to its chat."""
    change, other = await scene.propose(random, has_buffer=False), await _second_window(scene)
    panels = scene.panel, other.panel
    await other.panel.do(c.ReopenChat(chat=change.chat))
    problems = await asyncio.gather(*(panel.refusal(change.applying(panel)) for panel in panels))
    await asyncio.gather(*(scene.ask(f"And {n}?", "So.", chat=change.chat, panel=p) for n, p in enumerate(panels)))
    await other.close()
    refused = [problem for problem in problems if problem]
    assert (len(refused), change.state) == (1, "after"), (problems, change.state)
    return Outcome(True, lambda: refused[0].code == "stale" and "Nothing was written" in refused[0].next_step)


async def two_backends_one_killed(scene: Scene, random: Random) -> Outcome:
    """The one that lives on makes the next edit, before the other is back."""
    theirs, ours = await scene.propose(random, has_buffer=False), await scene.propose(random)
    other = await _second_window(scene)
    await other.panel.do(c.ReopenChat(chat=theirs.chat))
    other.backend.die_in_next_edit(random.randrange(25, 45))
    landed = await other.panel.attempt(theirs.applying(other.panel)) is None
    other.backend.kill()
    await until(lambda: not other.backend.process.is_alive())
    torn = theirs.state == "torn"
    if problem := await scene.panel.refusal(ours.applying(scene.panel)):
        await scene.panel.do(ours.applying(scene.panel))
    assert (theirs.state != "torn", ours.state) == (True, "after"), (theirs.state, ours.state)
    await other.restart()
    await other.close()
    return Outcome(
        landed, lambda: other.panel.alerts(RESTARTED) and (not torn or "taken back" in problem.message), torn
    )


async def _second_window(scene: Scene):
    window = await scene.new_window().start()
    assert not window.panel.alerts(RESTARTED), "A live backend was taken for a dead one"
    return window
