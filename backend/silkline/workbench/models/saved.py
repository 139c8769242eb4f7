"""The saved profiles, their keys and the permissions. All of it blocks, so call it in a thread."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import TypeAdapter

from silkline.models.allowed import is_allowed, require_allowed
from silkline.models.endpoint import base_url
from silkline.protocol.errors import BadInput, NotFound
from silkline.protocol.models import AUTOMATIC, EndpointPermission, ModelsSettings, Profile
from silkline.store.keys import Keys, clean_key
from silkline.store.settings import LOCK_SECONDS, SettingsStore
from silkline.workspace.redaction import remember_secrets

# A file from someone else must not name a variable of ours as its key, nor a certificate authority to trust.
NOT_SHARED = {"id", "key_variable", "ca_file"}
MOST_IMPORTED = 200


class Saved:
    def __init__(self, home: Path, store: SettingsStore) -> None:
        self.store = store
        self._keys = Keys(home)
        self._lock = FileLock(home / "models.lock", timeout=LOCK_SECONDS)

    @property
    def current(self) -> ModelsSettings:
        return self.store.current.models

    @contextmanager
    def changing(self) -> Iterator[ModelsSettings]:
        with self._lock:
            settings = self.current
            yield settings
            self.store.update(models=settings)

    def set(self, **fields: object) -> None:
        with self.changing() as settings:
            for name, value in fields.items():
                setattr(settings, name, value)

    def permission(self, url: str) -> EndpointPermission:
        return self.current.permissions.get(url) or EndpointPermission()

    def permit(self, url: str, permission: EndpointPermission) -> None:
        with self.changing() as settings:
            settings.permissions[url] = permission

    def remember_listing(self, url: str, names: list[str]) -> None:
        with self.changing() as settings:
            settings.listed[url] = names

    def key(self, profile: Profile) -> str:
        variable = profile.key_variable
        if variable and not os.environ.get(variable):
            raise NotFound(
                f"The environment variable {variable}, which holds the key for {profile.label}, is not set.",
                "Set it before you start Silkline or your editor, or enter the key in the profile.",
            )
        return clean_key(os.environ[variable]) if variable else self._keys.get(_account(profile))

    def hide_keys(self, in_use: Profile | None) -> None:
        """Keeps keys out of prompts. The keyring may ask for a password, so it is opened only for the one in use."""
        keys = [self.key(in_use)] if in_use else []
        for one in self.current.profiles:
            keys += [os.environ.get(one.key_variable, ""), self._keys.in_file(_account(one)) or ""]
        remember_secrets(keys)

    def save(self, typed: Profile, key: str | None = None) -> tuple[Profile, str]:
        """Returns the profile as saved, and a sentence on its key."""
        profile, key, note = _tidied(typed), key and clean_key(key), ""
        if profile.enabled:
            require_allowed(profile.url)
        earlier = next((one for one in self.current.profiles if one.id == profile.id), None)
        moved = earlier is not None and _account(earlier) != _account(profile)
        if earlier and moved and profile.key_variable == earlier.key_variable:
            profile.key_variable = ""
        if key:
            note = f"The key is kept in {self._keys.put(_account(profile), key)}."
        elif key is not None:
            self._keys.remove(_account(profile))
        with self.changing() as settings:
            settings.profiles = list(({one.id: one for one in settings.profiles} | {profile.id: profile}).values())
            _forget_unused(settings, earlier)
        if earlier and moved:
            self._keys.remove(_account(earlier))
            note = note or "The server has changed, so any key or its variable must be entered again."
        return profile, note

    def remove(self, profile_id: str) -> None:
        with self.changing() as settings:
            profile = next((one for one in settings.profiles if one.id == profile_id), None)
            settings.profiles = [one for one in settings.profiles if one is not profile]
            _forget_unused(settings, profile)
            if settings.choice.startswith(f"{profile_id}/"):
                settings.choice = AUTOMATIC
        if profile:
            self._keys.remove(_account(profile))

    def export(self) -> str:
        profiles = [one.model_dump(exclude=NOT_SHARED) for one in self.current.profiles]
        return json.dumps({"profiles": profiles}, indent=2, ensure_ascii=False) + "\n"

    def import_(self, text: str) -> tuple[int, list[str]]:
        """Returns how many profiles were new, and the labels of those whose address is not allowed."""
        try:
            read = TypeAdapter(list[Profile]).validate_python(json.loads(text.encode())["profiles"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BadInput("That is not a file of Silkline's profiles.", "Export them again.") from None
        if len(read) > MOST_IMPORTED:
            raise BadInput(f"The file holds more than {MOST_IMPORTED} profiles.")
        profiles = [_tidied(Profile(**one.model_dump(exclude=NOT_SHARED))) for one in read]
        before = len(self.current.profiles)
        for profile in profiles:
            if is_allowed(profile.url):
                self.add(profile)
        return len(self.current.profiles) - before, [one.label for one in profiles if not is_allowed(one.url)]

    def add(self, typed: Profile, key: str | None = None) -> Profile:
        """Saves a profile from elsewhere, unless one with its label and address is here already."""
        new = _tidied(typed)
        same = (one for one in self.current.profiles if (one.label, one.url) == (new.label, new.url))
        return next(same, None) or self.save(new, key)[0]


def _tidied(typed: Profile) -> Profile:
    url, variable = base_url(typed.url), typed.key_variable.strip().strip("$%{}")
    if variable and not variable.isidentifier():
        raise BadInput("That is not the name of an environment variable.", "The key itself goes in the Key box.")
    return typed.model_copy(
        update={
            "id": typed.id or uuid.uuid4().hex[:12],
            "label": typed.label.strip() or urlsplit(url).netloc,
            "url": url,
            "model": typed.model.strip(),
            "key_variable": variable,
            "ca_file": typed.ca_file.strip().strip("\"'"),
        }
    )


def _account(profile: Profile) -> str:
    """The server is part of it, so that a key never follows a profile to another one."""
    parts = urlsplit(profile.url)
    return f"{parts.scheme}://{parts.netloc} {profile.id}"


def _forget_unused(settings: ModelsSettings, gone: Profile | None) -> None:
    if gone and all(one.url != gone.url for one in settings.profiles):
        settings.permissions.pop(gone.url, None)
        settings.listed.pop(gone.url, None)
