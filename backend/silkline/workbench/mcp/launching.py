"""How each agent is told of Silkline: by a snippet that the user keeps, or for one run in a new terminal."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from silkline.protocol.errors import NotFound, Unavailable
from silkline.protocol.mcp import McpProgram, McpSetup

LABELS: dict[McpProgram, str] = {"claude": "Claude Code", "codex": "Codex", "opencode": "OpenCode"}
# Each with the option that comes before the program to run.
TERMINALS = {
    "x-terminal-emulator": "-e", "gnome-terminal": "--", "ptyxis": "--", "konsole": "-e", "xfce4-terminal": "-x",
    "alacritty": "-e", "kitty": "--", "xterm": "-e",
}  # fmt: skip
PASSED_ON = ("SILKLINE_HOME", "SILKLINE_LOCKS", "JUPYTERHUB_USER")  # they decide which settings apply
USE_SNIPPET = "Copy the snippet, and start it from your own terminal."


def setups() -> list[McpSetup]:
    """They name no folder, so that one set-up serves every project."""
    command, join = _server_command(), subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    variables = [part for name, value in _variables().items() for part in ("--env", f"{name}={value}")]
    server = ["silkline", *variables, "--", *command]
    snippets = {
        "claude": join(["claude", "mcp", "add", "--scope", "user", *server]),  # or it holds in one folder only
        "codex": join(["codex", "mcp", "add", *server]),
        "opencode": _opencode_configuration(command),
    }
    places = {"opencode": "Add to opencode.json"}
    return [
        McpSetup(program=name, label=label, where=places.get(name, "Run in a terminal"), snippet=snippets[name])
        for name, label in LABELS.items()
    ]


class Launcher:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._scratch: list[Path] = []

    def launch(self, program: McpProgram, project: Path) -> None:
        if (executable := shutil.which(program)) is None:
            advice = "Install it, or copy the snippet and start it from your own terminal."
            raise NotFound(f"{LABELS[program]} is not installed, or `{program}` is not on the PATH.", advice)
        self._scratch.append(Path(tempfile.mkdtemp(prefix="launch-", dir=self._home)))
        options, variables = _for_one_run(program, _server_command(str(project)), self._scratch[-1])
        try:
            _open_terminal([executable, *options], variables, project, self._scratch[-1])
        except OSError as error:
            raise Unavailable(f"No terminal could be opened: {error.strerror}.", USE_SNIPPET) from error

    def close(self) -> None:
        for folder in self._scratch:
            shutil.rmtree(folder, ignore_errors=True)


def _server_command(*folder: str) -> list[str]:
    return [sys.executable, "-P", "-m", "silkline", "mcp", *folder]  # -P: no file of the project shadows a module


def _variables() -> dict[str, str]:
    """Some agents give a server only the variables that its configuration names."""
    return {name: os.environ[name] for name in PASSED_ON if name in os.environ}


def _opencode_configuration(command: list[str]) -> str:
    return json.dumps({"mcp": {"silkline": {"type": "local", "command": command, "environment": _variables()}}})


def _for_one_run(program: McpProgram, command: list[str], scratch: Path) -> tuple[list[str], dict[str, str]]:
    """Options and environment variables that add to the user's own configuration without changing it."""
    server = {"command": command[0], "args": command[1:]}
    if program == "claude":
        file = scratch / "mcp.json"
        file.write_text(json.dumps({"mcpServers": {"silkline": server | {"env": _variables()}}}), "utf-8")
        return ["--mcp-config", str(file)], {}
    if program == "codex":
        server |= {f"env.{name}": value for name, value in _variables().items()}
        # Unescaped JSON for a string or a list of them is TOML too.
        lines = [f"mcp_servers.silkline.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
        return [part for line in lines for part in ("-c", line)], {}
    return [], {"OPENCODE_CONFIG_CONTENT": _opencode_configuration(command)}


def _open_terminal(command: list[str], variables: dict[str, str], project: Path, scratch: Path) -> None:
    if sys.platform == "win32":
        subprocess.Popen(command, cwd=project, env=os.environ | variables, creationflags=subprocess.CREATE_NEW_CONSOLE)
        return
    # A terminal that is already running may keep its own folder and variables, so a script sets them.
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    lines += [f"cd {shlex.quote(str(project))} && {shlex.join(command)} || read -r _  # leaves its message in view"]
    script = scratch / "start.command"
    script.write_bytes(os.fsencode("\n".join(["#!/bin/sh", *lines, ""])))
    script.chmod(0o700)
    quiet = subprocess.DEVNULL
    subprocess.Popen([*_terminal(), script], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _terminal() -> list[str]:
    if sys.platform == "darwin":
        return ["open", "-a", "Terminal"]
    for name in filter(None, [os.environ.get("TERMINAL"), *TERMINALS]):
        if found := shutil.which(name):
            return [found, TERMINALS.get(Path(name).name, "-e")]
    raise NotFound("No terminal program was found.", f"Set TERMINAL to yours. Or: {USE_SNIPPET.lower()}")
