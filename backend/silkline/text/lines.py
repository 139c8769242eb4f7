"""Text with LF line ends. Lines count from 1."""


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_of(text: str, number: int) -> str:
    """Empty past the end."""
    return "".join(text.split("\n")[number - 1 : number])


def leading_space(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
