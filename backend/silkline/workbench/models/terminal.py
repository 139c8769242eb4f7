"""The model that a command's --model and --base-url stand for."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from silkline.models import endpoint as endpoints
from silkline.models.allowed import require_allowed
from silkline.models.choosing import can_chat
from silkline.protocol.conversation import LanguageModel
from silkline.protocol.errors import BadInput, Refused
from silkline.protocol.models import AUTOMATIC, NO_MODEL, EndpointPermission, SendQuestion
from silkline.store.keys import clean_key
from silkline.store.settings import SettingsStore
from silkline.workbench.models.catalog import Catalog, NoModel
from silkline.workbench.models.consent import Ask
from silkline.workbench.models.saved import Saved

Agrees = Callable[[str], bool]


def model_for_command(home: Path, name: str | None, base_url: str | None, agrees: Agrees) -> LanguageModel | None:
    """None for `--model none`, and where nothing is named and there is no default.

    `agrees` puts a question to the user, and must say no where nobody can answer.
    """
    if name and name.lower() == NO_MODEL:
        return None
    saved = Saved(home, SettingsStore(home))
    finding = _at_url(saved, name, base_url) if base_url else _from_settings(saved, name, agrees)
    with ThreadPoolExecutor(1) as pool:  # so that it works whether or not the caller has an event loop
        model = pool.submit(asyncio.run, finding).result()
    if model and base_url and not model.is_local:
        model.may_see_values = saved.permission(model.endpoint).values
        if not model.may_see_values and agrees(_about_values(model.endpoint)):
            saved.permit(model.endpoint, saved.permission(model.endpoint).model_copy(update={"values": True}))
            model.may_see_values = True
    return model


async def _at_url(saved: Saved, name: str | None, typed: str) -> LanguageModel:
    from silkline.models.compatible import CompatibleModel, list_models

    url, settings = endpoints.base_url(typed), saved.current
    key = clean_key(os.environ.get("SILKLINE_API_KEY", ""))
    endpoint = endpoints.Endpoint(url, key, wait_seconds=settings.wait_seconds)
    if not name:
        names = list(filter(can_chat, await list_models(endpoint)))
        if len(names) != 1:
            raise BadInput(f"{endpoint.host} has {len(names)} models.", "Name one with --model.")
        name = names[0]
    require_allowed(url, name)
    model = CompatibleModel(endpoint, name)
    if any(one.forwards and one.url == url for one in settings.profiles):
        model.is_local = False
    return model


async def _from_settings(saved: Saved, name: str | None, agrees: Agrees) -> LanguageModel | None:
    catalog = Catalog(saved, _asking(agrees))
    if not name or name == AUTOMATIC:
        choice = name or saved.current.choice
        try:
            return await catalog.model(choice)
        except NoModel:
            if name or choice not in (AUTOMATIC, NO_MODEL):
                raise
            return None
    if found := await catalog.find(name):
        return await catalog.model(found)
    known = ", ".join([option.name for one in catalog.providers() for option in one.options][:12])
    raise NoModel(f"There is no model called {name}.", f"There are: {known}." if known else "Name its --base-url.")


def _asking(agrees: Agrees) -> Ask:
    async def ask(question: SendQuestion) -> EndpointPermission:
        text = "".join(one if one.isprintable() or one in "\n\t" else repr(one)[1:-1] for one in question.text)
        send = agrees(f"{text}\n\nSend this, and later requests, to {question.model} at {question.url}?")
        if not send:
            raise Refused(f"Nothing was sent to {question.url}.", "Say yes in a terminal, or name it with --base-url.")
        return EndpointPermission(send=True, values=agrees(_about_values(question.url)))

    return ask


def _about_values(url: str) -> str:
    return f"From now on, may {url} also see the contents of your variables and data files, and your output?"
