"""The host's websocket to the backend: JSON objects both ways, and reconnection."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable
from typing import Any

from qtpy.QtCore import QObject, QUrl, QUrlQuery, Signal  # type: ignore[attr-defined]
from qtpy.QtNetwork import QAbstractSocket, QNetworkProxy, QNetworkRequest
from qtpy.QtWebSockets import QWebSocket

from silkline_spyder.timers import single_shot

RECONNECT_MS = 1000
NOT_CONNECTED = {"code": "unavailable", "message": "The backend is not running.", "next_step": "See the Silkline pane."}

Handler = Callable[[dict[str, Any]], None]


class Link(QObject):
    opened = Signal()
    closed = Signal()
    refused = Signal(object)  # the problem of a request whose reply nobody waits for

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._request: QNetworkRequest | None = None
        self._ids = itertools.count(1)
        self._waiting: dict[int, Handler] = {}
        self._handlers: dict[str, list[Handler]] = {"reply": [self._on_reply]}
        self._reconnect = single_shot(self, self._connect)
        self.socket = QWebSocket(parent=self)
        self.socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self.socket.connected.connect(self.opened)
        self.socket.stateChanged.connect(self._on_state)
        self.socket.textMessageReceived.connect(self._on_text)

    def open(self, page: QUrl) -> None:
        url = page.resolved(QUrl("ws?role=host"))
        url.setScheme("ws")
        token = QUrlQuery(page).queryItemValue("token")
        self._request = QNetworkRequest(url)
        self._request.setRawHeader(b"Authorization", f"Bearer {token}".encode())
        self._connect()

    def close(self) -> None:
        self._request = None
        self._reconnect.stop()
        self.socket.abort()

    def is_open(self) -> bool:
        return self.socket.state() == QAbstractSocket.SocketState.ConnectedState

    def send(self, message: dict[str, Any]) -> None:
        if self.is_open():
            self.socket.sendTextMessage(json.dumps(message))

    def request(self, command: dict[str, Any], on_reply: Handler | None = None) -> None:
        """`on_reply` is called once, and with a problem too if the link is down or drops."""
        number = next(self._ids)
        if on_reply is not None:
            self._waiting[number] = on_reply
        if self.is_open():
            self.send({"type": "request", "id": number, "command": command})
        else:
            self._on_reply({"id": number, "problem": NOT_CONNECTED})

    def subscribe(self, message_type: str, handler: Handler) -> None:
        self._handlers.setdefault(message_type, []).append(handler)

    def _on_text(self, text: str) -> None:
        message = json.loads(text)
        for handler in self._handlers.get(message["type"], ()):
            handler(message)

    def _on_reply(self, reply: dict[str, Any]) -> None:
        if on_reply := self._waiting.pop(reply["id"], None):
            on_reply(reply)
        elif reply["problem"]:
            self.refused.emit(reply["problem"])

    def _connect(self) -> None:
        if self._request is not None and self.socket.state() == QAbstractSocket.SocketState.UnconnectedState:
            self.socket.open(self._request)

    def _on_state(self, state: QAbstractSocket.SocketState) -> None:
        if state != QAbstractSocket.SocketState.UnconnectedState:
            return
        for number in list(self._waiting):
            self._on_reply({"id": number, "problem": NOT_CONNECTED})
        self.closed.emit()
        if self._request is not None:
            self._reconnect.start(RECONNECT_MS)
