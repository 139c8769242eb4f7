import asyncio
import os
import random
import socket
from io import FileIO

from tornado.iostream import IOStream

from silkline.server.jupyter.tunnel import Tunnel


async def test_a_connection_that_nobody_reads_holds_up_no_other_and_loses_nothing():
    (near_in, far_out), (far_in, near_out) = os.pipe(), os.pipe()
    accepted = asyncio.Queue()

    def accept():
        served, carried = map(IOStream, socket.socketpair())
        accepted.put_nowait(served)
        return carried

    near = Tunnel(FileIO(near_in), FileIO(near_out, "w"))
    far = Tunnel(FileIO(far_in), FileIO(far_out, "w"), accept)

    async def connect():
        client, carried = map(IOStream, socket.socketpair())
        near.open(carried, b"hello")
        served = await accepted.get()
        assert await served.read_bytes(5) == b"hello"
        return client, served

    (stalled, flooding), (client, served) = await connect(), await connect()
    flood = random.Random(0).randbytes(20_000_000)
    written = flooding.write(flood)
    for _ in range(50):
        await client.write(b"ping")
        await served.write(await served.read_bytes(4))
        assert await client.read_bytes(4) == b"ping"
    assert not written.done()  # the rest waits with the sender, and not in Jupyter's memory
    written.add_done_callback(lambda _: flooding.close())
    assert await stalled.read_until_close() == flood

    near._outbox.put(b"")  # closes its pipe, as the end of its process would
    assert (await served.read_until_close(), await client.read_until_close()) == (b"", b"")
    assert near.ended.is_set() and far.ended.is_set()
