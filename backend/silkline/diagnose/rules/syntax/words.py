"""Names and numbers that Python does not allow, and keywords that are misspelt."""

import keyword
import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from silkline.diagnose.rules.syntax.broken import NAME, STRING, Broken, Mend
from silkline.diagnose.rules.syntax.judging import SIGN, cause
from silkline.diagnose.wording import code

_ASSIGNED = r" *[-+*/]?=(?!=)"


def _renamed(broken: Broken, matches: Iterable[re.Match[str]], old: str, new: str) -> str:
    """The text with these uses renamed, and those in the braces of f-strings."""
    parts = [(*found.span(), new) for found in matches]
    for string in broken.find(STRING, everywhere=True):
        if "f" in string[0][:2].lower():
            text = broken.groups(string)[0]
            inside = re.compile(rf"""(?<![\w.'"]){re.escape(old)}(?![\w'"])(?=[^{{}}]*\}})""")
            parts.append((*string.span(), inside.sub(new, text)))
    return broken.spliced(*parts)


def _unused(broken: Broken, name: str) -> str:
    while name in broken.names:
        name += "_"
    return name


def _is_used_as_name(broken: Broken, found: re.Match[str]) -> bool:
    start = broken.masked.rfind("\n", 0, found.start()) + 1
    before, after = broken.masked[start : found.start()].strip(), broken.masked[found.end() :].partition("\n")[0]
    if re.match(rf"{_ASSIGNED}|[.,)\]]", after) or re.search(r"(\bdef|\bfor|\bas|\.)$", before):
        return True
    if found[0] == "lambda":
        return not re.match(r"( +\*{0,2}\w+(=[^,:]+)?,?)* *:(?! *$)", after)
    if found[0] in ("in", "is", "and", "or", "if", "else", "for", "as", "import", "not"):
        return bool(re.search(r"[-+*/=(,<>]$", before) and re.match(r" *([-+*/<>]|$)", after))
    return bool(before) and not before.endswith(":") and not (found[0] == "from" and re.match(r" +\w", after))


@cause(SIGN)
def keyword_used_as_name(broken: Broken) -> Mend | None:
    """A reserved word, such as `lambda` or `class`, as the name of a variable, parameter or column."""
    words = "|".join(keyword.kwlist)
    signs = broken.find(rf"(?<=\.)(?:{words})\b|\b(?:{words})(?={_ASSIGNED}|,| in |[):] *:?$)|(?<=def )(?:{words})\b")
    for word in dict.fromkeys(found[0] for found in signs):
        if word in ("True", "False", "None"):
            if broken.says(f"cannot assign to {word}"):
                return Mend(
                    f"{code(word)} is a reserved word",
                    f"{code(word)} is a fixed value. Choose another name.",
                    proven=True,
                )
            continue
        uses = [found for found in broken.find(rf"\b{word}\b", everywhere=True) if _is_used_as_name(broken, found)]
        if (
            uses
            and all(broken.masked[found.start() - 1] == "." for found in uses)
            and f"self.{word}" not in broken.masked
        ):
            text = broken.spliced(*((found.start() - 1, found.end(), f'["{word}"]') for found in uses))
            remedy = "so it cannot follow a dot. Get a column of that name with square brackets."
        else:
            new = _unused(broken, f"{word}_")
            text = (
                _renamed(broken, uses, word, new)
                if word not in ("in", "if", "for")
                else broken.spliced(*((*one.span(), new) for one in uses))
            )
            remedy = f"so it cannot be a name. Rename it wherever it is used, for example to {code(new)}."
        if broken.is_mended_by(text):
            return Mend(
                f"{code(word)} is a reserved word", f"{code(word)} is a keyword of Python, {remedy}", texts=[text]
            )
    return None


@cause()
def name_not_allowed(broken: Broken) -> Mend | None:
    """A name that starts with a digit, or holds a space, hyphen or other sign."""
    shape = r"[\w$%]+(?:[- ][\w%]+)*[?$%]?"
    found = broken.find(rf"^({shape}){_ASSIGNED}") or broken.find(rf"^(?:def|class|for) +({shape}?)(?:[(:]| in )")
    found = found or broken.find(r"(?<![\w.])(\d+[A-Za-z_]\w*)(?= *=(?!=))")
    old = found[0][1] if found else ""
    words = re.findall(r"\w+", old)
    if not words or old.isidentifier() or old.isdigit() or keyword.iskeyword(words[0]):
        return None
    uses = broken.find(rf"(?<![\w$]){re.escape(old)}(?!\w)", everywhere=True)
    if " " in old and len(uses) == 1 and old not in broken.text[broken.statement.end :] and set(words) & broken.names:
        return None
    digits = re.match(r"(\d+(?:st|nd|rd|th|[dD](?=_))?)_?(.*)", "_".join(words))
    new = _unused(broken, f"{digits[2] or 'value'}_{digits[1]}" if digits else "_".join(words))
    fault = "starts with a digit" if digits else "has a space in it" if " " in old else "holds a sign"
    fault = "has a hyphen, which Python reads as minus" if "-" in old and not digits else fault
    return Mend(
        f"{code(old)} is not a valid name",
        f"the name {code(old)} {fault}. A name has only letters, digits and underscores, and cannot start with a "
        f"number. Rename it to {code(new)} wherever it is used.",
        texts=[_renamed(broken, uses, old, new)],
    )


