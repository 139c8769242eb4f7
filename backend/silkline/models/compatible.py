"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import importlib
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from silkline.models import chat_wire, responses_wire
from silkline.models.answer import Answer
from silkline.models.connection import LOOKUP_SECONDS, connect
from silkline.models.endpoint import Endpoint, is_cloud_model, is_loopback
from silkline.models.failures import ModelFailed, NoInfill, NoTools, Rejected, TooLong
from silkline.models.filling import PASSING_FAULTS, Filler, Gap
from silkline.protocol.conversation import Abilities, Completion, Delta, Message, Prompt

Json = dict[str, Any]

USUAL_CONTEXT = 32768  # where neither the server nor the profile says
OLLAMA_CONTEXT = 4096  # its /v1 cannot be asked for more, and silently cuts the rest
CONTEXT_FIELDS = ("context_length", "max_model_len", "context_window", "max_context_length")
# Parameters that some models reject, and what is sent in their place.
STAND_INS = {"max_tokens": "max_completion_tokens", "temperature": None, "stream_options": None, "include": None}
_UNSUPPORTED = re.compile(r"unsupported|not support|unknown|unrecognized|not permitted|not allowed|deprecated", re.I)


async def list_models(endpoint: Endpoint) -> dict[str, Json]:
    async with connect(endpoint, LOOKUP_SECONDS) as connection:
        listing = await connection.json(f"{endpoint.url}/models")
        return {str(entry["id"]): entry for entry in (listing if isinstance(listing, list) else listing["data"])}


class CompatibleModel:
    """It learns what its server rejects, so keep it for later requests."""

    def __init__(self, endpoint: Endpoint, name: str, api: str = "auto", context_tokens: int | None = None) -> None:
        self.name, self.endpoint = name, endpoint.url
        self.is_local = self.may_see_values = is_loopback(endpoint.url) and not is_cloud_model(name)
        self._endpoint, self._api, self._context_tokens = endpoint, api, context_tokens
        self._root = endpoint.url.removesuffix("/v1")
        self._described: Abilities | None = None
        self._learnt: Json = {}  # abilities, from the server's refusals
        self._rejected: set[str] = set()
        self._filler = Filler(endpoint, name)
        self._is_llama_cpp = False

    async def abilities(self) -> Abilities:
        usual = Abilities(context_tokens=self._context_tokens or USUAL_CONTEXT, tools=True, infill=True)
        if self._described is None:
            try:
                self._described = await self._describe(usual)
            except Rejected as error:  # many servers chat without listing their models
                self._described = None if error.status in PASSING_FAULTS else usual  # llama.cpp's 503 while it loads
            except ModelFailed:  # if it lasts, the chat request will report it
                pass
        return (self._described or usual).model_copy(update=self._learnt | {"infill": self._filler.is_possible})

    async def chat(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> Completion:
        prompt = prompt.model_copy(update={"messages": [self._own(message) for message in prompt.messages]})
        while True:
            try:
                return await self._ask(prompt, on_delta)
            except NoTools:
                self._learnt["tools"] = False
                raise
            except TooLong as error:
                if error.limit:
                    self._learnt["context_tokens"] = error.limit
                raise
            except Rejected as error:
                if not self._adapt(error):
                    raise

    async def infill(self, prefix: str, suffix: str, max_tokens: int, stop: list[str], temperature: float = 0) -> str:
        if not (await self.abilities()).infill:
            raise NoInfill(self.name)
        fill = self._filler.fill_by_llama_cpp if self._is_llama_cpp else self._filler.fill
        return await fill(Gap(prefix, suffix, max_tokens, stop, temperature))

    async def _describe(self, usual: Abilities) -> Abilities:
        listed = await list_models(self._endpoint)
        async with connect(self._endpoint, LOOKUP_SECONDS) as connection:
            entry = listed.get(self.name) or listed.get(f"{self.name}:latest", {})
            context = next((entry[field] for field in CONTEXT_FIELDS if entry.get(field)), usual.context_tokens)
            tools = "tools" in (entry.get("supported_parameters") or ["tools"])
            if entry.get("owned_by") == "library":
                context = OLLAMA_CONTEXT
            # llama.cpp ignores the model's name, and silently drops tools that the template has no place for.
            if any(one.get("owned_by") == "llamacpp" for one in listed.values()):
                with suppress(Rejected):
                    props = await connection.json(f"{self._root}/props")
                    context = props["default_generation_settings"].get("n_ctx") or context
                    tools = props.get("chat_template_caps", {}).get("supports_tool_calls", True)
                    self._is_llama_cpp = True
            return Abilities(context_tokens=self._context_tokens or context, tools=tools, infill=True)

    async def _ask(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> Completion:
        await asyncio.to_thread(importlib.import_module, "silkline.models.sdk")
        from silkline.models.sdk import stream

        answer = Answer(on_delta)
        answer.extra["source"] = self._source
        if self._api == "responses":
            path, body, read = "/responses", responses_wire.request(prompt), responses_wire.Reader(answer).read
        else:
            path, body, read = "/chat/completions", chat_wire.request(prompt), chat_wire.Reader(answer).read
        named = {STAND_INS[name] if name in self._rejected else name: value for name, value in body.items()}
        body = {name: value for name, value in named.items() if name and value is not None}
        async with connect(self._endpoint) as connection:

            def on_event(event: Json) -> None:
                read(event)
                connection.heard(flowing=answer.begun)

            await stream(connection, path, {"model": self.name, "stream": True} | body, on_event)
            return answer.complete(self._endpoint.host)

    def _adapt(self, error: Rejected) -> bool:
        """Whether the refusal taught something that makes another try worthwhile."""
        if error.status not in (400, 404, 422):
            return False
        if self._api == "auto" and re.search(r"/responses|responses api", error.detail, re.I):
            self._api = "responses"
            return True
        named = {name for name in STAND_INS if re.search(rf"\b{name}\b", error.detail)}
        if "encrypted content" in error.detail.lower():
            named.add("include")
        if not _UNSUPPORTED.search(error.detail) or named <= self._rejected:
            return False
        self._rejected |= named
        return True

    @property
    def _source(self) -> str:
        return f"{self.endpoint} {self.name}"

    def _own(self, message: Message) -> Message:
        """After a switch of model, the other one's signatures and reasoning would be refused."""
        if message.extra.get("source") == self._source:
            return message
        calls = [call.model_copy(update={"extra": {}}) for call in message.tool_calls]
        return message.model_copy(update={"extra": {}, "tool_calls": calls})
