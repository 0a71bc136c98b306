"""The MQTT link between the hall and its tables, as both ends use it.

The broker queues and retains nothing. Instead, a table repeats its report until an order from the
hall quotes that report.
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
_HASH_ROUNDS = 101


def report_topic(user: str) -> str:
    """Return the topic on which a table sends its reports to the hall."""
    return f"tables/{user}/report"


def order_topic(user: str) -> str:
    """Return the topic on which the hall sends its orders to a table."""
    return f"tables/{user}/order"


def password_hash(password: str) -> str:
    """Hash a password as Mosquitto's password file needs it.

    A table sends only the hash when it joins, so that the hall never learns its password.
    """
    salt = secrets.token_bytes(12)
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _HASH_ROUNDS)
    return f"$7${_HASH_ROUNDS}$" + "$".join(base64.b64encode(each).decode() for each in (salt, key))


class JoinRequest(BaseModel):
    """A table's request to join. Both fields go into Mosquitto's password file, so are checked."""

    user: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    password_hash: Annotated[
        str, Field(pattern=rf"^\$7\${_HASH_ROUNDS}\$[A-Za-z0-9+/]{{16}}\$[A-Za-z0-9+/]{{86}}==$")
    ]


class MqttClient:
    """An MQTT connection that runs on its own thread and reconnects by itself.

    It subscribes to `topic`, and calls `on_message` on that thread with each topic and payload.
    """

    def __init__(
        self,
        address: str,
        port: int,
        user: str,
        password: str,
        topic: str,
        on_message: Callable[[str, bytes], object],
    ) -> None:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion

        # How many times in a row the broker has refused the password.
        self.refusals = 0
        self._topic, self._on_message = topic, on_message
        self._outbox: SimpleQueue[tuple[str, str]] = SimpleQueue()
        self._closed = threading.Event()
        self._client = client = Client(CallbackAPIVersion.VERSION2, user)
        client.on_connect, client.on_message = self._connected, self._message
        client.username_pw_set(user, password)
        threading.Thread(target=self._run, args=(address, port), daemon=True).start()

    def send(self, topic: str, message: str) -> None:
        """Publish a message, or drop it if there is no connection."""
        if self._client.is_connected():
            self._outbox.put((topic, message))

    def close(self) -> None:
        """Tell the thread to stop. This does not wait, as the thread may be stuck connecting."""
        self._closed.set()

    def _run(self, address: str, port: int) -> None:
        while not self._closed.is_set():
            with suppress(OSError):
                self._client.connect(address, port, KEEP_ALIVE_SECONDS)
                self._pump()
            self._closed.wait(RETRY_SECONDS)
        self._client.disconnect()

    def _pump(self) -> None:
        """Send and receive until the connection ends.

        paho's own loop uses `select`, which fails in a process with over a thousand open
        connections.
        """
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
            self._on_message(message.topic, bytes(message.payload))
