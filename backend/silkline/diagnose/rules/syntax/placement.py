"""Statements that are right in themselves, but in the wrong place."""

import re
from itertools import takewhile

from silkline.diagnose.rules.syntax.broken import NAME, Broken, Mend
from silkline.diagnose.rules.syntax.indentation import STEP, moved, open_blocks, with_block
from silkline.diagnose.rules.syntax.judging import cause
from silkline.diagnose.wording import code

_FOLLOWS = {"else": ("if", "elif"), "elif": ("if", "elif"), "except": ("try", "except"), "finally": ("try", "except")}


@cause()
def return_outside_function(broken: Broken) -> Mend | None:
    """`return` or `yield` that is not inside a function."""
    found = broken.says(r"'(return|yield)' outside")
    if not found:
        return None
    before = broken.statements[: broken.index]
    head = next((one for one in reversed(before) if one.masked.startswith("def ")), None)
    detail, texts = "No function is open there. In a script, use `print` to show a value, or `sys.exit()` to stop.", []
    if head:
        body = with_block(broken, before.index(head))
        strays = broken.statements[before.index(head) + len(body) : broken.index + 1]
        if (
            strays
            and body[1:]
            and not any(re.search(rf"\b{re.findall(NAME, head.masked)[1]}\(", one.masked) for one in strays)
        ):
            detail = (
                f"It is not indented under {code(head.masked)} on line {head.first}. Indent it to the function's body."
            )
            texts = [moved(broken, strays, body[1].indent)]
    return Mend(
        f"{code(found[1])} is outside any function",
        f"{code(broken.code)} stands outside a function. {detail}",
        "Indent it into the function",
        texts,
        line=broken.statement.first,
        proven=True,
    )


@cause()
def break_outside_loop(broken: Broken) -> Mend | None:
    """`break` or `continue` that is not inside a loop."""
    found = broken.says(r"'(break|continue)' (outside|not properly in) loop")
    if not found:
        return None
    blocks = open_blocks(broken)
    holder = next((one for one in blocks if len(one.indent) < len(broken.statement.indent)), None)
    index = broken.statements.index(holder) if holder and holder.masked.startswith("if") else broken.index
    stray = broken.statements[index]
    loop = next((one for one in reversed(broken.statements[:index]) if len(one.indent) <= len(stray.indent)), None)
    if loop and re.match(r"(for|while)\b", loop.masked):
        remedy = f"The loop on line {loop.first} has already ended there. Indent it into that loop."
        texts = [moved(broken, with_block(broken, index), loop.indent + STEP)]
        choice = "" if index != broken.index else "With no `if`, this acts on the first pass."
    elif any(one.masked.startswith("def ") for one in blocks):
        remedy = "It cannot reach a loop outside its function. Use `return` to leave the function."
        texts, choice = [broken.with_statement("return")], "This leaves the function, and the caller's loop goes on."
    else:
        remedy, texts, choice = "An `if` is not a loop. To stop the script, use `sys.exit()`.", [], ""
    detail = f"{code(found[1])} is not inside a `for` or `while` loop. {remedy}"
    title = "Move it into the loop" if "Indent" in remedy else ""
    return Mend(
        f"{code(found[1])} is outside any loop", detail, title, texts, broken.statement.first, choice, proven=True
    )


@cause()
def clause_without_its_opening(broken: Broken) -> Mend | None:
    """`else`, `elif` or `except` that does not line up with its `if` or `try`."""
    word = re.split(r"\W", broken.code)[0]
    if word not in _FOLLOWS or broken.alone or broken.fault.column > len(broken.statement.indent) + 1:
        return None
    line, blocks = broken.statement, open_blocks(broken)
    heads = [one for one in blocks if re.split(r"\W", one.masked)[0] in _FOLLOWS[word]]
    level = next((one for one in blocks if one.indent == line.indent), None)
    if level in heads:
        return None
    texts = [moved(broken, with_block(broken, broken.index), head.indent) for head in heads]
    texts += [moved(broken, [line], head.indent) for head in heads]
    detail = f"it does not line up with an {code(_FOLLOWS[word][0])}. Give both the same indentation."
    before = [one for one in broken.statements[: broken.index] if one.indent == line.indent]
    between = list(takewhile(lambda one: not one.masked.endswith(":"), reversed(before)))[::-1]
    if heads:
        detail = (
            f"it is not aligned with {code(heads[0].masked)} on line {heads[0].first}. Give both the same indentation."
        )
    elif level and level.masked.startswith("else"):
        detail = f"it comes after the `else` on line {level.first}, which must be the last branch. Move it above that."
    elif between and before[: -len(between)] and before[-len(between) - 1].masked.startswith(_FOLLOWS[word]):
        detail = f"line {between[0].first} above it is not indented, and so ends the block before it. Indent that line."
        texts = [moved(broken, between, broken.statements[broken.statements.index(between[0]) - 1].indent)]
    return Mend(
        f"{code(word)} is cut off from its {code(_FOLLOWS[word][0])}",
        f"{code(word)} has nothing to continue: {detail}",
        "Mend the indentation",
        texts,
        line=line.first,
        proven=True,
    )


