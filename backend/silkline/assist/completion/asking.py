"""Asks a model what comes at the cursor: by fill-in-the-middle where it can do that, and else in a chat."""

import asyncio
import keyword
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from silkline.assist.completion.cursor import Around
from silkline.assist.edits.reading import without_reasoning
from silkline.models.failures import NoInfill
from silkline.protocol.conversation import LanguageModel, Message, Prompt
from silkline.protocol.errors import SilklineError
from silkline.text.lines import leading_space

CURSOR = "<CURSOR>"
INSTRUCTION = (
    f"You complete Python code in an editor. Reply with one code fence and nothing else. In it, write the line that "
    f"holds {CURSOR} from its start, finished, and then at most a few lines that must follow. Repeat no other line."
)
ALTERNATIVES = "\nIf there are other likely completions, give up to two more, each in its own fence."
# In characters. A longer prompt would make a small computer too slow to be of use.
BEFORE, AFTER, BACKGROUND = 4000, 1000, 2400
CHARACTERS_PER_TOKEN = 2  # errs low
INSTRUCTION_TOKENS = 120
ECHO_TOKENS = 48  # for the fence and the repeated start of the line
SAMPLE_TEMPERATURES = (0.7, 1.0)  # of the alternatives under fill-in-the-middle
SAMPLE_TOKENS, SAMPLE_SECONDS = 48, 2
_FENCED = re.compile(r"^ *```[\w+-]*[ \t]*\n(.*?)(?:^ *```|\Z)", re.M | re.S)
_THREE_WORDS = re.compile(r"(?=\b([A-Za-z']+),? ([A-Za-z']+) ([A-Za-z']+)\b)")


@dataclass(frozen=True)
class Question:
    around: Around
    background: Callable[[Around, int], str]  # for the code that fits, in so many characters
    max_tokens: int
    several: bool  # asks for alternatives too


def hide_secrets(around: Around, redact: Callable[[str], str]) -> Around | None:
    """None where the cursor is in a secret, whose halves would not be recognised apart."""
    hidden, line = Around(redact(around.before), redact(around.after)), around.line_before
    is_unfinished = any(redact(line + quote) != redact(line) + quote for quote in "\"'")
    return None if is_unfinished or redact(around.before + around.after) != "".join(hidden) else hidden


async def continuations(model: LanguageModel, question: Question) -> list[str]:
    """Untrimmed."""
    abilities, max_tokens, several = await model.abilities(), question.max_tokens, question.several
    room = (abilities.context_tokens - max_tokens - ECHO_TOKENS - INSTRUCTION_TOKENS) * CHARACTERS_PER_TOKEN
    share = min(1, max(0.05, room / (BEFORE + AFTER + BACKGROUND)))
    around = question.around.narrowed(int(BEFORE * share), int(AFTER * share))
    background = question.background(around, int(BACKGROUND * share))
    if abilities.infill:
        stop = ["\n"] if around.line_after.strip() else ["\n\n\n"]
        gap = Around(background + around.before, around.after)
        with suppress(NoInfill):  # some servers show it only now
            best = await model.infill(gap.before, gap.after, max_tokens, stop)
            return [best, *(await _samples(model, gap, best, min(max_tokens, SAMPLE_TOKENS)) if several else [])]
    code = f"```python\n{background}{around.before}{CURSOR}{around.after}\n```{ALTERNATIVES * several}"
    messages = [Message(role="system", content=INSTRUCTION), Message(role="user", content=code)]
    prompt = Prompt(messages=messages, temperature=0, max_tokens=(max_tokens + ECHO_TOKENS) * (3 if several else 1))
    reply = await model.chat(prompt, lambda _: None)
    return [_past_the_echo(one, around) for one in _code_in(reply.message.content)]


async def _samples(model: LanguageModel, gap: Around, best: str, max_tokens: int) -> list[str]:
    """Other ways to write the first line of the best answer. It is not held up for long, and never lost, for them."""
    lead, found = best[: best.rfind("\n", 0, len(leading_space(best))) + 1], []

    async def sample(temperature: float) -> None:
        with suppress(SilklineError):
            found.append(lead + await model.infill(gap.before + lead, gap.after, max_tokens, ["\n"], temperature))

    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*map(sample, SAMPLE_TEMPERATURES)), SAMPLE_SECONDS)
    return found


def _code_in(reply: str) -> list[str]:
    reply = without_reasoning(reply).replace("\r\n", "\n").replace(CURSOR, "")
    if fenced := _FENCED.findall(reply):
        return fenced
    outside_strings = re.split(r"""["#]|(?<!\w)'""", reply.strip().partition("\n")[0])[0]
    is_prose = any(not any(map(keyword.iskeyword, words)) for words in _THREE_WORDS.findall(outside_strings))
    return [] if is_prose or "`" in reply else [reply]


def _past_the_echo(code: str, around: Around) -> str:
    """Chat models start wherever they like: lines above the cursor, at its line, at its word, or at it."""
    line, above = around.line_before, around.before.split("\n")[:-1]
    lines = code.strip("\n").split("\n")
    lines = lines[_lines_repeated(lines, above) :]
    while lines and not lines[0]:
        del lines[0]
    typed = line.lstrip()
    for number, one in enumerate(lines if typed else lines[:1]):
        if one.lstrip().startswith(typed):
            # They often drop the indentation. At the margin it is theirs to give.
            old, new = (leading_space(one), leading_space(line)) if line else ("", "")
            moved = (new + each.removeprefix(old) if each.startswith(old) and each else each for each in lines[number:])
            return "\n".join(moved)[len(line) :]
    text = "\n".join(lines)
    for word in re.finditer(r"\b\w", line):
        if text.startswith(line[word.start() :]):
            return text[len(line) - word.start() :]
    if line.endswith(":") and len(leading_space(text)) > len(leading_space(line)):
        return "\n" + text
    return "" if re.fullmatch(r"[\w)\]]\w", line[-1:] + text[:1]) else text


def _lines_repeated(lines: list[str], above: list[str]) -> int:
    """How many of the first lines are a copy of the code that leads up to the cursor's line."""
    wanted = [one.strip() for one in above if one.strip()][-3:]
    seen: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            seen.append(line.strip())
            size = min(len(seen), len(wanted))
            if size and seen[-size:] == wanted[-size:]:
                return number
    return 0
