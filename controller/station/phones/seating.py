"""Which phone holds which seat, and the hands entered on them, saved to outlast a restart."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from controller.exchange.text_files import read_text
from controller.rules.cards import Card, Cards
from controller.rules.seats import Seat
from controller.storage.safe_writes import write_text

# A seat that was taken on another day may have another player in it.
KEPT_SECONDS = 12 * 3600


class Seating(BaseModel):
    """The contents of `phones.json`."""

    # Fingerprints of the phones' tokens.
    phones: dict[Seat, str] = {}
    # Those that sat down between matches, and so for the next one.
    for_next_match: set[Seat] = set()
    players: tuple[str, ...] = ()
    match: int = 0
    # The deal in which the hands were entered, and each as it was dealt.
    deal: str = ""
    hands: dict[Seat, tuple[str, ...]] = {}
    # Those whose hands were entered before the tribute or the kitty had changed hands.
    before_tribute: set[Seat] = set()
    # The last deal and its hands, to which an undo may return.
    earlier: tuple[str, dict[Seat, tuple[str, ...]]] = ("", {})
    # A seat's own button has been pressed on this table, although its settings name none.
    has_buttons: bool = False
    saved_at: float = 0

    @staticmethod
    def load(path: Path | None) -> "Seating":
        """Read the saved seating. If it is missing, damaged or old, phones connect again."""
        with suppress(ValueError):
            seating = Seating.model_validate_json(read_text(path)) if path else Seating()
            is_recent = abs(time.time() - seating.saved_at) < KEPT_SECONDS
            return seating if is_recent else Seating(has_buttons=seating.has_buttons)
        return Seating()

    def save(self, path: Path | None) -> None:
        """Write the seating. A failure is only logged, since play can go on without the file."""
        self.saved_at = time.time()
        try:
            if path:
                write_text(path, self.model_dump_json(), private=True)
        except OSError as error:
            logging.getLogger("cardtable").warning("Phones will not outlast a restart: %s", error)

    def seat_of(self, phone: str) -> Seat | None:
        return next((seat for seat, held in self.phones.items() if held == phone), None)

    def hands_of(self, seat: Seat) -> list[Cards]:
        """Return the hands that were entered for a seat, in the last deal and in this one."""
        both = self.earlier[1], self.hands
        return [tuple(map(Card, hands[seat])) for hands in both if seat in hands]

    def take(self, seat: Seat, phone: str, between_matches: bool) -> None:
        """Give a seat to a phone."""
        self.drop(seat)
        self.phones[seat] = phone
        self.for_next_match = self.for_next_match | {seat} if between_matches else set()

    def drop(self, seat: Seat) -> None:
        """Free a seat, and forget the hand that was entered for it."""
        self.phones.pop(seat, None)
        self.hands.pop(seat, None)
        self.earlier[1].pop(seat, None)

    def follow(
        self, match: int, players: tuple[str, ...], deal: str, has_hands: bool = True
    ) -> bool:
        """Move on to the table's current match and deal. Return whether either has changed.

        If phones can show hands (`has_hands`), a new match with other players frees their seats.
        """
        before = self.match, self.deal
        if deal != self.deal:
            hands = self.earlier[1] if self.earlier[0] == deal else {}
            self.earlier = (self.deal, self.hands) if self.hands else self.earlier
            self.hands, self.before_tribute = hands, set()
        if match != self.match and has_hands:
            # Guests have no names, so nothing says that they kept their seats.
            staying = set(Seat) if players == self.players and all(players) else self.for_next_match
            self.phones = {seat: phone for seat, phone in self.phones.items() if seat in staying}
            self.for_next_match, self.earlier = set(), ("", {})
        self.match, self.players, self.deal = match, players, deal
        return before != (match, deal)
