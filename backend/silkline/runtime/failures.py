"""An exception with those related to it, and their frames, numbered the same way each time."""

from __future__ import annotations

from types import TracebackType
from typing import NamedTuple

from .kinds import is_a
from .shell import earlier_timed_cell
from .sources import is_user_file, timed_cell_text

MOST_RELATED = 12
_OUTER_FRAMES, _INNER_FRAMES = 15, 45


class Link(NamedTuple):
    error: BaseException
    relation: str
    frames: list[tuple[int, TracebackType]]
    frames_cut: int


class Failure:
    def __init__(self, error: BaseException) -> None:
        self.id = f"{id(error):x}-{id(error.__traceback__):x}"
        self.links: list[Link] = []
        self.frames: list[TracebackType] = []
        waiting: list[tuple[BaseException, str, list[TracebackType]]] = [(error, "raised", [])]
        while waiting and len(self.links) <= MOST_RELATED:
            one, relation, outer = waiting.pop(0)
            if any(one is link.error for link in self.links):
                continue
            stack = _from_the_users_code(outer + _stack(one))
            self._add(one, relation, stack)
            if is_a(one, "BaseExceptionGroup", "exceptiongroup.BaseExceptionGroup"):
                waiting += [(member, "member", stack) for member in one.exceptions[:MOST_RELATED]]  # type: ignore[attr-defined]
            if one.__cause__ is not None:
                waiting.append((one.__cause__, "cause", []))
            elif one.__context__ is not None and not one.__suppress_context__:
                waiting.append((one.__context__, "context", []))

    def _add(self, error: BaseException, relation: str, stack: list[TracebackType]) -> None:
        users = [i for i, entry in enumerate(stack) if is_user_frame(entry)]
        # However deep the library went, the user's last frames are the ones that matter.
        kept = {
            *range(len(stack))[:_OUTER_FRAMES],
            *range(len(stack))[-_INNER_FRAMES:],
            *users[-_OUTER_FRAMES:],
        }
        frames = list(enumerate((stack[i] for i in sorted(kept)), len(self.frames)))
        self.frames += [entry for _, entry in frames]
        self.links.append(Link(error, relation, frames, len(stack) - len(frames)))


def is_user_frame(entry: TracebackType) -> bool:
    code = entry.tb_frame.f_code
    return is_user_file(code.co_filename) or _is_timed(entry) or earlier_timed_cell(code) is not None


def _is_timed(entry: TracebackType) -> bool:
    return timed_cell_text(entry.tb_frame) is not None


def _stack(error: BaseException) -> list[TracebackType]:
    stack, entry = [], error.__traceback__
    while entry is not None:
        if not entry.tb_frame.f_code.co_filename.startswith("<frozen importlib"):
            stack.append(entry)
        entry = entry.tb_next
    return stack


def _from_the_users_code(stack: list[TracebackType]) -> list[TracebackType]:
    """Without the frames of the console or runner that started it."""
    users = [i for i, entry in enumerate(stack) if is_user_frame(entry)] or [0]
    only_calls_the_magic = len(users) > 1 and _is_timed(stack[users[1]]) and not _is_timed(stack[users[0]])
    return stack[users[1 if only_calls_the_magic else 0] :]
