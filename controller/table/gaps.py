"""Replays a log that has lost some entries, so that a gap costs no result but its own."""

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
    """Guess the setup of a match whose first entry is lost, from its first deal.

    The guess has no players' names and no limits. It is None if no deal's start is left.
    """
    for start in (change for change in changes if isinstance(change, StartDeal)):
        game = Game.GUANDAN if isinstance(start.terms, GuandanTerms) else Game.SHENGJI
        return NewMatch(game, start.terms.rules, start.mode)
    return None


def replay_across_gaps(match: Match, changes: Sequence[Change]) -> Match:
    """Apply changes among which some entries are lost, skipping any change that no longer fits.

    A deal with a gap keeps its result and loses its moves. If it has no result, it is dropped.
    """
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
    """Return the match after a lost entry. `ends_deal` says that the next deal starts right after.

    The deal in play is marked as damaged, unless all that is lost is the result that its moves
    give.
    """
    current = match.deal_log
    if current and current.damaged:
        return match
    if current and ends_deal and (result := current.states()[-1].result):
        accepted = match.apply_unchecked([Accept(result)])
        assert isinstance(accepted, Match)
        return accepted
    start = current.start if current else StartDeal(match.standing.terms(Seat.SOUTH), match.mode)
    return replace(match, deal_log=DealLog(start, damaged=True))
