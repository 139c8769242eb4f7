"""Passes Jupyter's messages between the backend and remote consoles, over Spyder's own connections to them."""

from __future__ import annotations

import logging
import queue
import threading
from typing import Any

from qtpy.QtCore import QObject, QTimer

from silkline_spyder.link import Link
from silkline_spyder.state import State

logger = logging.getLogger(__name__)

LOOK_MS = 1000  # Spyder gives no signal when a remote console's connection breaks
MOST_CHARACTERS = 200_000
# Of what a kernel publishes, the backend needs no plot and none of Spyder's own messages.
PUBLISHED = ("status", "execute_input", "error", "stream", "execute_result", "shutdown_reply")
CHANNELS = ("iopub", "shell", "control")


class Relays(QObject):
    def __init__(self, parent: QObject, link: Link, state: State) -> None:
        super().__init__(parent)
        self._link = link
        self._state = state
        self._relays: dict[str, Relay] = {}
        link.subscribe("relay_kernel", self._switch)
        link.subscribe("kernel_message", self._pass_on)
        link.closed.connect(self._stop_all)

    def _switch(self, request: dict[str, Any]) -> None:
        if relay := self._relays.pop(request["console"], None):
            relay.stop()
        if request["on"]:
            self._relays[request["console"]] = Relay(self, self._link, self._state, request["console"])

    def _pass_on(self, message: dict[str, Any]) -> None:
        if relay := self._relays.get(message["console"]):
            relay.send(message)

    def _stop_all(self) -> None:
        while self._relays:
            self._relays.popitem()[1].stop()


class Relay(QObject):
    """Follows one console from connection to connection."""

    def __init__(self, parent: QObject, link: Link, state: State, console: str) -> None:
        super().__init__(parent)
        self._link = link
        self._state = state
        self._console = console
        self._client: Any = None
        self._channels: dict[str, Any] = {}
        # Sending waits for the network, which Spyder's window must not.
        self._unsent: queue.SimpleQueue[tuple[Any, dict[str, Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=_send_each, args=[self._unsent], name="silkline-relay", daemon=True).start()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look)
        self._timer.start(LOOK_MS)
        self._use(self._live_client())
        if self._client is None:
            self._tell_state("dead")

    def send(self, message: dict[str, Any]) -> None:
        if channel := self._channels.get(message["channel"]):
            parts = {key: message[key] for key in ("header", "parent_header", "metadata", "content")}
            self._unsent.put((channel, {**message["header"], **parts}))

    def stop(self) -> None:
        self._timer.stop()
        self._use(None)
        self._unsent.put(None)
        self.deleteLater()

    def _live_client(self) -> Any:
        shell = self._state.shell_of(self._console)
        client = shell.kernel_client if shell is not None else None
        return client if client is not None and client.channels_running and client.is_alive() else None

    def _look(self) -> None:
        if (client := self._live_client()) is not self._client:
            self._use(client)
            self._tell_state("dead")  # what was on its way over the old connection is lost
            if client is not None:
                self._tell_state("starting")

    def _use(self, client: Any) -> None:
        for name, channel in self._channels.items():
            channel.message_received.disconnect(self._on_published if name == "iopub" else self._on_reply)
        self._client = client
        self._channels = {} if client is None else {name: getattr(client, f"{name}_channel") for name in CHANNELS}
        for name, channel in self._channels.items():
            channel.message_received.connect(self._on_published if name == "iopub" else self._on_reply)

    def _on_published(self, message: dict[str, Any]) -> None:
        kind, content = message["header"]["msg_type"], message["content"]
        if kind == "stream":
            content = {**content, "text": content["text"][-MOST_CHARACTERS:]}
        elif kind == "execute_result":
            content = {**content, "data": {"text/plain": content["data"].get("text/plain", "")[-MOST_CHARACTERS:]}}
        if kind in PUBLISHED:
            self._tell("iopub", {**message, "content": content})

    def _on_reply(self, message: dict[str, Any]) -> None:
        if message["parent_header"].get("msg_id", "").startswith("silkline-"):
            self._tell("control" if message["header"]["msg_type"] == "silkline_reply" else "shell", message)

    def _tell_state(self, state: str) -> None:
        content = {"execution_state": state}
        self._tell("iopub", {"header": {"msg_type": "status"}, "parent_header": {}, "content": content})

    def _tell(self, channel: str, message: dict[str, Any]) -> None:
        headers = {
            part: {key: value for key, value in message[part].items() if key != "date"}
            for part in ("header", "parent_header")
        }
        about = {"type": "kernel_message", "console": self._console, "channel": channel}
        self._link.send({**about, **headers, "content": message["content"]})


def _send_each(unsent: queue.SimpleQueue[tuple[Any, dict[str, Any]] | None]) -> None:
    for channel, message in iter(unsent.get, None):
        try:
            channel.send(message)
        except Exception:  # the connection has just closed, which the backend is about to be told
            logger.exception("Could not pass a message on to a remote kernel")
