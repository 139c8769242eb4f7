"""The panel's page and its files."""

import secrets
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from tornado.web import HTTPError, RequestHandler, StaticFileHandler

STATIC = Path(__file__).with_name("static")
FRAMED_BY_ITSELF = "frame-ancestors 'self'"
POLICY = f"default-src 'none'; base-uri 'none'; form-action 'none'; {FRAMED_BY_ITSELF}"

_templates = Environment(loader=PackageLoader("silkline.server"), autoescape=True, undefined=StrictUndefined)
# mimetypes asks the Windows registry, which can call a script plain text. Browsers then refuse to run it.
_CONTENT_TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}


def load_templates() -> None:
    """Compiles them now, so that the first request does not."""
    for name in ("base.html", "panel.html"):
        _templates.get_template(name)


def is_built(static: Path = STATIC) -> bool:
    return (static / "panel.js").is_file()


def requested_theme(handler: RequestHandler) -> str | None:
    themes = handler.request.query_arguments.get("theme", [])
    return themes[-1].decode() if themes and themes[-1] in (b"light", b"dark") else None


def show_notice(handler: RequestHandler, title: str, advice: str) -> None:
    """Answers with a small page that needs no other file, and so no login."""
    nonce = secrets.token_urlsafe()
    handler.set_header("Content-Security-Policy", f"{POLICY}; style-src 'nonce-{nonce}'")
    notice = _templates.get_template("notice.html")
    handler.finish(notice.render(theme=requested_theme(handler), title=title, advice=advice, nonce=nonce))


class PageHandler(RequestHandler):
    def initialize(self, static: Path) -> None:
        self._static = static

    def get(self) -> None:
        if not is_built(self._static):
            self.set_status(503)
            show_notice(self, "The panel has not been built", "Run “silkline doctor” to see how to mend that.")
            return
        scheme = "wss" if self.request.protocol == "https" else "ws"
        # Older browsers do not count a websocket as 'self'.
        self.set_header(
            "Content-Security-Policy",
            f"{POLICY}; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; "
            f"connect-src 'self' {scheme}://{self.request.host}",
        )
        self.finish(_templates.get_template("panel.html").render(theme=requested_theme(self)))


class FileHandler(StaticFileHandler):
    """Serves the files afresh each time: their names stay the same from one version to the next."""

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-store")

    def compute_etag(self) -> None:
        return None

    def should_return_304(self) -> bool:
        return False

    def get_content_type(self) -> str:
        return _CONTENT_TYPES.get(Path(self.path).suffix) or super().get_content_type()


class MissingHandler(RequestHandler):
    def get(self) -> None:
        raise HTTPError(404)
