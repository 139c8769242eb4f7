"""What comes along when code is copied from a page, a console or a terminal."""

import re
import unicodedata

from silkline.diagnose.rules.syntax.broken import Broken, Mend
from silkline.diagnose.rules.syntax.judging import SEARCH, SIGN, cause
from silkline.diagnose.wording import code

_CURLY = "\u201c\u201d\u201e\u2018\u2019\u00b4\u2032\u2033"
_PLAIN = {
    "\u2212": "-", "\u2013": "-", "\u2014": "-", "\u2010": "-", "\u2011": "-", "\u00d7": "*",
    "\u00b7": "*", "\u22c5": "*",
    "\u2217": "*", "\u00f7": "/", "\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u00b2": "**2", "\u00b3": "**3",
    "\u3002": ".", "\u3001": ",", "\u3010": "[", "\u3011": "]",
}  # fmt: skip
_COMMANDS = (
    r"(?:\$ *|sudo +)?(pip3?|conda|mamba|python[\d.]*|py|cd|ls|git|jupyter|apt(?:-get)?|brew|export|"
    r"source|mkdir|wget|curl)"
)


def _strange(broken: Broken) -> str:
    """The character that the parser refused."""
    found = broken.says(r"invalid (?:non-printable )?character.*U\+(\w+)")
    return (
        chr(int(found[1], 16)) if found else "".join(re.findall("(?<=\\w)[\u00b2\u00b3]", broken.statement.masked)[:1])
    )


def _named(character: str) -> str:
    return f"{unicodedata.name(character, 'control character').lower()}, U+{ord(character):04X}"


@cause(SIGN)
def curly_quotes(broken: Broken) -> Mend | None:
    """Typographic quotes from a document or web page."""
    if not re.search(f"[{_CURLY}]", broken.statement.masked):
        return None

    def straight(found: re.Match[str]) -> str:
        if found[1] or found[0][0] + found[0][-1] in ('""', "''"):
            return found[0]
        return f'"{found[0][1:-1]}"' if found[2] or "'" in found[0][1:-1] else f"'{found[0][1:-1]}'"

    double, single = '["\u201c\u201d\u201e\u2033]', "['\u2018\u2019\u00b4\u2032]"
    plain = r"""#.*|\"\"\"[\s\S]*?\"\"\"|"[^"\n]*"(?!\w)|'[^'\n]*'(?!\w)"""
    strings = rf"({plain})|({double}.*?{double})|{single}.*?{single}(?!\w)"
    return Mend(
        "The quotes are curly ones",
        "the text is in curly (typographic) quotes, as word processors and web pages make them. Python knows only the "
        "straight quotes `\"` and `'`.",
        "Use straight quotes",
        [re.sub(strings, straight, broken.text)],
        proven=True,
    )


@cause(SIGN)
def invisible_character(broken: Broken) -> Mend | None:
    """A non-breaking space, zero-width space or other invisible character."""
    sign = _strange(broken)
    if not sign or sign.isprintable():
        return None
    is_space = unicodedata.category(sign) == "Zs"
    name = "a non-breaking space, U+00A0" if sign == "\xa0" else _named(sign)
    return Mend(
        "There is an invisible character",
        f"an invisible character ({name}) stands in the code, as happens when it is copied from a web page or PDF. "
        + ("Replace it with an ordinary space." if is_space else "Delete it, or retype the line."),
        "Use ordinary spaces" if is_space else "Remove the invisible character",
        [broken.spliced(*((*found.span(), " " * is_space) for found in broken.find(sign, everywhere=True)))],
        line=broken.fault.line,
        proven=True,
    )


