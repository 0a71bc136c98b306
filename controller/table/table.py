"""The table: scans and presses go in, decided moves go to the journal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.table.amend import step_of
from controller.table.desk import Desk
from controller.table.dialogue import by_hand, corrections, prompts
from controller.table.dialogue.dialog import Dialog, Next, Option, Swap
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.menu import end_dealing, menu
from controller.table.dialogue.stack import Stack
from controller.table.events import Button, Press, Scan
from controller.table.intake import WholeHand
from controller.table.log import Rewrite, Step
from controller.table.notices import Notice
from controller.table.presses import EmptyHanded
from controller.table.referee import NOTICE_SECONDS, Referee
from controller.words.text import Text

# A finger already on its way to 出牌 must not answer a question that has only just appeared.
GUARD_SECONDS = 0.8
HINT_SECONDS = 5.0
# A longer gap between ticks is a suspended laptop, not play.
LONGEST_TICK = 5.0


@dataclass(frozen=True, slots=True)
class HintAsked:
    seat: Seat
    # Whether the suggestion may name cards on the shared screen.
    openly: bool
    until: float


class Table:
    def __init__(self, desk: Desk, extras: Callable[[], Sequence[Option]] = tuple) -> None:
        self.desk, self._extras = desk, extras
        self._referee, self._stack = Referee(desk), Stack()
        self._now: float | None = None
        self._raised_for: object = self
        self._raised_at = float("-inf")
        self._told: tuple[Notice, float] | None = None
        self.hint: HintAsked | None = None
        # Rises whenever the screen may need drawing again.
        self.revision = 0
        self._raise()

    @property
    def dialog(self) -> Dialog | None:
        return self._stack.top

    @property
    def can_go_back(self) -> bool:
        return self._stack.opened > 0

    @property
    def notice(self) -> Notice | None:
        return self._referee.notice or (self._told[0] if self._told else None)

    @property
    def lamps(self) -> tuple[Seat, ...]:
        dialog, deal = self.dialog, self.desk.deal
        return dialog.voters if dialog else deal.waiting_for if deal else ()

    def tick(self, now: float) -> None:
        match = self.desk.match
        if self._now is not None and match and not match.over and (match.scored or match.sheet):
            self.desk.played += min(now - self._now, LONGEST_TICK)
        self._now = now
        self._raise()
        if self._told and now > self._told[1]:
            self._told = None
            self.revision += 1
        if self.hint and now > self.hint.until:
            self.hint = None
            self.revision += 1

    def scan(self, scan: Scan) -> None:
        changed = self.desk.zones.add(scan)
        self.revision += changed
        if changed or self._referee.busy or self.desk.customs.auto_commit:
            self._advance()

    def press(self, press: Press) -> None:
        self.revision += 1
        if press.held:
            self._hold(press)
        elif self.dialog and not self._walks_past(press):
            self._answer(press)
        elif self.desk.deal:
            self._press_in_deal(self.desk.deal, press)
        self._advance()

    def choose(self, key: str, only_point: bool = False) -> None:
        """A tap or click on one of the dialog's options."""
        if only_point and self.dialog:
            self._stack.follow(Swap(self.dialog.at(key)))
            self.revision += 1
        elif option := self._stack.option(key):
            self._act(option.act)

    def type_in(self, text: str) -> None:
        if self.dialog and (typed := self.dialog.typed):
            self._act(lambda: typed(text))

    def show(self, outcome: Next) -> None:
        """Open a dialog or give a notice on behalf of the program around the table."""
        self._act(lambda: outcome)

    def ask(self, dialog: Dialog) -> None:
        """Open a question that no press already on its way may answer."""
        self.show(dialog)
        self._raised_at = self._now or 0

    def lay(self, seat: Seat, cards: Cards) -> Text | None:
        """A seat names its cards in private, with no sensor. Says why if they are refused."""
        if self.dialog or not self.desk.deal:
            return Text("the table is waiting for an answer")
        refusal = by_hand.lay_by_hand(self.desk, seat, cards)
        self._referee.forget_presses()
        self._advance()
        return refusal

    def tell(self, notice: Notice) -> None:
        self._told = notice, (self._now or 0) + NOTICE_SECONDS
        self.revision += 1

    def _hold(self, press: Press) -> None:
        self._stack.close_opened()
        wants_menu = press.button is Button.HINT
        self._act(
            lambda: menu(self.desk, self._extras()) if wants_menu else corrections.undo(self.desk)
        )
        self._stack.holder = press.seat

    def _walks_past(self, press: Press) -> bool:
        """A button held too long by mistake must not turn the next player's 出牌 into a yes."""
        stack = self._stack
        if stack.opened != 1 or stack.holder is None or press.seat in (None, stack.holder):
            return False
        stack.close_opened()
        return self.dialog is None

    def _answer(self, press: Press) -> None:
        if press.at - self._raised_at < GUARD_SECONDS and press.button is not Button.HINT:
            return
        if option := self._stack.pressed(press):
            self._act(option.act)

    def _act(self, act: Callable[[], Next]) -> None:
        ledger, asking = (
            self.desk.ledger,
            self.dialog is not None and self.dialog.key == "whole_hand",
        )
        if notice := self._stack.follow(act()):
            self.tell(notice)
        if self.desk.ledger is not ledger and not asking:
            self._referee.forget_presses()
        self.revision += 1
        if not self._stack.opened:
            self._raise()
            self._raised_at = float("-inf")
            self._advance()

    def _press_in_deal(self, deal: Deal, press: Press) -> None:
        game = dialogue_of(self.desk)
        self._told = self.hint = None
        if press.button is Button.HINT:
            self._stack.follow(game.on_hint() or self._hint(deal, press))
        elif press.button is Button.PASS and (dialog := game.on_pass()):
            self._stack.follow(dialog)
        else:
            self._referee.press(press)

    def _hint(self, deal: Deal, press: Press) -> Notice | None:
        others = deal.other_readings()
        if others and press.seat in (None, others[0].seat):
            return self._read_as(deal, others[0])
        seat = (*deal.waiting_for, deal.turn)[0] if press.seat is None else press.seat
        own = press.seat is not None or self.desk.customs.panel_hints
        self.hint = HintAsked(seat, own and seat in deal.waiting_for, press.at + HINT_SECONDS)
        return None

    def _read_as(self, deal: Deal, play: Play) -> Notice | None:
        assert self.desk.match
        action = len(deal.actions) - 1
        step = Step(play, step_of(self.desk.match, action).marks)
        return self.desk.commit(Rewrite(self.desk.match.origins[action], (step,), automatic=True))

    def _advance(self) -> None:
        deal, notice = self.desk.deal, self._referee.notice
        self._raise()
        # Dealing goes on under the misdeal question, since handing a card on answers it.
        dealing = deal is not None and deal.stage is Stage.DEALING and not self.desk.unsaved
        if self._stack.opened or (self.dialog and not dealing):
            return
        question = self._referee.advance(self._now or 0)
        self.revision += notice != self._referee.notice
        self._raise()
        if question and (deal := self.desk.deal) and not self.dialog:
            self._ask(deal, question)

    def _ask(self, deal: Deal, question: WholeHand | EmptyHanded) -> None:
        if isinstance(question, WholeHand):
            self._stack.follow(prompts.whole_hand(self.desk, deal, question.seat))
            self._raised_at = self._now or 0
        elif deal.stage is Stage.DEALING:
            self._stack.follow(end_dealing(self.desk, deal))
        elif notice := self._stack.follow(dialogue_of(self.desk).on_empty_press(question.seat)):
            self.tell(notice)
        self.revision += 1
        self._raise()

    def _raise(self) -> None:
        """Put up whatever question the match now needs answered."""
        state = self.desk.unsaved or self.desk.ledger
        if state is self._raised_for:
            return
        self._raised_for, self.hint = state, None
        self._stack.reset(prompts.raised(self.desk, self._extras))
        self.revision += 1
        if self.dialog and self._now is not None:
            self._raised_at = self._now
