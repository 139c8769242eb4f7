"""Brings over the settings of other assistants for Spyder. Their files are only read."""

import configparser
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from silkline.models.allowed import require_allowed
from silkline.models.endpoint import OLLAMA_PORT, base_url, ollama_url
from silkline.protocol.errors import BadInput, NotFound, Refused
from silkline.protocol.models import PeerSettings, Profile
from silkline.protocol.settings import ChatSettings
from silkline.store.chats_import import spyder_folder
from silkline.workbench.models.saved import Saved

AI_ASSISTANT, CODE_AGENT = "spyder-ai-assistant", "spyder-code-agent"
TEMPLATES = {
    "prompt_explain": "explain_code",
    "prompt_fix": "fix_code",
    "prompt_docstring": "add_docstring",
    "prompt_ask": "ask_about_code",
}
USUAL_OLLAMAS = {f"http://{host}:{OLLAMA_PORT}" for host in ("localhost", "127.0.0.1")}
_FAULTS = (BadInput, Refused, ValueError, LookupError, TypeError, AttributeError)


def find_peers() -> list[PeerSettings]:
    # The code agent uses ~/.config on macOS too.
    configuration = os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") or Path.home() / ".config"
    places = {
        AI_ASSISTANT: [spyder_folder() / "plugins" / "ai_chat" / "spyder.ini"],
        CODE_AGENT: [Path(configuration, CODE_AGENT, "settings.json"), Path.home() / ".agent_config"],
    }
    found = {name: next(filter(os.path.isfile, paths), None) for name, paths in places.items()}
    return [PeerSettings(name=name, path=str(path)) for name, path in found.items() if path]


def import_peer(saved: Saved, name: str) -> tuple[str, str]:
    """Returns a note for people, and the name of the peer's model. What the user has already set in Silkline stays."""
    peer = next((one for one in find_peers() if one.name == name), None)
    if peer is None:
        raise NotFound(f"No settings of {name} were found.")
    job = _Import(saved)
    try:
        (job.ai_assistant if name == AI_ASSISTANT else job.code_agent)(Path(peer.path))
    except Refused:
        raise
    except (OSError, *_FAULTS, configparser.Error):  # not echoed: the line at fault may hold a key
        raise BadInput(f"{peer.path} cannot be read as the settings of {name}.") from None
    with saved.changing() as settings:
        settings.imported_peers.append(name)
    left_out = f" These could not be used: {', '.join(job.left_out)}." if job.left_out else ""
    return f"The settings of {name} are imported.{left_out}", job.model


def _options(file: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(file.read_text(encoding="utf-8-sig"))
    return dict(parser["ai_chat"])


def _api_url(address: str) -> str:
    """The AI assistant adds /v1 after any path."""
    return base_url(address).removesuffix("/v1") + "/v1"


class _Import:
    def __init__(self, saved: Saved) -> None:
        self._saved = saved
        self.left_out: list[str] = []
        self.model = ""

    def code_agent(self, file: Path) -> None:
        read = json.loads(file.read_text(encoding="utf-8-sig"))
        profile = Profile(label=CODE_AGENT, url=base_url(read["base_url"]), model=read.get("model_name") or "")
        self._saved.add(profile, read.get("api_key"))

    def ai_assistant(self, file: Path) -> None:
        options = _options(file)
        self.model = options.get("chat_model", "")
        # Spyder writes out every option. Those left at the peer's defaults, such as 1,024 tokens, are no one's choice.
        defaults = {pair for one in file.parent.glob("defaults/*.ini") for pair in _options(one).items()}
        read = dict(options.items() - defaults)
        steps: dict[str, Callable[[str], None]] = {
            "ollama_host": self._ollama,
            "provider_profiles": lambda value: self._profiles(json.loads(value), options),
            "openai_compatible_base_url": lambda value: self._single_profile(value, options),
            "chat_temperature": lambda value: self._chat("temperature", float(value) / (10 if value.isdigit() else 1)),
            "max_tokens": lambda value: self._chat("max_tokens", int(value)),
            "chat_system_prompt": lambda value: self._chat("system_prompt", value),
        }
        for option, step in steps.items():
            if read.get(option):
                self._attempt(option, step, read[option])
        chat = self._saved.store.current.chat
        templates = {action: read[option] for option, action in TEMPLATES.items() if read.get(option)}
        self._saved.store.update(chat=chat.model_dump() | {"templates": templates | chat.model_dump()["templates"]})

    def _attempt(self, what: str, step: Callable[[str], None], value: str) -> None:
        try:
            step(value)
        except _FAULTS:
            self.left_out.append(what)

    def _ollama(self, address: str) -> None:
        if (url := ollama_url(address)) not in USUAL_OLLAMAS and not self._saved.current.ollama_url:
            require_allowed(url)
            self._saved.set(ollama_url=url)

    def _single_profile(self, address: str, options: dict[str, str]) -> None:
        """From before the peer had a list of them."""
        if all(one.url != _api_url(address) for one in self._saved.current.profiles):
            self._profiles([{"base_url": address, "api_key": options.get("openai_compatible_api_key")}], options)

    def _profiles(self, listed: list[dict[str, Any]], options: dict[str, str]) -> None:
        chosen = options.get("chat_provider_profile_id")
        for one in listed:
            in_use = options.get("chat_provider") == "openai_compatible" and chosen in ("", None, one.get("profile_id"))
            try:
                profile = Profile(
                    label=one.get("label") or "",
                    url=_api_url(one["base_url"]),
                    model=self.model if in_use else "",
                    enabled=one.get("enabled", True),
                )
                self._saved.add(profile, one.get("api_key"))
            except _FAULTS:
                self.left_out.append(f"the profile {one.get('label')}")

    def _chat(self, name: str, value: object) -> None:
        chat = self._saved.store.current.chat
        if getattr(chat, name) is None:
            self._saved.store.update(chat=ChatSettings.model_validate(chat.model_dump() | {name: value}))
