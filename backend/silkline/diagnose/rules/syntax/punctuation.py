"""Colons, equals signs and comparisons."""

import re
from itertools import product

from silkline.diagnose.rules.syntax.broken import HEADER, LONE_EQUALS, NAME, STRING, Broken, Mend
from silkline.diagnose.rules.syntax.judging import SEARCH, cause
from silkline.diagnose.wording import code


@cause()
def colon_missing(broken: Broken) -> Mend | None:
    """The first line of a block without its colon."""
    found = re.match(HEADER, broken.code)
    if not found or broken.statement.masked.endswith(":"):
        return None
    texts = [broken.with_statement(broken.code.rstrip(";,. ") + ":")]
    inline = broken.find(r"(?<=[\w)\]\"']) +(?=(?:print\(|return\b|break\b|continue\b|pass\b|\w+ [-+*/]?= ))")
    texts += [broken.spliced((*gap.span(), ": ")) for gap in inline[-1:]]
    semicolon = " It has a semicolon in its place." * broken.code.endswith(";")
    return Mend(
        f"The {code(found[1])} line lacks its colon",
        f"{code(broken.code)} opens a block, so it must end with a colon `:`.{semicolon} Add the missing colon.",
        texts=texts,
    )


@cause()
def equals_in_condition(broken: Broken) -> Mend | None:
    """`=` where a comparison needs `==`."""
    signs = [one for one in broken.find(LONE_EQUALS) if broken.text[one.end() : one.end() + 1] not in ("<", ">", "!")]
    tested = []
    for sign in signs:
        opened = broken.open_at(sign.start())
        start = opened[-1] if opened else broken.statement.start
        is_condition = re.search(r"\b(if|elif|while|assert|return)\b", broken.masked[start : sign.start()])
        is_call = re.search(r"(?<!\bif)(?<!\belif)(?<!\bwhile)[\w)\]]\($", broken.masked[max(start - 7, 0) : start + 1])
        is_keyword = is_call and re.search(rf"[(,]\s*(?:{NAME}|{STRING})\s*$", broken.masked[start : sign.start()])
        if is_condition or (opened and not is_keyword and broken.text[start] != "{"):
            tested.append(sign)
    if not tested or broken.code.startswith(("def ", "for ")):
        return None
    return Mend(
        "`=` assigns, and `==` compares",
        "a single `=` stands where a comparison is needed. `=` is assignment: to test whether two values are "
        "equal, use `==`.",
        texts=[broken.spliced(*((*sign.span(), "==") for sign in tested))],
    )


@cause()
def comparison_misspelt(broken: Broken) -> Mend | None:
    """`=>`, `=<`, `=!` or an operator with a space in it."""
    return broken.rewrite(
        r"(?<![=<>!])(?:=([<>!])|([<>!=+\-*/]) +=)(?!=)",
        lambda _, after, before: f"{after or before}=",
        "`{0}` is not an operator",
        "`{0}` must be written `{1}{2}=`, with the equals sign last and no space between.",
    )


@cause()
def comparison_lacks_its_subject(broken: Broken) -> Mend | None:
    """`x > 1 and < 5`."""
    return broken.rewrite(
        r"([\w.]+(?:\[[^][]*\])*)( *[<>=!]=? *[-\w.\"']+ +(?:and|or|&|\|) +)(?=[<>]|[=!]=)",
        "{1}{2}{1} ",
        "The second comparison does not say what it compares",
        "each side of `and` or `or` must be a complete comparison, so `{1}` has to be repeated.",
    )


@cause()
def negation_misworded(broken: Broken) -> Mend | None:
    """`is not in`, `is in`, `not ==` or a bare `not` between two values."""
    forms = {r"\bis +not +in\b": "not in", r"\bis +in\b": "in", r"\bnot *==?": "!=", r"\bis +(?=[<>]|==)": ""}
    forms[r"(?<=[\w)\]] )(?<!\bif )(?<!\band )(?<!\bor )(?<!\bis )not(?= +(?!in\b))"] = "!="
    for pattern, new in forms.items():
        if mend := broken.rewrite(
            pattern, new, "`{0}` is not a comparison", "`{0}` reads as English, but Python has no such operator."
        ):
            return mend
    return None


