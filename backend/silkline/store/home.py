import os
import stat
from pathlib import Path
from urllib.parse import quote

import platformdirs

from silkline.protocol.errors import Unwritable


def hub_user_suffix() -> str:
    """Keeps apart the users of a JupyterHub, who may share an OS account, a home folder and a keyring."""
    name = os.environ.get("JUPYTERHUB_USER")
    return f"-{quote(name, safe='')}" if name else ""


def silkline_home() -> Path:
    """The folder for settings, history and run-time files, made if need be and closed to other users."""
    chosen = os.environ.get("SILKLINE_HOME") or platformdirs.user_data_dir("silkline", appauthor=False)
    home = Path(chosen).expanduser().absolute()
    if suffix := hub_user_suffix():
        home /= f"user{suffix}"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = home.stat().st_mode
        if mode & stat.S_ISVTX:  # such as /tmp itself, which must stay open to everyone
            raise Unwritable(f"{home} is shared between users.", "Set SILKLINE_HOME to a folder of your own.")
        if mode & 0o077:
            home.chmod(0o700)
    except OSError as error:
        raise Unwritable(
            f"Silkline cannot keep its files in {home}: {error.strerror}.",
            "Set SILKLINE_HOME to a folder of your own.",
        ) from error
    return home
