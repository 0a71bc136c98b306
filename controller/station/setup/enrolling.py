"""The kiosk's screens for teaching tagged decks."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from controller.rules.cards import PACK, Cards
from controller.station.setup.enrolment import Enrolment
from controller.station.setup.tool import Tool
from controller.station.station import LONG_BEEP, SHORT_BEEP, Signal, Station
from controller.store.database import explain
from controller.store.decks import FIRST_DECK, all_tags
from controller.store.tags import TagMap
from controller.table.dialogue.dialog import CLOSE, Dialog, Key, Next, Option, Swap, Tile
from controller.table.dialogue.picker import Picker
from controller.words.text import Text
from display import inputs
from hardware.events import Sweep

_DECKS = Text("Tagged decks")


class Enrolling(Tool):
    def __init__(self, station: Station, data: Path, decks: dict[str, TagMap]) -> None:
        super().__init__(station)
        self._data, self._decks = data, decks
        self._enrolment: Enrolment | None = None
        station.tags = all_tags(decks)

    def setup_options(self) -> Sequence[Option]:
        return [Option("decks", _DECKS, self._choose_deck)]

    def unfinished(self) -> Dialog | None:
        ready = any(len(tags) == len(PACK) for tags in self._decks.values())
        return None if ready else self._open(next(iter(self._decks), FIRST_DECK))

    def takes(self, event: Signal | inputs.Input) -> bool:
        enrolment = self._enrolment
        if not (enrolment and isinstance(event, Sweep) and self.showing(Key.ENROL)):
            return False
        try:
            changed = enrolment.take(event)
        except OSError as error:
            enrolment.remark, changed = explain(error), True
        if changed:
            self._station.beep(LONG_BEEP if enrolment.remark else SHORT_BEEP)
            self.refresh(self._screen(enrolment))
        return True

    def _choose_deck(self) -> Dialog:
        def option(name: str) -> Option:
            return Option(
                name, name, lambda: self._open(name), f"{len(self._decks[name])}/{len(PACK)}"
            )

        fresh = next(name for n in count(1) if not self._decks.get(name := f"deck-{n}"))
        new = Option("new", Text("Another deck"), lambda: self._open(fresh))
        return Dialog(
            "decks", _DECKS, (*(option(name) for name in self._decks if self._decks[name]), new)
        )

    def _open(self, name: str) -> Dialog:
        self._enrolment = Enrolment(self._data, self._decks, name)
        return self._screen(self._enrolment)

    def _screen(self, enrolment: Enrolment) -> Dialog:
        self._station.tags = all_tags(self._decks)

        def take_back() -> Next:
            try:
                enrolment.take_back()
            except OSError as error:
                enrolment.remark = explain(error)
            return Swap(self._screen(enrolment).at("back"))

        def lost(cards: Cards) -> Next | Text:
            if len(cards) != 1:
                return Text("Pick the one card that is lost")
            enrolment.replace(cards[0])
            return Swap(self._screen(enrolment), depth=2)

        options = [CLOSE, Option("back", Text("Take one back"), take_back)]
        if not (card := enrolment.wanted):
            options.append(
                Option(
                    "lost",
                    Text("Replace a lost card"),
                    lambda: Picker(Text("Which card is lost?"), lost).start(()),
                )
            )
        return Dialog(
            Key.ENROL,
            enrolment.request,
            tuple(options),
            lines=(enrolment.remark,) if enrolment.remark else (),
            tiles=(Tile(enrolment.name, f"{len(enrolment.tags)}/{len(PACK)}"),),
            cards=((Text("Next card"), (card,)),) if card else (),
        )
