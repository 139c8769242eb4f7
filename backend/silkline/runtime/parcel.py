"""Imports the runtime from texts, in a kernel that cannot read our files. Nothing is written there.

Like `boot`, it is run by itself, and imports nothing that a user's own module could shadow.
"""

import sys

ROOT = "<silkline>"


def unpack(name: str, files: "dict[str, str]") -> object:
    """Import one runtime module. `files` has the texts by their paths below a folder on `sys.path`."""
    texts = {f"{ROOT}/{path}": text for path, text in files.items()}
    folders = {ROOT, *(path.rpartition("/")[0] for path in texts)}
    boot: dict = {"__name__": "silkline_boot"}  # type: ignore[type-arg]
    exec(files["_silkline_runtime/boot.py"], boot)
    sys.path_importer_cache.update({folder: Folder(folder, texts) for folder in folders})
    try:
        return boot["load"](name, ROOT, {}, [ROOT])
    finally:
        for folder in folders:
            sys.path_importer_cache.pop(folder, None)


class Folder:
    """A path entry finder, and the loader of what it finds."""

    def __init__(self, folder: str, texts: "dict[str, str]") -> None:
        self._folder = folder
        self._texts = texts

    def find_spec(self, module: str, target: object = None):  # type: ignore[no-untyped-def]
        from importlib.machinery import ModuleSpec

        stem = f"{self._folder}/{module.rpartition('.')[2]}"
        file = next((one for one in (f"{stem}/__init__.py", f"{stem}.py") if one in self._texts), None)
        if file is None:
            return None
        spec = ModuleSpec(module, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = True
        spec.submodule_search_locations = None if file == f"{stem}.py" else [stem]
        return spec

    def iter_modules(self, prefix: str = "") -> "list[tuple[str, bool]]":
        """For `pkgutil`."""
        places = (path.removesuffix(".py").rpartition("/") for path in sorted(self._texts))
        return [(prefix + name, False) for folder, _, name in places if folder == self._folder and name != "__init__"]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        file = vars(module)["__file__"]
        exec(compile(self._texts[file], file, "exec", dont_inherit=True), vars(module))
