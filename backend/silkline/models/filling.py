"""Fill-in-the-middle at a compatible endpoint. Each server has its own way, and some drop the suffix in silence."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

from silkline.models.connection import connect
from silkline.models.endpoint import Endpoint
from silkline.models.failures import Malformed, ModelFailed, NoInfill, Rejected, TooLong

# A model's own markers, by its name, for servers that take only a prompt: vLLM and LM Studio.
TEMPLATES = {
    r"qwen.*coder|codegemma": "<|fim_prefix|>{prefix}<|fim_suffix|>{suffix}<|fim_middle|>",
    r"starcoder|stable-code|granite.*code": "<fim_prefix>{prefix}<fim_suffix>{suffix}<fim_middle>",
    r"deepseek.?coder": "<\uff5cfim▁begin\uff5c>{prefix}<\uff5cfim▁hole\uff5c>{suffix}<\uff5cfim▁end\uff5c>",
    r"code.?llama": "<PRE> {prefix} <SUF>{suffix} <MID>",
    r"codestral": "[SUFFIX]{suffix}[PREFIX]{prefix}",
}
PASSING_FAULTS = (408, 429, 502, 503, 504)  # these say nothing of a route


@dataclass(frozen=True)
class Gap:
    prefix: str
    suffix: str
    max_tokens: int
    stop: list[str]
    temperature: float = 0


# Only a model that has seen the suffix can know the function's name.
TRIAL_NAME = "plumb_total"
TRIAL = Gap("def", f"(a, b):\n    return a + b\n\n\nprint({TRIAL_NAME}(1, 2))\n", 12, ["\n"])


@dataclass(frozen=True)
class Route:
    url: str
    template: str = ""


class Filler:
    def __init__(self, endpoint: Endpoint, name: str) -> None:
        self.is_possible = True  # until the server has shown otherwise
        self._endpoint, self._name = endpoint, name
        self._root = endpoint.url.removesuffix("/v1")
        self._finding: asyncio.Task[Route | None] | None = None

    async def fill(self, gap: Gap) -> str:
        self._finding = self._finding or asyncio.create_task(self._find())
        if (route := await asyncio.shield(self._finding)) is None:  # each key cancels a request, but not the trial
            raise NoInfill(self._name)
        try:
            return await self._ask(route, gap)
        except Rejected as error:
            if _is_lasting(error) and not isinstance(error, TooLong):
                self._finding = None  # the server may have changed
            raise

    async def fill_by_llama_cpp(self, gap: Gap) -> str:
        """It has a route of its own, and says so there if its model cannot."""
        body = {"input_prefix": gap.prefix, "input_suffix": gap.suffix, "n_predict": gap.max_tokens}
        try:
            async with connect(self._endpoint) as connection:
                return str((await connection.json(f"{self._root}/infill", body | _sampling(gap)))["content"])
        except Rejected as error:
            if error.status != 501:
                raise
            self.is_possible = False
            raise NoInfill(self._name) from error

    async def _find(self) -> Route | None:
        for route in self._routes():
            try:
                if (await self._ask(route, TRIAL)).lstrip().startswith(TRIAL_NAME):
                    return route
            except ModelFailed as error:
                if not _is_lasting(error):
                    self._finding = None
                    return None
        self.is_possible = False
        return None

    def _routes(self) -> list[Route]:
        name, usual = self._name.lower(), f"{self._endpoint.url}/completions"
        return [
            *[Route(f"{self._endpoint.url}/fim/completions")] * ("codestral" in name),
            *[Route(f"{self._root.removesuffix('/beta')}/beta/completions")] * name.startswith("deepseek"),
            Route(usual),
            *(Route(usual, template) for family, template in TEMPLATES.items() if re.search(family, name)),
        ]

    async def _ask(self, route: Route, gap: Gap) -> str:
        # With an empty suffix, some servers would take the prompt for a chat.
        prefix, suffix = gap.prefix or "\n", gap.suffix or "\n"
        text = {"prompt": prefix, "suffix": suffix}
        if route.template:
            text = {"prompt": route.template.format(prefix=prefix, suffix=suffix)}
        body = {"model": self._name, "max_tokens": gap.max_tokens} | text | _sampling(gap)
        async with connect(self._endpoint) as connection:
            choice = (await connection.json(route.url, body))["choices"][0]
            return str((choice["text"] if "text" in choice else choice["message"]["content"]) or "")  # Mistral's way


def _is_lasting(error: ModelFailed) -> bool:
    """A route that is not there may also give a web page."""
    return error.status not in PASSING_FAULTS if isinstance(error, Rejected) else isinstance(error, Malformed)


def _sampling(gap: Gap) -> dict[str, Any]:
    return {"stop": gap.stop, "temperature": gap.temperature}