@cause(SIGN)
def typographic_symbol(broken: Broken) -> Mend | None:
    """A typeset minus, times sign, superscript or full-width punctuation mark."""
    sign = _strange(broken)
    if not sign or not sign.isprintable():
        return None
    plain = _PLAIN.get(sign) or unicodedata.normalize("NFKC", sign)
    has_twin = plain.isascii() and not plain.isalnum()
    remedy = (
        f"Type the plain ASCII {code(plain)} in its place."
        if has_twin
        else "Remove it, or put it in a string or comment."
    )
    return Mend(
        f"{code(sign)} is not a character of Python",
        f"{code(sign)} is a Unicode symbol ({_named(sign)}), as in text pasted from a document. {remedy}",
        texts=[broken.spliced(*((*found.span(), plain) for found in broken.find(sign, everywhere=True)))] * has_twin,
        line=broken.fault.line,
        proven=True,
    )


@cause(SIGN)
def console_prompts(broken: Broken) -> Mend | None:
    """Prompts such as `>>>` and `In [1]:` that were copied with the code."""
    prompt = re.match(r">>>|In \[[\d ]*\]:(?= .)|\.\.\.:?(?= +\w)", broken.code)
    if not prompt:
        return None
    marks = re.compile(r"(?:>>>|In \[[\d ]*\]:| *\.\.\.:?)(?: |$)")
    lines, in_output = [], False
    for line in broken.lines:
        found = marks.match(line)
        is_output = in_output and not found and bool(line.strip()) and not _is_statement(line)
        lines.append(line[found.end() :] if found else f"# {line}" if is_output else line)
        in_output = bool(found) or is_output
    return Mend(
        f"The {code(prompt[0])} prompt was copied with the code",
        f"{code(prompt[0])} is the prompt of an interactive Python console, and is not part of the code. Remove "
        "the prompts, and any output that was pasted with them.",
        "Remove the prompts",
        ["\n".join(lines)],
        line=broken.statement.first,
        proven=True,
    )


def _is_statement(line: str) -> bool:
    return bool(re.match(r"\s*(print\(|\w+ [-+*/]?= |(import|from|for|if|def|return) )", line))


@cause(SIGN)
def line_numbers_pasted(broken: Broken) -> Mend | None:
    """Line numbers that were copied from a listing."""
    numbered = [found for line in broken.lines if (found := re.match(r" *(\d+)[.:|)]?(\s+|$)", line))]
    numbers = [int(found[1]) for found in numbered]
    if (
        len(numbers) < 2
        or numbers != list(range(numbers[0], numbers[0] + len(numbers)))
        or not broken.code[:1].isdigit()
    ):
        return None
    gap = min((len(found[2]) for found in numbered if found[2]), default=0)
    return Mend(
        "Line numbers were copied with the code",
        f"the {code(numbers[0])} at the start is a line number from a listing, and not code. Remove the numbers.",
        "Remove the line numbers",
        [re.sub(rf"(?m)^ *\d+[.:|)]?(?:[ \t]{{{gap}}}|$)", "", broken.text)],
    )


@cause(SIGN)
def markup_in_code(broken: Broken) -> Mend | None:
    """Markdown fences or HTML entities in the code."""
    entities = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
    if broken.code.startswith("```"):
        return Mend(
            "A Markdown code fence was copied with the code",
            "the three backticks are Markdown that marks code on a page or in a chat. Remove those lines.",
            "Remove the fences",
            [re.sub(r"(?m)^ *```\w* *(\n|$)", "", broken.text)],
            line=broken.statement.first,
            proven=True,
        )
    return broken.rewrite(
        r"&(lt|gt|amp|quot);",
        lambda _, name: entities[name],
        "`{0}` is HTML",
        "`{0}` is an HTML entity, the way a web page stores a character. Put the character itself back.",
    )


