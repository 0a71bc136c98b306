"""The replay (复盘) of a finished deal, and the coach's notes on it, on the kiosk and on phones."""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from controller.bots.view import Note
from controller.rules.cards import Cards
from controller.rules.finished import FinishedDeal
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.station.scores import leftovers
from controller.station.scores.coaching import BackgroundCoach, CoachError
from controller.station.scores.past import UNPLAYED, PastMatches
from controller.station.scores.saving import save_new
from controller.station.station import Station
from controller.table import notices
from controller.table.match import Match, ScoredDeal
from controller.table.notices import Notice
from controller.ui.actions import Action, FeaturePage, Invoke, Menu, OnPhone, Replace
from controller.ui.forms import SAVE, Choice, Form
from controller.ui.menus.common import CLOSE, Choices, choose_seat
from controller.ui.views import notes, replay, sheets
from controller.words.names import GAMES
from controller.words.text import Joined, Seated, Text
from controller.words.translation import Wording

REVIEW, COACH = Text("Review a deal"), Text("Coach")
_ROUND_IN_PLAY = notices.info(Text("This round can be reviewed once it is over"))
_NOT_YOURS = notices.info(Text("You did not play in that deal"))


class DealNumber(NamedTuple):
    """Names a stored deal: its match's stored number, and its place in that match from 0."""

    match: int
    deal: int


class _Reviewed(NamedTuple):
    match: Match
    scored: ScoredDeal
    deal: FinishedDeal
    players: tuple[str, ...]