@cause()
def slice_in_round_brackets(broken: Broken) -> Mend | None:
    """`a(:, 1)` for `a[:, 1]`."""
    return broken.rewrite(
        r"(?<![\w.])(?!print)([\w.]+)\(([-\w, ]*:[-\w:, ]*)\)",
        "{1}[{2}]",
        "A slice needs square brackets",
        "`{0}` has a slice in parentheses, as in MATLAB. Python indexes with square brackets, and counts from 0.",
    )


@cause()
def equals_in_dictionary(broken: Broken) -> Mend | None:
    """`=` between a dictionary's key and value, or `:` after an argument's name."""
    pairs = broken.find(rf"(?<=[{{,])(\s*)({STRING}|\w+) *=>?(?!=) *")
    pairs = [one for one in pairs if (opened := broken.open_at(one.end())) and broken.text[opened[-1]] == "{"]
    if not pairs:
        return None
    keys = [broken.groups(one)[2] for one in pairs]
    quoted = [f'"{key}"' if key.isidentifier() else key for key in keys]
    return Mend(
        "A dictionary uses `:`, not `=`",
        f"the key {code(keys[0])} is followed by `=`. Inside curly braces, a colon separates each key from its value.",
        texts=[
            broken.spliced(*((one.start(2), one.end(), f"{key}: ") for one, key in zip(pairs, quoted, strict=True)))
        ],
    )


@cause(SEARCH)
def dictionary_in_wrong_brackets(broken: Broken) -> Mend | None:
    """`key: value` pairs in square or round brackets."""
    return broken.rewrite(
        rf"(?<![\w)\]])[\[(](\s*{STRING} *:.*)[\])]",
        "{{{1}}}",
        "A dictionary needs curly braces",
        "there are `key: value` pairs in brackets that make a list or tuple. A dictionary is written in `{{}}`.",
    )


@cause()
def comma_for_colon(broken: Broken) -> Mend | None:
    """A comma between a dictionary's key and its value."""
    for comma in broken.find(r"""(?<=["']),""")[:20] if broken.find(r"\{.*:") else ():
        if broken.is_mended_by(text := broken.spliced((*comma.span(), ":"))):
            detail = "one key of the dictionary is followed by a comma. A colon separates each key from its value."
            return Mend("A dictionary key lacks its colon", detail, texts=[text])
    return None


@cause()
def argument_name_malformed(broken: Broken) -> Mend | None:
    """A keyword argument whose name is in quotes, holds a dot or is followed by `:`."""
    is_call = bool(broken.find(r"\w\("))
    if not is_call or "{" in broken.statement.masked or "lambda" in broken.code or broken.code.startswith("def "):
        return None
    found = broken.find(rf"""(?<=[(,])(\s*)(?:["'](_+)["'] *=(?!=)|({NAME}): *(?![^()]*\]))""")
    names = [(one, "".join(broken.groups(one)[2:])) for one in found]
    if not names or not all(name.isidentifier() for _, name in names):
        return None
    return Mend(
        f"The argument's name must be written {code(names[0][1] + '=')}",
        f"{code(broken.groups(found[0])[0].strip())} is not how an argument is named. A keyword argument is a "
        "bare name, without quotes, followed by `=`.",
        texts=[broken.spliced(*((one.end(1), one.end(), f"{name}=") for one, name in names))],
    )


@cause()
def assignment_to_expression(broken: Broken) -> Mend | None:
    """A call, number or calculation on the left of `=`."""
    found = broken.says(
        r"cannot (?:assign to|delete) (function call|literal|expression)|'(function call)' is an illegal"
    )
    sign = next((one for one in broken.find(r"(?<![=!<>])[-+*/]?=(?!=)") if not broken.open_at(one.start())), None)
    if not found or not sign or re.match(HEADER, broken.code):
        return None
    left, right = (
        broken.text[broken.statement.start : sign.start()].strip(),
        broken.text[sign.end() : broken.statement.end].strip(),
    )
    if re.fullmatch(rf"{NAME}(-\w+)+", left):
        return None
    call = re.fullmatch(r"([\w.]+)\((.+)\)", left)
    if right.isidentifier() and right not in re.findall(NAME, broken.masked[: broken.statement.start]):
        remedy, versions = "The sides are the wrong way round: the variable goes on the left.", [f"{right} = {left}"]
    elif call:
        remedy = "Round brackets call a function. To set an item of a list, array or dictionary, use square brackets."
        indexed = re.sub(rf"(?<![\w.]){re.escape(call[1])}\(([^()]*)\)", lambda one: f"{call[1]}[{one[1]}]", right)
        versions = [f"{call[1]}[{call[2]}] {sign[0]} {indexed}"]
        if call[1] not in re.findall(r"[\w.]+", broken.masked[: broken.statement.start]) and not broken.alone:
            remedy = "A function is defined with `def`, and cannot be written as in mathematics."
            versions = [f"def {left}: return {right}"]
    else:
        remedy, versions = "Only a variable can be on the left: solve for it, or use `==` to compare.", []
    return Mend(
        f"{code(left)} cannot be assigned to",
        f"the left side of `=` is {code(left)}, which is not a variable. {remedy}",
        texts=[broken.with_statement(one) for one in versions],
        proven=True,
    )


