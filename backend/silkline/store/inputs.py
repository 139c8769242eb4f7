"""The inputs that each function last ran on, one file for each."""

import hashlib
import os
import secrets
from pathlib import Path

from pydantic import ValidationError

from silkline.protocol.base import Model
from silkline.protocol.errors import Unwritable
from silkline.store.private import write_private


class Remembered(Model):
    signature: str | None = None  # that `inputs` and `values` were made for
    inputs: dict[str, str] = {}
    values: dict[str, str] = {}  # for fakes, by expression
    by: str = ""
    pinned_inputs: dict[str, str] = {}
    pinned_values: dict[str, str] = {}


class InputStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "inputs"

    def load(self, path: str, qualname: str) -> Remembered:
        """A damaged file is set aside, since it may hold pins that were typed by hand."""
        file = self._file(path, qualname)
        try:
            return Remembered.model_validate_json(file.read_bytes())
        except FileNotFoundError:
            pass
        except ValidationError:
            file.rename(file.with_suffix(f".damaged-{secrets.token_hex(4)}"))
        return Remembered()

    def save(self, path: str, qualname: str, remembered: Remembered) -> None:
        try:
            write_private(self._file(path, qualname), remembered.model_dump_json(indent=2))
        except OSError as error:
            raise Unwritable(f"The inputs cannot be saved in {self._folder}: {error.strerror}.") from error

    def _file(self, path: str, qualname: str) -> Path:
        return self._folder / f"{hashlib.sha256(os.fsencode(f'{path}::{qualname}')).hexdigest()[:32]}.json"
