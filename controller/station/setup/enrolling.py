"""The kiosk's screens for teaching tagged decks."""

from itertools import count
from pathlib import Path

from controller.exchange.decks import FIRST_DECK, all_tags
from controller.exchange.tag_maps import TagMap
from controller.rules.cards import PACK, Card, Cards
from controller.station.setup.enrolment import Enrolment
from controller.station.setup.tool import SetupTool
from controller.station.station import LONG_BEEP, SHORT_BEEP, DeviceEvent, Station
from controller.storage.database import explain
from controller.ui.actions import Action, Back, FeaturePage, Invoke, Menu, Then
from controller.ui.forms import Choice, Form, Tile
from controller.ui.menus.common import CLOSE, Choices
from controller.ui.menus.picker import pick_cards
from controller.words.text import Text
from display import inputs
from hardware.events import Sweep

_DECKS, _KEY = Text("Tagged decks"), "enrol"


class EnrolmentPages(SetupTool):
    """The set-up pages that teach a deck card by card, or replace a lost card."""

    def __init__(self, station: Station, data: Path, decks: dict[str, TagMap]) -> None:
        super().__init__(station)
        self._data, self._decks = data, decks
        self._enrolment: Enrolment | None = None
        station.tags = all_tags(decks)

    def setup_choices(self) -> Choices:
        return {"decks": Choice(_DECKS, FeaturePage(EnrolmentPages._choose_deck))}

    def unfinished(self) -> Action | None:
        ready = any(len(tags) == len(PACK) for tags in self._decks.values())
        return None if ready else Invoke(EnrolmentPages._open, next(iter(self._decks), FIRST_DECK))

    def intercept(self, event: DeviceEvent | inputs.Input) -> bool:
        """Give the readers' sweeps to the enrolment, while its page is open."""
        enrolment = self._enrolment
        if not (enrolment and isinstance(event, Sweep) and self._menus.showing(_KEY)):
            return False
        try:
            changed = enrolment.take(event)
        except OSError as error:
            enrolment.remark, changed = explain(error), True
        if changed:
            self._station.beep(LONG_BEEP if enrolment.remark else SHORT_BEEP)
            self._show_changes()
        return True

    def _choose_deck(self) -> Menu:
        choices: Choices = {
            name: Choice(name, Invoke(EnrolmentPages._open, name), f"{len(tags)}/{len(PACK)}")
            for name, tags in self._decks.items()
            if tags
        }
        fresh = next(name for n in count(1) if not self._decks.get(name := f"deck-{n}"))
        choices["new"] = Choice(Text("Another deck"), Invoke(EnrolmentPages._open, fresh))
        return Form(_DECKS, choices, key="decks")

    def _open(self, name: str) -> Action:
        self._enrolment = Enrolment(self._data, self._decks, name)
        return FeaturePage(EnrolmentPages._screen)

    def _screen(self) -> Menu:
        enrolment = self._enrolment
        assert enrolment
        choices = {
            **CLOSE,
            "back": Choice(Text("Take one back"), Invoke(EnrolmentPages._take_back)),
        }
        if not (card := enrolment.wanted):
            picking = pick_cards(Text("Which card is lost?"), Then(_lost))
            choices["lost"] = Choice(Text("Replace a lost card"), picking)
        return Form(
            enrolment.request,
            choices,
            lines=(enrolment.remark,) if enrolment.remark else (),
            tiles=(Tile(enrolment.name, f"{len(enrolment.tags)}/{len(PACK)}"),),
            cards=((Text("Next card"), (card,)),) if card else (),
            key=_KEY,
        )

    def _take_back(self) -> None:
        assert self._enrolment
        try:
            self._enrolment.take_back()
        except OSError as error:
            self._enrolment.remark = explain(error)
        self._show_changes()

    def replace(self, card: Card) -> Action:
        """Ask next for a new tag for this card."""
        assert self._enrolment
        self._enrolment.replace(card)
        self._show_changes()
        return Back()

    def _show_changes(self) -> None:
        self._station.tags = all_tags(self._decks)
        self._station.redraw()


def _lost(cards: Cards) -> Action:
    if len(cards) != 1:
        return Text("Pick the one card that is lost")
    return Invoke(EnrolmentPages.replace, cards[0])
