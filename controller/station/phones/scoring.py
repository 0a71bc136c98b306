"""Keeping a match's score from phones: its start, each result, and undo."""

from dataclasses import dataclass, replace

from controller.rules.deal import Stage
from controller.rules.games import PRESETS, Game, Rules
from controller.rules.seats import Seat, Team
from controller.station.phones.seating import Seating
from controller.station.station import Station
from controller.table import commands
from controller.table.dialogue.new_match import DEALS, MINUTES, first_draft, rules_name
from controller.table.log import MOST_DEALS, MOST_MINUTES
from controller.views.result_form import MOVED_ON, Tapped, if_entered, if_undone, result_form
from controller.words.names import COMPASS, GAMES
from controller.words.text import Joined, Text
from display.web.messages import Json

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
        words, proposal = self._station.words, self.proposal
        view: Json = {
            "stamp": self.stamp,
            "can_start": self.can_start,
            "can_undo": self._table.can_undo_score,
            "proposal": proposal
            and {"lines": list(map(words, proposal.lines)), "mine": not self.may_agree(seat)},
        }
        match = self._table.match
        return view | (result_form(match, words) if match and self.is_score_only else {})

    def form(self) -> Json:
        words, draft = self._station.words, first_draft(self._table.config, self._table.match)
        rules = self._rules()
        return {
            "rules": [words(Joined((GAMES[game], rules_name(game, each)))) for game, each in rules],
            "chosen_rules": rules.index((draft.game, draft.rules)),
            "deals": (words(DEALS), draft.deals, MOST_DEALS),
            "minutes": (words(MINUTES), draft.minutes, MOST_MINUTES),
            "seats": list(map(words, COMPASS)),
            "players": draft.players,
            "roster": self._table.config.roster()[:MOST_SUGGESTED],
        }

    def start(
        self, seat: Seat, typed: tuple[str, ...], rules: int, deals: int | None, minutes: int | None
    ) -> Text | None:
        """`rules` is a place in the list of `form`."""
        config = self._table.config
        if not self.can_start or rules >= len(self._rules()):
            return MOVED_ON
        if (deals or 0) > MOST_DEALS or (minutes or 0) > MOST_MINUTES:
            return Text(
                "At most {deals} deals and {minutes} minutes",
                deals=MOST_DEALS,
                minutes=MOST_MINUTES,
            )
        players: list[str] = []
        for name in (config.add_player(each) if each.strip() else "" for each in typed):
            if isinstance(name, Text):
                return name
            if name and name in players:
                return Text("{name} cannot sit in two seats", name=name)
            players.append(name)
        game, chosen = self._rules()[rules]
        draft = replace(first_draft(config, self._table.match), game=game, rules=chosen)
        self._seating.for_next_match.add(seat)
        setup = replace(draft, players=tuple(players), deals=deals or None, minutes=minutes or None)
        self._station.send(commands.StartMatch(setup))
        return None

    def enter(self, seat: Seat, tapped: Tapped) -> Text | None:
        match = self._table.match
        result = match and tapped.result(match)
        if not (result and match and self.is_score_only) or self.proposal:
            return MOVED_ON
        self._propose(seat, commands.EnterScore(result), if_entered(match, result))
        return None

    def undo(self, seat: Seat) -> Text | None:
        match = self._table.match
        if not (match and self._table.can_undo_score) or self.proposal:
            return MOVED_ON
        self._propose(seat, commands.UndoScore(), if_undone(match), ask=True)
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

    def _rules(self) -> list[tuple[Game, Rules]]:
        config = self._table.config
        draft = first_draft(config, self._table.match)
        offered = [(g, r) for g in Game for r in (config.usual_rules(g), *PRESETS[g].values())]
        return list(dict.fromkeys((*offered, (draft.game, draft.rules))))
