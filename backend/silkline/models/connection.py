"""HTTP to one endpoint: its key, proxies, certificates, patience and failures."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2

from silkline import __version__
from silkline.models.allowed import require_allowed
from silkline.models.endpoint import Endpoint, is_loopback
from silkline.models.failures import ModelFailed, cut_short, malformed, rejection

CONNECT_SECONDS = 10
LOOKUP_SECONDS = 10
PAUSE_SECONDS = 90  # in an answer that has begun
LONGEST_REPLY_BYTES = 64_000_000  # a streamed token takes about 200


class Connection:
    def __init__(self, endpoint: Endpoint, client: httpx2.AsyncClient, deadline: asyncio.Timeout) -> None:
        self.endpoint, self.client, self._deadline = endpoint, client, deadline

    def heard(self, flowing: bool = False) -> None:
        """Puts off the deadline. Keep-alive comments do not count, or a stalled reply would never end."""
        wait = self.endpoint.wait_seconds
        self._deadline.reschedule(asyncio.get_running_loop().time() + (min(wait, PAUSE_SECONDS) if flowing else wait))

    async def json(self, url: str, body: object = None) -> Any:
        response = await self.client.request("GET" if body is None else "POST", url, json=body)
        await self.check(response)
        return self.unless_error(response.json())

    async def check(self, response: httpx2.Response) -> None:
        if not response.is_success:
            raise rejection(self.endpoint.host, self.endpoint.key, await response.aread(), response.status_code)

    def unless_error(self, data: Any) -> Any:
        if isinstance(data, dict) and data.get("error"):
            raise rejection(self.endpoint.host, self.endpoint.key, data)
        return data


@asynccontextmanager
async def connect(endpoint: Endpoint, seconds: float | None = None) -> AsyncIterator[Connection]:
    """Whatever goes wrong inside, with the network or with the shape of a reply, becomes a ModelFailed."""
    require_allowed(endpoint.url)
    host = endpoint.host
    client = await asyncio.to_thread(_client, endpoint)
    try:
        async with client, asyncio.timeout(seconds or endpoint.wait_seconds) as deadline:
            yield Connection(endpoint, client, deadline)
    except TimeoutError:
        raise ModelFailed(f"{host} has gone silent.", "Retry, or pick another model.") from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise _unreachable(endpoint, error) from None
    except httpx2.RequestError:
        raise cut_short(host) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise malformed(host) from error


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, host: str) -> None:
        self._stream, self._host = stream, host

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for data in self._stream:
            if (size := size + len(data)) > LONGEST_REPLY_BYTES:
                too_long = f"The reply from {self._host} is longer than {LONGEST_REPLY_BYTES // 10**6} MB."
                raise ModelFailed(too_long, "Check the address, or pick another model.")
            yield data

    async def aclose(self) -> None:
        await self._stream.aclose()


def _client(endpoint: Endpoint) -> httpx2.AsyncClient:
    async def set_headers(request: httpx2.Request) -> None:
        # All are replaced, since the openai SDK adds some from the environment that are meant for OpenAI alone.
        request.headers = httpx2.Headers(
            {"Host": request.url.netloc.decode(), "User-Agent": f"silkline/{__version__}", "Accept": "*/*"}
        )
        if request.content:
            request.headers.update({"Content-Type": "application/json", "Content-Length": str(len(request.content))})
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"

    async def set_limit(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Limited(response.stream, endpoint.host)

    try:
        return httpx2.AsyncClient(
            verify=_authorities(endpoint),
            trust_env=not is_loopback(endpoint.url),  # or HTTP_PROXY would capture a local request
            follow_redirects=False,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            event_hooks={"request": [set_headers], "response": [set_limit]},
        )
    except (ImportError, ValueError, httpx2.InvalidURL):  # not echoed: a proxy's URL may hold a password
        raise ModelFailed(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used.",
            "Check its address. A SOCKS proxy needs the package socksio.",
        ) from None


def _authorities(endpoint: Endpoint) -> ssl.SSLContext:
    if endpoint.url.startswith("http://"):
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # never used, and loading the real ones is slow
    try:
        context = httpx2.create_ssl_context()
        if extra := endpoint.ca_file or os.environ.get("REQUESTS_CA_BUNDLE"):
            context.load_verify_locations(Path(extra).expanduser())
    except OSError as error:
        raise ModelFailed(
            f"The certificate file cannot be used: {error.strerror}.",
            "Check the profile's certificate file, SSL_CERT_FILE and REQUESTS_CA_BUNDLE.",
        ) from None
    return context


def _unreachable(endpoint: Endpoint, error: Exception) -> ModelFailed:
    if "certificate" in str(error).lower():
        return ModelFailed(
            f"The certificate of {endpoint.host} is not trusted.",
            "If your company has its own certificate authority, name its file in the profile.",
        )
    if is_loopback(endpoint.url):
        return ModelFailed(f"Nothing answers at {endpoint.host}.", "Start the model's server, and retry.")
    return ModelFailed(f"{endpoint.host} cannot be reached.", "Check the address, the network and any proxy.")
