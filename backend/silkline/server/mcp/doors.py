"""The backend's ways in for outside agents: its routes, the file that announces it, and the stable HTTP port."""

import asyncio
import importlib
import secrets
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from tornado.httpserver import HTTPServer
from tornado.routing import URLSpec
from tornado.web import Application

from silkline.protocol.errors import SilklineError
from silkline.protocol.mcp import McpDoor
from silkline.server.address import LOOPBACK, Address, listen
from silkline.server.mcp.announcement import Announcement
from silkline.server.mcp.http import HttpHandler
from silkline.server.mcp.link import LinkHandler
from silkline.server.mcp.private import listen_privately
from silkline.store.private import write_private
from silkline.workbench.mcp.feature import Mcp

if TYPE_CHECKING:
    from silkline.server.mcp.sessions import Sessions


class Doors:
    def __init__(self, mcp: Mcp, home: Path, address: Address | None) -> None:
        """The server at `address` must serve the `routes`. With none, `silkline mcp` gets a private socket."""
        self._mcp = mcp
        self._token_file = home / "mcp-token"
        self._lifetime = ExitStack()
        self._own_port: int | str
        listener, self._own_port = (None, address.port) if address else listen_privately(self._lifetime)
        self._announcement = Announcement(home, self._own_port)
        self._sessions: Sessions | None = None
        self._servers: list[HTTPServer] = []  # all but the last have stopped listening
        self._port: int | None = None
        self._http = URLSpec("/mcp/?", HttpHandler, {"doors": self})
        self.routes = [self._http, URLSpec("/mcp/link", LinkHandler, {"mcp": mcp, "token": self._announcement.token})]
        self._private = [_serve(self.routes, listener)] if listener else []

    def announce(self, project: Path) -> None:
        self._announcement.write(project)

    def open_port(self, port: int | None) -> McpDoor:
        if port != self._port:
            for server in self._servers:
                server.stop()
            if self._sessions:
                self._sessions.dismiss_all()
            self._port = None
            try:
                if port and port != self._own_port:
                    self._servers.append(_serve([self._http], listen(port).listener))
            except SilklineError as error:
                advice = "Another Silkline may have it. Choose another port, or use `silkline mcp`, which needs none."
                return McpDoor(problem=f"{error.problem.message} {advice}")
            self._port = port
        return McpDoor(url=f"http://{LOOPBACK}:{port}/mcp", token=self._made_token()) if port else McpDoor()

    def http_token(self) -> str:
        """Read afresh, so that deleting the file revokes it. While HTTP is off, it is one that nobody has."""
        try:
            saved = self._token_file.read_text("ascii", "ignore").strip() if self._port else ""
        except FileNotFoundError:
            saved = ""
        return saved or secrets.token_hex()

    async def sessions(self) -> "Sessions":
        if self._sessions is None:
            module = await asyncio.to_thread(importlib.import_module, "silkline.server.mcp.sessions")
            await asyncio.to_thread(module.prepare)
            self._sessions = self._sessions or module.Sessions(self._mcp)
        return self._sessions

    async def close(self) -> None:
        self._announcement.close()
        for server in (*self._private, *self._servers):
            server.stop()
            await server.close_all_connections()
        self._lifetime.close()
        if self._sessions:
            await self._sessions.close()

    def _made_token(self) -> str:
        if not (self._token_file.exists() and self._token_file.stat().st_size):
            write_private(self._token_file, secrets.token_hex(24))
        return self.http_token()


def _serve(routes: list[URLSpec], listener: socket.socket) -> HTTPServer:
    server = HTTPServer(Application([*routes], log_function=lambda handler: None))
    server.add_socket(listener)
    return server
