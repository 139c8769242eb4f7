"""Keeps the old and new bytes of each file while an edit is under way, so that a crash can be mended.

One lock covers every backend that shares a home, and the system frees it when its holder dies. So a
journal found by whoever holds the lock is a dead one.
"""

import json
import os
import shutil
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from silkline.protocol.base import Model
from silkline.protocol.errors import SilklineError
from silkline.protocol.patches import Change
from silkline.workspace.disk import Rewrite, overwrite, read_bytes, shown_name
from silkline.workspace.encoding import decode


class Plan(Model):
    paths: list[str]
    buffers: list[Change]


@dataclass
class Recovery:
    sentences: list[str] = field(default_factory=list)
    buffers: list[Change] = field(default_factory=list)  # which the editor may or may not have made


class Journal:
    def __init__(self, home: Path) -> None:
        self._folder = home / "edits"
        self._active = self._folder / "active"  # appears and goes by a rename, so it is whole or absent
        self._scratch = self._folder / "scratch"
        self.lock = FileLock(home / "edits.lock", thread_local=False)

    def exists(self) -> bool:
        return self._active.exists()

    def begin(self, rewrites: list[Rewrite], buffers: list[Change]) -> None:
        plan = Plan(paths=[rewrite.path for rewrite in rewrites], buffers=buffers)
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._scratch.mkdir()
        try:
            # pydantic's own JSON refuses a file name that is not valid UTF-8.
            _write(self._scratch / "plan.json", json.dumps(plan.model_dump()).encode())
            for index, rewrite in enumerate(rewrites):
                _write(self._scratch / f"{index}.before", rewrite.before)
                _write(self._scratch / f"{index}.after", rewrite.after)
            _sync(self._scratch)
            self._scratch.rename(self._active)
            _sync(self._folder)
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def end(self) -> None:
        self._active.rename(self._scratch)
        _sync(self._folder)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def roll_back(self, rewrites: list[Rewrite]) -> list[str]:
        """Puts back the old bytes and ends the journal. Returns sentences on files where it could not."""
        failures = {index: why for index, rewrite in enumerate(rewrites) if (why := _restore(rewrite))}
        if not failures:
            self.end()
            return []
        kept = self._set_aside()
        return [
            f"{why} Its text from before the edit is in {kept / f'{index}.before'}." for index, why in failures.items()
        ]

    def recover(self) -> Recovery:
        if not self.exists():
            return Recovery()
        try:
            plan = Plan.model_validate(json.loads((self._active / "plan.json").read_bytes()))
            rewrites = [
                Rewrite(path, *((self._active / f"{index}.{side}").read_bytes() for side in ("before", "after")))
                for index, path in enumerate(plan.paths)
            ]
        except (OSError, ValueError):
            kept = self._set_aside()
            return Recovery([f"The record of an interrupted edit is damaged. It is kept in {kept}."])
        names = ", ".join(plan.paths)
        if _is_complete(rewrites, plan.buffers):
            self.end()
            return Recovery([f"Silkline stopped just after editing {names}. That edit is complete."])
        sentences = [f"Silkline stopped while editing {names}, so that edit was taken back."]
        sentences += self.roll_back(rewrites)
        sentences += [
            f"If {shown_name(change.source)} still shows that edit in the editor, undo it there."
            for change in plan.buffers
        ]
        return Recovery(sentences, plan.buffers)

    def _set_aside(self) -> Path:
        return self._active.rename(self._folder / f"kept-{uuid.uuid4().hex[:8]}")


def _is_complete(rewrites: list[Rewrite], buffers: list[Change]) -> bool:
    """With no editor to ask, a buffer counts as edited only if it has been saved so."""
    try:
        return all(read_bytes(rewrite.path) == rewrite.after for rewrite in rewrites) and all(
            decode(read_bytes(change.source), change.source) == change.after for change in buffers
        )
    except SilklineError:
        return False


def _restore(rewrite: Rewrite) -> str | None:
    """Returns the reason if the file is not back as it was."""
    try:
        data = read_bytes(rewrite.path)
        if data == rewrite.before:
            return None
        if data != rewrite.after and not rewrite.is_half_done(data):
            return f"{rewrite.path} has been edited since, and was left alone."
        overwrite(rewrite.path, data, rewrite.before)
    except SilklineError as error:
        return error.problem.message
    except OSError as error:
        return f"{rewrite.path} could not be put back: {error.strerror}."
    return None


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