@cause()
def column_name_after_dot(broken: Broken) -> Mend | None:
    """A column whose name has a space or a leading digit, written after a dot."""
    for found in broken.find(r"(?<=[A-Za-z_\]])\.(\d\w*|\w+(?: \w+)+)"):
        if re.search(rf"""["',]{re.escape(found[1])}["',]""", broken.text) or found[1][0].isdigit():
            key = (
                found[1]
                if found[1].isdigit() and f'"{found[1]}"' not in broken.text.replace("'", '"')
                else f'"{found[1]}"'
            )
            return Mend(
                f"{code(found[1])} cannot follow a dot",
                f"{code(found[1])} is not a valid name, as it has a space or starts with a digit. Use square brackets.",
                texts=[
                    broken.text.replace(
                        broken.text[found.start() - 1] + found[0], f"{broken.text[found.start() - 1]}[{key}]"
                    )
                ],
            )
    return None


@cause()
def keyword_misspelt(broken: Broken) -> Mend | None:
    """A keyword with a typo or a capital letter."""
    for found in broken.find(rf"(?<![\w.]){NAME}")[:30]:
        word = found[0]
        is_known = re.search(rf"\b{word}\b *[=.(\[,)]", broken.masked) and found.start() != broken.statement.start
        if keyword.iskeyword(word) or is_known or re.search(rf"\b{word} *=[^=]", broken.masked):
            continue
        near = [
            one
            for one in keyword.kwlist
            if OSA.distance(word.lower(), one) <= (len(word) + len(one) > 4 or word == "fi")
        ]
        uses = broken.find(rf"\b{word}\b")
        for right in sorted(
            near, key=lambda one: (one != word.lower(), sorted(one) != sorted(word), one[0] != word[0])
        ):
            text = broken.spliced(*((*use.span(), right) for use in uses))
            if broken.is_mended_by(text) and right not in ("del", "not"):
                how = (
                    "Keywords are case-sensitive, and all in lower case." if word.lower() == right else "It is a typo."
                )
                detail = f"{code(word)} stands where the keyword {code(right)} belongs. {how}"
                return Mend(f"{code(word)} is a misspelling of {code(right)}", detail, texts=[text])
    return None


@cause()
def number_with_leading_zero(broken: Broken) -> Mend | None:
    """A whole number that starts with a zero, as in a date."""
    if not broken.says("leading zeros"):
        return None
    if broken.find(r"\d+[-/:]\d+[-/:]\d+"):
        detail = (
            "`{0}` is read as arithmetic on numbers, and one of them has a leading zero. A date or time needs quotes."
        )
        return broken.rewrite(r"\d+[-/:]\d+[-/:]\d+", '"{0}"', "`{0}` is not in quotes", detail)
    is_mode = bool(re.search("chmod|mkdir|makedirs|umask", broken.code))
    return broken.rewrite(
        r"(?<![\w.])0+([1-9]\d*)(?![\w.])",
        "0o{1}" if is_mode else "{1}",
        "`{0}` starts with a zero",
        "the integer `{0}` has a leading zero, which Python does not allow. "
        + (
            "An octal number starts with `0o`." if is_mode else "Drop the zero, or use quotes if it is a code or label."
        ),
        choice="If this is an identifier, keep its zeros in quotes."
        if broken.find(r"\b0\d{3}") and not is_mode
        else "",
    )


@cause(SIGN)
def path_without_quotes(broken: Broken) -> Mend | None:
    """A path or address that is not in quotes."""
    return broken.rewrite(
        r"(?:(?<=[(=,])|(?<=[=,] ))(?:[A-Za-z]:[\\/]|https?://|\.{0,2}/|~/)[\w./\\-]+(?= *(?:[,)]|$))",
        lambda path: f'{"r" * (chr(92) in path)}"{path}"',
        "`{0}` is not in quotes",
        "the path `{0}` is read as code. It is text, so it needs quotes around it.",
    )


@cause(SIGN)
def import_malformed(broken: Broken) -> Mend | None:
    """An import in the wrong order, or of a name that a module cannot have."""
    if not re.match(r"(import|from)\b", broken.code):
        return None
    if found := re.match(r"(?:import|from) +([\w.]*-[\w-]+|\d\w*)", broken.code):
        known = {
            "scikit-learn": "sklearn",
            "scikit-image": "skimage",
            "opencv-python": "cv2",
            "python-dateutil": "dateutil",
        }
        right = known.get(found[1])
        remedy = (
            f"The package is imported as {code(right)}." if right else "If it is your file, rename it with underscores."
        )
        return Mend(
            f"{code(found[1])} cannot be a module's name",
            f"{code(found[1])} {'has a hyphen' if '-' in found[1] else 'starts with a digit'}, which an imported "
            f"name cannot. {remedy}",
            texts=[broken.with_statement(broken.code.replace(found[1], right, 1))] if right else [],
            proven=True,
        )
    return broken.rewrite(
        r"^import +(.+?) +from +([\w.]+)",
        "from {2} import {1}",
        "The import is the wrong way round",
        "`from {2}` comes last. In Python the order is `from`, then `import`.",
    ) or broken.rewrite(
        r"""^(import|from) +["'](_+)["']""",
        lambda _, word, name: f"{word} {name.removesuffix('.py')}",
        "The module's name is in quotes",
        "`{0}` names a file. An import takes the bare name of the module, without quotes or `.py`.",
    )
