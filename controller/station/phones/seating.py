"""Which phone holds which seat, and the hands entered on them. It outlasts a restart."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from controller.rules.seats import Seat
from controller.store.files import read_text, write_text

# A seat that was taken on another day may have another player in it.
KEPT_SECONDS = 12 * 3600


class Seating(BaseModel):
    # Fingerprints of the phones' tokens.
    phones: dict[Seat, str] = {}
    players: tuple[str, ...] = ()
    match: int = 0
    # The deal in which the hands were entered, and each as it was dealt.
    deal: str = ""
    hands: dict[Seat, tuple[str, ...]] = {}
    saved_at: float = 0

    @staticmethod
    def load(path: Path | None) -> "Seating":
        """With no usable file, the phones simply connect again."""
        with suppress(ValueError):
            seating = Seating.model_validate_json(read_text(path)) if path else Seating()
            if abs(time.time() - seating.saved_at) < KEPT_SECONDS:
                return seating
        return Seating()

    def save(self, path: Path | None) -> None:
        self.saved_at = time.time()
        try:
            if path:
                write_text(path, self.model_dump_json(), private=True)
        except OSError as error:
            logging.getLogger("cardtable").warning("Phones will not outlast a restart: %s", error)

    def seat_of(self, phone: str) -> Seat | None:
        return next((seat for seat, held in self.phones.items() if held == phone), None)

    def drop(self, seat: Seat) -> None:
        self.phones.pop(seat, None)
        self.hands.pop(seat, None)

    def follow(self, match: int, players: tuple[str, ...], deal: str) -> bool:
        """Keep up with the table, and say whether anything changed."""
        before = self.match, self.deal
        if deal != self.deal:
            self.hands = {}
        # Guests have no names, so nothing says that they kept their seats.
        if match != self.match and self.players and not (players == self.players and all(players)):
            self.phones = {}
        self.match, self.players, self.deal = match, players, deal
        return before != (match, deal)
