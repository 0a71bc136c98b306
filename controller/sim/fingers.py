"""Working the table as a person does: by the three buttons, and by what the screen shows."""

from collections.abc import Iterable, Sequence

from controller.rules.cards import Cards
from controller.rules.moves import Reading
from controller.rules.seats import Seat
from controller.sim.rig import Rig
from controller.sim.surface import Piece
from controller.table.buttons import HOLD_SECONDS, LOCKOUT_SECONDS
from controller.table.events import DEALING_ZONE
from controller.table.table import GUARD_SECONDS
from controller.views.faces import face
from controller.views.shared import BACK
from controller.words.speech import say
from display.scene import Faces
from hardware.events import ButtonName


def shows(faces: Faces, cards: Cards) -> bool:
    return sorted((f.rank, f.suit) for f in faces) == sorted(
        (f.rank, f.suit) for f in map(face, cards)
    )


class Fingers:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._last: tuple[ButtonName, float] = ("hint", 0)

    @property
    def panel(self) -> str:
        panel = self._rig.scene.panel
        return panel.key if panel else ""

    def press(self, seat: Seat, name: ButtonName) -> None:
        rig = self._rig
        if name != "hint" and self._last[0] == name:
            rig.wait_for(lambda: rig.now - self._last[1] > LOCKOUT_SECONDS, 1)
        rig.push(seat, name)
        self._last = name, rig.now

    def hold(self, seat: Seat, name: ButtonName) -> None:
        self._rig.push(seat, name, HOLD_SECONDS + 0.1)

    def choose(self, seat: Seat, *keys: str) -> bool:
        """Move to each option in turn and confirm it. False if one is not on the screen."""
        for key in keys:
            panel = self._rig.scene.panel
            offered = [choice.key for choice in panel.choices] if panel else []
            if not panel or key not in offered:
                return False
            for _ in range((offered.index(key) - panel.cursor) % len(offered)):
                self.press(seat, "hint")
            now = self._rig.scene.panel
            if not now or now.choices[now.cursor].key != key:
                return False
            self.press(seat, "play")
        return True

    def answer(self, seat: Seat, *keys: str) -> bool:
        """Read a question that the table has raised, then choose."""
        self._rig.wait(GUARD_SECONDS)
        return self.choose(seat, *keys)

    def from_menu(self, seat: Seat, *keys: str) -> bool:
        self.hold(seat, "hint")
        if self.choose(seat, *keys):
            return True
        self.back_out(seat)
        return False

    def back_out(self, seat: Seat) -> None:
        for _ in range(6):
            if self.panel and self._rig.scene.keys[1].does == say(BACK, self._rig.station.language):
                self.press(seat, "pass")

    def undo(self, seat: Seat) -> bool:
        self.hold(seat, "pass")
        return self.panel == "undo" and self.choose(seat, "yes")

    def pick(self, seat: Seat, cards: Cards) -> bool:
        """Make the open picker hold these cards, and confirm them."""
        for _ in range(30):
            if not self.choose(seat, "card:0", "remove"):
                break
        keys = [key for card in cards for key in ("add", card.rank.code, card.suit or "") if key]
        return self.choose(seat, *keys, "done")

    def pick_by_hand(self, seat: Seat, cards: Cards) -> bool:
        opened = self.from_menu(seat, "pick") and (
            self.panel != "whose_cards" or self.choose(seat, str(seat.value))
        )
        if opened and self.pick(seat, cards) and self.panel != "picker":
            return True
        self.back_out(seat)
        return False

    def declare(self, seat: Seat, reading: Reading | None) -> None:
        """Press 提示 until the screen names the play as it was meant."""
        wanted = say(reading, self._rig.station.language)
        for _ in range(6):
            scene = self._rig.scene
            if reading is None or scene.panel or scene.places[seat].caption == wanted:
                return
            self.press(seat, "hint")

    def count_in(self, hands: Sequence[Sequence[Piece]], first: Seat, at_once: int = 1) -> None:
        """Pass each card over the sensor, waiting for the count on the screen to rise."""
        rig = self._rig
        for start in range(0, max(map(len, hands)), at_once):
            drawn = [
                (seat, hands[seat][start : start + at_once]) for seat in (first, *first.others)
            ]
            if rig.surface.deals_in_turn:
                for seat, pieces in drawn:
                    self._tap([(DEALING_ZONE, seat, pieces)])
                    rig.wait(0.2)
            else:
                self._tap((seat, seat, pieces) for seat, pieces in drawn)

    def _counted(self, seat: Seat) -> int:
        return int(self._rig.scene.places[seat].count.partition("/")[0]) if self.dealing else 0

    def _tap(self, taps: Iterable[tuple[int, Seat, Sequence[Piece]]]) -> None:
        rig, wanted = self._rig, {}
        for zone, seat, pieces in taps:
            if pieces:
                wanted[seat] = self._counted(seat) + len(pieces)
                rig.surface.lay(zone, pieces)
        rig.wait_for(
            lambda: not self.dealing or all(self._counted(s) >= n for s, n in wanted.items()), 10
        )
        rig.surface.clear()

    @property
    def dealing(self) -> bool:
        return any("/" in place.count for place in self._rig.scene.places)
