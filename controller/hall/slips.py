"""A table that has only phones. Its slip's code lets them score that table in that round."""

import zlib
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from controller.hall.hall import Hall, same
from controller.hall.wording import frame
from controller.rules.seats import SEATS, TEAMS, Team
from controller.rules.shengji.options import ShengjiRules
from controller.store.fields import TeamField
from controller.table.match import Match
from controller.tournament import fixtures
from controller.tournament.changes import By, Score
from controller.tournament.rounds import Round
from controller.tournament.sheet import PlayedDeal, final_sheet, sheet_of
from controller.views import event as views
from controller.views.result_form import MOVED_ON, Tapped, if_entered, if_undone, result_form
from controller.views.shared import header
from controller.words.speech import Wording
from controller.words.text import Joined, Text
from display.web.messages import Json

# A phone that has been silent for longer is in a pocket, and cannot be waited for.
AWAKE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Slip:
    round: int
    table: int
    # None until the phone has said which it is.
    side: Team | None = None


class SlipRequest(Tapped):
    do: Literal["result", "undo", "final", "agree", "refuse"]
    stamp: Annotated[str, Field(max_length=40)] = ""
    levels: tuple[int, int] = (2, 2)
    # On equal levels.
    winner: TeamField | None = None


@dataclass(frozen=True, slots=True)
class _Proposal:
    score: Score
    by: Team
    lines: tuple[object, ...]
    stamp: str
    # The other side has a phone of its own. Otherwise it is handed this one.
    has_other_phone: bool

    def waits_for_another(self, slip: Slip) -> bool:
        return self.has_other_phone and slip.side is self.by


def slip_url(hall: Hall, round_number: int, table: int) -> str:
    return f"{hall.url}/t#{round_number}.{table}.{hall.signature('slip', round_number, table)}"


