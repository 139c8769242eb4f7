"""The runtime as text, for a kernel that cannot read our files. `runtime.parcel` is the other end."""

import base64
import functools
import json
import zlib
from importlib.util import find_spec
from pathlib import Path

from silkline.runtime import boot

RUNTIME = Path(boot.__file__).parent
NEEDED = ("*.py", "inspectors/**/*.py")  # the rest is for sandboxes


@functools.cache
def parcel_expression() -> str:
    """Like `boot.loader_expression`: a function from a runtime module's name to that module."""
    files = _texts(boot.PACKAGE, RUNTIME, NEEDED)
    for name in boot.LENT_LIBRARIES:
        if (spec := find_spec(name)) and spec.origin:
            files |= _texts(name, Path(spec.origin).parent, ("*.py",))
    packed = base64.b64encode(zlib.compress(json.dumps(files).encode()))
    unpacked = f"__import__('json').loads(__import__('zlib').decompress(__import__('base64').b64decode({packed!r})))"
    unpack = f"exec(files['{boot.PACKAGE}/parcel.py'], scope) or (lambda name: scope['unpack'](name, files))"
    return f"(lambda files, scope: {unpack})({unpacked}, {{'__name__': 'silkline_parcel'}})"


def _texts(package: str, folder: Path, patterns: tuple[str, ...]) -> dict[str, str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return {f"{package}/{path.relative_to(folder).as_posix()}": path.read_text("utf-8") for path in paths}
