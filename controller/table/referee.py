"""Takes presses in the order made, holding each until the zones can answer it."""

from collections import deque
from dataclasses import dataclass

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Pass, Play
from controller.rules.seats import SEATS, Seat
from controller.table import dealing, intake, notices, unprompted
from controller.table.amend import Amendment
from controller.table.desk import Cue, Desk
from controller.table.events import DEALING_ZONE, Mark, Press
from controller.table.intake import Decided, Reject, Wait, WholeHand
from controller.table.log import Rewrite, Undo
from controller.table.match import Match
from controller.table.notices import Notice, Topic
from controller.table.presses import Asked, EmptyHanded, Interpreter, Recent, TurnBack
from controller.table.reading import Aside, marks

# How long a press waits for cards to settle, and for a device to return or a refusal to be mended.
SETTLE_SECONDS = 8.0
PATIENCE_SECONDS = 30.0
NOTICE_SECONDS = 6.0
FLICKER_SECONDS = 0.5
# A card that appears this soon after a play was part of it.
LATE_SECONDS = 2.0
MOST_LATE_CARDS = 3
MOST_WAITING = 8

Question = WholeHand | EmptyHanded


@dataclass(slots=True)
class _Pending:
    asked: Asked
    waiting: tuple[Notice, float] | None = None
    # Once refused: whose cards, and which.
    refused: tuple[Seat, frozenset[Mark]] | None = None


