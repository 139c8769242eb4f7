"""Tools for a live console. They look without running any of the user's code."""

import ast
import re
from contextlib import suppress

from pydantic import Field

from silkline.assist.tools.context import ToolContext
from silkline.assist.tools.files import MOST_CHARS
from silkline.assist.tools.tool import Arguments, Page, Result, page_end, tool
from silkline.assist.tools.values import Described, describe
from silkline.protocol.base import Model
from silkline.protocol.errors import BadInput, NotFound, Refused, Unavailable
from silkline.protocol.evidence import Environment
from silkline.protocol.values import Value
from silkline.text.syntax import PARSE_ERRORS
from silkline.workspace.pacing import by_size

LISTED_KEYS = 30
INSPECTED_KEYS = 200
NO_VALUES = "The user has not allowed this model to see values, only types, shapes and column names."
_OVERWRITTEN = re.compile(r"^.*\r(?=[^\r\n])", re.MULTILINE)  # a progress bar's earlier states


class InConsole(Arguments):
    shell_id: str | None = Field(None, description="From get_consoles; by default the current one")


class ConsoleState(Model):
    shell_id: str
    label: str
    state: str
    active: bool = False


class ConsoleList(Result):
    consoles: list[ConsoleState]
    note: str = ""


@tool(lambda _: "Looked at the consoles")
async def get_consoles(context: ToolContext, given: Arguments) -> ConsoleList:
    """The open Python consoles."""
    return ConsoleList(
        consoles=[
            ConsoleState(shell_id=one.id, label=one.label, state=one.state, active=one.active)
            for one in context.consoles()
        ],
        note="" if context.consoles() else "No console is watched. That needs Spyder, or a kernel picked in the panel.",
    )


class ListingVariables(InConsole):
    limit: int = Field(50, ge=1, le=1000)
    offset: int = Field(0, ge=0)


class Variables(Page):
    variables: list[Described]
    total: int
    note: str = ""


@tool(lambda _: "Looked at the variables")
async def get_variables(context: ToolContext, given: ListingVariables) -> Variables:
    """The console's variables, with their types and shapes."""
    found = await context.console(given.shell_id).ask("variables", offset=given.offset, limit=given.limit)
    variables = [
        describe(one["name"], Value.model_validate(one["value"]), context.may_see_values, slice(LISTED_KEYS), False)
        for one in found["variables"]
    ]
    page = page_end(given.offset + given.limit, found["total"])
    return Variables(variables=variables, total=found["total"], note=_note(context), **page)


class Inspecting(InConsole):
    name: str = Field(max_length=500, description="A variable, or a part of one such as df['mass'] or rows[100:110]")
    offset: int = Field(0, ge=0, description="Columns or keys to skip")


class Variable(Page):
    variable: Described
    note: str = ""


@tool(lambda given: f"Inspected `{given.name}`")
async def inspect_variable(context: ToolContext, given: Inspecting) -> Variable:
    """One variable in detail: its columns, dtypes, missing values and first rows."""
    name = given.name.strip()
    if not _is_path(name):
        raise BadInput(f"{name} is not a variable or a part of one.", "Code cannot be run. Name a variable.")
    if not (context.may_see_values or name.isidentifier()):  # the shape of `df[...]` can tell what is in it
        raise Refused(NO_VALUES, "Name a whole variable.")
    found = await context.console(given.shell_id).ask("variable", expression=name)
    if found is None:
        raise NotFound(f"The console has no {name} that can be read without running code.", "Use get_variables.")
    value, end = Value.model_validate(found), given.offset + INSPECTED_KEYS
    variable = describe(name, value, context.may_see_values, slice(given.offset, end))
    page = page_end(end, len(value.keys), cut=True) if variable.more_keys else {}
    shown = len(value.table.rows) if value.table and value.kind in ("frame", "series") else len(value.items)
    if not page and value.literal is None and (value.length or 0) > shown and context.may_see_values:
        return Variable(
            variable=variable, cut=True, note=f"Only its start is shown. Ask for a slice, as in {name}[5:10]."
        )
    return Variable(variable=variable, note=_note(context), **page)


def _is_path(expression: str) -> bool:
    allowed = (ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.List, ast.Constant, ast.UnaryOp)
    try:
        nodes = [node for node in ast.walk(ast.parse(expression, mode="eval")) if isinstance(node, ast.expr)]
    except PARSE_ERRORS:
        return False
    return all(isinstance(node, allowed) for node in nodes)


def _note(context: ToolContext) -> str:
    return "" if context.may_see_values else NO_VALUES


class ReadingOutput(InConsole):
    max_chars: int = Field(4000, ge=1, le=MOST_CHARS)
    offset: int = Field(0, ge=0, description="Characters to skip, back from the end")


class Output(Page):
    text: str


@tool(lambda _: "Read the console's output")
async def get_console_output(context: ToolContext, given: ReadingOutput) -> Output:
    """The end of what the console has shown while it was watched: input, printed text, results and errors."""
    if not context.may_see_values:
        raise Refused(NO_VALUES, "Use get_traceback or get_variables.")
    console = context.console(given.shell_id)
    dropped, raw = console.output()
    with suppress(Unavailable):  # the last words of a console that has died are worth reading too
        raw = await console.ask("masked", text=raw)
    text = await by_size(len(raw), lambda: context.redact(_OVERWRITTEN.sub("", raw).replace("\r", "")))
    back = given.offset + given.max_chars
    shown = text[max(0, len(text) - back) : max(0, len(text) - given.offset)]
    return Output(text=shown, **page_end(back, len(text), dropped > 0))


class PythonEnvironment(Result):
    python: str
    executable: str
    working_folder: str
    imported: dict[str, str]  # libraries, with their versions
    gpus: list[str] = []


@tool(lambda _: "Looked at the Python environment")
async def get_environment(context: ToolContext, given: InConsole) -> PythonEnvironment:
    """The console's Python, its working folder, the versions of its imported libraries, and its GPUs."""
    console = context.console(given.shell_id)
    found = Environment.model_validate(await console.ask("description"))
    gpus = await console.ask("inspect", name="accelerators", frame=None, expressions=[], options={})
    return PythonEnvironment(
        python=found.version,
        executable=found.executable,
        working_folder=found.cwd,
        imported=found.packages,
        gpus=[f"{row['name']}: {row['value']}" for row in gpus],
    )
