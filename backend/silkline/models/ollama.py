"""Ollama's native API. Its /v1 ignores the context size, and silently cuts a long prompt."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from silkline.models.answer import Answer
from silkline.models.chat_wire import arguments_of
from silkline.models.connection import LOOKUP_SECONDS, Connection, connect
from silkline.models.endpoint import Endpoint, is_loopback
from silkline.models.failures import NoInfill, cut_short
from silkline.protocol.conversation import Abilities, Completion, Delta, Message, Prompt, ToolCall
from silkline.protocol.models import ModelDownload

Json = dict[str, Any]

KEEP_ALIVE = "30m"  # an unloaded model forgets the prompt's prefix too


@dataclass(frozen=True)
class Installed:
    name: str
    remote_url: str = ""  # where a local Ollama passes on the requests for a cloud model


async def list_models(endpoint: Endpoint) -> list[Installed]:
    async with connect(endpoint, LOOKUP_SECONDS) as connection:
        listing = await connection.json(f"{endpoint.url}/api/tags")
        return [Installed(one["name"], one.get("remote_host") or "") for one in listing["models"] or []]


async def pull(endpoint: Endpoint, name: str, on_progress: Callable[[ModelDownload], None]) -> None:
    layers: dict[str, tuple[int, int]] = {}
    download = ModelDownload(name=name)

    def on_line(line: Json) -> None:
        nonlocal download
        connection.heard()
        if "digest" in line:
            layers[line["digest"]] = line.get("completed", 0), line.get("total", 0)
        download = ModelDownload(
            name=name,
            status="Downloading" if "digest" in line else line["status"].capitalize(),
            done_bytes=sum(done for done, _ in layers.values()),
            total_bytes=sum(total for _, total in layers.values()),
        )
        on_progress(download)

    async with connect(endpoint) as connection:
        await _stream(connection, "/api/pull", {"model": name}, on_line)
    if download.status != "Success":
        raise cut_short(endpoint.host)


class OllamaModel:
    def __init__(self, endpoint: Endpoint, name: str, most_context: int = 16384) -> None:
        self.name, self.endpoint = name, endpoint.url
        self.is_local = self.may_see_values = is_loopback(endpoint.url)
        self._endpoint, self._most_context = endpoint, most_context
        self._abilities: Abilities | None = None

    async def abilities(self) -> Abilities:
        if self._abilities is None:
            async with connect(self._endpoint, LOOKUP_SECONDS) as connection:
                shown = await connection.json(f"{self.endpoint}/api/show", {"model": self.name})
                info, can = shown.get("model_info") or {}, shown.get("capabilities") or []
                own = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.M)
                wanted = int(own[1]) if own else self._most_context
                trained = info.get(f"{info.get('general.architecture')}.context_length", wanted)
                self._abilities = Abilities(
                    context_tokens=min(wanted, trained), tools="tools" in can, infill="insert" in can
                )
        return self._abilities

    async def chat(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> Completion:
        answer = Answer(on_delta)
        names = {call.id: call.name for message in prompt.messages for call in message.tool_calls}
        body = await self._request(temperature=prompt.temperature, num_predict=prompt.max_tokens)
        body["messages"] = [_message(message, names) for message in prompt.messages]
        if prompt.tools:
            body["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in prompt.tools]

        def on_line(line: Json) -> None:
            _read(line, answer)
            connection.heard(flowing=answer.begun and not prompt.tools)  # it is silent while it writes a call

        async with connect(self._endpoint) as connection:
            await _stream(connection, "/api/chat", body, on_line)
            return answer.complete(self._endpoint.host)

    async def infill(self, prefix: str, suffix: str, max_tokens: int, stop: list[str], temperature: float = 0) -> str:
        if not (await self.abilities()).infill:
            raise NoInfill(self.name)
        body = await self._request(temperature=temperature, num_predict=max_tokens, stop=stop or None)
        # An empty suffix would turn this into a chat, and an empty prompt only loads the model.
        body |= {"prompt": prefix or "\n", "suffix": suffix or "\n", "stream": False}
        async with connect(self._endpoint) as connection:
            return str((await connection.json(f"{self.endpoint}/api/generate", body))["response"])

    async def load(self) -> None:
        """With no prompt, Ollama only puts the model in memory."""
        body = await self._request() | {"stream": False}
        async with connect(self._endpoint) as connection:
            await connection.json(f"{self.endpoint}/api/generate", body)

    async def _request(self, **options: object) -> Json:
        options["num_ctx"] = (await self.abilities()).context_tokens  # always the same: a change reloads the model
        given = {name: value for name, value in options.items() if value is not None}
        # Without the last two, it would drop the start of a prompt or answer that outgrows the context.
        return {"model": self.name, "options": given, "keep_alive": KEEP_ALIVE, "truncate": False, "shift": False}


async def _stream(connection: Connection, path: str, body: Json, on_line: Callable[[Json], None]) -> None:
    async with connection.client.stream("POST", connection.endpoint.url + path, json=body) as response:
        await connection.check(response)
        pending = bytearray()
        async for data in response.aiter_bytes():  # not aiter_lines, which also splits at U+0085 inside a string
            pending += data
            *lines, pending = pending.split(b"\n") if b"\n" in data else [pending]
            for line in filter(bytearray.strip, lines):
                on_line(connection.unless_error(json.loads(line)))
        if pending.strip():
            on_line(connection.unless_error(json.loads(pending)))


def _message(message: Message, tool_names: dict[str, str]) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.tool_calls:
        sent["thinking"] = message.reasoning
        sent["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": arguments_of(call)}}
            for call in message.tool_calls
        ]
    if message.tool_call_id:
        sent |= {"tool_call_id": message.tool_call_id, "tool_name": tool_names.get(message.tool_call_id, "")}
    return sent


def _read(line: Json, answer: Answer) -> None:
    message = line.get("message") or {}
    answer.reason(message.get("thinking") or "")
    answer.write(message.get("content") or "")
    for call in message.get("tool_calls") or []:
        function = call["function"]
        arguments = json.dumps(function.get("arguments") or {}, ensure_ascii=False)
        answer.calls.append(ToolCall(id=call.get("id") or "", name=function["name"], arguments=arguments))
    if line.get("done"):
        answer.finish = line.get("done_reason") or "stop"
        answer.prompt_tokens, answer.answer_tokens = line.get("prompt_eval_count"), line.get("eval_count")
