"""What a press is for: a play, a pass, a turn asked back, or nothing new at all."""

from dataclasses import dataclass, field

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Bury, Pass, Play
from controller.rules.seats import SEATS, Seat
from controller.table import intake, notices, unprompted
from controller.table.amend import Amendment
from controller.table.desk import Desk
from controller.table.events import Button, Press
from controller.table.intake import Decided, Outcome, Reject, Wait
from controller.table.log import Step

# How long a press that comes before its cards waits for them.
EARLY_SECONDS = 1.5
# A press this soon after the seat's own move is the same press again, or one from habit.
REPEAT_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Asked:
    press: Press
    # Each zone's count of scans at the press.
    scans: tuple[int, ...]
    # The press answers "not sure": take the cards as the screen shows them.
    insist: bool = False


@dataclass(frozen=True, slots=True)
class EmptyHanded:
    """出牌 with no cards before the first lead, where the dialogue gives it a meaning."""

    seat: Seat | None


@dataclass(frozen=True, slots=True)
class TurnBack:
    entries: int


Meaning = Outcome | EmptyHanded | TurnBack | Amendment | None


@dataclass(slots=True)
class Recent:
    moved_at: dict[Seat, float] = field(default_factory=lambda: dict.fromkeys(SEATS, float("-inf")))
    play: Play | None = None
    pressed: bool = True

    def open_play(self, deal: Deal) -> int | None:
        """Where the last play is among the actions, while its trick is open and it is on top."""
        for index in reversed(range(deal.trick_starts[-1], len(deal.actions))):
            if isinstance(deal.actions[index], Play):
                return index if deal.actions[index] is self.play else None
        return None


