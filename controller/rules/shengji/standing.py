"""Shengji from deal to deal: gaining levels (升级), and who banks (坐庄)."""

from dataclasses import dataclass, replace
from typing import Self

from controller.rules.cards import Rank
from controller.rules.results import Points, Result
from controller.rules.seats import Seat, Team, put
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.options import TAKEOVER, ShengjiRules
from controller.rules.standing import BaseStanding

_AFTER_KING_LOST = {"restart_at_2": Rank.TWO, "start_at_ace": Rank.ACE}


def levels_won(points: int, rules: ShengjiRules) -> int:
    """Return the levels that the bankers gain below 80 points, or the attackers from 80 up.

    The bankers gain 3 if the attackers took nothing (大光), and 2 below 40 points (小光).
    """
    if points >= TAKEOVER:
        return min(
            (points - TAKEOVER) // rules.level_step + rules.takeover_gain, rules.largest_gain
        )
    return 3 if points <= 0 else 2 if points < TAKEOVER // 2 else 1


@dataclass(frozen=True, slots=True, kw_only=True)
class ShengjiStanding(BaseStanding):
    """The score of a Shengji match between deals."""

    rules: ShengjiRules
    # The next deal's banker, or None before the first deal.
    banker: Seat | None = None

    @property
    def time_limit(self) -> int | None:
        return None

    @property
    def tie_winner(self) -> Team | None:
        is_bankers = self.rules.tie_goes_to == "bankers" and self.banker is not None
        return self.playing.team if is_bankers else None

    @property
    def playing(self) -> Seat:
        """A seat of the team whose level is played next."""
        return self.banker or Seat.SOUTH

    def terms(self, drawn: Seat) -> ShengjiTerms:
        """Return the next deal's terms. `drawn` is a random seat, which starts a first deal."""
        seat = drawn if self.banker is None else self.banker
        bid_for = self.banker is None and self.rules.trump_choice == "bidding"
        return ShengjiTerms(self.rules, self.levels[seat.team], seat, None if bid_for else seat)

    def reset(self, levels: tuple[Rank, ...], seat: Seat) -> Self:
        """Return the standing with the levels that a referee set, and `seat` banking next."""
        return replace(self, levels=levels, banker=seat, winner=None)

    def after(self, result: Result) -> Self:
        """Return the standing after a deal: new levels and banker, or the match's winner."""
        assert isinstance(result, Points)
        bankers, held = result.banker.team, result.total < TAKEOVER
        at = self.levels[bankers]
        skips_ace = self.rules.skip_ace and at is Rank.KING and result.total < TAKEOVER // 2
        if held and (at is Rank.ACE or skips_ace):
            return replace(self, winner=bankers)
        team = bankers if held else bankers.other
        level = self._promote(self.levels[team], levels_won(result.total, self.rules), held)
        if not held and at is Rank.KING:
            level = _AFTER_KING_LOST.get(self.rules.after_king_lost, level)
        banker = result.banker.partner if held else result.banker.next
        levels = put(self.levels, team, level)
        if result.hooked and self.can_be_hooked(result):
            levels = put(levels, bankers, Rank.TWO)
        return replace(self, levels=levels, banker=banker)

    def can_be_hooked(self, result: Points) -> bool:
        """Say whether losing the last trick to a jack would send the bankers back to 2 (勾到底)."""
        at_jack = self.levels[result.banker.team] is Rank.JACK
        return self.rules.jack_hook and at_jack and result.total >= TAKEOVER

    def _promote(self, level: Rank, gain: int, as_bankers: bool) -> Rank:
        """Return the level after a gain, which stops at A and at `must_play` levels (必打)."""
        stops = (stop for stop in self.rules.must_play if stop >= level + as_bankers)
        return Rank(min(level + gain, Rank.ACE, *stops))
