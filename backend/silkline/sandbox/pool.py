"""Keeps a few warm processes, one for each interpreter and set of imports."""

import asyncio
import shutil
from collections import Counter
from collections.abc import Coroutine, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from silkline.protocol.errors import Unavailable
from silkline.protocol.evidence import Environment
from silkline.protocol.remote import ELSEWHERE
from silkline.runtime.sources import is_user_file
from silkline.sandbox.secrets import variables_for
from silkline.sandbox.warm import Site, WarmProcess

MAX_WARM = 3
IDLE_SECONDS = 15 * 60.0


class Pool:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._warm: dict[Hashable, WarmProcess] = {}  # the least recently used comes first
        self._users: Counter[WarmProcess] = Counter()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self._chores: set[asyncio.Task[Any]] = set()
        self.in_background(asyncio.to_thread(self._clear_leftovers))

    @contextmanager
    def lease(self, environment: Environment, imports: list[str], for_job: bool = False) -> Iterator[WarmProcess]:
        """A process is never ended while it is leased. A spare that runs a job is replaced at once."""
        if environment.remote:
            raise Unavailable(ELSEWHERE)
        key = self._key(environment, imports)
        if key in self._warm and not self._warm[key].is_usable():
            self._retire(key)
        process = self._warm.pop(key, None) or WarmProcess(self._site, environment, imports)
        used_up = for_job and not self._site.forks
        self._keep(key, WarmProcess(self._site, environment, imports) if used_up else process)
        self._users[process] += 1
        try:
            yield process
        finally:
            self._users[process] -= 1
            self._close_if_unwanted(process)

    def in_background(self, chore: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    async def close(self) -> None:
        for key in list(self._warm):
            self._retire(key)
        for process in self._users:
            self.in_background(process.close())
        self._users.clear()
        while self._chores:
            await asyncio.wait(self._chores)

    def _key(self, environment: Environment, imports: list[str]) -> Hashable:
        libraries = tuple(entry for entry in environment.sys_path if entry and not is_user_file(f"{entry}/x.py"))
        # sandbox-exec is told a project's secrets when it starts; the other layers, for each job.
        project = environment.cwd if self._site.layer == "sandbox-exec" else None
        variables = frozenset(variables_for(environment).items())
        return environment.executable, libraries, variables, project, frozenset(imports)

    def _keep(self, key: Hashable, process: WarmProcess) -> None:
        self._warm[key] = process
        if key in self._timers:
            self._timers[key].cancel()
        self._timers[key] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire, key)
        while len(self._warm) > MAX_WARM:
            self._retire(next(iter(self._warm)))

    def _retire(self, key: Hashable) -> None:
        self._timers.pop(key).cancel()
        self._close_if_unwanted(self._warm.pop(key))

    def _close_if_unwanted(self, process: WarmProcess) -> None:
        if self._users[process] > 0:
            return
        closed_already = self._users.pop(process, 0) < 0
        if not closed_already and process not in self._warm.values():
            self.in_background(process.close())

    def _clear_leftovers(self) -> None:
        for folder in self._site.scratch.glob("*-*"):
            owner = folder.name.partition("-")[0]
            if owner.isdigit() and not psutil.pid_exists(int(owner)):
                shutil.rmtree(folder, ignore_errors=True)
