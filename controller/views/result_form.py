"""How a phone gives a score-only deal's result, at one table or in an event."""

from typing import Annotated

from pydantic import BaseModel, Field

from controller.rules.guandan.deal import GuandanDeal
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.options import TAKEOVER
from controller.rules.shengji.standing import ShengjiStanding
from controller.store.fields import SeatField
from controller.table.dialogue.games import DIALOGUES
from controller.table.dialogue.guandan import tribute_owed
from controller.table.dialogue.shengji_points import band_names
from controller.table.match import Match
from controller.words.names import PLACES
from controller.words.speech import Wording
from controller.words.text import Text
from display.web.messages import Json

MOVED_ON = Text("The table has moved on. Look again")


class Tapped(BaseModel):
    """Guandan's `order` of going out; or Shengji's banker as `seat`, and a band of `points`."""

    order: Annotated[tuple[SeatField, ...], Field(max_length=4)] = ()
    seat: SeatField = Seat.SOUTH
    points: int = -1
    hooked: bool = False

    def result(self, match: Match) -> Result | None:
        if isinstance(standing := match.standing, ShengjiStanding):
            points = Points(self.seat, self.points, banded=self.points > 0, hooked=self.hooked)
            return points if self.points in standing.rules.bands else None
        finish = Finish(tuple(dict.fromkeys((*self.order, *SEATS))))
        decided = len(set(self.order)) >= (2 if finish.double else 3)
        return finish if decided else None


def result_form(match: Match, words: Wording) -> Json:
    """Of a match with a deal in play."""
    deal, standing = match.deal, match.standing
    if isinstance(deal, GuandanDeal):
        return {
            "places": list(map(words, PLACES)),
            "questions": [words(Text("Who was {place}?", place=each)) for each in PLACES],
            "ranks_the_losers": deal.terms.rules.ranks_the_losers,
            "note": words(tribute_owed(deal)),
        }
    assert isinstance(standing, ShengjiStanding)
    return {
        "banker": getattr(deal, "banker", None),
        "bands": list(band_names(standing.rules).items()),
        "hooks_from": [
            TAKEOVER if standing.can_be_hooked(Points(seat, TAKEOVER)) else None for seat in SEATS
        ],
        "note": words(Text("Count the kitty in")),
    }


def if_entered(match: Match, result: Result) -> tuple[object, ...]:
    """The lines by which the other side judges a result."""
    outcome = DIALOGUES[match.setup.game].outcome(match.if_scored(result))
    return outcome.title, outcome.brief


def if_undone(match: Match) -> tuple[object, ...]:
    outcome = DIALOGUES[match.setup.game].outcome(match.scored[-1])
    return Text("Undo deal {number}?", number=len(match.scored)), outcome.title, outcome.brief
