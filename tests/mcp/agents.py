"""The SDK's own client over each transport, and a backend with a user at its panel."""

import asyncio
import os
import sys
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from silkline.protocol import mcp as p
from silkline.server.address import listen
from silkline.server.app import serving
from silkline.server.mcp.doors import Doors
from tests.kernels.consoles import until
from tests.processes import free_port
from tests.workbench.desk import Panel

NAME = Implementation(name="Test agent", version="1")


class Agent:
    def __init__(self, client):
        self.client = client

    async def does(self, tool, **arguments):
        """The SDK checks the result against the tool's output schema."""
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def fails(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    async def edit(self, **arguments):
        """Previews it, and gives the arguments that apply it."""
        preview = await self.does("preview_file_edit", **arguments)
        return {**arguments, "expected_document_sha256": preview["document_sha256"], "confirm": True}


@asynccontextmanager
async def over_stdio(folder, *options, home=None, mode="legacy"):
    environment = {**os.environ, "SILKLINE_HOME": str(home or os.environ["SILKLINE_HOME"])}
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "silkline", "mcp", str(folder), *options], env=environment
    )
    async with Client(command, client_info=NAME, mode=mode) as client:
        yield Agent(client)


@asynccontextmanager
async def over_http(door, mode="legacy"):
    headers = {"Authorization": f"Bearer {door.token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(door.url, http_client=http), client_info=NAME, mode=mode) as client,
    ):
        yield Agent(client)


@contextmanager
def in_thread(connecting):
    """For tests that are not async: the agent, and a function that starts one of its calls and gives a future."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connecting) as agent:
        yield agent, lambda call: portal.start_task_soon(lambda: call)


class User(Panel):
    def _receive(self, message):
        if isinstance(message, p.McpChanged):
            self.mcp = message
        super()._receive(message)

    async def open_http(self, port=None):
        await self.do(p.ConfigureMcp(settings=p.McpSettings(http=True, port=port or free_port())))
        return self.mcp.door

    async def asked(self):
        await until(lambda: self.mcp.approvals)
        return self.mcp.approvals[0]

    async def answering(self, call, answer="once"):
        """What the user was shown, and what the call then gave."""
        calling = asyncio.create_task(call)
        await until(lambda: self.mcp.approvals or calling.done())
        assert not calling.done(), calling.result()
        approval = self.mcp.approvals[0]
        await self.do(p.AnswerApproval(approval=approval.id, answer=answer))
        return approval, await calling


@asynccontextmanager
async def served(workbench):
    address = listen(0)
    doors = Doors(workbench.mcp, workbench.parts.home, address)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(doors.close)
        await stack.enter_async_context(serving(address, workbench.connect, own_login=doors.routes))
        workbench.mcp.serve_through(doors)
        yield address
