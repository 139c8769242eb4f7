"""Indentation."""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile

from silkline.diagnose.program import parse
from silkline.diagnose.rules.syntax.broken import NAME, Broken, Mend, Statement
from silkline.diagnose.rules.syntax.judging import MOST_RIVALS, SIGN, cause
from silkline.diagnose.wording import code, count
from silkline.text.syntax import names_in

STEP = "    "
_CONTINUES = r"(elif|else|except|finally)\b"


def moved(broken: Broken, statements: Sequence[Statement], indent: str) -> str:
    """The text with the first statement at this indentation, and the others moved as far."""
    old = statements[0].indent
    return broken.spliced(
        *((one.start - len(one.indent), one.start, indent + one.indent[len(old) :]) for one in statements)
    )


def with_block(broken: Broken, index: int) -> list[Statement]:
    """A statement, and its body if it has one."""
    head, *rest = broken.statements[index:]
    body = takewhile(lambda one: len(one.indent) > len(head.indent), rest) if head.masked.endswith(":") else ()
    return [head, *body]


def open_blocks(broken: Broken) -> list[Statement]:
    """The nearest earlier statement at each level that is still open, innermost first."""
    found: list[Statement] = []
    for one in reversed(broken.statements[: broken.index]):
        if not found or len(one.indent) < len(found[-1].indent):
            found.append(one)
    return found


def _run(broken: Broken) -> list[Statement]:
    """The failing statement and those after it that are at least as deep."""
    return list(
        takewhile(lambda one: len(one.indent) >= len(broken.statement.indent), broken.statements[broken.index :])
    )


def _shown(broken: Broken, statement: Statement) -> str:
    return code(broken.text[statement.start : statement.end])


def _spaces(statement: Statement) -> str:
    return count(len(statement.indent), "tab" if "\t" in statement.indent else "space")


def _returns_too_soon(text: str) -> bool:
    """Whether a loop ends on its first pass, or a statement can never be reached."""
    nodes = list(ast.walk(parse(text) or ast.Pass()))
    blocks = [one.body for one in nodes if isinstance(one, ast.stmt) and hasattr(one, "body")]
    is_cut_off = any(isinstance(one, ast.Return | ast.Break | ast.Continue) for block in blocks for one in block[:-1])
    return is_cut_off or any(
        isinstance(one, ast.For | ast.While) and isinstance(one.body[-1], ast.Return) for one in nodes
    )


@cause(SIGN)
def tabs_and_spaces(broken: Broken) -> Mend | None:
    """Indentation that mixes tabs and spaces."""
    tabbed = [one for one in broken.statements if "\t" in one.indent]
    spaced = [one for one in broken.statements if " " in one.indent]
    near = "".join(one.indent for one in (broken.statement, *open_blocks(broken)))
    if not broken.says("indent") or not {" ", "\t"} <= set(near):
        return None
    texts = [
        broken.spliced(*((one.start - len(one.indent), one.start, one.indent.expandtabs(width)) for one in tabbed))
        for width in (4, 8, 2)
    ]
    texts = [text for text in texts if broken.is_mended_by(text)]
    fewer = tabbed if len(tabbed) <= len(spaced) else spaced
    odd = min(fewer, key=lambda one: abs(one.first - broken.fault.line))
    used, others = ("a tab", "spaces") if odd in tabbed else ("spaces", "tabs")
    return Mend(
        "Tabs and spaces are mixed",
        f"{_shown(broken, odd)} is indented with {used}, while the lines around it use {others}. They look alike, but "
        "Python cannot compare them. Replace the tabs with spaces.",
        "Replace the tabs with spaces",
        [text for text in texts if not _returns_too_soon(text)] or texts,
        line=odd.first,
        proven=True,
    )


def _is_empty_block(broken: Broken) -> bool:
    head, first = broken.previous, broken.statement
    if first.masked.endswith(":") and broken.index == len(broken.statements) - 1:
        return True
    if head is None or len(first.indent) < len(head.indent) - 3 or re.match(_CONTINUES, first.masked):
        return True
    between = "\n".join(broken.lines[head.last : first.first - 1])
    return bool(re.search(rf"(?m)^{head.indent}\s+#", between)) or (head.masked[:4] == first.masked[:4] == "def ")


@cause()
def block_is_empty(broken: Broken) -> Mend | None:
    """A block with nothing in it, or only comments."""
    if not broken.says("expected an indented block") or not _is_empty_block(broken):
        return None
    head = broken.previous if broken.previous and broken.previous.masked.endswith(":") else broken.statement
    end = len("\n".join(broken.lines[: head.last]))
    return Mend(
        f"{_shown(broken, head)} has no body",
        f"{_shown(broken, head)} opens a block, but the block is empty: comments do not count as code. Write its "
        "indented body, or `pass` if it should do nothing yet.",
        "Add `pass`",
        [broken.spliced((end, end, f"\n{head.indent}{STEP}pass"))],
        line=head.first,
        choice="The block will do nothing. You may have meant to write code there.",
        proven=True,
    )


