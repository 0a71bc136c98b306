"""What passes between the table and the process that serves the phones."""

import hashlib
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
SPECTATOR = ""
# The page shrinks a photo before it sends it.
LARGEST_PHOTO = 5_000_000


def host_of(address: str, port: int) -> str:
    """Return the Host header that a browser sends for this address and port."""
    name = f"[{address}]" if ":" in address else address
    return name if port == 80 else f"{name}:{port}"


def fingerprint(token: str) -> str:
    """Return the hash by which the table knows a phone. The token itself is never stored."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class Views:
    """What each phone may see, by fingerprint. Any other phone sees the spectator's."""

    by_phone: dict[str, Json]
    seated: frozenset[str]


@dataclass(frozen=True, slots=True)
class Request:
    """A phone's request, from the server to the table. `phone` is its fingerprint."""

    number: int
    phone: str
    body: Json


@dataclass(frozen=True, slots=True)
class Reply:
    """The table's answer to the request with this number."""

    number: int
    # A file, or JSON.
    body: bytes | Json


@dataclass(frozen=True, slots=True)
class Started:
    """The server's first message: that it is listening, or why it cannot."""

    # Why the server cannot listen, if it cannot.
    fault: str | None = None
