"""A model server on a loopback port that says what the test has queued.

    with ScriptedServer() as server:
        server.say(call("search_project", pattern="load"), "It is in io.py.", Reply("slow words", rate=200))
        model = server.model()      # a LanguageModel, or:
        server.install(home)        # a saved profile that is the default model, or:
        ["--base-url", server.base_url, "--model", "scripted"]
        server.prompts[0]["messages"]

It speaks OpenAI's chat and Responses formats, Ollama's and llama.cpp's, and also stands in for an HTTP proxy.
"""

import json
import select
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from silkline.models.compatible import CompatibleModel
from silkline.models.endpoint import Endpoint
from silkline.protocol.models import Profile
from silkline.store.settings import SettingsStore
from tests.models.replies import Raw, Reply, as_chat, as_ollama, as_pull, as_responses, call, pieces, refusal

__all__ = ["Raw", "Reply", "ScriptedServer", "call", "refusal", "stopped_server"]

STREAMS = {
    "/v1/chat/completions": as_chat,
    "/v1/responses": as_responses,
    "/api/chat": as_ollama,
    "/api/pull": as_pull,
}
INFILLS = {"/infill": "content", "/api/generate": "response"}


@dataclass
class Received:
    target: str  # a whole URL, where the server is used as a proxy
    headers: dict[str, str]
    body: dict | None

    @property
    def path(self) -> str:
        return urlsplit(self.target).path


class ScriptedServer:
    def __init__(
        self,
        *,
        tools: bool = True,
        infill: bool = False,
        context_tokens: int = 32768,
        llama_cpp: bool = False,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.tools, self.infill, self.context_tokens, self.llama_cpp = tools, infill, context_tokens, llama_cpp
        self.models = ["scripted"]
        self.routes: dict[str, Raw | Callable[[dict], Raw]] = {}  # in place of the usual answers
        self.requests: list[Received] = []
        self.hung_up = threading.Event()  # a client left before its reply's end
        self.closing = threading.Event()
        self._queue: deque = deque()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"  # for OLLAMA_HOST
        self.base_url = f"{self.url}/v1"

    def __enter__(self) -> "ScriptedServer":
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def say(self, *replies: str | Reply | Raw | Callable[[dict], str | Reply | Raw]) -> None:
        """A function is called with the request's body."""
        self._queue.extend(replies)

    @property
    def prompts(self) -> list[dict]:
        """The bodies of the requests that took a reply from the queue."""
        return [one.body for one in self.requests if one.path in STREAMS | INFILLS]

    def model(self) -> CompatibleModel:
        return CompatibleModel(Endpoint(self.base_url), self.models[0])

    def install(self, home: Path, *, remote: bool = False, name: str = "scripted") -> str:
        """Saves a profile, and returns the choice that is now the default. A remote one needs the user's consent."""
        store, choice = SettingsStore(home), f"{name}/{self.models[0]}"
        profile = Profile(id=name, label=name.title(), url=self.base_url, model=self.models[0], forwards=remote)
        saved = store.current.models
        store.update(models=saved.model_copy(update={"profiles": [*saved.profiles, profile], "choice": choice}))
        return choice

    def answer(self, request: Received) -> Reply | Raw:
        self.requests.append(request)
        if request.path in self.routes:
            fixed = self.routes[request.path]
            return fixed(request.body) if callable(fixed) else fixed
        if request.path not in STREAMS | INFILLS:
            facts = self._facts().get(request.path)
            return Raw(facts) if facts else refusal(404, "Not found")
        reply = self._queue.popleft() if self._queue else refusal(500, "The script has no reply left")
        reply = reply(request.body) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        if request.path in INFILLS and isinstance(reply, Reply):
            return Raw({INFILLS[request.path]: "".join(pieces(reply.text))})
        return reply

    def _facts(self) -> dict[str, dict]:
        about = {"context_length": self.context_tokens, "supported_parameters": ["stop"] + ["tools"] * self.tools}
        if self.llama_cpp:
            about = {"owned_by": "llamacpp"}
        return {
            "/v1/models": {"data": [{"id": name} | about for name in self.models]},
            "/props": {
                "default_generation_settings": {"n_ctx": self.context_tokens},
                "chat_template_caps": {"supports_tool_calls": self.tools},
            },
            "/api/tags": {"models": [{"name": name} for name in self.models]},
            "/api/show": {
                "capabilities": ["completion"] + ["tools"] * self.tools + ["insert"] * self.infill,
                "model_info": {"general.architecture": "llama", "llama.context_length": self.context_tokens},
            },
        }


@contextmanager
def stopped_server() -> Iterator[SimpleNamespace]:
    """An address that refuses connections. Its port is held, so that no other server can be there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        yield SimpleNamespace(url=url, base_url=f"{url}/v1")


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        script = self.server.script
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(self.path, headers, json.loads(data) if data else None)
        reply = script.answer(request)
        try:
            if isinstance(reply, Reply):
                self._stream(request.path, STREAMS[request.path](reply), reply)
            elif isinstance(reply.body, list):
                self._stream(request.path, reply.body, Reply())
            else:
                is_text = isinstance(reply.body, str)
                self._begin(reply.status, "text/html" if is_text else "application/json", reply.headers)
                self.wfile.write((reply.body if is_text else json.dumps(reply.body)).encode())
        except OSError:
            script.hung_up.set()

    do_POST = do_GET

    def _begin(self, status: int, kind: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in ({"Content-Type": kind} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, path: str, events, reply: Reply) -> None:
        native = path.startswith("/api/")
        self._begin(200, "application/x-ndjson" if native else "text/event-stream", {})
        start = time.monotonic()
        for number, event in enumerate(events):
            if event is None:
                self._wait_for(reply.hold)
                continue
            if reply.rate:
                time.sleep(max(0, start + number / reply.rate - time.monotonic()))
            text = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            self.wfile.write((f"{text}\n" if native else f"data: {text}\n\n").encode())
        reply.ended = time.time()

    def _wait_for(self, hold: threading.Event | None) -> None:
        while hold and not hold.wait(0.01):
            if self.server.script.closing.is_set() or select.select([self.connection], [], [], 0)[0]:
                raise ConnectionAbortedError

    def log_message(self, *_) -> None: ...
