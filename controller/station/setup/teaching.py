"""Teaches the camera this deck: its two jokers, and then the rest a suit at a time."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from controller.rules.cards import FACES, Suit
from controller.station.devices.camera import CameraScanner
from controller.station.setup.viewfinder import Viewfinder
from controller.station.station import Station
from controller.storage.database import explain
from controller.ui.actions import (
    Action,
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE, Choices
from controller.words.names import TRUMPS
from controller.words.text import Text
from vision.detect.teaching import TaughtDeck, TeachingError

DECK_FILE = "taught-deck.json"
_LESSONS = (None, *Suit)
"""The suit of each lesson in turn. None stands for the jokers."""


class DeckTeaching(Viewfinder):
    """The page Set-up → Teach the table this deck (让牌桌认识这副牌)."""

    key = "teach"

    def __init__(
        self, station: Station, scanners: Sequence[CameraScanner], path: Path | None
    ) -> None:
        super().__init__(station, scanners[0])
        self._scanners, self._path = scanners, path
        self._lesson = 0

    def setup_choices(self) -> Choices:
        return {self.key: Choice(Text("Teach the table this deck"), Invoke(DeckTeaching._begin))}

    def _begin(self) -> Action:
        self._lesson, self._remarks = 0, ()
        return FeaturePage(DeckTeaching._screen)

    def _screen(self) -> Menu:
        others = {**CLOSE, "forget": Choice(Text("Forget the deck"), Invoke(DeckTeaching._forget))}
        if self._lesson == len(_LESSONS):
            return Form(
                Text("The whole pack is learned"), others, lines=self._lines(), key=self.key
            )
        suit = _LESSONS[self._lesson]
        title = (
            Text("Lay just the thirteen {suit}, fanned or apart", suit=TRUMPS[suit])
            if suit
            else Text("Lay just the two jokers, apart")
        )
        choices = {"learn": Choice(Text("Learn them"), Invoke(DeckTeaching._learn, suit)), **others}
        return Form(title, choices, lines=self._lines(), figure=self._figure(), key=self.key)

    def _learn(self, suit: Suit | None) -> None:
        cards = [card for card in FACES if card.suit is suit]
        self._analyse(lambda picture: self._scanner.recogniser.teach(picture, cards), self._learned)

    def _learned(self, future: Future[TaughtDeck]) -> None:
        try:
            self._keep(future.result())
        except TeachingError as error:
            wrong_count = Text(
                "Cards wanted: {wanted}. Seen: {seen}", wanted=error.wanted, seen=error.seen
            )
            self._remarks = (
                wrong_count if error.reason == "count" else Text("Lay the cards further apart"),
            )
        except OSError as error:
            self._remarks = (explain(error),)
        else:
            self._lesson += 1
            self._remarks = (Text("Learned. Go on, or close"),)

    def _forget(self) -> None:
        self._scanners[0].forget_jokers()
        try:
            self._keep(TaughtDeck(reader=self._scanner.recogniser.deck.reader))
            self._lesson, self._remarks = 0, ()
        except OSError as error:
            self._remarks = (explain(error),)
        self._station.redraw()
        self._menus.point("learn")

    def _keep(self, deck: TaughtDeck) -> None:
        """Give every camera this deck, and save it."""
        for scanner in self._scanners:
            scanner.recogniser.deck = deck
        if self._path:
            deck.save(self._path)
