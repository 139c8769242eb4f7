"""Table files that need an option which their reader was not given. These run before tables.py."""

from silkline.diagnose.calls import argument
from silkline.diagnose.case import Case
from silkline.diagnose.findings import Finding, Repair
from silkline.diagnose.rules.files.layout import FORTRAN_EXPONENT, SEPARATORS
from silkline.diagnose.rules.files.reading import Reading, table_rule
from silkline.diagnose.rules.files.sources import options_text
from silkline.diagnose.wording import code, count, shown


@table_rule
def quote_never_closed(case: Case, reading: Reading) -> Finding | None:
    """A stray quote in a table file, which swallows the lines after it."""
    number = next((n for n, line in enumerate(reading.file.lines, 1) if line.count('"') % 2), None)
    if number is None or not case.match("EOF inside string"):
        return None
    return Finding(
        f"Line {number} of {reading.file.name} opens a quote that is never closed",
        f"It is {reading.file.line(number)}. Correct that line, "
        "or treat quotes as plain text with `quoting=csv.QUOTE_NONE`.",
        reading.choices(({"quoting": 3}, "Quotes stay in the values.")),
        exhibits=reading.file.exhibit(number),
    )


@table_rule
def wrong_separator_for_table(case: Case, reading: Reading) -> Finding | None:
    """A table whose columns are separated by something else than the reader assumes."""
    layout = reading.layout
    if not reading.needed().keys() & {"sep", "delimiter"} or (layout.decimal_comma and not reading.is_pandas):
        return None
    number = layout.rows[0][0]
    assumed = SEPARATORS.get(reading.separator, shown(reading.separator))
    if layout.separator == reading.separator:
        headline, assumed = f"{reading.file.name} aligns its columns with runs of spaces", "every single space"
    else:
        headline = f"{reading.file.name} separates its columns with {layout.separator_name}"
    also = (
        " Its numbers have decimal commas."
        if layout.decimal_comma
        else " It also has header lines to skip." * (reading.skip_option in reading.needed())
    )
    return reading.finding(
        headline,
        f"Its line {number} is {reading.file.line(number)}, but {code(reading.reader)} splits at {assumed} here.{also}",
    )


@table_rule
def decimal_comma_in_table(case: Case, reading: Reading) -> Finding | None:
    """Numbers that are written with a decimal comma."""
    if not reading.layout.decimal_comma or (reading.is_pandas and "decimal" not in reading.needed()):
        return None
    number = next(n for n, cells in reading.layout.rows if any("," in cell for cell in cells))
    headline, evidence = (
        f"{reading.file.name} has decimal commas",
        f"Its line {number} is {reading.file.line(number)}, and a decimal point is expected.",
    )
    if reading.is_pandas:
        return reading.finding(headline, evidence, number)
    converter = _converter(case, ",", ".")
    edits = [*reading.edits(reading.needed()), case.edit.set_keyword(reading.call, "converters", converter)]
    also = f" with {options_text(reading.needed())}" if reading.needed() else ""
    return Finding(
        headline,
        f"{evidence} Pass {code('converters=' + converter)}{also}.",
        [Repair("Convert the commas", *edits)],
        exhibits=reading.file.exhibit(number),
    )


@table_rule
def comment_lines_in_table(case: Case, reading: Reading) -> Finding | None:
    """Comment lines that the reader takes for data."""
    if not reading.needed().keys() & {"comment", "comments"}:
        return None
    mark = reading.layout.comment
    numbers = [n for n, line in enumerate(reading.file.lines, 1) if line.lstrip().startswith(mark)]
    return reading.finding(
        f"{reading.file.name} has {count(len(numbers), 'comment line')} starting with {code(mark)}",
        f"Its line {numbers[0]} is {reading.file.line(numbers[0])}, which {code(reading.reader)} takes for data.",
        numbers[0],
    )


@table_rule
def preamble_above_table(case: Case, reading: Reading) -> Finding | None:
    """Lines of notes above a table's header."""
    lines = reading.layout.preamble
    if reading.skip_option not in reading.needed() or not lines:
        return None
    what = "header" if reading.layout.header else "first row"
    return reading.finding(
        f"{reading.file.name} has {count(lines, 'line')} of preamble before the table",
        f"It begins {reading.file.line(1)}. The {what} is on line {lines + 1}: {reading.file.line(lines + 1)}.",
        lines + 1,
    )


@table_rule
def header_read_as_numbers(case: Case, reading: Reading) -> Finding | None:
    """A header line that NumPy, or `read_csv` with `names=`, tries to convert to numbers."""
    headline = f"The first line of {reading.file.name} is a header, not numbers"
    if reading.skip_option in reading.needed():
        top = reading.needed()[reading.skip_option]
        if isinstance(top, int) and top > 1:
            headline = f"The first {top} lines of {reading.file.name} are a header, not numbers"
            return reading.finding(headline, f"They run from {reading.file.line(1)} to {reading.file.line(top)}.")
        return reading.finding(headline, f"It is {reading.file.line(1)}.")
    is_data = (
        reading.is_pandas
        and argument(reading.call, None, "names")
        and not argument(reading.call, None, "header", "skiprows")
    )
    if not is_data or not any(repr(cell) in case.message for cell in reading.layout.header):
        return None
    return Finding(
        headline,
        f"It is {reading.file.line(1)}, and with `names=` it is read as data. Pass `header=0`.",
        reading.choices(({"header": 0}, "")),
    )


@table_rule
def all_lines_skipped(case: Case, reading: Reading) -> Finding | None:
    """`skiprows` that passes the end of the file."""
    skipped = reading.option("skiprows")
    if not isinstance(skipped, int) or skipped < len(reading.file.lines) or reading.file.cut:
        return None
    options: dict[str, object] = {"skiprows": reading.layout.preamble}
    return Finding(
        f"`skiprows={skipped}` skips all of {reading.file.name}",
        f"It has only {count(len(reading.file.lines), 'line')}, "
        f"and its table starts on line {reading.layout.preamble + 1}. Pass {options_text(options)}.",
        reading.choices((options, "")),
        exhibits=reading.file.exhibit(),
    )


@table_rule
def fortran_exponents_in_table(case: Case, reading: Reading) -> Finding | None:
    """Numbers such as `1.0D+02`, as Fortran writes them."""
    told = case.match(r"convert string '(.*?)'")
    if told is None or not FORTRAN_EXPONENT.search(told[1]):
        return None
    converter = _converter(case, "D", "E")
    return Finding(
        f"{reading.file.name} writes its exponents with `D`, as Fortran does",
        f"Python reads {shown(told[1])} only with an `E`. Pass {code('converters=' + converter)}.",
        [Repair("Convert the exponents", case.edit.set_keyword(reading.call, "converters", converter))],
        exhibits=reading.file.exhibit(),
    )


def _converter(case: Case, old: str, new: str) -> str:
    mark = "b" if (1,) <= case.version("numpy") < (2,) else ""  # NumPy 1 gives a converter bytes
    return f"lambda cell: float(cell.replace({mark}{old!r}, {mark}{new!r}))"
