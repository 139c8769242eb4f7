"""The page, its files and the websocket, each behind Jupyter's login and authorizer."""

import hmac
import re
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import ws_authenticated
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, addslash, authenticated

from silkline.server.jupyter.child import Child
from silkline.server.pages import FRAMED_BY_ITSELF, POLICY, FileHandler, PageHandler

POLICY_HEADER = "Content-Security-Policy"
_HANDSHAKE_HEADERS = ("Upgrade", "Connection", "Sec-WebSocket-Key", "Sec-WebSocket-Version")


class Guarded(JupyterHandler):
    needs = [("read", "silkline")]

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare(_redirect_to_login=self.may_lead_to_login())
        if self._finished:
            return
        if self.current_user is None and self.may_lead_to_login():
            return  # where Jupyter lets strangers through, @authenticated sends them there
        if self.current_user is None or not self.check_origin():
            raise HTTPError(403)
        for action, resource in self.needs:
            if not await ensure_async(self.authorizer.is_authorized(self, self.current_user, action, resource)):
                raise HTTPError(403, "Silkline needs the permission to %s %s.", action, resource)

    def may_lead_to_login(self) -> bool:
        return False

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        # Jupyter's own error page takes long to compile.
        error = kwargs.get("exc_info", (None, None))[1]
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(f"{status_code}: {(isinstance(error, HTTPError) and error.get_message()) or self._reason}")


class Shown(Guarded):
    """What is the same for every user, and changes nothing."""

    def check_xsrf_cookie(self) -> None:
        # JupyterHub wants an XSRF token even with a GET, and browsers can send none for a module script or a font.
        if self.request.method != "GET" or self.request.headers.get("Sec-Fetch-Site") != "same-origin":
            super().check_xsrf_cookie()


class Page(Shown, PageHandler):
    @authenticated
    def get(self) -> None:  # type: ignore[override]
        super().get()

    def may_lead_to_login(self) -> bool:
        """Not when the panel's script asks, which is how it learns that it is logged out."""
        return "X-Requested-With" not in self.request.headers  # over plain HTTP, browsers send no Sec-Fetch-Mode

    def set_header(self, name: str, value: Any) -> None:
        if name == POLICY_HEADER and value.startswith(POLICY):
            value = value.replace(FRAMED_BY_ITSELF, " ".join(["frame-ancestors", *self._framers()]))
        super().set_header(name, value)

    def _framers(self) -> list[str]:
        """Lab, and the sites that may frame Lab."""
        found = re.search(r"frame-ancestors([^;]*)", self.content_security_policy)
        sources = found[1].split() if found else []
        # A Hub's users share its domain, which is why it forbids frames. Only this user's Lab knows the XSRF token.
        if sources == ["'none'"] and hasattr(self.identity_provider, "hub_auth"):
            is_lab = hmac.compare_digest(self.get_query_argument("_xsrf", "").encode(), self.xsrf_token)
            return ["'self'"] if is_lab else sources
        return ["'self'", *(one for one in sources if one not in ("'none'", "'self'"))]


class ToPage(Page):
    def initialize(self) -> None:  # type: ignore[override]
        pass

    @authenticated
    @addslash
    def get(self) -> None:  # type: ignore[override]
        """The page names its files relative to itself, so its address needs the slash."""


class Files(Shown, FileHandler):
    @authenticated
    async def get(self, path: str, include_body: bool = True) -> None:  # type: ignore[override]
        await super().get(path, include_body)

    @authenticated
    async def head(self, path: str) -> None:  # type: ignore[override]
        await super().get(path, include_body=False)


class Socket(Guarded):
    """Hands the connection to the child's ChannelHandler, so that no message is ever put together in this process."""

    needs = [
        *Guarded.needs,
        ("execute", "silkline"),
        ("execute", "kernels"),
        ("read", "contents"),
        ("write", "contents"),
    ]

    def initialize(self, child: Child) -> None:
        self._child = child

    @ws_authenticated
    async def get(self) -> None:
        headers = self.request.headers
        if headers.get("Upgrade", "").lower() != "websocket":
            raise HTTPError(400, "This address takes only websockets.")
        tunnel = await self._child.tunnel()
        if tunnel is None:
            raise HTTPError(503, "Silkline has stopped, and will start again shortly.")
        # Cookies and tokens stay here.
        query = "?role=host" if self.get_query_argument("role", "") == "host" else ""
        lines = [f"GET /ws{query} HTTP/1.1", "Host: localhost"]
        lines += [f"{name}: {headers[name]}" for name in _HANDSHAKE_HEADERS if name in headers]
        tunnel.open(self.detach(), "\r\n".join([*lines, "", ""]).encode("latin-1"))
