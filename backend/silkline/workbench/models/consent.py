"""Nothing goes to a non-local model until the user has seen it and said yes."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable

from silkline.protocol.conversation import Abilities, Completion, Delta, LanguageModel, Prompt
from silkline.protocol.errors import Refused
from silkline.protocol.models import EndpointPermission, SendQuestion, SendQuestionsChanged
from silkline.workbench.models.saved import Saved

Ask = Callable[[SendQuestion], Awaitable[EndpointPermission]]


class RemoteModel:
    is_local = False

    def __init__(self, inner: LanguageModel, url: str, saved: Saved, ask: Ask, on_change: Callable[[], None]) -> None:
        self.name, self.endpoint = inner.name, url
        self.may_see_values = saved.permission(url).values
        self._inner, self._saved, self._ask, self._on_change = inner, saved, ask, on_change

    async def abilities(self) -> Abilities:
        return await self._inner.abilities()

    async def get_consent(self, prompt: Prompt) -> None:
        await self._consent(lambda: _as_text(prompt))

    async def chat(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> Completion:
        await self.get_consent(prompt)
        return await self._inner.chat(prompt, on_delta)

    async def infill(self, prefix: str, suffix: str, max_tokens: int, stop: list[str], temperature: float = 0) -> str:
        await self._consent(lambda: prefix + suffix)
        return await self._inner.infill(prefix, suffix, max_tokens, stop, temperature)

    async def _consent(self, text: Callable[[], str]) -> None:
        permission = self._saved.permission(self.endpoint)
        if not permission.send:
            question = SendQuestion(id=uuid.uuid4().hex, model=self.name, url=self.endpoint, text=text())
            permission = await self._ask(question)
            if not permission.send:
                raise Refused(f"Nothing was sent to {self.endpoint}.", "Retry to be asked again, or use a local model.")
            await asyncio.to_thread(self._saved.permit, self.endpoint, permission)
            self._on_change()
        if self.may_see_values and not permission.values:
            raise Refused(f"{self.endpoint} may no longer see your values.", "Retry to ask without them.")


class Questions:
    """The requests that wait for an answer in the panel."""

    def __init__(self, tell: Callable[[SendQuestionsChanged], None]) -> None:
        self._tell = tell
        self._open: dict[str, tuple[SendQuestion, asyncio.Future[EndpointPermission]]] = {}

    @property
    def event(self) -> SendQuestionsChanged:
        return SendQuestionsChanged(questions=[question for question, _ in self._open.values()])

    async def ask(self, question: SendQuestion) -> EndpointPermission:
        answer = asyncio.get_running_loop().create_future()
        self._open[question.id] = question, answer
        self._tell(self.event)
        try:
            permission: EndpointPermission = await answer
            return permission
        finally:
            del self._open[question.id]
            self._tell(self.event)

    def answer(self, question_id: str, permission: EndpointPermission) -> None:
        """Another panel may have answered first."""
        if question_id in self._open and not (answer := self._open[question_id][1]).done():
            answer.set_result(permission)


def _as_text(prompt: Prompt) -> str:
    sections = []
    for message in sorted(prompt.messages, key=lambda one: one.role == "system"):  # what is the user's comes first
        calls = [f"{call.name}({call.arguments})" for call in message.tool_calls]
        sections.append("\n".join(filter(None, [f"[{message.role}]", message.reasoning, message.content, *calls])))
    if prompt.tools:
        sections.append(f"[tools that it may call]\n{', '.join(tool.name for tool in prompt.tools)}")
    return "\n\n".join(sections)