@cause(SIGN)
def merge_conflict_markers(broken: Broken) -> Mend | None:
    """An unresolved Git merge conflict."""
    if not re.match(r"<{7}|={7}$|>{7}", broken.code) or not re.search(r"(?m)^(<{7}|>{7})", broken.text):
        return None
    conflict = r"(?ms)^<{7}[^\n]*\n(.*?)^={7}\n(.*?)^>{7}[^\n]*\n?"
    return Mend(
        "The file holds a Git merge conflict",
        "Git left conflict markers around two versions of the code. Keep one version, and delete the other and the "
        "`<<<<<<<`, `=======` and `>>>>>>>` lines.",
        "Keep the upper version",
        [re.sub(conflict, r"\1", broken.text)],
        line=broken.statement.first,
        choice="Only you know which version to keep.",
        proven=True,
    )


@cause(SIGN)
def shell_command(broken: Broken) -> Mend | None:
    """A terminal command, such as `pip install`, written as Python."""
    found = re.match(rf"{_COMMANDS} +(?:-*[A-Za-z~]|\.\.|/\w)(?!.*\()", broken.code)
    if not found or (found[1] in broken.names and not re.search(r"pip|conda", found[1])):
        return None
    command = broken.code.lstrip("$ ")
    magic = "%" if found[1] in ("pip", "conda", "mamba", "cd", "ls") and command.startswith(found[1]) else "!"
    return Mend(
        f"{code(found[1])} is a shell command, not Python",
        f"{code(command)} belongs in a terminal or Anaconda Prompt. In a Spyder or Jupyter console, run "
        f"{code(magic + command)} by itself. Then take the line out of the code.",
        proven=True,
    )


@cause(SIGN)
def magic_in_script(broken: Broken) -> Mend | None:
    """An IPython `%magic`, `!command` or `name?` in a plain script."""
    found = re.match(r"%%?[a-z_]+\b|![a-z]+|[\w.]+\?\??$", broken.code)
    if not found:
        return None
    timed = re.match(r"%time(?:it)? +(?!-)(.+)", broken.code)
    is_setting = re.match(r"%%?(matplotlib|config|load_ext|autoreload|reload_ext|time|clear|reset)", broken.code)
    return Mend(
        f"{code(found[0])} works only in IPython",
        f"{code(broken.code)} is an IPython {'shell escape' if found[0][0] == '!' else 'magic command'}. A "
        "Jupyter notebook "
        "or Spyder's console understands it, but plain Python does not. Run it there, and remove it from the script.",
        texts=[broken.with_statement(timed[1] if timed else f"# {broken.code}")] if is_setting else [],
        choice="The command no longer runs. That is harmless only if the script does not rely on it." if timed else "",
        proven=True,
    )


@cause(SIGN)
def document_saved_as_script(broken: Broken) -> Mend | None:
    """A web page or rich-text document that was saved under a `.py` name."""
    found = re.match(r"\s*(?:(<!doctype html|<html)|\{\\rtf)", broken.text, re.IGNORECASE)
    if not found:
        return None
    remedy = "Download the raw file, not the page that shows it." if found[1] else "Save it as plain text."
    what = "an HTML web page" if found[1] else "a rich-text (RTF) document"
    return Mend("The file is not Python code", f"the file starts as {what}. {remedy}", line=1, proven=True)


@cause(SEARCH)
def prose_without_comment_sign(broken: Broken) -> Mend | None:
    """A sentence or heading that lacks its `#`."""
    words = re.findall(r"\w+", broken.code)
    if not re.fullmatch(r"[A-Za-z]+(?:[ ,:'-]+\w+){2,}[.:!]?|[A-Z][a-z]+ [a-z]+|[-=*]{4,}.*", broken.code):
        return None
    if words and words[0] in (
        "print",
        "if",
        "for",
        "while",
        "elif",
        "else",
        "def",
        "class",
        "import",
        "from",
        "return",
    ):
        return None
    return Mend(
        "A line of prose is not marked as a comment",
        f"{code(broken.code)} is plain text, which Python tries to read as code. A comment starts with `#`.",
        texts=[broken.with_statement(f"# {broken.code}")],
        choice="The line will not run. Check that it is only a note." if broken.names & set(words[:2]) else "",
    )
