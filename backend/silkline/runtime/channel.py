"""The blocking end of a channel: JSON messages, each after four bytes that give its length.

`protocol.channel` is the backend's end.
"""

from __future__ import annotations

import json
import socket
import struct
import sys
import threading
from collections.abc import Callable
from io import BufferedIOBase
from typing import Any

HEADER = struct.Struct("!I")


class Channel:
    def __init__(self, reader: BufferedIOBase, writer: BufferedIOBase) -> None:
        self._reader = reader
        self._writer = writer
        self._sending = threading.Lock()

    @classmethod
    def over_socket(cls, connection: socket.socket) -> Channel:
        """Takes the socket over: it closes with the channel."""
        connection.setblocking(True)  # the user's code may have set a default timeout
        with connection:
            return cls(connection.makefile("rb"), connection.makefile("wb"))

    def send(self, message: dict[str, Any]) -> None:
        """Safe from any thread. Raises OSError once the other end has gone."""
        body = json.dumps(message, separators=(",", ":")).encode()
        with self._sending:
            self._writer.write(HEADER.pack(len(body)) + body)
            self._writer.flush()

    def receive(self) -> dict[str, Any] | None:
        """The next message, or None once the other end has gone."""
        try:
            (size,) = HEADER.unpack(self._read(HEADER.size))
            message: dict[str, Any] = json.loads(self._read(size))
        except (EOFError, ConnectionError):
            return None
        return message

    def serve(self, answer: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """Reply to each request with `answer(request)`, until the other end has gone."""
        while (request := self.receive()) is not None:
            reply = answer(request)
            try:
                self.send(reply)
            except ConnectionError:
                return

    def close(self) -> None:
        self._reader.close()
        try:
            self._writer.close()
        except ConnectionError:
            return  # what was still unsent has no reader

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError
        return data


def dial(invitation: str, seconds: float | None = None) -> socket.socket:
    """Connect to a `kernels.rendezvous`. Both sides prove who they are: any user can take a free port."""
    place, greeting, password = invitation.rsplit(" ", 2)
    is_port = place.isdigit()
    family = socket.AF_INET
    if sys.platform != "win32" and not is_port:
        family = socket.AF_UNIX
    connection = socket.socket(family)
    try:
        connection.settimeout(seconds)
        if is_port:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.connect(("127.0.0.1", int(place)) if is_port else place)
        connection.sendall(greeting.encode())
        with connection.makefile("rb", buffering=0) as reader:
            if reader.readline(len(password) + 1) != password.encode() + b"\n":
                raise ConnectionRefusedError("Silkline is no longer listening.")
    except BaseException:
        connection.close()
        raise
    return connection
