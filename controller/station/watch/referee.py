"""Referees a recording with the table of `run`, and hands over each deal once it is final."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from controller.exchange.export import record_of
from controller.exchange.records import Json
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.station.hints.advisor import InlineAdvisor
from controller.station.station import Feature, Station
from controller.station.watch.recordings import Recording
from controller.station.watch.unfollowed import NOT_SEEN, UnfollowedStretch, UnfollowedStretches
from controller.storage import database
from controller.storage.log_store import SqliteLogStore
from controller.table import events
from controller.table.commands import Observe, StartMatch
from controller.table.config import TableConfig
from controller.table.log import DealBegan, EvidenceNote
from controller.table.match import DealLog, Match
from controller.tracker.classifier import REVIEW_SECONDS
from controller.tracker.evidence import Corrected, Sighting
from controller.tracker.search import RIVALS_FOR_TRICKS
from controller.tracker.steps import Step
from controller.ui.menus.common import FormKey
from controller.ui.views.hints import cards_of
from controller.ui.views.shared_screen import LAST_RESULT
from controller.words.translation import Language, say
from display.scene import CardFace, Scene, SeatArea


class RefereedDeal(NamedTuple):
    """One deal of `match`, numbered from 1, and its record."""

    match: Match
    number: int
    deal_log: DealLog
    record: Json
    lost: list[UnfollowedStretch]
    """The stretches of the recording that could not be followed."""


@dataclass(slots=True)
class _DealObservations:
    """What the table did during one deal, which the log does not keep."""

    taken_at: dict[object, float] = field(default_factory=dict)
    """When the table first accepted each play, by its `_identity`."""
    shown: set[str] = field(default_factory=set)
    """Every face that was shown or announced."""
    screen: list[tuple[float, Json]] = field(default_factory=list)
    """Each change of the shared screen, with its time."""


def _identity(step: Step) -> object:
    """Return a key for a play that survives a new reading of the deal. Other moves get None."""
    play = step.move
    return (
        (play.seat, frozenset(step.card_ids), *sorted(play.cards))
        if isinstance(play, Play)
        else None
    )


def _code(face: CardFace) -> str:
    return face.suit + face.rank.replace("10", "T")


def faces_on(scene: Scene) -> set[str]:
    """Return the names of the cards whose faces a scene shows at the seats or in its panel."""
    rows = [place.cards for place in scene.places]
    if panel := scene.panel:
        rows += [*(cards for _, cards in panel.cards), *(choice.cards for choice in panel.choices)]
    return {_code(face) for row in rows for face in row}


def _screen(scene: Scene, result: bool) -> Json:
    """Return the shared screen as an entry of `screen` in the output of `watch --json`."""
    places = scene.places or (SeatArea(""),) * len(SEATS)
    marked = [seat for seat, place in enumerate(places) if place.on_turn]
    counts = (re.search(r"\d+", place.count) for place in places)
    return {
        "turn": marked[0] if len(marked) == 1 else None,
        "lying": [place.laid or len(place.cards) for place in places],
        "faces": [_code(face) for place in places if not place.laid for face in place.cards],
        "counts": [count and int(count[0]) for count in counts],
        "result": result,
    }


class RecordingReferee(Feature):
    """Runs a station on a recording. It stores nothing, and starts a new match when one is won."""

    def __init__(
        self,
        start: StartMatch,
        camera: bool,
        tags: Mapping[str, Sighting],
        dealing_pad: bool = False,
        language: Language = Language.ENGLISH,
    ) -> None:
        config = TableConfig(lambda: Seat.SOUTH, camera=camera, dealing_pad=dealing_pad)
        store = SqliteLogStore(database.in_memory())
        self._station = Station(store, config, language, InlineAdvisor())
        self.stretches = UnfollowedStretches(self._station)
        self._station.tags, self._station.features = tags, [self, self.stretches]
        self._start, self._now = start, 0.0
        self._observed: dict[int, _DealObservations] = {}
        self._handed_over = 0
        self._station.send(start)

    def add_feature(self, make: Callable[[Station], Feature]) -> None:
        """Add a feature to the station. It must not change how the table plays."""
        self._station.features.append(make(self._station))

    def play(self, recording: Recording) -> Iterator[RefereedDeal]:
        """Yield each deal of a recording once it is final, and then any unfinished deal.

        Where the recording is bad, the deals finished by then come before the ValueError.
        """
        self._station.sources.append(recording)
        try:
            for now in recording.times():
                self._step(now)
                yield from self._final_deals()
        except ValueError:
            yield from self._last_deals(unfinished=False)
            raise
        yield from self._last_deals(unfinished=True)

    def replay(self, notes: Iterable[EvidenceNote]) -> Iterator[RefereedDeal]:
        """Follow one deal's stored evidence. The players' corrections are not made again."""
        for note in notes:
            self._step(max(self._now, note.at))
            if not isinstance(note, DealBegan | Corrected):
                self._station.send(Observe(note))
        return self._last_deals(unfinished=True)

    def finish(self) -> None:
        """Close the features that were added."""
        self._station.close()

    def hear(self, event: events.Event) -> None:
        match = self._station.table.match
        if match and isinstance(event, events.ScreenChanged):
            self._note_screen(match, self._station.scene())
        if not (match and match.deal_log):
            return
        observed = self._observed.setdefault(len(match.scored), _DealObservations())
        if isinstance(event, events.EntryRecorded):
            for step in match.steps:
                observed.taken_at.setdefault(_identity(step), self._now)
        elif isinstance(event, events.MoveMade):
            observed.shown.update(cards_of(event.move))
        elif isinstance(event, events.ScreenChanged):
            observed.shown |= faces_on(self._station.scene())

    def _note_screen(self, match: Match, scene: Scene) -> None:
        """Note the screen for the deal in play, and for the last deal while its result shows."""
        index, panel = len(match.scored), scene.panel.key if scene.panel else None
        of_last = (
            panel in (FormKey.QUESTION, FormKey.MATCH_OVER) or scene.prompt.topic == LAST_RESULT
        )
        screens = {index: _screen(scene, panel == FormKey.RESULT)}
        if of_last and index > self._handed_over:
            screens[index - 1] = _screen(scene, True)
        for number, screen in screens.items():
            noted = self._observed.setdefault(number, _DealObservations()).screen
            # What is replaced within one pass of the loop is never drawn.
            if noted and noted[-1][0] == self._now:
                noted.pop()
            if not noted or noted[-1][1] != screen:
                noted.append((self._now, screen))

    @property
    def _match(self) -> Match:
        assert self._station.table.match
        return self._station.table.match

    def _step(self, now: float) -> None:
        self._now = now
        self._station.step(now)

    def _final_deals(self) -> Iterator[RefereedDeal]:
        """Yield the scored deals that can no longer change, and start a new match if one is won.

        The last scored deal is held back at first, since the next deal's tricks may change its
        result.
        """
        match = self._match
        settled = match.deal is None or len(match.deal.trick_starts) > 2 * RIVALS_FOR_TRICKS
        yield from self._hand_over(len(match.scored) - (not settled))
        if match.over:
            self._observed, self._handed_over = {}, 0
            self._station.send(StartMatch(self._start.setup))

    def _last_deals(self, unfinished: bool) -> Iterator[RefereedDeal]:
        """Let the table finish weighing its evidence, and yield the deals that remain."""
        self._station.sources.clear()
        for now in [self._now + seconds for seconds in REVIEW_SECONDS]:
            self._step(now)
        match = self._match
        yield from self._hand_over(len(match.scored))
        if unfinished and match.deal_log and match.deal and match.deal.actions:
            yield self._refereed_deal(len(match.scored), match.deal_log)

    def _hand_over(self, deals: int) -> Iterator[RefereedDeal]:
        """Yield those of the first so many scored deals that have not been yielded yet."""
        while self._handed_over < deals:
            yield self._refereed_deal(
                self._handed_over, self._match.scored[self._handed_over].deal_log
            )
            self._handed_over += 1

    def _refereed_deal(self, index: int, deal_log: DealLog) -> RefereedDeal:
        """Return a deal with its record, including the plays' times and the observations."""
        match, observed = self._match, self._observed.pop(index, _DealObservations())
        record, accepted = record_of(match, index + 1, deal_log), deal_log.accepted
        deal, times = deal_log.states()[-1], {}
        steps = {id(step.move): step for step in deal_log.steps}
        for n, (action, written) in enumerate(
            zip(deal.actions, record.get("plays", ()), strict=False)
        ):
            if isinstance(action, Play):
                times[n] = observed.taken_at.get(_identity(steps[id(action)]), self._now)
                written["at"] = round(times[n], 2)
        for gap in (before for before, trick in deal.gaps if not trick.won):
            end = min((at for n, at in times.items() if n >= gap), default=self._now)
            start = max((at for n, at in times.items() if n < gap), default=end)
            self.stretches.note(UnfollowedStretch(min(start, end), end, NOT_SEEN))
        lost = self.stretches.take_until(max(times.values(), default=self._now))
        record |= {
            "asked": int(bool(accepted and accepted.asked)),
            "shown": sorted(observed.shown),
            "lost": [
                {
                    "from": round(s.start, 2),
                    "to": round(s.end, 2),
                    "why": say(s.why, Language.ENGLISH),
                }
                for s in lost
            ],
            "screen": [{"at": round(at, 2)} | screen for at, screen in observed.screen],
        }
        if accepted:
            record["confidence"] = accepted.chance
        return RefereedDeal(match, index + 1, deal_log, record, lost)