class Reviews:
    """The pages that look back at a deal. The kiosk uses this object, and a phone `on_phone`."""

    def __init__(self, station: Station, past: PastMatches, folder: Path | None) -> None:
        """Pages that are saved on the kiosk go into `folder`."""
        self._station, self._past, self._folder = station, past, folder
        self._coach = BackgroundCoach()
        self._is_phone = False
        self._seat: Seat | None = None
        # Lets the person take over at a moment of a deal, where there are bots to play against.
        self.try_again: Callable[[FinishedDeal, int], Action] | None = None

    def on_phone(self, seat: Seat | None) -> "Reviews":
        """Return these pages for the phone at a seat, whose coach speaks of its player alone."""
        own = copy.copy(self)
        own._is_phone, own._seat = True, seat
        return own

    @property
    def latest(self) -> DealNumber | None:
        """The last deal that was scored in the table's match, if its plays were followed."""
        match = self._station.view.match
        if not (match and match.scored):
            return None
        has_plays = any(isinstance(step.move, Play) for step in match.scored[-1].deal_log.steps)
        number = self._station.store.match_number
        return DealNumber(number, len(match.scored) - 1) if has_plays else None

    def prepare(self) -> None:
        """Have the coach begin on the latest deal, for the players who have phones."""
        seats, latest = sorted(self._station.private_seats), self.latest
        if seats and latest and isinstance(found := self._find(latest), _Reviewed):
            for seat in seats:
                with suppress(CoachError):
                    self._coach.notes(found.scored.deal_log, seat, self._entered(found, seat))

    def step(self) -> None:
        if self._coach.has_news():
            self._past.redraw()

    def close(self) -> None:
        self._coach.close()

    def deals(self, number: int) -> Menu | Notice:
        """Return the list of a match's deals to review."""
        if not (match := self._past.played(number)):
            return UNPLAYED
        choices: Choices = {
            str(deal): Choice(
                Text("Deal {number}", number=deal + 1),
                FeaturePage(Reviews.replay, DealNumber(number, deal), 0),
                Seated(sheets.brief(scored), match.players_in(deal)),
            )
            for deal, scored in reversed(list(enumerate(match.scored)))
        }
        return Form(REVIEW, choices, key="review_which", lasting=True)

    def replay(self, which: DealNumber, moment: int) -> Menu | Notice:
        """Return the table as it lay after a deal's first `moment` actions."""
        if not isinstance(found := self._find(which), _Reviewed):
            return found
        deal, moment = found.deal, min(moment, len(found.deal.actions))
        choices: Choices = {
            key: Choice(replay.STEPS[key], Replace(FeaturePage(Reviews.replay, which, to)))
            for key, to in replay.steps_from(deal, moment).items()
        }
        if not self._is_phone or self._own_seat(found, which) is not None:
            choices["coach"] = Choice(COACH, FeaturePage(Reviews.coach, which), minor=True)
        if self.try_again and moment < len(deal.actions):
            choices["again"] = _again(
                which, moment, Text("Play on as {seat}", seat=deal.actions[moment].seat)
            )
        if self._is_phone:
            address = f"/replay.html?match={which.match}&deal={which.deal}"
            choices["save"] = Choice(SAVE, OnPhone("download", address), minor=True)
        elif self._folder:
            choices["save"] = Choice(Text("Save as a page"), Invoke(Reviews._save, which))
        frame = replay.frame(deal, moment, found.scored.result, self._words(found))
        return Form(
            frame.title,
            choices | CLOSE,
            figure=frame,
            players=found.players,
            key="review",
            lasting=True,
        )

    def page(self, which: DealNumber) -> bytes | Notice:
        """Return a deal's replay as one web page."""
        if not isinstance(found := self._find(which), _Reviewed):
            return found
        day, number = (
            self._past.stored(which.match).day,
            Text("Deal {number}", number=which.deal + 1),
        )
        title = Joined((GAMES[found.match.setup.game], day.isoformat(), number))
        return replay.saved_replay(found.deal, found.scored.result, title, self._words(found))

    def coach(self, which: DealNumber) -> Menu | Notice:
        """Return a phone's own notes, or on the kiosk ask whose notes to show to everybody."""
        if not isinstance(found := self._find(which), _Reviewed):
            return found
        if not self._is_phone:
            pages = (
                (seat, FeaturePage(Reviews._notes, which, seat, self._entered(found, seat)))
                for seat in SEATS
            )
            asking = choose_seat("coach_whom", Text("Whose notes? Everybody will see them"), pages)
            return replace(asking, players=found.players)
        seat = self._own_seat(found, which)
        return _NOT_YOURS if seat is None else self._notes(which, seat, self._entered(found, seat))

    def _entered(self, found: _Reviewed, seat: Seat) -> Cards:
        """Return the cards that a seat was left with, if its phone was told of that hand."""
        hands = self._station.entered_hands(seat) if found.deal.is_undecided(seat) else ()
        return leftovers.from_entered(found.deal, seat, hands)

    def _notes(self, which: DealNumber, seat: Seat, left: Cards) -> Menu | Notice:
        """Return a seat's notes, once `left` holds all the unplaced cards that were its own."""
        if not isinstance(found := self._find(which), _Reviewed):
            return found
        if self._is_phone and self._own_seat(found, which) is not seat:
            return _NOT_YOURS
        if not leftovers.fits(found.deal, seat, left):
            return UNPLAYED

        def page_for(cards: Cards) -> FeaturePage:
            return FeaturePage(Reviews._notes, which, seat, cards)

        deal = found.deal
        needs_more = deal.is_undecided(seat) and len(left) < deal.unseen_at_end(seat)
        if needs_more and notes.has_every_play(deal):
            return replace(leftovers.question(deal, seat, left, page_for), players=found.players)
        deal = deal.with_leftovers(seat, left)
        try:
            noted = self._coach.notes(found.scored.deal_log, seat, left)
        except CoachError:
            return notices.info(Text("The coach could not judge this deal"))
        choices: Choices = {
            str(note.moment): Choice(
                notes.where(deal, note),
                FeaturePage(Reviews._note, which, note, left),
                notes.worth(deal, note),
            )
            for note in noted or ()
        }
        if left:
            label = Text("Choose the cards again")
            choices["over"] = Choice(label, Replace(page_for(())), minor=True)
        line = Text("Judged only by what {seat} knew at the time", seat=seat)
        if not noted:
            line = Text("Thinking…") if noted is None else notes.nothing_found(deal, seat)
        title = Joined((COACH, seat, Text("Deal {number}", number=which.deal + 1)))
        return Form(
            title, choices | CLOSE, lines=(line,), players=found.players, key="coach", lasting=True
        )

    def _note(self, which: DealNumber, note: Note, left: Cards) -> Menu | Notice:
        if not isinstance(found := self._find(which), _Reviewed):
            return found
        deal, moment = found.deal, note.moment
        if moment >= len(deal.actions):
            return UNPLAYED
        state, made = deal.states[moment], deal.actions[moment]
        if self._is_phone and self._own_seat(found, which) is not made.seat:
            return _NOT_YOURS
        held = deal.with_leftovers(made.seat, left).hand(moment, made.seat)
        hand = tuple(sorted(held, key=state.strength, reverse=True))
        choices: Choices = {
            "replay": Choice(
                Text("See it in the replay"), FeaturePage(Reviews.replay, which, moment)
            )
        }
        if self.try_again:
            choices["again"] = _again(which, moment, Text("Try it again"))
        return Form(
            notes.heading(deal, note),
            choices | CLOSE,
            lines=(notes.instead(deal, note), note.better.reason, notes.worth(deal, note)),
            cards=(*notes.answered(deal, note), (Text("Your hand"), hand)),
            deal=state,
            players=found.players,
            key="note",
            lasting=True,
        )

    def _try_again(self, which: DealNumber, moment: int) -> Action:
        found = self._find(which)
        assert self.try_again
        return self.try_again(found.deal, moment) if isinstance(found, _Reviewed) else found

    def _save(self, which: DealNumber) -> Action:
        assert self._folder
        page = self.page(which)
        return page if isinstance(page, Notice) else save_new(self._folder / "deal-{}.html", page)

    def _own_seat(self, found: _Reviewed, which: DealNumber) -> Seat | None:
        """Return where this phone's player sat in a deal. A guest is known only in this match."""
        now = self._station.view.match
        if self._seat is None or not now:
            return None
        if name := now.players[self._seat]:
            return next((seat for seat in SEATS if found.players[seat] == name), None)
        is_this_match = which.match == self._station.store.match_number
        return self._seat if is_this_match and not found.players[self._seat] else None

    def _find(self, which: DealNumber) -> _Reviewed | Notice:
        """Return a deal if it may be reviewed, or else why not."""
        match = self._past.played(which.match)
        if not (match and 0 <= which.deal < len(match.scored)):
            return UNPLAYED
        if (fixture := match.setup.fixture) and self._station.is_round_in_play(fixture):
            return _ROUND_IN_PLAY
        scored = match.scored[which.deal]
        if not (deal := self._past.cached(which, scored.deal_log.finished)):
            return notices.info(Text("Only the score of that deal was kept"))
        return _Reviewed(match, scored, deal, match.players_in(which.deal))

    def _words(self, found: _Reviewed) -> Wording:
        return Wording(self._station.language, found.players)


def _again(which: DealNumber, moment: int, label: Text) -> Choice[Action]:
    return Choice(label, Invoke(Reviews._try_again, which, moment))
