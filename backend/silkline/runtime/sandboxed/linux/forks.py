"""The warm process's life: it sleeps on a socket, and forks once for each job."""

from __future__ import annotations

import os
import signal
import socket
from contextlib import suppress


def fork_on_request(requests: socket.socket) -> tuple[socket.socket, int]:
    """Returns only in a child, with its channel and its output. The parent ends when the backend does."""
    children: set[int] = set()
    while True:
        _, descriptors, _, _ = socket.recv_fds(requests, 1, 2)
        for ended in [child for child in children if os.waitpid(child, os.WNOHANG)[0]]:
            children.remove(ended)
            _kill_group(ended)
        if not descriptors:
            for child in children:
                _kill_group(child)
            os._exit(0)
        child = os.fork()
        if child == 0:
            os.setsid()
            requests.close()
            connection = socket.socket(fileno=descriptors[0])
            connection.send(b"!")  # the kernel adds our process id, as the backend numbers it
            return connection, descriptors[1]
        children.add(child)
        for descriptor in descriptors:
            os.close(descriptor)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)
