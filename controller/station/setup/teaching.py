"""Teaching the camera this deck: its two jokers, or the whole pack a suit at a time."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from controller.rules.cards import FACES, Suit
from controller.station.camera import CameraScanner
from controller.station.setup.viewfinder import Viewfinder
from controller.station.station import Station
from controller.store.database import explain
from controller.table.dialogue.dialog import CLOSE, Dialog, Next, Option, Swap
from controller.words.names import TRUMPS
from controller.words.text import Text
from vision.detect.teaching import TaughtDeck, TeachingError

DECK_FILE = "taught-deck.json"
_LESSONS = (None, *Suit)


class Teaching(Viewfinder):
    key = "teach"

    def __init__(
        self, station: Station, scanners: Sequence[CameraScanner], path: Path | None
    ) -> None:
        super().__init__(station, scanners[0])
        self._scanners, self._path = scanners, path
        self._lesson = 0

    def setup_options(self) -> Sequence[Option]:
        def begin() -> Dialog:
            self._lesson, self._remarks = 0, ()
            return self.screen()

        return [Option(self.key, Text("Teach the table this deck"), begin)]

    def screen(self) -> Dialog:
        forget = Option("forget", Text("Forget the deck"), self._forget)
        if self._lesson == len(_LESSONS):
            return Dialog(
                self.key, Text("The whole pack is learned"), (CLOSE, forget), self._lines()
            )
        suit = _LESSONS[self._lesson]
        cards = [card for card in FACES if card.suit is suit]
        title = (
            Text("Lay just the thirteen {suit}, fanned or apart", suit=TRUMPS[suit])
            if suit
            else Text("Lay just the two jokers, apart")
        )
        learn = Option(
            "learn",
            Text("Learn them"),
            lambda: self._study(
                lambda picture: self._scanner.recogniser.teach(picture, cards), self._learned
            ),
        )
        return Dialog(self.key, title, (learn, CLOSE, forget), self._lines(), figure=self._figure())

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

    def _forget(self) -> Next:
        self._scanners[0].forget_jokers()
        try:
            self._keep(TaughtDeck(reader=self._scanner.recogniser.deck.reader))
            self._lesson, self._remarks = 0, ()
        except OSError as error:
            self._remarks = (explain(error),)
        return Swap(self.screen())

    def _keep(self, deck: TaughtDeck) -> None:
        for scanner in self._scanners:
            scanner.recogniser.deck = deck
        if self._path:
            deck.save(self._path)
