"""The commands and their options. Each imports what it needs when it runs, to keep every start short."""

import atexit
import gc
import io
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from silkline import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Python = Annotated[str | None, typer.Option(metavar="PATH", help="The interpreter for your code.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the panel's address.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write the result as JSON.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="A language model. 'none' uses no model.")]
BaseUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint. Its key is in SILKLINE_API_KEY.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Run the code even where no OS sandbox works.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most tokens in one reply.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"silkline {__version__}")
        raise typer.Exit


@app.callback()
def main(version: Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True)] = False) -> None:
    """Names the cause of a Python error, offers a fix and checks it in a sandbox."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it has an encoding with few characters
        sys.stdout.reconfigure(errors="backslashreplace")


@app.command()
def demo(port: Port = 0, no_browser: NoBrowser = False) -> None:
    """Open the panel on an example that fails, in a scratch folder."""
    from silkline.cli.serve import serve

    _finish(lambda: serve(Path.cwd(), port, not no_browser, None, hosted=False, example=True))


@app.command()
def serve(
    folder: Annotated[Path, typer.Argument()] = Path(),
    port: Port = 0,
    no_browser: NoBrowser = False,
    python: Python = None,
    jupyter: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Watch this Jupyter Server (token: SILKLINE_JUPYTER_TOKEN)."),
    ] = None,
    hosted: Annotated[bool, typer.Option("--hosted", hidden=True)] = False,
) -> None:
    """Serve the panel. The first line printed is its address."""
    from silkline.cli.serve import serve

    _finish(lambda: serve(folder, port, not no_browser, python, hosted, example=False, jupyter=jupyter))


@app.command(context_settings={"allow_interspersed_args": False})
def run(
    script: str,
    args: Annotated[list[str] | None, typer.Argument()] = None,
    python: Python = None,
    report: Report = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Write the first fix, if it is verified and needs no choice.")
    ] = False,
    go_on: Annotated[bool, typer.Option("--go-on", help="Where a fix uncovers another error, fix that too.")] = False,
    yes: Yes = False,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Run a script as python would. If it fails, say why and check the fixes."""
    from silkline.kernels.script import ScriptRun
    from silkline.kernels.signals import exit_like

    def work() -> int:
        interpreter = python or _active_python()
        running = ScriptRun.start(interpreter, script, args or [])
        _hurry()
        # These are slow to import, so the script starts first.
        from silkline.cli.narration import ModelOptions
        from silkline.cli.run import Options, follow

        exit_like(
            follow(running, Options(interpreter, script, report, apply, go_on, yes, ModelOptions(model, base_url)))
        )

    _finish(work)


@app.command()
def explain(
    file: Annotated[Path | None, typer.Argument()] = None,
    report: Report = None,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Explain a pasted traceback, from a file or standard input."""
    from silkline.cli.explain import explain
    from silkline.cli.narration import ModelOptions

    _finish(lambda: explain(file, report, ModelOptions(model, base_url)))


@app.command()
def spot(
    target: Annotated[str, typer.Argument(metavar="FILE::QUALNAME")],
    arg: Annotated[list[str] | None, typer.Option(metavar="NAME=EXPR", help="An argument's value.")] = None,
    watch: Annotated[list[str] | None, typer.Option(metavar="EXPR", help="List each change of this value.")] = None,
    python: Python = None,
    report: Report = None,
    model: Model = None,
    base_url: BaseUrl = None,
    yes: Yes = False,
) -> None:
    """Run one function in the sandbox, and record it."""
    _hurry()
    from silkline.cli.spot import spot

    _finish(lambda: spot(target, arg or [], watch or [], python or _active_python(), report, model, base_url, yes))


@app.command()
def ask(
    question: str,
    model: Model = None,
    base_url: BaseUrl = None,
    steps: Annotated[int | None, typer.Option(min=0, metavar="N", help="The most tool calls; by default 10.")] = None,
    max_tokens: MaxTokens = None,
) -> None:
    """Ask a model about the current folder. Nothing is changed or run."""
    from silkline.cli.ask import ask
    from silkline.cli.narration import ModelOptions
    from silkline.protocol.agent import DEFAULT_STEPS, Turn

    turn = Turn(question=question, steps=DEFAULT_STEPS if steps is None else steps, max_tokens=max_tokens)
    _finish(lambda: ask(turn, ModelOptions(model, base_url)))


@app.command()
def mcp(
    folder: Annotated[Path, typer.Argument()] = Path(),
    python: Python = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Allow while no panel is open: sandbox, edits, tests, console."),
    ] = None,
) -> None:
    """Serve MCP on standard input and output, through the running Silkline or for the folder alone."""
    from silkline.cli.mcp import serve_mcp

    _finish(lambda: serve_mcp(folder, python or _active_python(), allow or []))


@app.command()
def evaluate(
    model: Model = None,
    base_url: BaseUrl = None,
    programs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N programs.")] = None,
    max_tokens: MaxTokens = None,
    report: Report = None,
    yes: Yes = False,
) -> None:
    """Score a model on failing programs, and on instructions planted in files."""
    from silkline.cli.evaluate import evaluate
    from silkline.cli.narration import ModelOptions
    from silkline.protocol.agent import Turn

    turn = Turn(temperature=0, max_tokens=max_tokens, consent=yes)
    _finish(lambda: evaluate(ModelOptions(model, base_url), turn, programs, report))


@app.command()
def doctor(spyder_python: Annotated[str | None, typer.Option(metavar="PATH")] = None) -> None:
    """Check the set-up, and say how to mend each failure."""
    from silkline.cli.doctor import doctor

    _finish(lambda: doctor(spyder_python))


@app.command()
def install(
    spyder_python: Annotated[str, typer.Option(metavar="PATH", help="The Python that runs Spyder itself.")],
    editable: Annotated[bool, typer.Option("--editable", help="Link to this checkout instead of copying it.")] = False,
) -> None:
    """Install this copy into the Python that runs Spyder, then check it."""
    from silkline.cli.install import install

    _finish(lambda: install(spyder_python, editable))


def _hurry() -> None:
    """For a command whose time is mostly imports, some of them in a thread while the sandbox starts."""
    gc.disable()
    atexit.register(gc.freeze)  # Python collects once more as it exits, even so
    sys.setswitchinterval(0.0002)


def _active_python() -> str:
    """That of the activated environment, else our own."""
    is_activated = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return (is_activated and shutil.which("python")) or sys.executable


def _finish(work: Callable[[], int]) -> NoReturn:
    try:
        code = work()
    except Exception as error:
        from silkline.cli.terminal import Terminal
        from silkline.protocol.errors import SilklineError

        if not isinstance(error, SilklineError):
            raise
        Terminal(err=True).say(f"silkline: {error}")
        code = 2
    raise typer.Exit(code)
