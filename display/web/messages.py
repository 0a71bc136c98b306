"""What passes between the table and the process that serves the phones."""

import hashlib
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
SPECTATOR = ""
# The page shrinks a photo before it sends it.
LARGEST_PHOTO = 5_000_000


def host_of(address: str, port: int) -> str:
    name = f"[{address}]" if ":" in address else address
    return name if port == 80 else f"{name}:{port}"


def fingerprint(token: str) -> str:
    """What the table keeps of a token. The token itself stays on the phone."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class Views:
    """What each phone may see, by fingerprint. Any other phone sees the spectator's."""

    by_phone: dict[str, Json]
    seated: frozenset[str]


@dataclass(frozen=True, slots=True)
class Request:
    number: int
    phone: str
    body: Json


@dataclass(frozen=True, slots=True)
class Reply:
    number: int
    # A PNG picture, or JSON.
    body: bytes | Json


@dataclass(frozen=True, slots=True)
class Started:
    # Why the server cannot listen, if it cannot.
    fault: str | None = None