class Referee:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._zones = desk, desk.zones
        self._recent = Recent()
        self._interpreter = Interpreter(desk, self._recent)
        self._queue: deque[_Pending] = deque()
        self._now = self._told_at = 0.0
        # Why the last press, or the cards on turn, have not been taken.
        self.notice: Notice | None = None
        self._unpressed_notice = False

    @property
    def busy(self) -> bool:
        return bool(self._queue or self.notice)

    def press(self, press: Press) -> None:
        insist = self.notice is not None and self.notice.topic is Topic.UNSURE
        self._queue = deque(pending for pending in self._queue if pending.refused is None)
        self._tell(None)
        if len(self._queue) < MOST_WAITING:
            scans = tuple(self._zones.scans(seat) for seat in SEATS)
            self._queue.append(_Pending(Asked(press, scans, insist)))

    def forget_presses(self) -> None:
        self._queue.clear()
        self._tell(None)

    def advance(self, now: float) -> Question | None:
        """Commit all that can be. A question about a whole hand leaves its press waiting."""
        desk, self._now = self._desk, now
        if not self._queue and now - self._told_at > NOTICE_SECONDS:
            self._tell(None)
        while desk.match and (deal := desk.deal) and deal.stage not in (Stage.SCORING, Stage.OVER):
            ledger, waiting = desk.ledger, len(self._queue)
            if deal.stage is Stage.DEALING:
                self._take_draw(desk.match)
            else:
                self._take_late_cards(desk.match, deal)
            if desk.ledger is ledger and self._queue and (question := self._answer(deal)):
                return question
            if desk.ledger is ledger and all(pending.refused for pending in self._queue):
                self._take_sure_play(deal)
            if desk.unsaved or (desk.ledger is ledger and len(self._queue) == waiting):
                return None
        self.forget_presses()
        return None

    def _tell(self, notice: Notice | None, unpressed: bool = False) -> None:
        self.notice, self._told_at, self._unpressed_notice = notice, self._now, unpressed

    def _take_draw(self, match: Match) -> None:
        for zone in (DEALING_ZONE,) if self._desk.customs.dealing_pad else SEATS:
            if self._zones[zone].new and (step := dealing.next_draw(match, zone, self._zones)):
                if refusal := self._desk.commit(step):
                    self._tell(refusal)
                    self._zones.set_aside(step.marks, Aside.SHOWN)
                return

    def _take_late_cards(self, match: Match, deal: Deal) -> None:
        if deal.stage is Stage.TAKE_BACK and (lead := unprompted.larger_lead(match, self._zones)):
            self._rewrite(lead)
            return
        if not (last := self._recent.play):
            return
        laid = self._zones[last.seat]
        if not laid.new or laid.latest > self._recent.moved_at[last.seat] + LATE_SECONDS:
            return
        action = self._recent.open_play(deal)
        if action is None or intake.may_be_resting(deal, self._zones, last.seat):
            return
        found = unprompted.late_cards(match, self._zones, action)
        if isinstance(found, Amendment):
            self._rewrite(found.rewrite)
        elif found and not self._recent.pressed and len(laid.new) <= MOST_LATE_CARDS:
            # The table was too quick: the player had not finished laying.
            self._rewrite(Rewrite(match.origins[action], (), automatic=True))

    def _rewrite(self, rewrite: Rewrite) -> None:
        self._desk.commit(Rewrite(rewrite.keep, rewrite.steps, automatic=True))
        first = rewrite.steps[0].move if rewrite.steps else None
        self._recent.play = first if isinstance(first, Play) else None
        self._tell(None)

    def _take_sure_play(self, deal: Deal) -> None:
        outcome = unprompted.sure_play(deal, self._zones, self._now, self._desk.customs.auto_commit)
        if isinstance(outcome, Decided):
            self._queue.clear()
            self._commit(outcome, pressed=False)
        elif outcome and not self._look_again(outcome):
            self._tell(outcome.notice, unpressed=True)
        elif self._unpressed_notice and self._zones[deal.turn].sure:
            self._tell(None)

    def _look_again(self, refusal: Reject) -> bool:
        match, seat = self._desk.match, refusal.notice.seats[0]
        found = match and unprompted.look_again(match, self._zones, seat, refusal.outnumbers)
        if found:
            self._rewrite(found.rewrite)
        return bool(found)

    def _commit(self, decided: Decided, pressed: bool = True) -> None:
        self._desk.commit_steps(decided.steps)
        self._tell(None)
        for move in (step.move for step in decided.steps):
            if isinstance(move, Play | Pass):
                self._recent.moved_at[move.seat] = self._now
            if isinstance(move, Play):
                self._recent.play, self._recent.pressed = move, pressed

    def _answer(self, deal: Deal) -> Question | None:
        pending = self._queue[0]
        if self._taken_back(pending):
            self._drop()
            return None
        meaning = self._interpreter.meaning(deal, pending.asked, self._now, len(self._queue) > 1)
        match meaning:
            case WholeHand():
                return meaning
            case Wait(notice):
                self._wait(pending, notice)
            case Reject(notice):
                if not self._look_again(meaning):
                    self._refuse(pending, notice)
            case _:
                self._drop()
                self._carry_out(meaning, pending.asked.press)
        return meaning if isinstance(meaning, EmptyHanded) else None

    def _carry_out(
        self, meaning: Decided | TurnBack | Amendment | EmptyHanded | None, press: Press
    ) -> None:
        match meaning:
            case Decided(steps):
                self._commit(meaning)
                last = steps[-1].move
                if isinstance(last, Pass) and self._zones[last.seat].latest <= press.at:
                    # Whatever lies before a seat that passes is its hand at rest.
                    self._zones.set_all_aside(last.seat)
            case TurnBack(entries):
                self._desk.commit(Undo(entries))
            case Amendment(rewrite):
                self._rewrite(rewrite)

    def _drop(self) -> None:
        self._queue.popleft()
        self._tell(None)

    def _wait(self, pending: _Pending, notice: Notice) -> None:
        if pending.waiting is None or pending.waiting[0] != notice:
            pending.waiting = notice, self._now
        offline, waited = notice.topic is Topic.OFFLINE, self._now - pending.waiting[1]
        # One blurred frame must not make a refusal flicker.
        given_up = self.notice is not None and self.notice.topic is Topic.UNREADABLE
        if not pending.refused or (waited > FLICKER_SECONDS and not given_up):
            self._tell(notice)
        if waited > (PATIENCE_SECONDS if offline else SETTLE_SECONDS):
            self._refuse(pending, notice if offline else notices.unreadable(notice.seats[0]))

    def _refuse(self, pending: _Pending, notice: Notice) -> None:
        """The press stays, so that spreading the cards is enough, unless others wait behind it."""
        if pending.refused is None:
            self._desk.cues.append(Cue.REFUSED)
        seat = notice.seats[0]
        seen = frozenset(marks(self._zones[seat].new))
        pending.refused, pending.waiting = (seat, seen), None
        self._tell(notice)
        if len(self._queue) > 1 or not (seen or notice.topic is Topic.NO_CARDS or notice.seats[1:]):
            self._queue.popleft()

    def _taken_back(self, pending: _Pending) -> bool:
        if pending.refused is None:
            return False
        patience = PATIENCE_SECONDS if pending.refused[1] else NOTICE_SECONDS
        stale = self._now - pending.asked.press.at > patience
        return stale or not self._zones.still_lying(*pending.refused)
