"""For tests that start servers and other processes."""

import os
import socket

import psutil


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def has_ended(process: psutil.Process) -> bool:
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kernel_ports() -> dict[str, int]:
    """Options for a kernel manager. Its own choice of ports can be given to another process before the kernel binds."""
    return {f"{name}_port": _reserved_port() for name in ("shell", "iopub", "stdin", "hb", "control")} | {
        "cache_ports": False
    }


def _reserved_port() -> int:
    """Left in TIME_WAIT: for a minute the system hands it to nobody, but a server that asks for it can have it."""
    if os.name != "posix":  # where ZeroMQ could not have it either
        return free_port()
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return server.getsockname()[1]