@cause()
def try_without_except(broken: Broken) -> Mend | None:
    """A `try` with no `except` or `finally`."""
    head = next((one for one in (broken.statement, *open_blocks(broken)) if one.masked.startswith("try")), None)
    if not head or not broken.says("expected 'except'|unexpected unindent"):
        return None
    return Mend(
        "`try` has no `except`",
        "`try:` opens a block that ends without an `except` or `finally` clause. Add one at the same indentation as "
        "`try`, or remove the `try` and unindent its lines.",
        line=head.first,
        proven=True,
    )


@cause()
def declaration_misplaced(broken: Broken) -> Mend | None:
    """`global` or `nonlocal` after the name's first use, or for a name that it cannot apply to."""
    if found := broken.says(r"no binding for nonlocal '(\w+)'"):
        return Mend(
            f"`nonlocal` finds no {code(found[1])}",
            f"`nonlocal` reaches only the variables of an enclosing function, and none has {code(found[1])}. For "
            "a variable at the top level of the file, use `global`.",
            texts=[broken.with_statement(broken.code.replace("nonlocal", "global", 1))],
            proven=True,
        )
    found = broken.says(r"name '(\w+)' is (parameter and|.* (?:before|prior to)) (global|nonlocal)")
    if not found:
        return None
    name, word, line = code(found[1]), code(found[3]), broken.statement
    if found[2] == "parameter and":
        detail = f"{name} is declared {word}, but it is also a parameter of the function. Remove one of the two."
        return Mend(f"{name} is both a parameter and {word}", detail, proven=True)
    head = next(
        (one for one in open_blocks(broken) if one.masked.startswith("def ") and one.indent != line.indent), None
    )
    body = with_block(broken, broken.statements.index(head))[1:] if head else []
    first = next((one for one in body if one.masked[0] not in "\"'"), None)
    removal = (line.start - len(line.indent) - 1, line.end, "")
    return Mend(
        f"{word} comes too late",
        f"{code(broken.code)} comes after {name} has been used. Move it to the top of the function, before the "
        "first use.",
        "Move it to the top of the function",
        [broken.spliced(removal, (first.start, first.start, f"{broken.code}\n{first.indent}"))] if first else [],
        line=line.first,
        proven=True,
    )


@cause()
def await_outside_async(broken: Broken) -> Mend | None:
    """`await` outside an `async def`."""
    if not broken.says("'await' outside|'async \\w+' outside"):
        return None
    inside = any(one.masked.startswith("def ") and one.indent != broken.statement.indent for one in open_blocks(broken))
    remedy = (
        "Declare the function with `async def`, and await it." if inside else "In a script, use `asyncio.run(...)`."
    )
    run = (
        "asyncio" in broken.names
        and not inside
        and broken.rewrite(r"await ([\w.]+\([^()]*\))", "asyncio.run({1})", "", "")
    )
    return Mend(
        "`await` is outside an `async def`",
        f"{code(broken.code)} waits, which only an `async def` function or a notebook's top level can do. {remedy}",
        texts=run.texts if run else [],
        proven=True,
    )


@cause()
def import_misplaced(broken: Broken) -> Mend | None:
    """A `__future__` import that is not first, or `import *` inside a function."""
    if not broken.says(r"__future__ imports must|import \* only allowed"):
        return None
    line = broken.statement
    first = next(one for one in broken.statements if one.masked[0] not in "\"'")
    where = "before all other code" if "__future__" in broken.code else "outside any function"
    return Mend(
        "This import must be at the top of the file",
        f"{code(broken.code)} is allowed only {where}. Move it to the first line.",
        "Move the import to the top",
        [
            broken.spliced(
                (line.start - len(line.indent) - 1, line.end, ""), (first.start, first.start, f"{broken.code}\n")
            )
        ],
        line=line.first,
        proven=True,
    )
