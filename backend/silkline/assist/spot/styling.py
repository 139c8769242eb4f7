"""Has a model rewrite generated tests in the project's style, and mend them once."""

import ast
from collections.abc import Awaitable, Callable

from silkline.assist.budget import clip
from silkline.assist.spot.reading import code_of
from silkline.assist.spot.talk import Talk
from silkline.assist.tools.context import ToolContext
from silkline.protocol.conversation import LanguageModel
from silkline.text.syntax import PARSE_ERRORS

SYSTEM = """You tidy generated pytest tests. Keep every test with its inputs, mocks and assertions, and keep the way \
in which the code under test is imported. Answer with the whole file in one ```python block."""
Try = Callable[[str], Awaitable[str | None]]  # runs a file's text, and gives its failure if it has one


async def restyle(model: LanguageModel, context: ToolContext, text: str, example: str, attempt: Try) -> str | None:
    """The model's version, if it passes and checks as much as `text` does."""
    talk = Talk(model, context, SYSTEM, (await model.abilities()).context_tokens)
    shown = clip(context.redact(example), talk.window.room // 5)
    style = f"A test file of this project:\n```python\n{shown}\n```\n\n" if example else ""
    message = f"{style}Rewrite these with clear names{', in the same style' * bool(example)}:\n```python\n{text}\n```"
    for _ in range(2):
        written = context.restore(code_of(await talk.say(message))).rstrip() + "\n"
        failure = _weakness(written, text) or await attempt(written)
        if failure is None:
            return written
        message = f"That fails:\n{clip(failure, talk.window.room // 5)}\nMend it, and answer with the whole file."
    return None


def _weakness(written: str, original: str) -> str | None:
    try:
        lost = _checks(original) - _checks(written)
    except PARSE_ERRORS as error:
        return f"It is not valid Python: {error}."
    return f"It leaves out {lost} of the assertions." if lost > 0 else None


def _checks(text: str) -> int:
    def is_check(node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return node.attr == "raises" or node.attr.startswith("assert")
        return isinstance(node, ast.Assert) and not isinstance(node.test, ast.Constant)

    return sum(map(is_check, ast.walk(ast.parse(text))))
