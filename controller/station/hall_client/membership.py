"""What a table keeps of the event that it has joined, across a restart."""

import logging
import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from controller.exchange.text_files import read_text
from controller.network import mqtt
from controller.storage.safe_writes import write_text


class JoinReply(BaseModel):
    """The hall's answer to a request to join.

    At first it has a `code` to show to the organiser. Once the organiser approves, it has the
    `table` number and the broker's `port`. `origin` identifies the event.
    """

    event: str = ""
    origin: str = ""
    code: int | None = None
    table: int | None = None
    port: int = 0
    error: str = ""


class Membership(BaseModel):
    """A table's login to an event and its latest report, as `event.json` stores them."""

    version: int = 1
    application: mqtt.JoinRequest
    password: str
    hall: str = ""
    answer: JoinReply = JoinReply()
    # The latest report, as it is sent, and whether the hall has yet to answer it.
    report: str = ""
    is_owed: bool = False

    @staticmethod
    def new() -> "Membership":
        """Return a membership with a random user name and password, not yet sent to a hall."""
        password = secrets.token_urlsafe(24)
        application = mqtt.JoinRequest(
            user=secrets.token_hex(8), password_hash=mqtt.password_hash(password)
        )
        return Membership(application=application, password=password)

    @staticmethod
    def read(path: Path) -> "Membership | None":
        """Return the stored membership, or None if the file is missing or unreadable."""
        with suppress(ValueError):
            return Membership.model_validate_json(read_text(path))
        return None

    def save(self, path: Path) -> None:
        """Write the file, readable only by its owner. A failure is logged, and play goes on."""
        try:
            write_text(path, self.model_dump_json(), private=True)
        except OSError as error:
            logging.getLogger("cardtable").warning(
                "The event will not outlast a restart: %s", error
            )
