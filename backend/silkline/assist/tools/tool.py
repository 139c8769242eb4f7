"""What every tool is made of."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import getdoc
from typing import Any, Literal, get_type_hints

from pydantic import ConfigDict, ValidationError

from silkline.assist.tools.context import ToolContext
from silkline.protocol.base import Model
from silkline.protocol.conversation import ToolSpec
from silkline.protocol.errors import BadInput, SilklineError
from silkline.workspace.pacing import by_size

LONGEST_ARGUMENTS = 1_000_000
LONGEST_LINE = 120
_GO_ON = "Mend that if you can and call again, or else tell the user."
Given = str | Mapping[str, Any]  # JSON as a model wrote it, or already parsed
# Only what "looks" is offered in the chat. What "tries" runs the user's code in the sandbox.
Effect = Literal["looks", "previews", "tries", "changes"]


class Arguments(Model):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Result(Model):
    def as_text(self) -> str:
        """For a model: JSON without the fields that say nothing."""
        return self.model_dump_json(exclude_defaults=True)


class Page(Result):
    cut: bool = False
    next_page: dict[str, int] | None = None  # call again with these arguments changed


def page_end(end: int, total: int, cut: bool = False) -> dict[str, Any]:
    """The fields of a Page that ends at `end`, for a tool that takes `offset`. `cut` marks what no page holds."""
    return {"cut": True, "next_page": {"offset": end}} if end < total else {"cut": cut}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    result: type[Result]
    effect: Effect
    work: Callable[[ToolContext, Any], Awaitable[Result]]
    say: Callable[[Any], str]

    @property
    def read_only(self) -> bool:
        return self.effect == "looks"

    @cached_property
    def spec(self) -> ToolSpec:
        schema = self.arguments.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)  # they repeat the names, and a small model's context is short
        return ToolSpec(name=self.name, description=self.description, parameters=schema)

    def line(self, arguments: Given) -> str:
        """For people, such as "Searched `load_plate`". It never raises."""
        try:
            line = " ".join(self.say(self._parse(arguments)).split())
        except BadInput:
            return f"Called `{self.name}`"
        return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…" + "`" * line.endswith("`")

    async def run(self, context: ToolContext, arguments: Given) -> Result:
        """The result holds no secret. Failures are SilklineErrors that say what to do next."""
        try:
            result = await self.work(context, self._parse(arguments))
        except SilklineError as error:
            kind = next(one for one in type(error).__mro__ if one.__module__ == SilklineError.__module__)
            raise kind(context.redact(error.problem.message), error.problem.next_step or _GO_ON) from error
        data = result.model_dump()
        whole = "\n".join(_texts(data))  # most results need no cleaning, which one look at all their text shows
        if await by_size(len(whole), _cleaned, whole, context.redact) == whole:
            return result
        return await asyncio.to_thread(lambda: self.result.model_validate(_cleaned(data, context.redact)))

    def _parse(self, arguments: Given) -> Arguments:
        takes = f"{self.name} takes: {', '.join(self.arguments.model_fields) or 'no arguments'}."
        if isinstance(arguments, str):
            if len(arguments) > LONGEST_ARGUMENTS:
                raise BadInput(f"The arguments are longer than {LONGEST_ARGUMENTS:,} characters.", takes)
            try:
                arguments = json.loads(arguments or "{}") or {}
            except (ValueError, RecursionError) as error:
                raise BadInput("The arguments are not valid JSON.", takes) from error
        if not isinstance(arguments, Mapping):
            raise BadInput("The arguments must be a JSON object.", takes)
        try:
            # Models fill in null or "" for what they mean to leave out.
            return self.arguments.model_validate({k: v for k, v in arguments.items() if v not in (None, "")})
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
            raise BadInput(f"The arguments are wrong ({faults[:500]}).", takes) from error


def tool(say: Callable[[Any], str]) -> Callable[[Callable[..., Awaitable[Result]]], Tool]:
    """Makes a tool of `async def name(context, given: SomeArguments) -> SomeResult`, described by its docstring."""

    def make(work: Callable[..., Awaitable[Result]]) -> Tool:
        hints = get_type_hints(work)
        description = " ".join((getdoc(work) or "").split())
        return Tool(work.__name__, description, hints["given"], hints["return"], "looks", work, say)

    return make


def action(
    name: str, effect: Effect, arguments: type[Arguments], result: type[Result], say: Callable[[Any], str], about: str
) -> Tool:
    """A tool for outside agents. The context does its work, which needs the sandbox or the user's approval."""

    async def work(context: ToolContext, given: Arguments) -> Result:
        done: Result = await context.act(name, given)
        return done

    return Tool(name, " ".join(about.split()), arguments, result, effect, work, say)


def _texts(data: Any) -> Iterator[str]:
    for item in data.values() if isinstance(data, dict) else data:
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list | tuple):
            yield from _texts(item)


def _cleaned(data: Any, redact: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return redact(data).encode(errors="replace").decode()  # JSON cannot hold half a character
    if isinstance(data, dict):
        return {key: _cleaned(value, redact) for key, value in data.items()}
    return [_cleaned(item, redact) for item in data] if isinstance(data, list | tuple) else data