@cause()
def block_not_indented(broken: Broken) -> Mend | None:
    """The body of an `if`, loop or function that is not indented."""
    head = broken.previous
    if not head or not broken.says("expected an indented block") or _is_empty_block(broken):
        return None
    rest = _run(broken)
    own = len(with_block(broken, broken.index))
    if rest[own:] and len(rest[own].indent) > len(head.indent):  # the rest of the body is in its place
        indent, sizes = rest[own].indent, [own]
    else:
        indent, sizes = head.indent + ("\t" if "\t" in head.indent else STEP), _body_sizes(broken, head, rest)
    texts = [text for size in sizes if broken.is_mended_by(text := moved(broken, rest[:size], indent))]
    return Mend(
        f"The body of {_shown(broken, head)} is not indented",
        f"{_shown(broken, broken.statement)} is no further in than {_shown(broken, head)} on line {head.first}. "
        "The lines that belong inside that block must be indented under it, by four more spaces.",
        "Indent the body",
        [*texts[:1], *[text for text in texts[1:] if not _is_pointless(text, head)]][:MOST_RIVALS],
        line=broken.statement.first,
        proven=True,
    )


def _is_pointless(text: str, head: Statement) -> bool:
    """Whether nobody would write the block: it holds the only call of itself, or each pass undoes the last."""
    tree = parse(text) or ast.Module([], [])
    match next((one for one in ast.walk(tree) if isinstance(one, ast.stmt) and one.lineno == head.first), None):
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) as block:
            others = [one for one in tree.body if one is not block]
            return name in names_in(block) and not any(name in names_in(one) for one in others)
        case ast.For(body=body):
            read: set[str] = set()
            for one in body:
                if not isinstance(one, ast.Assign) or not isinstance(target := one.targets[0], ast.Name):
                    return False
                if target.id in (read := read | names_in(one.value)):
                    return False
            return True
    return False


def _body_sizes(broken: Broken, head: Statement, rest: list[Statement]) -> list[int]:
    """How many of the statements may be the body, likeliest first."""
    header = re.match(r"for (.*?) in |def \w+\((.*)\)|with .* as (.*)|except .* as (.*)|while (.*)", head.masked)
    inner = set(re.findall(NAME, "".join(filter(None, header.groups())))) if header else set()
    size = paragraph = 1
    for index, one in enumerate(rest[:30]):
        is_level = one.indent == rest[0].indent
        if index and is_level and re.match(_CONTINUES, one.masked) and head.masked.startswith(("if", "elif", "try")):
            return [index, *range(index + 1, min(len(rest), 30) + 1)]
        if index and is_level and not broken.lines[one.first - 2].strip():
            break
        paragraph = index + 1
        text = broken.text[one.start : one.end]
        is_report = head.masked.startswith("while") and text.startswith("print")
        belongs = inner & set(re.findall(NAME, text)) or re.match(r"(return|yield|break|continue)\b", text)
        if (belongs and not is_report) or (size == index and (not is_level or rest[index - 1].masked.endswith(":"))):
            size = index + 1
        if (
            belongs
            and (made := re.match(rf"({NAME}) = ", text))
            and not re.search(rf"\b{made[1]}\b", broken.masked[: head.start])
        ):
            inner.add(made[1])
        if is_level and text.startswith("return") and not rest[index - 1].masked.endswith(":"):
            break
    return list(dict.fromkeys([size, paragraph, *range(1, paragraph)]))


@cause()
def indented_for_no_reason(broken: Broken) -> Mend | None:
    """A line that is indented though no block has been opened."""
    if not broken.says("unexpected indent"):
        return None
    before, line = broken.previous, broken.statement
    texts = [moved(broken, _run(broken), before.indent if before else "")]
    if before and broken.index > 1 and broken.statements[broken.index - 2].indent == line.indent:
        texts.insert(0, moved(broken, [before], line.indent))
    above = (
        f"the line above has {_spaces(before)} and does not open a block with `:`" if before else "it is the first line"
    )
    return Mend(
        "A line is indented too far",
        f"{_shown(broken, line)} is indented by {_spaces(line)}, but {above}. Remove the extra spaces so that the "
        "lines line up.",
        "Line it up with the line above",
        texts,
        line=line.first,
        proven=True,
    )


@cause()
def indentation_matches_no_block(broken: Broken) -> Mend | None:
    """A line whose indentation lies between two levels."""
    if not broken.says("unindent does not match"):
        return None
    line, levels = broken.statement, open_blocks(broken)
    alike = list(takewhile(lambda one: one.indent == line.indent, broken.statements[broken.index :]))
    if alike[-1].masked.endswith(":"):
        body = with_block(broken, broken.index + len(alike) - 1)[1:]
        alike += body if body and len(body[0].indent) % 4 else []
    options = {
        moved(broken, alike, one.indent): abs(len(one.indent) - len(line.indent)) + (not one.indent) for one in levels
    }
    options = {text: far for text, far in options.items() if broken.is_mended_by(text)}
    if len(line.indent) <= len(STEP) // 2 and not broken.lines[line.first - 2].strip():  # a new paragraph
        options |= dict.fromkeys(options.keys() & {moved(broken, alike, "")}, 1)
    if len(line.indent) % 4 == 0 and len(levels[0].indent) % 4:  # it is the lines above that are out
        above = list(takewhile(lambda one: one.indent == levels[0].indent, broken.statements[broken.index - 1 :: -1]))
        options[moved(broken, above, line.indent)] = 0
    nearest = sorted(options, key=options.__getitem__)
    sizes = " or ".join(f"{len(one.indent)} (line {one.first})" for one in levels[:3])
    return Mend(
        "A line does not line up with any block",
        f"{_shown(broken, line)} is indented by {_spaces(line)}, but the blocks above it use {sizes}. Lines of one "
        "block need exactly the same indentation, so align it with the one that it belongs to.",
        "Line it up with its block",
        [text for text in nearest if not _returns_too_soon(text)][:MOST_RIVALS] or nearest[:1],
        guesses=list(options),
        line=line.first,
        proven=True,
    )
