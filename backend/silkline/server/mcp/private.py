"""A Unix socket that only the user can reach, for a backend that has no port of its own."""

import shutil
import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tornado.netutil import Resolver

from silkline.server.address import listen

LONGEST_FOLDER = 70  # a socket's whole path can have about 100 bytes


def listen_privately(lifetime: ExitStack) -> tuple[socket.socket, int | str]:
    """The listener and its path. Python has no Unix sockets on Windows, so there it is a port."""
    if sys.platform == "win32":
        address = listen(0)
        return address.listener, address.port
    from tornado.netutil import bind_unix_socket

    parent = tempfile.gettempdir()
    folder = tempfile.mkdtemp(prefix="silkline-", dir=parent if len(bytes(Path(parent))) <= LONGEST_FOLDER else "/tmp")
    lifetime.callback(shutil.rmtree, folder, ignore_errors=True)
    path = str(Path(folder, "link"))
    return bind_unix_socket(path), path


class SocketResolver(Resolver):
    """Leads Tornado's client to a Unix socket, whatever host it asks for."""

    def initialize(self, path: str) -> None:
        self._path = path

    async def resolve(self, host: str, port: int, family: int = socket.AF_UNSPEC) -> list[tuple[int, Any]]:
        if sys.platform == "win32":
            raise NotImplementedError
        return [(socket.AF_UNIX, self._path)]