class Slips:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._proposals: dict[int, _Proposal] = {}
        self._asked: dict[int, int] = {}
        self._seen: dict[Slip, float] = {}

    def slip_of(self, token: str) -> Slip | None:
        """From the code, and a side if that has been chosen."""
        number, table, signature, side, *_ = *token.split("."), "", "", ""
        if not (
            self._hall.newest
            and all(each.isdecimal() and len(each) < 6 for each in (number, table))
        ):
            return None
        if not same(signature, self._hall.signature("slip", int(number), int(table))):
            return None
        slip = Slip(int(number), int(table), {"0": TEAMS[0], "1": TEAMS[1]}.get(side))
        self._seen[slip] = self._hall.clock.steady()
        return slip

    def view(self, slip: Slip | None) -> Json:
        hall, played = self._hall, slip and self._round(slip)
        if not (slip and played):
            stale = Text("This slip is not for the round in play. Ask for a new one")
            return frame(hall) | {"notice": [hall.words(stale)]}
        event, meeting = hall.event, played.tables[slip.table]
        match = fixtures.match_of(event, played, slip.table)
        words, proposal = (
            Wording(hall.words.language, match.setup.players),
            self._proposal(slip, played),
        )
        by_deals = self._is_by_deals(slip, played)
        scoring = {
            "stamp": self._stamp(slip, played),
            "can_undo": by_deals and _can_undo(match),
            "proposal": proposal and self._shown(proposal, slip, words),
        }
        deal = words(Text("Deal {number}", number=len(match.scored) + 1))
        top = asdict(replace(header(match, match.deal, words), subtitle=deal))
        return frame(hall) | {
            "title": words(
                Joined((Text("Table {number}", number=slip.table), views.round_name(played)))
            ),
            "progress": "",
            "sides": [event.names(side) for side in meeting.sides],
            "levels": [(level, words(name)) for level, name in views.level_choices(event).items()],
            "now_at": meeting.sheet.levels,
            "needs_winner": self._needs_winner(played),
            "notice": list(map(words, self._notice(slip, played))),
            "is_open": not meeting.done,
            "score_only": True,
            "scene": {"header": top, "places": [{"name": words(seat)} for seat in SEATS]},
            "scoring": scoring | (result_form(match, words) if by_deals and match.deal else {}),
        }

    def act(self, slip: Slip, ask: SlipRequest) -> Text | None:
        played = self._round(slip)
        if not played or slip.side is None or ask.stamp != self._stamp(slip, played):
            return MOVED_ON
        if ask.do in ("agree", "refuse"):
            return self._answer(slip, played, ask.do == "agree")
        if self._proposal(slip, played):
            return MOVED_ON
        if ask.do == "final":
            return self._final(slip, played, ask)
        if not self._is_by_deals(slip, played):
            return MOVED_ON
        match = fixtures.match_of(self._hall.event, played, slip.table)
        return (
            self._undo(slip, played, match)
            if ask.do == "undo"
            else self._enter(slip, played, match, ask)
        )

    def _round(self, slip: Slip) -> Round | None:
        event = self._hall.event
        played = event.round
        is_current = played and played.number == slip.round and slip.table in played.tables
        return played if is_current and not event.ended else None

    def _is_by_deals(self, slip: Slip, played: Round) -> bool:
        return not played.tables[slip.table].closed and slip.table not in self._hall.event.devices

    def _stamp(self, slip: Slip, played: Round) -> str:
        """It changes with the table, so that a tap which is sent twice is taken once."""
        state = self._hall.event.origin, played.number, played.tables[slip.table]
        return f"{zlib.crc32(repr(state).encode()):x}.{self._asked.get(slip.table, 0)}"

    def _proposal(self, slip: Slip, played: Round) -> _Proposal | None:
        proposal = self._proposals.get(slip.table)
        return proposal if proposal and proposal.stamp == self._stamp(slip, played) else None

    def _shown(self, proposal: _Proposal, slip: Slip, words: Wording) -> Json:
        other = self._hall.event.names(proposal.score.place.sides[proposal.by.other])
        handing = (
            [] if proposal.has_other_phone else [Text("Hand the phone to {names}", names=other)]
        )
        mine = proposal.waits_for_another(slip)
        return {"lines": list(map(words, (*proposal.lines, *handing))), "mine": mine}

    def _needs_winner(self, played: Round) -> bool:
        rules = self._hall.event.setup.rules
        return played.knockout or (
            isinstance(rules, ShengjiRules) and rules.tie_goes_to == "bankers"
        )

    def _notice(self, slip: Slip, played: Round) -> tuple[object, ...]:
        event, meeting = self._hall.event, played.tables[slip.table]
        if not meeting.done and slip.table not in event.devices:
            return ()
        why = Text("The result is in") if meeting.done else Text("This table keeps its own score")
        return why, *_result_lines(self._hall, meeting.sides, views.levels_at(event, meeting))

    def _enter(self, slip: Slip, played: Round, match: Match, tapped: Tapped) -> Text | None:
        if not (match.deal and (result := tapped.result(match))):
            return MOVED_ON
        time_up = self._hall.event.is_time_up(played, self._hall.clock())
        after = fixtures.with_deal(match, PlayedDeal(result, time_up))
        score, lines = Score(played.place(slip.table), sheet_of(after)), if_entered(match, result)
        if after.over:
            levels = [views.level_name(self._hall.event, each) for each in score.sheet.levels]
            lines += _result_lines(self._hall, score.place.sides, levels)
        elif not self._has_other_phone(slip):
            return self._hall.current.commit(score, by=By.PHONE)
        return self._propose(slip, played, score, lines)

    def _undo(self, slip: Slip, played: Round, match: Match) -> Text | None:
        if not _can_undo(match):
            return MOVED_ON
        deals = played.tables[slip.table].sheet.deals[:-1]
        sheet = sheet_of(fixtures.match_of(self._hall.event, played, slip.table, deals))
        return self._propose(slip, played, Score(played.place(slip.table), sheet), if_undone(match))

    def _final(self, slip: Slip, played: Round, ask: SlipRequest) -> Text | None:
        event = self._hall.event
        if played.tables[slip.table].done:
            return MOVED_ON
        winner = ask.winner if self._needs_winner(played) else None
        sheet = final_sheet(ask.levels, winner, played.tables[slip.table].sheet.deals)
        score = Score(played.place(slip.table), sheet, closes=True)
        if isinstance(refusal := event.apply(score, 0), Text):
            return refusal
        levels = [views.level_name(event, each) for each in ask.levels]
        lines = (Text("Final levels"), *_result_lines(self._hall, score.place.sides, levels))
        if winner is not None and len(set(ask.levels)) == 1:
            lines += (Text("{team} win the match!", team=event.names(score.place.sides[winner])),)
        return self._propose(slip, played, score, lines)

    def _has_other_phone(self, slip: Slip) -> bool:
        assert slip.side is not None
        seen = self._seen.get(replace(slip, side=slip.side.other))
        return seen is not None and self._hall.clock.steady() - seen < AWAKE_SECONDS

    def _propose(
        self, slip: Slip, played: Round, score: Score, lines: tuple[object, ...]
    ) -> Text | None:
        assert slip.side is not None
        self._asked[slip.table] = self._asked.get(slip.table, 0) + 1
        stamp, has_other = self._stamp(slip, played), self._has_other_phone(slip)
        self._proposals[slip.table] = _Proposal(score, slip.side, lines, stamp, has_other)
        self._hall.announce(slip.table)
        return None

    def _answer(self, slip: Slip, played: Round, agrees: bool) -> Text | None:
        proposal = self._proposal(slip, played)
        if not proposal or (agrees and proposal.waits_for_another(slip)):
            return MOVED_ON
        if agrees and (refusal := self._hall.current.commit(proposal.score, by=By.PHONE)):
            return refusal
        self._asked[slip.table] += 1
        self._hall.announce(slip.table)
        return None


def _can_undo(match: Match) -> bool:
    """Only the organiser takes back a foul."""
    return bool(match.scored) and not match.scored[-1].result.by_foul


def _result_lines(
    hall: Hall, sides: tuple[tuple[int, ...], ...], levels: list[object]
) -> tuple[object, ...]:
    return tuple(
        Text("{names}: {level}", names=hall.event.names(side), level=level)
        for side, level in zip(sides, levels, strict=True)
    )
