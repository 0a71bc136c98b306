"""Replays a log of which some entries are lost, so that a gap costs no result but its own."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table.log import Accept, Change, LostEntry, NewMatch, Rewrite, StartDeal
from controller.table.match import DealLog, Match
from controller.tracker.steps import Step


def guessed_setup(changes: Iterable[Change]) -> NewMatch | None:
    """From the first deal, for a match whose own entry is lost. It has no names or limits."""
    for start in (change for change in changes if isinstance(change, StartDeal)):
        game = Game.GUANDAN if isinstance(start.terms, GuandanTerms) else Game.SHENGJI
        return NewMatch(game, start.terms.rules, start.mode)
    return None


def replay_across_gaps(match: Match, changes: Sequence[Change]) -> Match:
    """A deal with a gap keeps its result and loses its moves. One with no result is dropped."""
    for change, following in zip_longest(changes, changes[1:]):
        current = match.deal_log
        if isinstance(change, LostEntry):
            match = _past_gap(
                match, ends_deal=isinstance(following, StartDeal) and not change.only_moves
            )
        elif not (isinstance(change, Step | Rewrite) and current and current.damaged):
            after = match.apply_unchecked([change])
            match = match if isinstance(after, Refusal) else after
    if match.deal_log is None or match.deal_log.damaged:
        return replace(match, deal_log=None, states=())
    return replace(match, states=match.deal_log.states())


def _past_gap(match: Match, ends_deal: bool) -> Match:
    current = match.deal_log
    if current and current.damaged:
        return match
    # Between a deal's last move and the next deal, what is lost is the result that the moves give.
    if current and ends_deal and (result := current.states()[-1].result):
        accepted = match.apply_unchecked([Accept(result)])
        assert isinstance(accepted, Match)
        return accepted
    start = current.start if current else StartDeal(match.standing.terms(Seat.SOUTH), match.mode)
    return replace(match, deal_log=DealLog(start, damaged=True))