class Interpreter:
    def __init__(self, desk: Desk, recent: Recent) -> None:
        self._desk, self._zones, self._recent = desk, desk.zones, recent

    def meaning(self, deal: Deal, asked: Asked, now: float, others_wait: bool) -> Meaning:
        meant = self._meaning(deal, asked, now, others_wait)
        for move in (step.move for step in meant.steps) if isinstance(meant, Decided) else ():
            # A zone that looks empty may hold a play that the last sweep came too early for.
            if isinstance(move, Pass) and move.implied and not self._looked(asked, move.seat, 2):
                return Wait(notices.reading(move.seat))
        return meant

    def _meaning(self, deal: Deal, asked: Asked, now: float, others_wait: bool) -> Meaning:
        press = asked.press
        if press.button is Button.PASS:
            return self._decline(deal, press)
        seat = self._panel_player(deal) if press.seat is None else press.seat
        laid = self._zones[seat]
        if deal.stage in (Stage.DEALING, Stage.BIDDING):
            return self._bid(deal, asked, seat)
        if deal.stage is Stage.BURYING and press.seat in (None, deal.turn):
            return self._bury(deal)
        if laid.settled and not laid.new:
            patient = now - press.at < EARLY_SECONDS and not others_wait
            return self._with_nothing_new(deal, asked, seat, patient)
        return self._spread_out(deal, seat) or self._play(deal, asked, seat)

    def _play(self, deal: Deal, asked: Asked, seat: Seat) -> Outcome:
        outcome = intake.play(deal, self._zones, seat, asked.press.at, asked.insist)
        # The cards may have changed just before the press. So look afresh before refusing them,
        # and before showing what may be a resting hand that has since been picked up.
        risky = isinstance(outcome, Reject) or intake.may_be_resting(deal, self._zones, seat)
        hasty = risky and not self._looked(asked, seat)
        return Wait(notices.reading(seat)) if hasty else outcome

    def _looked(self, asked: Asked, seat: Seat, times: int = 0) -> bool:
        """Whether the zone has been scanned often enough since the press to show its cards."""
        return self._zones.scans(seat) - asked.scans[seat] >= (times or self._zones.tuning.settle)

    def _spread_out(self, deal: Deal, seat: Seat) -> Amendment | None:
        """The player saw too few cards counted, spread them, and pressed again."""
        match, action = self._desk.match, self._recent.open_play(deal)
        if not match or action != len(deal.actions) - 1 or deal.actions[-1].seat is not seat:
            return None
        found = unprompted.late_cards(match, self._zones, len(deal.actions) - 1, expected=True)
        return found if isinstance(found, Amendment) else None

    def _with_nothing_new(self, deal: Deal, asked: Asked, seat: Seat, patient: bool) -> Meaning:
        press, laid = asked.press, self._zones[seat]
        skipped = self._entries_since_skipped(press.seat)
        moved = self._recent.moved_at
        last_moved = max(moved.values()) if press.seat is None else moved[press.seat]
        repeated = press.at - last_moved < REPEAT_SECONDS
        if not self._looked(asked, seat):
            return Wait(notices.reading(seat))
        if laid.undone or (laid.shown and seat in deal.waiting_for and not skipped):
            return self._play(deal, asked, seat)
        if patient or (skipped and not self._looked(asked, seat, self._zones.tuning.sure)):
            return Wait(notices.reading(seat))
        if skipped:
            return TurnBack(skipped)
        return None if repeated and seat not in deal.waiting_for else Reject(notices.no_cards(seat))

    def _entries_since_skipped(self, seat: Seat | None) -> int:
        """How many entries to undo to give a seat back the turn that was taken as a pass."""
        entries = self._desk.ledger.entries if self._desk.ledger else ()
        for back, entry in enumerate(reversed(entries[-3:]), 1):
            moves = [change.move for change in entry.changes if isinstance(change, Step)]
            passes = [move for move in moves if isinstance(move, Pass)]
            if any(move.implied and seat in (None, move.seat) for move in passes):
                return back
            if seat is None or len(passes) != len(entry.changes) or passes[-1].seat is seat:
                break
        return 0

    def _bid(self, deal: Deal, asked: Asked, seat: Seat) -> Meaning:
        laid = self._zones[seat]
        if not laid.offline and not (laid.settled and (laid.new or self._looked(asked, seat))):
            return Wait(notices.reading(seat))
        if deal.takes_bids and (laid.new or laid.undone):
            return self._play(deal, asked, seat)
        # A restart sets aside a bid that was laid but not yet pressed for.
        shown = self._play(deal, asked, seat) if deal.takes_bids and laid.shown else None
        return shown if isinstance(shown, Decided) else EmptyHanded(asked.press.seat)

    def _bury(self, deal: Deal) -> Outcome:
        """A kitty is squared up, so it is taken as read only if all of it is."""
        kitty = self._zones[deal.turn]
        if kitty.glimpsed or (kitty.new and not kitty.settled):
            return Wait(notices.reading(deal.turn))
        scanned = intake.lay_new(deal, deal.turn, kitty) if kitty.new else None
        return scanned if isinstance(scanned, Decided) else intake.decide(deal, deal.turn, Bury())

    def _decline(self, deal: Deal, press: Press) -> Outcome | None:
        seat = self._panel_passer(deal) if press.seat is None else press.seat
        if deal.stage is not Stage.PLAY or not deal.hands[seat].count:
            return None
        if seat is not deal.turn and self._just_passed(deal, seat, press.at):
            return None
        return intake.decline(deal, self._zones, seat, press.at)

    def _just_passed(self, deal: Deal, seat: Seat, at: float) -> bool:
        """A second 不出, or a belated one for a pass that was already taken as spoken."""
        trick = deal.trick_on_table
        mine = [index for index, action in enumerate(trick) if action.seat is seat]
        if (
            not mine
            or self._zones[deal.turn].new
            or at - self._recent.moved_at[seat] > REPEAT_SECONDS
        ):
            return False
        own, *since = trick[mine[-1] :]
        if isinstance(own, Pass) and own.implied:
            return sum(not (isinstance(later, Pass) and later.implied) for later in since) <= 1
        return isinstance(own, Pass) and all(isinstance(later, Pass) for later in since)

    def _panel_passer(self, deal: Deal) -> Seat:
        """The seat on turn, unless its cards show that it has played and forgot to press."""
        laid = self._zones[deal.turn]
        if laid.new and not deal.challengeable:
            played = intake.lay_new(deal, deal.turn, laid)
            resting = intake.may_be_resting(deal, self._zones, deal.turn)
            if isinstance(played, Decided) and played.deal.stage is Stage.PLAY and not resting:
                return played.deal.turn
        return deal.turn

    def _panel_player(self, deal: Deal) -> Seat:
        """The zone whose new cards came last."""
        expected, zones = (*deal.waiting_for, deal.turn)[0], self._zones
        fresh = [
            seat
            for seat in SEATS
            if (zones[seat].new or zones[seat].glimpsed)
            and (seat is expected or not intake.may_be_resting(deal, zones, seat))
        ]
        return max(fresh, key=lambda seat: zones[seat].since or float("inf"), default=expected)