@cause()
def header_incomplete(broken: Broken) -> Mend | None:
    """A `def` without its brackets or its keyword, or an `else` with a condition."""
    following = broken.statements[broken.index + 1 : broken.index + 2]
    opens_block = any(len(one.indent) > len(broken.statement.indent) for one in following)
    return (
        broken.rewrite(
            rf"^def +({NAME}) *:",
            "def {1}():",
            "`def {1}` lacks its parentheses",
            "the function's name must be followed by parentheses `()`, even if it has no parameters.",
        )
        or broken.rewrite(
            r"^elif *:",
            "else:",
            "`elif` has no condition",
            "`elif` needs a condition. The last branch, for all other cases, is `else`.",
        )
        or broken.rewrite(
            r"^else +(?!if\b)([^:]+):$",
            "elif {1}:",
            "`else` takes no condition",
            "`else` is followed by the condition `{1}`. A branch with a condition starts with `elif`.",
        )
        or (
            broken.rewrite(
                rf"^(?!{HEADER})({NAME}\(.*\)):$",
                "def {2}:" if opens_block else "{2}",
                "`def` is missing" if opens_block else "A call has a colon after it",
                "`{0}` ends with a colon. A function's definition starts with the keyword `def`, and a call has "
                "no colon.",
            )
        )
    )


@cause()
def conditional_incomplete(broken: Broken) -> Mend | None:
    """`if` and `else` in the wrong part of a comprehension, or an inline `if` with no `else`."""
    forms = {
        r"(?<=[\[({])(.+?) (for .+?) (if .+? else .+?)": (
            "{1} {3} {2}",
            "`if … else` belongs before the `for`",
            "the `if` after the `for` is a filter and cannot have an `else`. To choose a value, put `{3}` before "
            "the `for`.",
        ),
        r" (if .+?) (for .+?)": (
            " {2} {1}",
            "The filter belongs after the `for`",
            "`{1}` stands before the `for` and has no `else`. To keep only some items, put it at the end.",
        ),
    }
    for (pattern, words), closers in product(forms.items(), (3, 2, 1)):
        mend = broken.rewrite(rf"{pattern}(?=[\])}}]{{{closers}}}$)", *words) if " if " in broken.code else None
        if mend and broken.is_mended_by(mend.texts[0]):
            return mend
    if not broken.says("expected 'else' after 'if'"):
        return None
    return Mend(
        "An inline `if` has no `else`",
        f"{code(broken.code)} does not say what the value is when the condition is false. Add `else` and that value.",
        proven=True,
    )


@cause(SEARCH)
def stray_character(broken: Broken) -> Mend | None:
    """A doubled or stray comma, dot, colon or other sign."""
    strays = broken.find(r",(?=\s*,)|(?<=[(\[]),|\.(?=[.(\[)])|[:,?]$|[$?]|(?<=for )\s*,|(?<==)=(?= )")
    texts = {text: one for one in strays[:10] if broken.is_mended_by(text := broken.spliced((*one.span(), "")))}
    if not texts:
        return None
    text, found = next(iter(texts.items()))
    before = broken.text[max(found.start() - 12, broken.statement.start) : found.start()].strip()
    return Mend(
        f"There is a stray {code(found[0])}",
        f"the extra {code(found[0])}{f' after {code(before)}' if before else ''} has no meaning there. Remove it.",
        texts=[text],
        choice="A value may be missing between the commas." if broken.text[found.start() :].startswith(", ,") else "",
    )
