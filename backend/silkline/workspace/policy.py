"""Which files may be shown to a model."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath

from silkline.protocol.cells import cell_address, is_cell, is_notebook, split_address
from silkline.protocol.errors import BadInput, Refused
from silkline.runtime.privacy import is_secret_file
from silkline.workspace.notebooks.naming import cell_label

_OPEN_DOT_FOLDERS = {".github", ".circleci", ".ci"}
_PRIVATE_FILES = (".git", "spyder.ini", "spyder.ini.bak")  # no secret files, but they can hold a key
_CLOSED_FOLDERS = {"__pycache__", "__pypackages__", "node_modules", "site-packages", "dist-packages", "secrets"}
_CLOSED_IN_HOME = {"appdata", "library", "snap"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_BINARY = {
    "7z", "a", "arrow", "avi", "bin", "bmp", "bz2", "ckpt", "class", "db", "dcm", "dll", "doc", "docx", "dylib",
    "exe", "feather", "fits", "gif", "gz", "h5", "hdf5", "ico", "jar", "joblib", "jpeg", "jpg", "keras", "mat", "mov",
    "mp3", "mp4", "nc", "nii", "npy", "npz", "o", "onnx", "parquet", "pdf", "pickle", "pkl", "png", "ppt", "pptx",
    "pt", "pth", "pyc", "pyd", "pyo", "rds", "safetensors", "sav", "so", "spydata", "sqlite", "sqlite3", "tar", "tif",
    "tiff", "ttf", "wav", "webp", "whl", "woff", "woff2", "xls", "xlsx", "xz", "zip",
}  # fmt: skip
# Any other file counts as data, since data comes under too many names to list.
_CODE = {
    "bat", "c", "cc", "cfg", "cpp", "css", "cu", "f", "f90", "gitattributes", "gitignore", "go", "h", "hpp", "in",
    "ini", "ipy", "java", "jl", "js", "m", "md", "ps1", "pxd", "py", "pyi", "pyw", "pyx", "r", "rs", "rst", "sh",
    "stan", "toml", "ts", "tsx", "yaml", "yml",
}  # fmt: skip
_CODE_NAMES = re.compile(r"(requirements|constraints|readme|cmakelists).*\.txt|readme|license|makefile|dockerfile")


@dataclass(frozen=True)
class Policy:
    """Paths have their links resolved."""

    root: Path | None  # None where there is neither a project nor an open file
    enabled: bool = True
    may_see_data: bool = True
    private: tuple[Path, ...] = ()  # folders that stay closed even inside the root

    def require_root(self) -> Path:
        if not self.enabled:
            raise Refused("Access to the project's files is turned off.", "The user can turn it on in the chat.")
        if self.root is None:
            raise Refused(
                "There is no project, and no open file in a folder that may be read.", "Ask the user to open a project."
            )
        if self.root in self.private:
            raise Refused("This folder holds Silkline's own settings and keys.", "Ask the user to open a project.")
        return self.root

    def locate(self, path: str, folder: bool = False) -> Path:
        """The real path of a file or folder that may be listed. Whether it exists is not checked."""
        root = self.require_root()
        if "\0" in path or len(path) > 4096:
            raise BadInput("That is not a file name.")
        # Even looking at a network path such as \\host\share would contact that host.
        is_foreign = PureWindowsPath(path).drive.lower() not in ("", root.drive.lower())
        named = root / path.replace("\\", "/")
        if is_foreign or not (real := Path(os.path.realpath(named))).is_relative_to(root):
            raise Refused(f"{path} is outside the project.", "Use a path from list_project_files.")
        parts = real.relative_to(root).parts
        inside = root
        for name in parts if folder else parts[:-1]:
            is_open = self.opens_folder(str(inside), name)
            inside /= name
            if not is_open or is_environment(one for one in _ENVIRONMENT_MARKS if os.path.lexists(inside / one)):
                raise Refused(f"{path} is in a private folder, an environment or a cache.", "Do without it.")
        if not folder and not (self.lists_file(str(real.parent), real.name) and not _is_private(named.name.lower())):
            raise Refused(f"{path} may hold secrets.", "Do without it, or ask the user what it says.")
        return real

    def readable(self, path: str) -> Path:
        """The real path of a file or cell whose text may be shown. A notebook's JSON is data, for its outputs."""
        notebook, cell_id = split_address(path)
        if cell_id is not None:
            if not re.fullmatch(r"[\w@+-]+", cell_id):
                raise BadInput("That is not a cell.")
            return Path(cell_address(str(self.notebook(notebook)), cell_id))
        real = self.locate(path)
        self._require_text(real.name)
        return real

    def notebook(self, path: str) -> Path:
        """The real path of a notebook whose cells may be shown."""
        real = self.locate(path)
        if not is_notebook(real.name):
            raise Refused(f"{path} is not a notebook.")
        return real

    def require_showable(self, path: str) -> None:
        """For the file that the user is looking at, or whose code failed, which may be outside the root."""
        path, cell_id = split_address(path)
        for one in (Path(path), Path(os.path.realpath(path))):
            is_plain_code = one.name.endswith(".py") and one.parent.name.lower() != "secrets"
            if _is_private(one.name.lower()) or (not is_plain_code and self._is_in_private_folder(one)):
                raise Refused(f"{Path(path).name} may hold secrets.", "Do without it, or ask the user what it says.")
            if cell_id is None or not is_notebook(one.name):
                self._require_text(one.name)

    def can_read(self, path: str) -> bool:
        try:
            self.readable(path)
        except (Refused, BadInput):
            return False
        return True

    def can_open(self, path: str) -> bool:
        """Whether it can be read as text or, if it is a notebook, as cells."""
        return self.can_read(cell_address(path, "any") if is_notebook(path) else path)

    def label(self, path: str | Path) -> str:
        """Relative to the root where it is inside."""
        if is_cell(str(path)):
            return cell_label(str(path), self.label(split_address(str(path))[0]))
        real = Path(os.path.realpath(path)) if os.path.isabs(path) else None
        return (
            real.relative_to(self.root).as_posix()
            if real and self.root and real.is_relative_to(self.root)
            else str(path)
        )

    def reaches(self, folder: Path) -> bool:
        """Whether no closed folder lies on the way to this one. The root and those above it count as open."""
        on_the_way = [one for one in (folder, *folder.parents) if not (self.root and self.root.is_relative_to(one))]
        return all(self.opens_folder(str(one.parent), one.name) for one in on_the_way)

    def opens_folder(self, parent: str, name: str) -> bool:
        lower = name.lower()
        if lower in _CLOSED_FOLDERS or (lower.startswith(".") and lower not in _OPEN_DOT_FOLDERS):
            return False
        return not (parent == self._home and lower in _CLOSED_IN_HOME) and Path(parent, name) not in self.private

    def lists_file(self, parent: str, name: str) -> bool:
        if name.endswith(".py") and not name.startswith("."):  # the usual case, of which a search sees thousands
            return not (name.lower().startswith(("secret", "cred", "client_secret")) and is_secret_file(name))
        return not _is_private(name.lower()) and not (name.startswith(".") and parent == self._home)

    def shows_text(self, name: str) -> bool:
        ending = name.rpartition(".")[2].lower()
        if ending in _CODE:
            return True
        return ending not in _BINARY and (self.may_see_data or _CODE_NAMES.fullmatch(name.lower()) is not None)

    def _require_text(self, name: str) -> None:
        if name.rpartition(".")[2].lower() in _BINARY:
            raise not_text(name)
        if not self.shows_text(name):
            raise Refused(
                f"{name} may hold data, and the user has not allowed this model to see values.",
                "Work from the code, and from the types and shapes of variables.",
            )

    def _is_in_private_folder(self, path: Path) -> bool:
        return not (self.reaches(path.parent) and self.lists_file(str(path.parent), path.name))

    @cached_property
    def _home(self) -> str:
        return os.path.realpath(os.path.expanduser("~"))


def is_environment(names_inside: Iterable[str]) -> bool:
    return not set(_ENVIRONMENT_MARKS).isdisjoint(names_inside)


def not_text(name: str) -> Refused:
    return Refused(f"{name} is not a text file.", "If it is loaded in a console, use inspect_variable.")


def _is_private(name: str) -> bool:
    # Windows ignores dots and spaces at the end of a name, and reads "name:stream" as that file.
    name = name.partition(":")[0].rstrip(". ")
    return name in _PRIVATE_FILES or is_secret_file(name)
