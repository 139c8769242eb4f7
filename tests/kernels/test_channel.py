import asyncio
import os
import socket
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silkline.kernels.rendezvous import Rendezvous
from silkline.protocol.channel import HEADER, Channel, ChannelProbe
from silkline.protocol.errors import Unavailable
from silkline.runtime import channel as blocking

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.just("\udc80"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


async def served_by(answer):
    ours, theirs = socket.socketpair()

    def serve():
        child = blocking.Channel.over_socket(theirs)
        child.serve(answer)
        child.close()

    threading.Thread(target=serve).start()
    return await Channel.over_socket(ours)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(JSON, max_size=4))
async def test_questions_asked_together_each_get_their_own_answer(values):
    channel = await served_by(lambda request: {"result": request["value"]})
    probe = ChannelProbe(channel)
    assert await asyncio.gather(*(probe.ask("echo", value=value) for value in values)) == values
    channel.close()


async def test_a_late_answer_is_not_taken_for_the_next_one():
    go_on = threading.Event()
    channel = await served_by(lambda request: go_on.wait() and {"result": request["op"]})
    probe = ChannelProbe(channel)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(probe.ask("first"), 0.05)
    go_on.set()
    assert await probe.ask("second") == "second"
    channel.close()


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        (b"", "did not answer"),
        (HEADER.pack(2**31), "over 256 MB"),
        (HEADER.pack(1) + b"{", "cannot be read"),
        (HEADER.pack(2) + b"[]", "cannot be read"),
        (HEADER.pack(18) + b'{"failure":"gone"}', "gone"),
    ],
)
async def test_a_bad_answer_is_unavailable(sent, message):
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.sendall(sent)
        channel = await Channel.over_socket(ours)
        with pytest.raises(Unavailable, match=message):
            await ChannelProbe(channel, seconds=30 if sent else 0.01).ask("anything")
        channel.close()


async def test_both_sides_of_a_rendezvous_need_the_invitation():
    rendezvous = Rendezvous()
    place, greeting, password = rendezvous.invitation.rsplit(" ", 2)
    assert os.stat(os.path.dirname(place)).st_mode & 0o077 == 0
    async with rendezvous.callers() as next_caller:
        with pytest.raises(ConnectionError):
            await asyncio.to_thread(blocking.dial, f"{place} {'0' * 32} {password}")
        assert not rendezvous.was_called
        with pytest.raises(ConnectionError):
            await asyncio.to_thread(blocking.dial, f"{place} {greeting} {'0' * 32}")
        channel = await next_caller()
        with pytest.raises(Unavailable, match="ended"):
            await channel.receive()
        channel.close()
