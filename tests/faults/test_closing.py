import asyncio

from silkline.kernels.transports import connection_file
from silkline.kernels.watch import KernelWatch
from tests.kernels.consoles import IPYKERNEL, started, until


async def test_a_watch_that_is_closed_just_as_it_connects_ends(tmp_path, monkeypatch):
    connected, closing = connection_file._Sockets.connected, []

    async def close_on_connecting(sockets):
        await connected(sockets)
        closing.append(asyncio.create_task(watch.close()))

    monkeypatch.setattr(connection_file._Sockets, "connected", close_on_connecting)
    async with started(IPYKERNEL, tmp_path) as console:
        watch = KernelWatch(console.file, print, lambda state: None)
        watch.start()
        await until(lambda: closing and closing[0].done())
