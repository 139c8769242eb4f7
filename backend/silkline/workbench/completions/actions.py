"""Ask, Explain, Fix and Add docstring: each starts a chat, whose edits arrive as a diff."""

import asyncio

from silkline.assist.edits.syntax import definitions, lines_of
from silkline.assist.templates import TEMPLATES, fill
from silkline.protocol.cells import is_cell
from silkline.protocol.chat import AskChat, NewChat
from silkline.protocol.completions import CodeAction, TurnPanel
from silkline.protocol.errors import BadInput, Unavailable
from silkline.protocol.host import CurrentFile
from silkline.replay.statements import parse_cell
from silkline.workbench.chat.feature import Chat
from silkline.workbench.parts import Parts
from silkline.workbench.tooling.context import make_context

MOST_QUOTED = 8000  # characters; the chat itself shows longer code a page at a time


async def act(parts: Parts, chat: Chat, action: CodeAction) -> TurnPanel:
    context = make_context(parts, None, may_see_values=False)
    view = await context.editor()
    if view is None or view.current is None:
        raise Unavailable("No file is open in an editor.", "Open one.")
    current = view.current
    context.policy.require_showable(current.path)
    if not current.text.strip():
        raise BadInput(f"This {'cell' if is_cell(current.path) else 'file'} is empty.", "Write some code first.")

    question = ""  # the chat then takes the selection, or the file
    if lines := await asyncio.to_thread(_lines_meant, current):
        # Whole lines of the whole file's redaction, since part of a secret would not be recognised.
        code = "\n".join((await asyncio.to_thread(context.redact, current.text)).split("\n")[lines])
        template = parts.settings.current.chat.templates.get(action) or TEMPLATES[action]
        if len(code) <= MOST_QUOTED:
            question = fill(template, context.policy.label(current.path), code.rstrip())
    if action == "ask_about_code":
        reply = await chat.carry_out(NewChat())
        about = question or f"I have a question about {context.policy.label(current.path)}."
        return TurnPanel(to="chat", chat=reply["chat"].chat, draft=f"{about}\n\n")
    has_selection = current.selection_start != current.selection_end
    reply = await chat.carry_out(AskChat(action=action, question="" if has_selection else question))
    return TurnPanel(to="chat", chat=reply["chat"].chat)


def _lines_meant(current: CurrentFile) -> slice | None:
    """Those of the selection, or else of the innermost definition around the cursor."""
    text, start, end = current.text, current.selection_start, current.selection_end
    if start != end:
        return slice(text.count("\n", 0, start), text.count("\n", 0, end - 1) + 1)
    try:
        tree = parse_cell(text)[1]
    except (SyntaxError, ValueError, RecursionError):
        return None
    line = text.count("\n", 0, current.cursor)
    spans = [lines_of(node) for node in definitions(tree.body)]
    innermost = min((span for span in spans if line in span), key=len, default=None)
    return slice(innermost.start, innermost.stop) if innermost else None
