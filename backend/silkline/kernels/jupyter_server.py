"""A Jupyter Server's API. The token goes in a header and follows no redirect, so it reaches no log or other host."""

import asyncio
import json
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.iostream import StreamClosedError
from tornado.simple_httpclient import SimpleAsyncHTTPClient
from tornado.websocket import WebSocketClientConnection, WebSocketError, websocket_connect

from silkline.kernels.jupyter_address import COPY_IT, TOKEN_VARIABLE, JupyterAddress, read_address
from silkline.protocol.channel import MAX_MESSAGE_BYTES
from silkline.protocol.errors import NotFound, Refused, SilklineError, Unavailable

CONNECT_SECONDS = 10.0
ANSWER_SECONDS = 90.0  # a server opens no websocket until the kernel has started
PING_SECONDS = 20.0  # a connection that has silently broken is given up after twice this
_FAILURES = (HTTPClientError, WebSocketError, StreamClosedError, OSError)


@dataclass(frozen=True)
class JupyterServer:
    base: str
    token: str = field(repr=False)

    @classmethod
    def at(cls, pasted: str) -> Self:
        """Finds the server behind an address, before any event loop runs."""
        token = os.environ.pop(TOKEN_VARIABLE, "")  # nothing that we start needs it
        return asyncio.run(cls.find(read_address(pasted, token)))

    @classmethod
    async def find(cls, address: JupyterAddress) -> Self:
        problems: list[SilklineError] = []
        for base in address.bases:
            server = cls(base, address.token)
            try:
                await server.get("api/kernels", list)
            except (NotFound, Refused) as problem:
                problems.append(problem)
            else:
                return server
        raise next((problem for problem in problems if isinstance(problem, Refused)), problems[0])

    @property
    def host(self) -> str:
        return urlsplit(self.base).hostname or ""

    async def get(self, path: str, kind: type) -> Any:
        """Its JSON, which is of that kind."""
        with closing(SimpleAsyncHTTPClient(force_instance=True)) as client:
            try:
                response = await client.fetch(self._request(self.base, path, 2 * CONNECT_SECONDS))
            except _FAILURES as error:
                raise self._problem(error) from None
        try:
            if isinstance(found := json.loads(response.body), kind):
                return found
        except ValueError:
            pass
        raise NotFound(f"What answers at {self.base} is not a Jupyter Server.", COPY_IT)

    @asynccontextmanager
    async def socket(self, path: str, **query: str) -> AsyncIterator[WebSocketClientConnection]:
        request = self._request("ws" + self.base.removeprefix("http"), path, ANSWER_SECONDS, **query)
        opening = asyncio.ensure_future(
            websocket_connect(request, ping_interval=PING_SECONDS, max_message_size=MAX_MESSAGE_BYTES)
        )
        try:
            try:
                socket = await asyncio.shield(opening)
            except _FAILURES as error:
                raise Unavailable(self._problem(error).problem.message) from None
            yield socket
        finally:  # Tornado cannot stop connecting, so what it opens is closed whenever that is
            opening.add_done_callback(_close)

    def _request(self, base: str, path: str, seconds: float, **query: str) -> HTTPRequest:
        # Looking must not count as activity, or a Hub would never stop an idle server.
        url = f"{base}{path}?{urlencode({**query, 'no_track_activity': 1})}"
        headers = {"Authorization": f"token {self.token}"} if self.token else {}
        return HTTPRequest(
            url, headers=headers, follow_redirects=False, connect_timeout=CONNECT_SECONDS, request_timeout=seconds
        )

    def _problem(self, error: Exception) -> SilklineError:
        status = error.code if isinstance(error, HTTPClientError) else None
        if status in (401, 403):
            what = "does not accept the token" if self.token else "needs a token"
            where = "`jupyter server list` shows it, and a Hub makes one on its Token page."
            return Refused(f"The Jupyter Server at {self.base} {what}.", f"Put it into {TOKEN_VARIABLE}. {where}")
        if status and status < 500:
            advice = f"{COPY_IT} On a Hub, start your server first: its address has /user/ in it."
            return NotFound(f"No Jupyter Server is running at {self.base}.", advice)
        if isinstance(error, ssl.SSLCertVerificationError):
            advice = "If you trust it, name its authority's certificate in SSL_CERT_FILE."
            return Unavailable(f"The certificate of {self.host} is not trusted: {error.verify_message}.", advice)
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        advice = "Check that the server is running, and whether its address starts with http or https."
        return Unavailable(f"{self.base} cannot be reached: {reason}.", advice)


def _close(opening: asyncio.Future[WebSocketClientConnection]) -> None:
    if not opening.cancelled() and opening.exception() is None:
        opening.result().close()
