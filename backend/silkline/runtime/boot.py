"""Loads the runtime into a Python that has nothing of ours installed.

At its top this file imports only what Python itself has imported by then, so that a user's own
`random.py` shadows the library's exactly as it would without us.
"""

import os
import sys

PACKAGE = "_silkline_runtime"
LENT_LIBRARIES = ("executing", "cloudpickle")


def loader_expression(lend: "tuple[str, ...]" = LENT_LIBRARIES) -> str:
    """An expression for the user's Python: a function from a runtime module's name to that module."""
    from importlib.util import find_spec

    lent = {name: spec.origin for name in lend if (spec := find_spec(name))}
    code = f"compile(open({__file__!a}, 'rb').read(), {__file__!a}, 'exec')"
    load = f"lambda name: scope['load'](name, {os.path.dirname(__file__)!a}, {lent!a})"
    # Evaluated in a namespace of its own, since the user may have rebound `open` or `compile`.
    expression = f"(lambda scope: exec({code}, scope) or ({load}))({{'__name__': 'silkline_boot'}})"
    return f"__import__('builtins').eval({expression!a}, {{}})"


def load(name: str, folder: str, lent: "dict[str, str]", also: "list[str] | tuple[()]" = ()) -> object:
    """Import one runtime module, with the user's own modules out of the way for that moment."""
    library = os.path.dirname(os.__file__)
    # Compiled modules are beside the library on Windows, and inside it elsewhere.
    standard = (library, os.path.join(library, "lib-dynload"), os.path.join(sys.base_exec_prefix, "DLLs"))
    search_path = sys.path
    installed = [entry for entry in search_path if str(entry).startswith((sys.prefix + os.sep, library))]
    shadows = {key: sys.modules.pop(key) for key in _shadows(standard)}
    sys.path = [*standard, *installed, *also]
    try:
        return _import(name, folder, lent)
    finally:
        sys.path = search_path
        sys.modules.update(shadows)


def _shadows(standard: "tuple[str, ...]") -> "list[str]":
    """The imported modules that have a standard module's name, and come from elsewhere."""
    folders = filter(os.path.isdir, standard)
    names = {entry.partition(".")[0] for folder in folders for entry in os.listdir(folder)}
    return [
        key
        for key, module in list(sys.modules.items())
        if key.partition(".")[0] in names
        and type(module) is type(sys)
        and not (vars(module).get("__file__") or standard[0]).startswith(standard)
    ]


def _import(name: str, folder: str, lent: "dict[str, str]") -> object:
    import importlib.util

    for package, file in {**lent, PACKAGE: os.path.join(folder, "__init__.py")}.items():
        if package in sys.modules or importlib.util.find_spec(package):
            continue
        spec = importlib.util.spec_from_file_location(package, file)
        assert spec and spec.loader
        sys.modules[package] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[package])
    loaded = importlib.import_module(f"{PACKAGE}.{name}")
    for key, module in list(sys.modules.items()):
        if key.startswith(PACKAGE):
            # Spyder unloads, and lists in the console, each module whose file is not a library's.
            vars(module).pop("__file__", None)
    return loaded
