"""The club's ratings and a player's record, for the kiosk, the phones and the terminal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor

from controller.tournament.ratings import ESTABLISHED_AFTER, RatingChange
from controller.ui.forms import Grid
from controller.words.names import GUEST
from controller.words.pinyin import pinyin_key
from controller.words.text import Joined, Text
from display.scene import Chart

RATINGS, RATING = Text("Ratings"), Text("Rating")
PROVISIONAL = Text(
    "? marks a provisional rating: fewer than {count} matches", count=ESTABLISHED_AFTER
)
_CURVE_MATCHES, _CURVE_ROWS = 60, 6
Changes = Mapping[str, Sequence[RatingChange]]


@dataclass(frozen=True, slots=True, order=True)
class Season:
    """Twelve months, from the first day of `month` in `year`."""

    year: int
    month: int

    @staticmethod
    def of(day: date, month: int) -> "Season":
        return Season(day.year - (day.month < month), month)

    def __str__(self) -> str:
        return str(self.year) + f"/{(self.year + 1) % 100:02}" * (self.month > 1)


@dataclass(frozen=True, slots=True)
class RatingRow:
    """A player's season. The rating carries over from one season to the next."""

    name: str
    rating: int
    provisional: bool
    change: int
    matches: int
    wins: int

    @property
    def shown(self) -> str:
        return f"{self.rating}{'?' * self.provisional}"


def seasons(changes: Changes, month: int) -> list[Season]:
    """Return the seasons in which anybody played, the latest first."""
    days = {each.match.day for own in changes.values() for each in own}
    return sorted({Season.of(day, month) for day in days}, reverse=True)


def rating_rows(changes: Changes, season: Season) -> list[RatingRow]:
    """Return a season's players as they ended it: the best first, and the provisional last."""
    first, after = date(season.year, season.month, 1), date(season.year + 1, season.month, 1)
    rows = []
    for name, own in changes.items():
        if places := [n for n, each in enumerate(own) if first <= each.match.day < after]:
            began, ended = round(own[places[0]].before), round(own[places[-1]].after)
            is_new, wins = places[-1] + 1 < ESTABLISHED_AFTER, sum(own[n].won for n in places)
            rows.append(RatingRow(name, ended, is_new, ended - began, len(places), wins))
    return sorted(rows, key=lambda row: (row.provisional, -row.rating, pinyin_key(row.name)))


def ratings_grid(rows: Sequence[RatingRow]) -> Grid:
    heading = "#", Text("Name"), RATING, "±", Text("Matches")
    body = (
        ("" if row.provisional else place, row.name, row.shown, f"{row.change:+}", row.matches)
        for place, row in enumerate(rows, 1)
    )
    return (heading, *body)


def curve(own: Sequence[RatingChange]) -> Chart:
    """Return the chart of a player's rating over the latest matches."""
    latest = own[-_CURVE_MATCHES:]
    ratings = [latest[0].before, *(each.after for each in latest)]
    step = 10 * max(ceil((max(ratings) - min(ratings)) / (10 * (_CURVE_ROWS - 1))), 1)
    low = floor(min(ratings) / step)
    rows = range(low, max(ceil(max(ratings) / step), low + 1) + 1)
    line = tuple(round(rating / step - low, 2) for rating in ratings)
    return Chart((line,), tuple(str(row * step) for row in rows))


def partners_grid(name: str, own: Sequence[RatingChange]) -> Grid:
    """Return a player's record with each partner, the most frequent first."""
    return _records(own, lambda each: {*each.match.sides[each.side]} - {name})


def opponents_grid(own: Sequence[RatingChange]) -> Grid:
    """Return a player's record against each opponent, the most frequent first."""
    return _records(own, lambda each: each.match.sides[1 - each.side])


def _records(own: Sequence[RatingChange], others: Callable[[RatingChange], Iterable[str]]) -> Grid:
    met: dict[str, list[RatingChange]] = {}
    for each in own:
        for name in filter(None, others(each)):
            met.setdefault(name, []).append(each)
    ranked = sorted(met.items(), key=lambda item: (-len(item[1]), pinyin_key(item[0])))
    body = (
        (place, name, len(own), sum(each.won for each in own), sum(each.lost for each in own))
        for place, (name, own) in enumerate(ranked, 1)
    )
    return (("#", Text("Name"), Text("Matches"), Text("Wins"), Text("Losses")), *body)


def match_in_words(name: str, change: RatingChange) -> tuple[object, object]:
    """Return when and how a player's match ended, and with and against whom it was."""
    match, gain = change.match, round(change.after) - round(change.before)
    ending = Text("Won") if change.won else Text("Lost") if change.lost else Text("Drew")
    partner = next((each for each in match.sides[change.side] if each != name), "")
    one, other = (each or GUEST for each in match.sides[1 - change.side])
    people = Text(
        "With {partner}, against {one} and {other}", partner=partner or GUEST, one=one, other=other
    )
    event = (match.source,) if isinstance(match.source, str) else ()
    return Joined((match.day.isoformat(), ending, f"{gain:+}"), " "), Joined((*event, people))
