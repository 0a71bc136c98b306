"""Keeping a match's score from phones: its start, each result, and undo."""

from dataclasses import dataclass, replace

from controller.rules.deal import Stage
from controller.rules.games import PRESETS, Game, Rules
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat, Team
from controller.rules.shengji.deal import ShengjiDeal
from controller.station.phones.seating import Seating
from controller.station.station import Station
from controller.table import commands
from controller.table.dialogue.games import DIALOGUES
from controller.table.dialogue.guandan import tribute_owed
from controller.table.dialogue.new_match import LENGTHS, first_draft, length, rules_name
from controller.table.dialogue.shengji import BANDS
from controller.words.names import COMPASS, GAMES, PLACES
from controller.words.text import Joined, Text
from display.web.messages import Json

MOVED_ON = Text("The table has moved on. Look again")
MOST_SUGGESTED = 200


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change to the score that waits for the other side."""

    command: commands.EnterScore | commands.UndoScore
    by: Team
    lines: tuple[object, ...]
    stamp: str


class Scoring:
    def __init__(self, station: Station, seating: Seating) -> None:
        self._station, self._table, self._seating = station, station.table, seating
        self._proposal: Proposal | None = None
        self._proposals = 0

    @property
    def is_score_only(self) -> bool:
        return self._table.deal is not None and self._table.deal.stage is Stage.SCORING

    @property
    def can_start(self) -> bool:
        return self._table.match is None or self._table.match.over

    @property
    def proposal(self) -> Proposal | None:
        """It lapses as soon as the score changes in any other way."""
        return self._proposal if self._proposal and self._proposal.stamp == self.stamp else None

    @property
    def stamp(self) -> str:
        """A request that carries another was made of an earlier state, and is refused."""
        match, table = self._table.match, self._table
        scores = match and (len(match.finished), *match.standing.levels, table.announced is None)
        return f"{self._station.store.match_number} {table.deal_number} {scores} {self._proposals}"

    def view(self, seat: Seat) -> Json:
        words, deal, proposal = self._station.words, self._table.deal, self.proposal
        view: Json = {
            "stamp": self.stamp,
            "can_start": self.can_start,
            "can_undo": self._table.can_undo_score,
            "proposal": proposal
            and {"lines": list(map(words, proposal.lines)), "mine": not self.may_agree(seat)},
        }
        if self.is_score_only and isinstance(deal, GuandanDeal):
            view |= {
                "places": list(map(words, PLACES)),
                "questions": [words(Text("Who was {place}?", place=each)) for each in PLACES],
                "ranks_the_losers": deal.terms.rules.ranks_the_losers,
                "note": words(tribute_owed(deal)),
            }
        elif self.is_score_only and isinstance(deal, ShengjiDeal):
            note = words(Text("Count the kitty in"))
            view |= {"banker": deal.banker, "bands": list(BANDS.items()), "note": note}
        return view

    def form(self) -> Json:
        words, draft = self._station.words, first_draft(self._table.config, self._table.match)
        rules, lengths = self._rules(), self._lengths()
        return {
            "rules": [words(Joined((GAMES[game], rules_name(game, each)))) for game, each in rules],
            "chosen_rules": rules.index((draft.game, draft.rules)),
            "lengths": [words(length(*each)) for each in lengths],
            "chosen_length": lengths.index((draft.deals, draft.minutes)),
            "seats": list(map(words, COMPASS)),
            "players": draft.players,
            "roster": self._table.config.roster()[:MOST_SUGGESTED],
        }

    def start(self, seat: Seat, typed: tuple[str, ...], rules: int, long: int) -> Text | None:
        """`rules` and `long` are places in the lists of `form`."""
        config = self._table.config
        if not self.can_start or rules >= len(self._rules()) or long >= len(self._lengths()):
            return MOVED_ON
        players: list[str] = []
        for name in (config.add_player(each) if each.strip() else "" for each in typed):
            if isinstance(name, Text):
                return name
            if name and name in players:
                return Text("{name} cannot sit in two seats", name=name)
            players.append(name)
        (game, chosen), (deals, minutes) = self._rules()[rules], self._lengths()[long]
        draft = replace(first_draft(config, self._table.match), game=game, rules=chosen)
        self._seating.for_next_match.add(seat)
        setup = replace(draft, players=tuple(players), deals=deals, minutes=minutes)
        self._station.send(commands.StartMatch(setup))
        return None

    def enter(self, seat: Seat, order: tuple[Seat, ...], banker: Seat, points: int) -> Text | None:
        """Guandan's result is the `order` of going out, and Shengji's a band of `points`."""
        match = self._table.match
        result = self._result(order, banker, points)
        if not (result and match and self.is_score_only) or self.proposal:
            return MOVED_ON
        outcome = DIALOGUES[match.setup.game].outcome(match.if_scored(result))
        self._propose(seat, commands.EnterScore(result), (outcome.title, outcome.brief))
        return None

    def undo(self, seat: Seat) -> Text | None:
        match = self._table.match
        if not (match and self._table.can_undo_score) or self.proposal:
            return MOVED_ON
        outcome = DIALOGUES[match.setup.game].outcome(match.scored[-1])
        title = Text("Undo deal {number}?", number=len(match.scored))
        self._propose(seat, commands.UndoScore(), (title, outcome.title, outcome.brief), ask=True)
        return None

    def answer(self, seat: Seat, agrees: bool) -> Text | None:
        if not (proposal := self.proposal) or (agrees and not self.may_agree(seat)):
            return MOVED_ON
        self._proposal, self._proposals = None, self._proposals + 1
        self._station.redraw()
        if agrees:
            self._station.send(proposal.command)
        return None

    def may_agree(self, seat: Seat) -> bool:
        """One's own side may, only where the other has no phone."""
        proposal = self.proposal
        return proposal is not None and (proposal.by is not seat.team or self._is_alone(seat))

    def _is_alone(self, seat: Seat) -> bool:
        return self._seating.phones.keys().isdisjoint(seat.team.other.seats)

    def _propose(
        self,
        seat: Seat,
        command: commands.EnterScore | commands.UndoScore,
        lines: tuple[object, ...],
        ask: bool = False,
    ) -> None:
        """With `ask`, even a side that has the only phones is asked whether it is sure."""
        self._proposals += 1
        if self._is_alone(seat) and not ask:
            self._station.send(command)
        else:
            self._proposal = Proposal(command, seat.team, lines, self.stamp)
            self._station.redraw()

    def _result(self, order: tuple[Seat, ...], banker: Seat, points: int) -> Result | None:
        if isinstance(self._table.deal, ShengjiDeal):
            return Points(banker, points, banded=points > 0) if points in BANDS else None
        finish = Finish(tuple(dict.fromkeys((*order, *SEATS))))
        decided = len(set(order)) >= (2 if finish.double else 3)
        return finish if decided else None

    def _rules(self) -> list[tuple[Game, Rules]]:
        config = self._table.config
        draft = first_draft(config, self._table.match)
        offered = [(g, r) for g in Game for r in (config.usual_rules(g), *PRESETS[g].values())]
        return list(dict.fromkeys((*offered, (draft.game, draft.rules))))

    def _lengths(self) -> list[tuple[int | None, int | None]]:
        draft = first_draft(self._table.config, self._table.match)
        return list(dict.fromkeys((*LENGTHS, (draft.deals, draft.minutes))))
