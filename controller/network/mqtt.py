"""The MQTT link between the hall and its tables, as both ends use it.

Nothing is queued or retained on the way. A table repeats its report until an order repeats it back.
"""

import base64
import hashlib
import secrets
import selectors
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from socket import socket
from typing import TYPE_CHECKING, Annotated, Any, cast

from pydantic import BaseModel, Field

if TYPE_CHECKING:
    from paho.mqtt.client import Client, MQTTMessage
    from paho.mqtt.reasoncodes import ReasonCode

HALL, LARGEST_MESSAGE, KEEP_ALIVE_SECONDS = "hall", 100_000, 10
RETRY_SECONDS, PASS_SECONDS = 1, 0.05
_ROUNDS = 101


def report_topic(user: str) -> str:
    return f"tables/{user}/report"


def order_topic(user: str) -> str:
    return f"tables/{user}/order"


def password_hash(password: str) -> str:
    """As Mosquitto's password file has it, so that the hall never learns a table's password."""
    salt = secrets.token_bytes(12)
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}$" + "$".join(base64.b64encode(each).decode() for each in (salt, key))


class JoinRequest(BaseModel):
    """A table's request to join. Both parts go into the password file, and so are checked."""

    user: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    password_hash: Annotated[
        str, Field(pattern=rf"^\$7\${_ROUNDS}\$[A-Za-z0-9+/]{{16}}\$[A-Za-z0-9+/]{{86}}==$")
    ]


class MqttClient:
    """A connection that mends itself. `hear` is called on its thread, with topic and message."""

    def __init__(
        self,
        address: str,
        port: int,
        user: str,
        password: str,
        topic: str,
        hear: Callable[[str, bytes], object],
    ) -> None:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion

        # How many times in a row the broker has refused the password.
        self.refusals = 0
        self._topic, self._hear = topic, hear
        self._outbox: SimpleQueue[tuple[str, str]] = SimpleQueue()
        self._closed = threading.Event()
        self._client = client = Client(CallbackAPIVersion.VERSION2, user)
        client.on_connect, client.on_message = self._connected, self._message
        client.username_pw_set(user, password)
        threading.Thread(target=self._run, args=(address, port), daemon=True).start()

    def send(self, topic: str, message: str) -> None:
        if self._client.is_connected():
            self._outbox.put((topic, message))

    def close(self) -> None:
        """Without waiting, since its thread may be trying a dead address."""
        self._closed.set()

    def _run(self, address: str, port: int) -> None:
        while not self._closed.is_set():
            with suppress(OSError):
                self._client.connect(address, port, KEEP_ALIVE_SECONDS)
                self._converse()
            self._closed.wait(RETRY_SECONDS)
        self._client.disconnect()

    def _converse(self) -> None:
        """The library's own loop fails in a process that has over a thousand connections."""
        client = self._client
        with selectors.DefaultSelector() as selector:
            selector.register(cast(socket, client.socket()), selectors.EVENT_READ)
            while client.socket() and not self._closed.is_set():
                if selector.select(PASS_SECONDS):
                    client.loop_read()
                while not self._outbox.empty():
                    client.publish(*self._outbox.get())
                client.loop_write()
                client.loop_misc()

    def _connected(
        self, client: "Client", _: Any, flags: Any, reason: "ReasonCode", more: Any
    ) -> None:
        self.refusals = self.refusals + 1 if reason.is_failure else 0
        client.subscribe(self._topic)

    def _message(self, client: "Client", _: Any, message: "MQTTMessage") -> None:
        if not self._closed.is_set():
            self._hear(message.topic, bytes(message.payload))
