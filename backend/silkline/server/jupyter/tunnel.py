"""Carries any number of connections over one pair of pipes, in pieces too small to hold up either event loop.

Threads do the reading and writing, since the loop that Jupyter uses on Windows cannot watch a pipe.
"""

import asyncio
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from io import RawIOBase
from itertools import count
from queue import SimpleQueue

from tornado.iostream import IOStream, StreamClosedError

PIECE_BYTES = 2**17
PIECES_UNDER_WAY = 4  # for each connection, so one whose reader has stopped holds up no other and fills no memory
_HEADER = struct.Struct("!BII")  # kind, connection, size


class Kind(IntEnum):
    OPEN = 0
    DATA = 1
    TAKEN = 2
    END = 3


class Lane:
    """One connection's end."""

    def __init__(self, stream: IOStream, send: Callable[[Kind, bytes], None]) -> None:
        self.arrived: asyncio.Queue[bytes] = asyncio.Queue()  # an empty piece is the last
        self.room = asyncio.Semaphore(PIECES_UNDER_WAY)
        self._stream = stream
        self._send = send
        self.carrying = asyncio.create_task(self._carry())

    async def _carry(self) -> None:
        sending = asyncio.create_task(self._send_all())
        try:
            with suppress(StreamClosedError):
                self._stream.set_nodelay(True)
                while piece := await self.arrived.get():
                    await self._stream.write(piece)
                    self._send(Kind.TAKEN, b"")
        finally:
            sending.cancel()
            self._stream.close()
            self._send(Kind.END, b"")

    async def _send_all(self) -> None:
        with suppress(StreamClosedError):
            while await self.room.acquire():
                self._send(Kind.DATA, await self._stream.read_bytes(PIECE_BYTES, partial=True))
        self.arrived.put_nowait(b"")


class Tunnel:
    """Owns its pipes, which must be unbuffered.

    `accept` gives the stream for a connection that the other end opens. `on_gone` is called from a thread.
    """

    def __init__(
        self,
        reader: RawIOBase,
        writer: RawIOBase,
        accept: Callable[[], IOStream] | None = None,
        on_gone: Callable[[], None] = lambda: None,
    ) -> None:
        self.ended = asyncio.Event()
        self._accept = accept
        self._on_gone = on_gone
        self._loop = asyncio.get_running_loop()
        self._lanes: dict[int, Lane] = {}
        self._numbers = count()
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read_all, args=(reader,), daemon=True).start()
        threading.Thread(target=self._write_all, args=(writer,), daemon=True).start()

    def open(self, stream: IOStream, first: bytes) -> None:
        """Takes the stream over. The other end reads `first`, and then whatever comes from the stream."""
        if self.ended.is_set():
            stream.close()
            return
        number = next(self._numbers)
        self._send(number, Kind.OPEN, first)
        self._add(number, stream)

    def _add(self, number: int, stream: IOStream) -> None:
        lane = self._lanes[number] = Lane(stream, lambda kind, piece: self._send(number, kind, piece))
        lane.carrying.add_done_callback(lambda _: self._lanes.pop(number))

    def _send(self, number: int, kind: Kind, piece: bytes) -> None:
        self._outbox.put(_HEADER.pack(kind, number, len(piece)) + piece)

    def _receive(self, number: int, kind: int, piece: bytes) -> None:
        if kind == Kind.OPEN and self._accept:
            self._add(number, self._accept())
        if lane := self._lanes.get(number):
            if kind == Kind.TAKEN:
                lane.room.release()
            else:
                lane.arrived.put_nowait(piece)

    def _end(self) -> None:
        self.ended.set()
        for lane in self._lanes.values():
            lane.arrived.put_nowait(b"")

    def _read_all(self, reader: RawIOBase) -> None:
        with suppress(RuntimeError):  # the loop has ended already
            with reader, suppress(EOFError, OSError):
                while True:
                    kind, number, size = _HEADER.unpack(_read(reader, _HEADER.size))
                    self._loop.call_soon_threadsafe(self._receive, number, kind, _read(reader, size))
            self._loop.call_soon_threadsafe(self._end)
        self._outbox.put(b"")
        self._on_gone()

    def _write_all(self, writer: RawIOBase) -> None:
        with writer, suppress(OSError):  # the reading ends too
            while unsent := memoryview(self._outbox.get()):
                while unsent:
                    unsent = unsent[writer.write(unsent) :]


def _read(reader: RawIOBase, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := reader.read(size - len(data))):
            raise EOFError
        data += more
    return data
