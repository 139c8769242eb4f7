"""What a job must not see: places that hold keys, and environment variables."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from silkline.protocol.evidence import Environment
from silkline.runtime.privacy import harmless_variables, is_secret_file
from silkline.runtime.sandboxed.paths import is_within

_IN_HOME = (
    ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", ".kaggle", ".password-store", ".mozilla",
    ".jupyter", ".Xauthority", ".bash_history", ".zsh_history", ".python_history", ".cdsapirc",
    ".config/gcloud", ".config/gh", ".config/rclone", ".config/kaggle", ".config/google-chrome",
    ".config/chromium", ".huggingface/token", ".cache/huggingface/token", ".cache/huggingface/stored_tokens",
    ".local/share/keyrings", ".local/share/python_keyring", ".local/share/jupyter/runtime",
    "Library/Keychains", "Library/Jupyter/runtime", "AppData/Roaming/jupyter/runtime",
    ".local/share/silkline", "Library/Application Support/silkline", "AppData/Local/silkline",
)  # fmt: skip
_NAMED_BY_VARIABLE = {
    "JUPYTER_RUNTIME_DIR": "", "JUPYTER_DATA_DIR": "runtime", "XDG_DATA_HOME": "jupyter/runtime",
    "XDG_RUNTIME_DIR": "", "SILKLINE_HOME": "", "GOOGLE_APPLICATION_CREDENTIALS": "",
    "JUPYTER_CONFIG_DIR": "", "JUPYTER_TOKEN_FILE": "", "JUPYTERHUB_SSL_KEYFILE": "",
}  # fmt: skip
_ESSENTIAL_VARIABLES = ("PATH", "HOME", "SYSTEMROOT", "USERPROFILE")
_NOT_SEARCHED = (".git", "node_modules", "site-packages", "dist-packages", "__pycache__")
_MARKS_OF_PYTHON = ("pyvenv.cfg", "conda-meta", "os.py")  # it has a secrets.py of its own
_MAX_ENTRIES_SEARCHED = 2000  # past these, only the guard knows a secret file, by its name


def variables_for(environment: Environment) -> dict[str, str]:
    essential = {name: os.environ[name] for name in _ESSENTIAL_VARIABLES if name in os.environ}
    variables = {**essential, **harmless_variables(environment.variables)}
    variables.pop("PYTHONPATH", None)  # `sys_path` has it, and a project's sitecustomize must not run early
    if not variables.get("PYTHONHASHSEED", "").isdigit():
        variables["PYTHONHASHSEED"] = "0"
    # joblib then uses threads, and python-dotenv leaves the hidden .env alone.
    return {**variables, "MPLBACKEND": "agg", "JOBLIB_MULTIPROCESSING": "0", "PYTHON_DOTENV_DISABLED": "1"}


def hidden_paths(environment: Environment, our_home: Path, needed: list[Path]) -> list[str]:
    """Existing files and folders, with links resolved. What the job needs stays in sight, even inside one."""
    homes = {os.path.expanduser("~"), environment.variables.get("HOME") or os.path.expanduser("~")}
    places = [str(our_home), *(os.path.join(home, place) for home in homes for place in _IN_HOME)]
    places += [
        os.path.join(os.environ[name], part).rstrip(os.sep)
        for name, part in _NAMED_BY_VARIABLE.items()
        if os.environ.get(name)
    ]
    places += _secret_files([environment.cwd], recursive=True)
    places += _secret_files(list(homes), recursive=False)
    nearby = [environment.cwd, *map(str, Path(environment.cwd).parents), *environment.sys_path]
    places += [file for folder in nearby if os.path.isfile(file := os.path.join(folder, ".env"))]
    visible = [
        os.path.realpath(path) for path in (*map(str, needed), environment.cwd, *filter(None, environment.sys_path))
    ]
    existing = {os.path.realpath(place) for place in places if os.path.exists(place)}
    return sorted({path for place in existing for path in _around(place, visible)})


def _secret_files(folders: list[str], recursive: bool) -> Iterator[str]:
    waiting, seen = deque(folders), 0
    while waiting and seen < _MAX_ENTRIES_SEARCHED:
        folder = waiting.popleft()
        if folder not in folders and any(os.path.exists(os.path.join(folder, mark)) for mark in _MARKS_OF_PYTHON):
            continue
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in islice(entries, _MAX_ENTRIES_SEARCHED):
                seen += 1
                if entry.is_dir(follow_symlinks=False):
                    if entry.name.lower() == "secrets":
                        yield entry.path
                    elif recursive and entry.name not in _NOT_SEARCHED:
                        waiting.append(entry.path)
                elif is_secret_file(entry.name) and entry.is_file():
                    yield entry.path
                    if entry.name.endswith(".py"):  # its bytecode holds the same text
                        yield from map(str, Path(folder, "__pycache__").glob(f"{Path(entry.name).stem}.*pyc"))


def _around(place: str, visible: list[str]) -> Iterator[str]:
    inside = [path for path in visible if is_within(path, [place])]
    if not inside:
        yield place
    elif place not in inside:
        with suppress(OSError), os.scandir(place) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    yield from _around(entry.path, inside)
