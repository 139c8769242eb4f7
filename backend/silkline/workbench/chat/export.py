"""A chat as a Markdown file."""

import json
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from silkline.protocol.agent import Proposal
from silkline.protocol.chat import ChatExport, Exchange
from silkline.protocol.settings import ChatSettings
from silkline.store.chats import StoredChat
from silkline.workspace.diff import file_diff
from silkline.workspace.policy import Policy

_ACTIVE = re.compile(r"<(?=[A-Za-z/!?])(?!hidden[:>]|https?://)|!(?=\[)")


def export_chat(chat: StoredChat, defaults: ChatSettings, redact: Callable[[str], str]) -> ChatExport:
    """It is made to be passed on, so keys in the questions and diffs are hidden."""
    info, options = chat.info, chat.info.options
    metadata = {
        "title": info.title,
        "created": _when(info.created),
        "updated": _when(info.updated),
        "project": info.project,
        "labels": info.labels,
        "models": list(dict.fromkeys(one.model for one in chat.exchanges if one.model)),
        "mode": options.mode or defaults.mode,
        "temperature": defaults.temperature if options.temperature is None else options.temperature,
        "max_tokens": options.max_tokens or defaults.max_tokens,
    }
    # JSON is valid YAML, whatever a title holds.
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in metadata.items() if value is not None]
    front = _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", redact("\n".join(["---", *lines, "---"])))
    blocks = []
    for exchange in chat.exchanges:
        blocks += _exchange(exchange)
        if proposal := chat.proposals.get(exchange.id):
            blocks += _proposal(proposal, Policy(Path(info.project).resolve() if info.project else None))
    name = "-".join(re.findall(r"\w+", redact(info.title).lower()))[:50] or "chat"
    body = redact(inert_markdown("\n\n".join(filter(None, blocks))))
    return ChatExport(filename=f"{name}.md", markdown=f"{front}\n\n{body}".rstrip() + "\n")


def _exchange(exchange: Exchange) -> list[str]:
    notes = [*(tool.line for tool in exchange.tools), *exchange.notices]
    if exchange.status != "done":
        notes.append(f"The answer is incomplete: {exchange.problem.message if exchange.problem else exchange.status}")
    return [
        f"## You, {_when(exchange.time)}",
        _closed(exchange.question),
        ", ".join(f"`@{one.name}`" for one in exchange.attached),
        f"## {exchange.model or 'Answer'}",
        "\n".join(f"> {line}" for line in exchange.reasoning.strip().splitlines()),
        _closed(exchange.answer),
        "\n".join(f"- {note}" for note in notes),
    ]


def _proposal(proposal: Proposal, policy: Policy) -> list[str]:
    diff = "".join(file_diff(change, policy.label(change.source)).unified for change in proposal.changes)
    return [f"### Proposed changes ({proposal.check.status})", proposal.summary, _fenced(diff, "diff")]


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.removesuffix(chr(10))}\n{fence}"


def inert_markdown(markdown: str) -> str:
    """A block with HTML or an image outside its code becomes code, so that no viewer runs or fetches anything."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    lines, done, kept = re.split(r"\r\n?|\n", markdown), 0, []
    for block in SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown)).children:
        start, end = block.map or (done, done)
        text = "\n".join(lines[start:end])
        code = "\n".join(one.content for one in block.walk() if one.type in ("fence", "code_block", "code_inline"))
        if len(_ACTIVE.findall(text)) > len(_ACTIVE.findall(code)):
            kept += [*lines[done:start], "", _fenced(text, "text"), ""]
            done = end
    return "\n".join([*kept, *lines[done:]])


def _closed(markdown: str) -> str:
    """An answer that was cut short inside a code block must not swallow the rest of the file."""
    opened = ""
    for fence, rest in re.findall(r"^ {0,3}(`{3,}|~{3,})(.*)", markdown, re.MULTILINE):
        if not opened:
            opened = "" if "`" in rest else fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return f"{markdown.rstrip()}\n{opened}".rstrip()


def _when(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")
