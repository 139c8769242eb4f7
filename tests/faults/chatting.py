"""Faults around a chat, its store and the settings."""

import threading
from random import Random

from silkline.protocol import chat as c
from silkline.protocol import messages as m
from tests.faults.editing import RESTARTED
from tests.faults.scene import Outcome, Scene, eventually, full
from tests.kernels.consoles import until
from tests.models.scripted import Reply

PAGE = 4096


def _words(random: Random, count: int) -> str:
    return " ".join(f"word{random.randrange(1000)}" for _ in range(count))


async def kill_in_stream(scene: Scene, random: Random) -> Outcome:
    """As soon as the question is taken, some way into the answer, or as soon as that is shown as done."""
    chat, window = (await scene.propose(random)).chat, scene.window
    moment, is_retry = random.choice(["taken", "midway", "midway", "midway", "done"]), random.random() < 0.4
    question, text, earlier = f"Why {random.random()}?", _words(random, 120), "An earlier answer."
    unsent = c.Draft(text=_words(random, 9))
    await scene.panel.do(c.KeepDraft(box=chat, draft=unsent))
    await until(lambda: unsent.text.encode() in (scene.home / "chats.sqlite").read_bytes())
    if is_retry:
        await scene.ask(question, earlier, chat=chat)
    deltas = len(scene.panel.deltas) + random.randint(1, 16)

    def kill_when_due(message):
        is_done = message.type == "chat_exchange" and message.exchange.status == "done"
        if {"taken": message.type == "reply", "midway": len(scene.panel.deltas) >= deltas, "done": is_done}[moment]:
            window.backend.kill()

    scene.panel.on_event = kill_when_due
    scene.model.say(text if moment == "done" else Reply(text, rate=80, hold=threading.Event()))
    await scene.panel.attempt(c.Regenerate(chat=chat) if is_retry else c.AskChat(chat=chat, question=question))
    await until(lambda: scene.panel.client.is_closed or (moment != "done" and scene.panel.last(chat).answer == text))
    window.backend.kill()
    landed = scene.panel.last(chat).status == "answering"
    await window.restart()
    scene.model._queue.clear()  # the backend may have died before it asked

    def is_kept(answer: str) -> bool:
        if moment == "done":
            return answer == text
        return answer == earlier or (text.startswith(answer) and bool(answer or not is_retry))

    def is_marked() -> bool:
        last = scene.panel.last(chat)
        return last.question == question and (last.status == "interrupted" or last.answer in (text, earlier))

    await eventually(lambda: scene.panel.drafts.get(chat) != unsent, "The draft is lost")
    scene.asked[chat, question] = is_kept
    return Outcome(landed, lambda: scene.panel.alerts(RESTARTED) and is_marked())


async def drop_panel_in_stream(scene: Scene, random: Random) -> Outcome:
    chat, text, hold = (await scene.propose(random)).chat, _words(random, 60), threading.Event()
    scene.model.say(Reply(text, rate=200, hold=hold))
    await scene.panel.do(c.AskChat(chat=chat, question="Go on"))
    length = random.randrange(1, len(text) // 2)
    await until(lambda: len(scene.panel.last(chat).answer) >= length)
    scene.panel.client.close()
    await scene.window.connect_panel()
    landed = scene.panel.last(chat).status == "answering"
    hold.set()
    scene.asked[chat, "Go on"] = text.__eq__
    return Outcome(landed, lambda: (scene.panel.last(chat).status, scene.panel.last(chat).answer) == ("done", text))


async def full_disk_in_chat(scene: Scene, random: Random) -> Outcome:
    """What could not be saved must be saved once there is room, with no help from the user."""
    chat = (await scene.propose(random)).chat
    with full(scene.home, free_blocks=random.choice([0, 1, 3])):
        await scene.ask("And then?", _words(random, 3000), chat=random.choice([chat, None]))
        problem = await scene.panel.refusal(m.ChangeSettings(require_os_sandbox=False))
        await eventually(lambda: not scene.panel.alerts("not being saved"), "Not told")
    return Outcome(True, lambda: scene.panel.alerts("full") and (not problem or "No space left" in problem.message))


async def full_disk_at_start(scene: Scene, random: Random) -> Outcome:
    chat = (await scene.propose(random)).chat
    scene.model.say(Reply("Half", hold=threading.Event()))  # so that there is an interrupted answer to load
    await scene.panel.do(c.AskChat(chat=chat, question="And?"))
    await until(lambda: scene.panel.last(chat).answer)
    await scene.window.close()
    scene.asked[chat, "And?"] = "Half".__eq__
    with full(scene.home):
        await scene.window.start()
        assert chat in scene.panel.tabs
        await scene.ask("And now?", _words(random, 50), chat=chat)
        await eventually(lambda: not scene.panel.alerts("not being saved"), "Not told")
    return Outcome(True, lambda: scene.panel.alerts("full") and not scene.panel.alerts(RESTARTED))


async def damaged_store(scene: Scene, random: Random) -> Outcome:
    change, path = await scene.propose(random), scene.home / "chats.sqlite"
    is_running = random.random() < 0.5
    await (scene.panel.search() if is_running else scene.window.close())
    data = path.read_bytes()
    question = f'"question":"Change {change.folder.name}"'.encode()
    page = data.index(question) // PAGE * PAGE
    damaged = random.choice(
        [
            b"",
            data[: random.randrange(200, len(data) - PAGE)],
            random.randbytes(100) + data[100:],
            data[:page] + random.randbytes(PAGE) + data[page + PAGE :],
            data[:PAGE] + bytes(len(data) - PAGE),
            data.replace(question, b"\xff" * len(question)),
            data.replace(question, b"?" * len(question)),
        ]
    )
    path.write_bytes(damaged)
    if not is_running:
        await scene.window.start()
    await scene.ask("Still there?", "Yes.", chat=change.chat)
    assert (await scene.panel.search()).total == len({chat for chat, _ in scene.asked})
    is_kept = not damaged or any(scene.home.glob("chats.damaged-*"))
    return Outcome(True, lambda: is_kept and scene.panel.alerts("brought back"))


async def damaged_settings(scene: Scene, random: Random) -> Outcome:
    await scene.propose(random)
    path, is_running = scene.home / "settings.json", random.random() < 0.5
    if not is_running:
        await scene.window.close()
    data = path.read_bytes()
    wrong_value = data.replace(b"{", b'{"check_seconds": "soon %d",' % random.randrange(10**6), 1)
    damaged = random.choice([data[: random.randrange(len(data) - 2)], random.randbytes(200), b"[]", wrong_value])
    path.write_bytes(damaged)
    await (scene.panel.search() if is_running else scene.window.start())
    await eventually(lambda: not scene.panel.alerts("settings file was damaged"), "Not told")
    copies = [one for one in scene.home.glob("settings.damaged-*") if one.read_bytes() == damaged]
    path.write_bytes(data)  # as the user would, from a backup
    return Outcome(True, lambda: any(scene.panel.alerts(str(copy)) for copy in copies))
