"""What an MCP call costs before any tool works. It prints the ports of two servers and the second one's token.

The first gives a fixed reply, which leaves the client's own cost. The second is the SDK behind Silkline's HTTP
handler, with tools that do nothing.
"""

import asyncio
import re
import sys
from contextlib import suppress
from pathlib import Path

from silkline.assist.tools.tool import Result
from silkline.server.mcp.doors import Doors
from tests.mcp.agents import free_port

REPLY = b'HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n{"result": {}}'


class Idle:
    def join(self, client):
        pass

    leave = join

    async def call(self, client, name, arguments):
        return Result()


async def reply(reader, writer):
    with suppress(asyncio.IncompleteReadError, asyncio.CancelledError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            writer.write(REPLY)


async def main(home):
    fixed, port, doors = await asyncio.start_server(reply, "127.0.0.1", 0), free_port(), Doors(Idle(), home, None)
    print(fixed.sockets[0].getsockname()[1], port, doors.open_port(port).token, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await doors.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
