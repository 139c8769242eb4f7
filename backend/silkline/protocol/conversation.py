"""What is said to a language model and what comes back, the same for every provider."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from silkline.protocol.base import Model


class ToolSpec(Model):
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON schema


class ToolCall(Model):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, which may be malformed
    extra: dict[str, Any] = {}  # what the provider wants back with it


class Message(Model):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    reasoning: str = ""
    tool_calls: list[ToolCall] = []
    tool_call_id: str | None = None
    extra: dict[str, Any] = {}  # what the provider wants back with it


class Prompt(Model):
    messages: list[Message]
    tools: list[ToolSpec] = []
    temperature: float | None = None
    max_tokens: int | None = None


class Delta(Model):
    text: str = ""
    reasoning: str = ""


class Completion(Model):
    message: Message
    finish: Literal["stop", "length", "tool_calls"]
    prompt_tokens: int | None = None
    answer_tokens: int | None = None


class Abilities(Model):
    context_tokens: int
    tools: bool
    infill: bool  # some servers show only at the first request that they cannot


class LanguageModel(Protocol):
    """One model at one endpoint. Failures are SilklineErrors, and cancelling a call ends its request."""

    name: str  # for people: "qwen3-coder"
    endpoint: str  # its URL
    is_local: bool
    may_see_values: bool  # whether the contents of the user's variables may be sent to it

    async def abilities(self) -> Abilities: ...

    async def chat(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> Completion: ...

    async def infill(
        self, prefix: str, suffix: str, max_tokens: int, stop: list[str], temperature: float = 0
    ) -> str: ...
