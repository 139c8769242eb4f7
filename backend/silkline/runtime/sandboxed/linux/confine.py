"""Puts one job under its layer, between the fork and the user's first line."""

from __future__ import annotations

import ctypes
import mmap
import os
import resource
from contextlib import suppress
from types import ModuleType
from typing import Any

from ..hooks import after_import
from . import landlock, mounts, seccomp
from .libc import call, drop_capabilities

_SEMAPHORE_BYTES = 32
_semaphores: list[object] = []  # kept for good: the C library must not be asked to close one


def confine(layer: str, job: dict[str, Any], own_folders: list[str]) -> tuple[str, list[str]]:
    """Returns the scratch folder, and the folders whose writes the kernel itself throws away."""
    scratch, overlaid = job["scratch"], []
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if layer == "bubblewrap":
        mounts.enter(job["memory_mb"])
        folders = [job["cwd"], os.path.dirname(job["main_file"] or ""), os.path.expanduser("~"), "/tmp"]
        scratch, overlaid = mounts.SCRATCH, mounts.overlay([folder for folder in folders if folder])
        mounts.cover([*job["hidden"], *own_folders])
    elif layer == "landlock":
        landlock.restrict(scratch, job["hidden"])
        seccomp.freeze_metadata()
        after_import("_multiprocessing", _use_nameless_semaphores)
    if layer != "guard":
        seccomp.stay_in_process_group()
        drop_capabilities()
    return scratch, overlaid


def name_loaded_libraries() -> None:
    """Teaches the loader each library's real path, by which threadpoolctl asks for it, and so scikit-learn.

    Under an overlay the file has another identity, and the loader would not know that it has it already.
    """
    with open("/proc/self/maps", "rb") as maps:
        paths = {line.split(maxsplit=5)[-1].rstrip(b"\n") for line in maps if b".so" in line}
    for path in paths:
        with suppress(OSError):
            ctypes.CDLL(os.fsdecode(path), mode=os.RTLD_NOLOAD | os.RTLD_LAZY)


def _use_nameless_semaphores(module: ModuleType) -> None:
    """Every pool needs semaphores. Named ones are files in /dev/shm, which is shared and so not writable."""
    named = module.SemLock.__mro__[-2]  # the C class

    def create(_: type, kind: int, value: int, maximum: int, *naming: object) -> object:
        memory = mmap.mmap(-1, _SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        call("sem_init", address, 1, value)
        semaphore = named._rebuild(address, kind, maximum, None)
        _semaphores.append((memory, semaphore))
        return semaphore

    vars(module)["SemLock"] = type("SemLock", (named,), {"__new__": create})
