"""A project, a home, a kernel and a model that last for several runs, and what must hold after each of them.

This runs as process 1 of its own namespaces. So its disks are its own, and every orphan becomes its child.
"""

import asyncio
import multiprocessing
import os
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from silkline.protocol import chat as c
from silkline.protocol.errors import NotFound
from silkline.store import chats
from tests.faults.change import Change
from tests.faults.window import Window
from tests.kernels.consoles import IPYKERNEL, started
from tests.models.scripted import ScriptedServer

PATIENCE = 30
DISK_SIZE = "48m"
TABS_LEFT_OPEN = 2


@dataclass
class Outcome:
    landed: bool  # the fault came inside the operation, and not before or after it
    told: Callable[[], object]  # whether the user has been told what happened
    torn: bool = False  # files were seen half patched before the recovery


class Scene:
    def __init__(self, folder: Path, layer: str, model: ScriptedServer, console) -> None:
        self.home, self.project, self.model, self.console = folder / "home", folder / "project", model, console
        self._variables = {"SILKLINE_HOME": str(self.home), "SILKLINE_SANDBOX": layer}
        self.window = self.new_window()
        self.changes: list[Change] = []
        self.asked: dict[tuple[str, str], Callable[[str], bool]] = {}  # by chat and question: judges the kept answer

    @property
    def panel(self):
        return self.window.panel

    def new_window(self) -> Window:
        return Window(self.project, self._variables, self.console)

    async def ask(self, question: str, *script, chat: str | None = None, panel=None) -> str:
        """A whole exchange, which must never be lost from here on."""
        panel = panel or self.panel
        self.model.say(*script)
        chat = await panel.ask(question, chat)
        exchange = panel.last(chat)
        assert exchange.status == "done", exchange.problem
        self.asked[chat, question] = exchange.answer.__eq__
        return chat

    async def propose(self, random: Random, has_buffer: bool | None = None) -> Change:
        for chat in list(self.panel.tabs)[:-TABS_LEFT_OPEN]:
            await self.panel.attempt(c.CloseChat(chat=chat))
        change = Change(self.project / f"part{len(self.changes)}", self.window, random, has_buffer)
        change.chat = await self.ask(f"Change {change.folder.name}", *change.script())
        change.exchange = self.panel.last(change.chat).id
        assert len(change.review(self.panel).files) == len(change.blocks)
        self.changes.append(change)
        self.panel.activity.clear()
        return change

    async def check(self, outcome: Outcome) -> None:
        await eventually(lambda: [one.folder.name for one in self.changes if one.state == "torn"], "Half patched")
        await eventually(self._lost_chats, "Lost")
        await eventually(self._stray_processes, "Left behind")
        await eventually(lambda: not outcome.told() and f"only {[one.text for one in self.panel.activity]}", "Told")
        faults = [one.text for one in self.panel.activity if "fault of its own" in one.text]
        assert not faults, faults

    def _lost_chats(self) -> list:
        with closing(sqlite3.connect(f"file:{self.home}/chats.sqlite?mode=ro", uri=True, timeout=PATIENCE)) as db:
            kept = {}
            for chat in {chat for chat, _ in self.asked}:
                with suppress(NotFound):
                    kept |= {(chat, one.question): one.answer for one in chats.load(db, chat).exchanges}
        return [(key[1], kept.get(key)) for key, judge in self.asked.items() if not (key in kept and judge(kept[key]))]

    def _stray_processes(self) -> list[str]:
        """Those whose parent has died. This process's own children are the kernel and multiprocessing's two."""
        kernel, strays = self.console.manager.provisioner.pid, []
        for child in psutil.Process().children():
            with suppress(psutil.NoSuchProcess):
                command = " ".join(child.cmdline())
                if child.status() != psutil.STATUS_ZOMBIE and child.pid != kernel and "multiprocessing" not in command:
                    strays.append(command[:200])
        return strays


async def eventually(wrong: Callable[[], object], words: str) -> None:
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while found := wrong():
        assert asyncio.get_running_loop().time() < deadline, f"{words}: {found}"
        await asyncio.sleep(0.05)


@contextmanager
def full(disk: Path, free_blocks: int = 0):
    assert os.path.ismount(disk)
    ballast, room = disk / ".ballast", os.statvfs(disk)
    with ballast.open("wb") as file:
        with suppress(OSError):  # another process took a block meanwhile
            os.posix_fallocate(file.fileno(), 0, (room.f_bavail - 64) * room.f_frsize)
        with suppress(OSError), ballast.open("ab", buffering=0) as more:
            while more.write(bytes(room.f_frsize)):
                pass
        file.truncate(ballast.stat().st_size - free_blocks * room.f_frsize)
    try:
        yield
    finally:
        ballast.unlink()


@asynccontextmanager
async def open_scene(folder: Path, layer: str):
    assert os.getpid() == 1, "Disks are mounted only in a namespace of our own"
    async with AsyncExitStack() as stack:
        for disk in folder / "home", folder / "project":
            disk.mkdir(parents=True)
            subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE},mode=700", "tmpfs", disk], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        model = stack.enter_context(ScriptedServer(context_tokens=200_000))
        model.install(folder / "home")
        scene = Scene(folder, layer, model, await stack.enter_async_context(started(IPYKERNEL, folder)))
        stack.callback(lambda: [backend.kill() for backend in multiprocessing.active_children()])
        await scene.window.start()
        yield scene
