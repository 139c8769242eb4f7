"""Gathers a streamed reply, whatever the wire it came on."""

import codecs
import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from silkline.models.failures import ModelFailed, cut_short
from silkline.protocol.conversation import Completion, Delta, Message, ToolCall

OPEN, CLOSE = "<think>", "</think>"
MOST_HELD = 1000  # a model can get stuck writing blank lines


class Answer:
    def __init__(self, on_delta: Callable[[Delta], None]) -> None:
        self.calls: list[ToolCall] = []
        self.extra: dict[str, Any] = {}
        self.finish: str | None = None
        self.prompt_tokens: int | None = None
        self.answer_tokens: int | None = None
        self._on_delta = on_delta
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._place: Literal["start", "thinking", "thought", "text"] = "start"
        self._held = ""  # what may be the beginning of a tag
        self._mend_text, self._mend_reasoning = _mender(), _mender()

    @property
    def begun(self) -> bool:
        return bool(self._text)

    def reason(self, piece: str) -> None:
        if piece := self._mend_reasoning(piece):
            self._reasoning.append(piece)
            self._on_delta(Delta(reasoning=piece))

    def write(self, piece: str) -> None:
        """Some servers leave the reasoning in the text, in a <think> block at its start."""
        piece, self._held = self._held + piece, ""
        if self._place == "start":
            if piece.lstrip().startswith(OPEN):
                self._place, piece = "thinking", piece.lstrip().removeprefix(OPEN)
            elif OPEN.startswith(piece.lstrip()) and len(piece) <= MOST_HELD:
                self._held = piece
                return
            else:
                self._place = "text"
        if self._place == "thinking":
            thought, closed, piece = piece.partition(CLOSE)
            if closed:
                self._place = "thought"
            else:
                self._held = next(CLOSE[:n] for n in reversed(range(len(CLOSE))) if thought.endswith(CLOSE[:n]))
            self.reason(thought.removesuffix(self._held))
        if self._place == "thought" and (piece := piece.lstrip()):
            self._place = "text"
        self._show(piece)

    def complete(self, host: str) -> Completion:
        (self.reason if self._place == "thinking" else self._show)(self._held)
        text = "".join(self._text)
        if not self.finish:
            raise cut_short(host)
        if self.finish in ("content_filter", "refusal"):
            raise ModelFailed(f"{host} refused to answer this.", "Reword the question, or pick another model.")
        if self.finish in ("error", "insufficient_system_resource"):
            raise cut_short(host)
        if self.finish == "length" and not text.strip() and not self.calls:
            raise ModelFailed("The model used up its token limit before it began to answer.", "Raise the limit.")
        calls = [_finished(call) for call in self.calls]
        message = Message(
            role="assistant",
            content=text,
            reasoning="".join(self._reasoning),
            tool_calls=calls,
            extra=_whole(self.extra),
        )
        return Completion(
            message=message,
            finish="length" if self.finish == "length" else "tool_calls" if self.calls else "stop",
            prompt_tokens=self.prompt_tokens,
            answer_tokens=self.answer_tokens,
        )

    def _show(self, piece: str) -> None:
        if piece := self._mend_text(piece):
            self._text.append(piece)
            self._on_delta(Delta(text=piece))


def _finished(call: ToolCall) -> ToolCall:
    call = ToolCall.model_validate(_whole(call.model_dump()))
    call.id = call.id or uuid.uuid4().hex[:9]  # the length that Mistral insists on
    call.arguments = call.arguments or "{}"
    with suppress(ValueError, RecursionError):  # the tool says what is wrong with malformed ones
        given = json.loads(call.arguments)  # JSON within JSON, with escapes of its own
        if (mended := _whole(given)) != given:
            call.arguments = json.dumps(mended, ensure_ascii=False)
    return call


def _whole(data: Any) -> Any:
    """JSON data with no half of a character left in it."""
    return json.loads(_mender()(json.dumps(data, ensure_ascii=False)))


def _mender() -> Callable[[str], str]:
    """JSON can split an emoji over two pieces, and half of one can be neither saved nor shown."""
    decoder = codecs.getincrementaldecoder("utf-16-le")("replace")
    return lambda piece: decoder.decode(piece.encode("utf-16-le", "surrogatepass"))
