"""How `silkline mcp` finds a running backend: through a file that only the user can read."""

import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from silkline.protocol.base import Model
from silkline.store.held import clear_if_dead, lock_of, remove
from silkline.store.private import write_private


class Backend(Model):
    project: str  # as a file: URI, which can hold any name
    port: int | str  # or the path of a Unix socket
    token: str  # it opens the link alone, and only in this life of the backend


class Announcement:
    """Its lock is held for as long as the backend lives, so that nobody dials the port of one that was killed."""

    def __init__(self, home: Path, port: int | str) -> None:
        self.token = secrets.token_hex(24)
        self._port = port
        self._file = _folder(home) / f"{secrets.token_hex(8)}.json"
        self._lock = lock_of(self._file)
        self._lock.acquire()
        self._project: Path | None = None

    def write(self, project: Path) -> None:
        if project != self._project and self._lock.is_locked:
            backend = Backend(project=project.resolve().as_uri(), port=self._port, token=self.token)
            write_private(self._file, backend.model_dump_json())
            self._project = project

    def close(self) -> None:
        self._lock.release()
        remove(self._file)


def find_backend(home: Path, folder: Path) -> Backend | None:
    """The one whose project is this folder, else the nearest that holds it, else the nearest inside it."""
    wanted, found = folder.as_uri().rstrip("/") + "/", []
    for file in _folder(home).glob("*.json"):
        with suppress(OSError, ValidationError):  # it is going, or is that of another version
            if not clear_if_dead(file):
                backend = Backend.model_validate_json(file.read_bytes())
                project = backend.project.rstrip("/") + "/"
                if wanted.startswith(project) or project.startswith(wanted):
                    distance = project.count("/") - wanted.count("/")
                    found.append(((distance > 0, abs(distance), -file.stat().st_mtime), backend))
    return min(found, key=lambda one: one[0])[1] if found else None


def _folder(home: Path) -> Path:
    folder = home / "backends"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
