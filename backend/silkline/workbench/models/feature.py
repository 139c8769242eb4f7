"""The commands of the model picker and settings, and the model for every other feature."""

import asyncio
from importlib import import_module
from typing import Any, assert_never

import psutil

from silkline.models.allowed import require_allowed
from silkline.models.choosing import suggest
from silkline.models.endpoint import ollama_url
from silkline.protocol import models as m
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import BadInput
from silkline.protocol.messages import ServerMessage
from silkline.workbench.models.catalog import Catalog
from silkline.workbench.models.consent import Questions
from silkline.workbench.models.peers import find_peers, import_peer
from silkline.workbench.models.pulling import Pulling
from silkline.workbench.models.saved import Saved
from silkline.workbench.parts import Parts


class Models:
    commands: Any = m.ModelsCommand

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._saved = Saved(parts.home, parts.settings)
        self._questions = Questions(parts.board.tell)
        self._pulling = Pulling(parts.board.tell)
        self._catalog = Catalog(self._saved, self._questions.ask, self._show)

    async def model(self, choice: str | None) -> LanguageModel:
        """None is the saved default. Call it for each turn, so that changes of settings and permissions count."""
        return await self._catalog.model(choice)

    async def get_ready(self) -> None:
        """Loads the slow SDK that a profile's first request would wait for. Nothing is sent."""
        if any(profile.enabled for profile in self._saved.current.profiles):
            await asyncio.to_thread(import_module, "silkline.models.sdk")

    async def start(self) -> None:
        """No server is asked until a panel shows a picker."""

    def catch_up(self) -> list[ServerMessage]:
        return [self._state(), self._pulling.event, self._questions.event]

    async def carry_out(self, command: m.ModelsCommand) -> dict[str, Any]:
        saved, reply = self._saved, m.ModelsReply()
        match command:
            case m.RefreshModels():
                await (self._check(command.provider) if command.provider else self._catalog.check_local())
            case m.ChooseModel():
                await self._choose(command.choice)
            case m.SaveProfile():
                profile, reply.note = await asyncio.to_thread(saved.save, command.profile, command.key)
                if profile.enabled:
                    self._parts.background.start(self._catalog.check(self._catalog.provider(profile.id)))
            case m.RemoveProfile():
                await asyncio.to_thread(saved.remove, command.profile)
            case m.ExportProfiles():
                reply.exported = saved.export()
            case m.ImportProfiles():
                added, refused = await asyncio.to_thread(saved.import_, command.text)
                reply.note = f"New profiles: {added}. Keys do not travel with them."
                reply.note += f" Not allowed by your administrator: {', '.join(refused)}." if refused else ""
                self._parts.background.start(self._catalog.check_local())
            case m.ImportPeerSettings():
                reply.note, name = await asyncio.to_thread(import_peer, saved, command.peer)
                if (choice := await self._catalog.find(name)) and saved.current.choice == m.AUTOMATIC:
                    await self._choose(choice)
            case m.SetOllamaUrl():
                if url := command.url.strip() and ollama_url(command.url):
                    require_allowed(url)
                await asyncio.to_thread(saved.set, ollama_url=url)
                await (self._check(m.OLLAMA) if url else self._catalog.check_local())
            case m.PullModel():
                await self._pull(command.name)
            case m.StopPull():
                self._pulling.stop()
            case m.AnswerSendQuestion():
                self._questions.answer(command.question, command.permission)
            case m.SetEndpointPermission():
                await asyncio.to_thread(saved.permit, command.url, command.permission)
            case _:
                assert_never(command)
        self._show()
        return {"models": reply}

    async def close(self) -> None:
        self._pulling.stop()

    async def _check(self, provider_id: str) -> None:
        await self._catalog.check(self._catalog.provider(provider_id))

    async def _choose(self, choice: str) -> None:
        if choice not in (m.AUTOMATIC, m.NO_MODEL):
            self._catalog.provider(choice.partition("/")[0])
        await asyncio.to_thread(self._saved.set, choice=choice)

    async def _pull(self, typed: str) -> None:
        name = typed.strip().removeprefix("ollama pull ").removeprefix("ollama run ")
        if len(name.split()) != 1:
            raise BadInput("That is not the name of a model.", "Write it like qwen2.5-coder:7b.")
        endpoint = await self._catalog.endpoint(self._catalog.provider(m.OLLAMA))
        if await self._pulling.pull(endpoint, name):
            await self._check(m.OLLAMA)

    def _state(self) -> m.ModelsChanged:
        settings = self._saved.current
        return m.ModelsChanged(
            choice=settings.choice,
            automatic=self._catalog.automatic(),
            providers=self._catalog.providers(),
            permissions=settings.permissions,
            suggestion=suggest(psutil.virtual_memory().total),
            peers=[one for one in find_peers() if one.name not in settings.imported_peers],
        )

    def _show(self) -> None:
        self._parts.board.tell(self._state())
