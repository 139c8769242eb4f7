"""The providers, their health and their models, and the model that a choice stands for."""

import asyncio
import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from silkline.models.allowed import is_allowed, is_allowed_model, require_allowed
from silkline.models.choosing import best, can_chat
from silkline.models.endpoint import Endpoint, is_cloud_model, is_loopback, ollama_url
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import BadInput, SilklineError
from silkline.protocol.models import AUTOMATIC, NO_MODEL, OLLAMA, ModelOption, ModelProvider, ModelsSettings, Profile
from silkline.workbench.models.consent import Ask, RemoteModel
from silkline.workbench.models.saved import Saved

USUAL_OLLAMA = "127.0.0.1"


class NoModel(SilklineError):
    code = "no_model"


@dataclass
class Checked:
    health: Literal["unchecked", "checking", "ok", "failed"]
    fault: str = ""
    names: list[str] = field(default_factory=list)
    elsewhere: dict[str, str] = field(default_factory=dict)  # Ollama's cloud models, and where they run


class Catalog:
    def __init__(self, saved: Saved, ask: Ask, on_change: Callable[[], None] = lambda: None) -> None:
        self._saved, self._ask, self._on_change = saved, ask, on_change
        self._checked: dict[tuple[str, str], Checked] = {}  # by provider and URL
        self._models: dict[object, LanguageModel] = {}  # kept for what they have learnt of their servers

    def providers(self) -> list[ModelProvider]:
        settings = self._saved.current
        return [self._ollama(settings), *(self._provider(settings, one.url, one) for one in settings.profiles)]

    def provider(self, provider_id: str) -> ModelProvider:
        provider = next((one for one in self.providers() if one.id == provider_id), None)
        if provider and provider.url:
            require_allowed(provider.url)
        if provider is None or provider.health == "off":
            raise NoModel("That model's provider is switched off or has been removed.", "Pick another model.")
        return provider

    def automatic(self) -> ModelOption | None:
        working = [one for one in self.providers() if one.health != "failed"]
        return best(
            [option for one in working for option in one.options[: 1 if one.profile and one.profile.model else None]]
        )

    async def find(self, name: str) -> str | None:
        """The choice for a model's name as people write it, with or without its provider. A local one comes first."""
        await self.check_local()
        named = [
            option
            for provider in self.providers()
            for option in provider.options
            if any(_is_called(one, name) for one in (option.name, option.choice, f"{provider.label}/{option.name}"))
        ]
        return max(named, key=lambda one: one.is_local).choice if named else None

    async def check_local(self) -> None:
        """Other computers are contacted only when the user names them."""
        await asyncio.gather(*map(self.check, self._local()))

    async def check(self, provider: ModelProvider) -> Checked:
        place = provider.id, provider.url
        earlier = self._checked.get(place) or Checked("unchecked")
        self._checked[place] = Checked("checking", names=earlier.names, elsewhere=earlier.elsewhere)
        self._on_change()
        checked = earlier
        try:
            checked = await self._list(provider)
        except SilklineError as error:
            checked = Checked("failed", str(error))
        finally:
            self._checked[place] = checked
            self._on_change()
        return checked

    async def model(self, choice: str | None) -> LanguageModel:
        choice = choice or self._saved.current.choice
        if choice == NO_MODEL:
            raise NoModel("No model is chosen.", "Pick one in the list of models.")
        provider_id, _, name = (await self._automatic_choice() if choice == AUTOMATIC else choice).partition("/")
        provider = self.provider(provider_id)
        url, is_local = provider.url, provider.is_local
        if provider.profile is None:
            # Asked each time, since only Ollama's list tells whether it would pass the request on to its cloud.
            listed = await self._list(provider)
            name = next((one for one in listed.names if _is_called(one, name)), "")
            if not name:
                raise NoModel(f"Ollama has no model {choice.partition('/')[2]}.", "Pick another, or download it.")
            url, is_local = listed.elsewhere.get(name, url), is_local and name not in listed.elsewhere
        require_allowed(url, name)
        model = await self._open(provider, name)
        await asyncio.to_thread(self._saved.hide_keys, provider.profile)
        is_local = is_local and not is_cloud_model(name)
        return model if is_local else RemoteModel(model, url, self._saved, self._ask, self._on_change)

    async def endpoint(self, provider: ModelProvider) -> Endpoint:
        await _load_clients()
        profile, seconds = provider.profile, self._saved.current.wait_seconds
        if profile is None:
            return Endpoint(provider.url, wait_seconds=seconds)
        return Endpoint(provider.url, await asyncio.to_thread(self._saved.key, profile), profile.ca_file, seconds)

    def _local(self) -> list[ModelProvider]:
        return [one for one in self.providers() if one.is_local and one.health != "off"]

    async def _automatic_choice(self) -> str:
        known = self.automatic()
        # All are asked again only when need be, so that one that hangs does not delay every question.
        due = [
            one
            for one in self._local()
            if not (known and known.is_local) or one.health == "unchecked" or known in one.options
        ]
        await asyncio.gather(*map(self.check, due))
        if option := self.automatic():
            return option.choice
        faults = [f"{one.label}: {one.fault}" for one in self.providers() if one.fault and one.profile]
        raise NoModel("No model is connected.", " ".join(faults) or "Connect one in the model settings.")

    async def _open(self, provider: ModelProvider, name: str) -> LanguageModel:
        endpoint, profile = await self.endpoint(provider), provider.profile
        from silkline.models.compatible import CompatibleModel
        from silkline.models.ollama import OllamaModel

        if profile is None:
            return OllamaModel(endpoint, name, self._saved.current.ollama_context_tokens)
        arguments = endpoint, name, profile.api, profile.context_tokens
        return self._models.setdefault(arguments, CompatibleModel(*arguments))

    async def _list(self, provider: ModelProvider) -> Checked:
        endpoint = await self.endpoint(provider)
        from silkline.models import compatible, ollama

        if provider.profile:
            listed = Checked("ok", names=sorted(await compatible.list_models(endpoint)))
        else:
            installed = await ollama.list_models(endpoint)
            elsewhere = {one.name: one.remote_url for one in installed if one.remote_url}
            listed = Checked("ok", names=[one.name for one in installed], elsewhere=elsewhere)
        if not provider.is_local and self._saved.current.listed.get(provider.url) != listed.names:
            await asyncio.to_thread(self._saved.remember_listing, provider.url, listed.names)
        return listed

    def _ollama(self, settings: ModelsSettings) -> ModelProvider:
        usual = "" if os.environ.get("SILKLINE_FIND_OLLAMA") == "0" else USUAL_OLLAMA
        fault = ""
        if address := settings.ollama_url or os.environ.get("OLLAMA_HOST") or usual:
            try:
                return self._provider(settings, ollama_url(address), None)
            except BadInput as error:
                fault = f"OLLAMA_HOST cannot be used. {error}"
        return ModelProvider(id=OLLAMA, label="Ollama", url="", is_local=True, health="off", fault=fault)

    def _provider(self, settings: ModelsSettings, url: str, profile: Profile | None) -> ModelProvider:
        provider_id, label = (profile.id, profile.label) if profile else (OLLAMA, "Ollama")
        is_local = is_loopback(url) and not (profile and profile.forwards)
        provider = ModelProvider(id=provider_id, label=label, url=url, is_local=is_local, health="off", profile=profile)
        if profile and not profile.enabled:
            return provider
        if not is_allowed(url):
            provider.fault = "Your administrator does not allow this address."
            return provider
        checked = self._checked.get((provider_id, url)) or Checked("unchecked")
        listed = filter(can_chat, checked.names if is_local else settings.listed.get(url, []))
        preferred = [profile.model] if profile and profile.model else []
        provider.health, provider.fault = checked.health, checked.fault
        provider.options = [
            ModelOption(
                choice=f"{provider_id}/{name}",
                name=name,
                is_local=is_local and name not in checked.elsewhere and not is_cloud_model(name),
            )
            for name in dict.fromkeys([*preferred, *listed])
            if is_allowed_model(name, checked.elsewhere.get(name, url))
        ]
        return provider


def _is_called(name: str, typed: str) -> bool:
    return name.lower() in (typed.lower(), f"{typed.lower()}:latest")


async def _load_clients() -> None:
    """Imports the HTTP libraries, which are slow to load, off the event loop."""
    for name in ("silkline.models.compatible", "silkline.models.ollama"):
        await asyncio.to_thread(importlib.import_module, name)
