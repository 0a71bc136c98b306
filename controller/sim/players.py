"""Four simulated players who play one deal with real cards, and now and then slip up."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from controller.rules.deal import Stage
from controller.rules.moves import (
    Bury,
    CloseBidding,
    Move,
    NameTrump,
    Pass,
    PayTribute,
    Play,
    ReturnTribute,
)
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.fingers import Fingers, shows
from controller.sim.repairs import PATIENCE_SECONDS, LostTrackError, Repairs
from controller.sim.rig import Rig
from controller.sim.surface import Piece, pieces_for
from controller.sim.truth import Bot, Truth
from hardware.events import ButtonName

UNPLUGGED_SECONDS = 5.0
THINKING_SECONDS = (0.4, 1.2)


class NobodyBidError(Exception):
    """The cards must be dealt again."""


class Players:
    def __init__(self, rig: Rig, bot: Bot, chance: Random) -> None:
        self._rig, self._surface, self._rates = rig, rig.surface, rig.build.rates
        self._bot, self._chance = bot, chance
        self.fingers = Fingers(rig)
        self.repairs = Repairs(rig, self.fingers)
        self.mishaps: Counter[str] = Counter()
        # Whether each seat's cards on the table will still be there at its next play.
        self._leaves = [False] * 4

    def plan_accidents(self, seconds: float) -> None:
        """Perhaps pull a cable or the plug, at some moment of the next `seconds`."""
        if self._happens("unplugged"):
            self._rig.plan(
                self._chance.uniform(0, seconds), lambda: self._surface.unplug(UNPLUGGED_SECONDS)
            )
        if self._happens("restart"):
            self._rig.plan(self._chance.uniform(0, seconds), self._rig.restart)

    def play(self, truth: Truth) -> bool:
        """Play the deal to its end. False if the table was left behind on the way."""
        self.repairs.ignoring_it = False
        self._surface.held = lambda seat: truth.hands[seat]
        try:
            self._show_jokers(truth)
            while truth.deal.stage is not Stage.OVER:
                self._act(truth)
        except LostTrackError:
            self._surface.clear()
            self._play_on_alone(truth)
            return False
        return True

    def _happens(self, mishap: str) -> bool:
        happens: bool = self._chance.random() < getattr(self._rates, mishap)
        self.mishaps[mishap] += happens
        return happens

    def _think(self) -> None:
        self._rig.wait(self._chance.uniform(*THINKING_SECONDS))

    def _press(self, seat: Seat, name: ButtonName) -> None:
        self.fingers.press(seat, name)
        if self._happens("double_press"):
            self._rig.wait(self._chance.uniform(0.03, 0.2))
            self._rig.push(seat, name)

    def _play_on_alone(self, truth: Truth) -> None:
        while (deal := truth.deal).stage is not Stage.OVER:
            if deal.stage is Stage.BIDDING:
                assert isinstance(deal, ShengjiDeal)
                truth.advance(CloseBidding() if deal.bid else NameTrump(None, deal.turn))
            else:
                truth.advance(self._choose(truth, deal.waiting_for[0]))

    def _choose(self, truth: Truth, seat: Seat) -> Move:
        deal = truth.deal
        if isinstance(deal, ShengjiDeal) and deal.failed_throw:
            return Play(
                seat, deal.forced_parts(seat, deal.failed_throw)[0], attempted=deal.failed_throw
            )
        move = self._bot(truth.view(seat))
        assert move is not None
        return move

    def _act(self, truth: Truth) -> None:
        deal = truth.deal
        if deal.stage is Stage.BIDDING:
            self._bid(truth)
            return
        seat = deal.waiting_for[0]
        move = self._choose(truth, seat)
        if isinstance(move, Play | Pass):
            self._turn(truth, seat, move)
            return
        if isinstance(move, NameTrump):
            self.fingers.answer(seat, move.suit or "none")
        elif isinstance(move, Bury):
            truth.give_up(seat, truth.pieces(seat, move))
            self._press(seat, "play")
        else:
            self._show(seat, truth.pieces(seat, move))
        truth.advance(move)
        if isinstance(move, PayTribute | ReturnTribute):
            self.repairs.see_tribute(truth.deal, seat, move.card)
        self._check(truth)
        self._surface.clear()
        self._think()

    def _show(self, seat: Seat, pieces: Sequence[Piece]) -> None:
        self._think()
        self._surface.lay(seat, pieces)
        self._think()
        self._press(seat, "play")

    def _wait_for_reading(self) -> None:
        self._rig.wait_for(lambda: self._rig.scene.prompt.topic not in ("reading", "offline"), 20)

    def _check(self, truth: Truth) -> None:
        self.repairs.bring_in_step(truth.deal)

    def _show_jokers(self, truth: Truth) -> None:
        """抗贡, where the table cannot know of it."""
        for _ in range(4):
            prompt = self._rig.scene.prompt
            if truth.deal.stage is not Stage.PLAY or prompt.topic != "tribute":
                break
            jokers = [
                (SEATS[s], [p for p in truth.hands[s] if p.card == "BJ"]) for s in prompt.seats
            ]
            seat, pieces = max(jokers, key=lambda shown: len(shown[1]))
            self._show(seat, pieces)
            self._wait_for_reading()
            self._surface.clear()
        self._check(truth)

    def _bid(self, truth: Truth) -> None:
        first = self._chance.choice(SEATS)
        for seat in (first, *first.others) * 2:
            if bid := self._bot(truth.view(seat)):
                pieces = truth.pieces(seat, bid)
                self._show(seat, pieces)
                truth.advance(bid)
                self._see_bid(truth, seat, pieces)
        deal = truth.deal
        assert isinstance(deal, ShengjiDeal)
        self._think()
        if deal.bid and deal.banker is not None:
            self._press(deal.banker, "play")
            truth.advance(CloseBidding())
        elif deal.terms.rules.no_bid == "turn_kitty":
            suit = truth.kitty[0].card.suit
            self.fingers.press(first, "pass")
            self.fingers.choose(first, suit or "none")
            truth.advance(NameTrump(suit, self._banker_shown()))
        else:
            self.fingers.press(first, "pass")
            self.fingers.choose(first, "yes")
            raise NobodyBidError
        if not self.repairs.watch(truth.deal) and self._rig.scene.prompt.topic == "bidding":
            self.repairs.interventions["press"] += 1
            self.fingers.press(truth.deal.turn, "play")
        self._check(truth)

    def _banker_shown(self) -> Seat:
        return next((seat for seat in SEATS if self._rig.scene.places[seat].title), Seat.SOUTH)

    def _see_bid(self, truth: Truth, seat: Seat, pieces: Sequence[Piece]) -> None:
        rig, cards = self._rig, tuple(piece.card for piece in pieces)
        taken = rig.wait_for(
            lambda: shows(rig.scene.places[seat].cards, cards), 2 * PATIENCE_SECONDS
        )
        self._surface.lift(seat)
        if not taken:
            self.repairs.interventions["pick"] += 1
            self.fingers.back_out(seat)
            self.fingers.from_menu(seat, "bid", str(seat.value), "".join(cards))
        rig.wait(1.0)

    def _turn(self, truth: Truth, seat: Seat, move: Play | Pass) -> None:
        rig, deal = self._rig, truth.deal
        if deal.stage is Stage.TAKE_BACK:
            self._take_back(truth, seat, move)
            return
        self._think()
        self.repairs.glance(deal)
        resting = self._happens("rested")
        if resting:
            self._surface.lay(seat, truth.hands[seat], face_down=True)
            rig.wait(self._chance.uniform(1, 3))
        if isinstance(move, Pass):
            looks = not self._happens("pass_forgotten")
            if looks:
                self._press(seat, "pass")
            truth.advance(move)
        else:
            if resting:
                self._surface.lift(seat, truth.hands[seat])
            if self._happens("foul"):
                self._foul(truth, seat)
            looks = self._lay(truth, seat, move)
        if resting and isinstance(move, Pass):
            hand = list(truth.hands[seat])
            rig.plan(self._chance.uniform(0.5, 2), lambda: self._pick_up(truth, seat, hand))
        self._after_turn(truth, seat, looks)

    def _pick_up(self, truth: Truth, seat: Seat, hand: list[Piece]) -> None:
        self._surface.lift(seat, [piece for piece in hand if piece in truth.hands[seat]])

    def _after_turn(self, truth: Truth, seat: Seat, looks: bool) -> None:
        deal = truth.deal
        if deal.stage is Stage.TAKE_BACK:
            self._challenge(truth)
        sweeps = deal.stage is Stage.PLAY and not deal.trick
        if looks or deal.stage is not Stage.PLAY or (sweeps and deal.follows_need_no_press):
            self._check(truth)
        for each in SEATS if sweeps else ():
            if not self._leaves[each]:
                self._surface.lift(
                    each, [p for p in self._surface.lying[each] if p not in truth.hands[each]]
                )

    def _lay(self, truth: Truth, seat: Seat, play: Play) -> bool:
        """Lay a play and perhaps press. Says whether the player then looks at the screen."""
        rig, surface, deal = self._rig, self._surface, truth.deal
        pieces = truth.pieces(seat, play)
        going = [p for p in surface.lying[seat] if p in truth.hands[seat] or not self._leaves[seat]]
        if going:
            surface.lift(seat, going)
            rig.wait(0.2)
        self._leaves[seat] = self._happens("leftover")
        hidden = (
            [self._chance.choice(pieces)] if len(pieces) > 1 and self._happens("hidden") else []
        )
        surface.lay(seat, pieces, hidden)
        rig.wait(self._chance.uniform(0.1, 0.8))
        declares = play.reading is not None and play != deal.lay(seat, play.cards)
        needs_press = not (deal.follows_need_no_press and deal.trick)
        presses = needs_press and (declares or not self._happens("play_forgotten"))
        if presses:
            self._press(seat, "play")
        truth.advance(play)
        if truth.deal.stage is not Stage.TAKE_BACK:
            truth.give_up(seat, pieces)
        if self._chance.random() < 0.5 and (hidden or not surface.tuning.reads_backs):
            self._count(truth, seat, len(pieces), presses)
        if declares:
            self._check(truth)
            self.fingers.declare(seat, play.reading)
        return presses

    def _count(self, truth: Truth, seat: Seat, laid: int, pressed: bool) -> None:
        """The player happens to compare the count on the screen with the cards."""
        rig = self._rig

        def shown() -> int:
            place = rig.scene.places[seat]
            return place.laid or len(place.cards)

        if rig.wait_for(lambda: shown() == laid and rig.scene.prompt.topic != "reading", 1.2):
            return
        self.repairs.interventions["spread"] += 1
        self._surface.spread(seat)
        if pressed and not rig.wait_for(
            lambda: not rig.scene.places[seat].laid and shown() == laid, 1.5
        ):
            self.fingers.press(seat, "play")

    def _challenge(self, truth: Truth) -> None:
        rig, deal = self._rig, truth.deal
        assert isinstance(deal, ShengjiDeal)
        rig.wait_for(
            lambda: rig.scene.prompt.topic == "follow" or self.repairs.in_step(deal),
            2 * PATIENCE_SECONDS,
        )
        if not self.repairs.in_step(deal):
            self._press(self._chance.choice(deal.turn.others), "pass")

    def _take_back(self, truth: Truth, seat: Seat, move: Play | Pass) -> None:
        assert isinstance(move, Play)
        thrown = [piece for piece in self._surface.lying[seat] if piece in truth.hands[seat]]
        kept = pieces_for(move.cards, thrown)
        self._think()
        self._surface.spread(seat)
        self._surface.lift(seat, [piece for piece in thrown if piece not in kept])
        self._think()
        self._press(seat, "play")
        truth.advance(move)
        truth.give_up(seat, kept)
        self._check(truth)

    def _foul(self, truth: Truth, on_turn: Seat) -> None:
        """Somebody plays out of turn or illegally, is told so by the others, and takes it back."""
        rig, chance, deal = self._rig, self._chance, truth.deal
        seat = chance.choice([on_turn, chance.choice([s for s in SEATS if truth.hands[s]])])
        free = [piece for piece in truth.hands[seat] if piece not in self._surface.lying[seat]]
        size = (
            len(deal.to_beat.cards)
            if deal.to_beat and chance.random() < 0.7
            else chance.randint(1, 3)
        )
        pieces = chance.sample(free, min(size, len(free)))
        cards = tuple(piece.card for piece in pieces)
        if (
            not cards
            or truth.is_legal(deal.lay(seat, cards))
            or shows(rig.scene.places[seat].cards, cards)
        ):
            self.mishaps["foul"] -= 1
            return
        shown = rig.scene.places[seat].cards
        self._surface.lay(seat, pieces)
        self._think()
        self.fingers.press(seat, "play")
        rig.wait(1.5)
        self._wait_for_reading()
        self._surface.lift(seat, pieces)
        now = rig.scene.places[seat].cards
        if now != shown and (shows(now, cards) or len(now) == len(shown) + len(cards)):
            skipped = seat is not on_turn and deal.may_pass and not rig.scene.panel
            if skipped:
                self.fingers.press(on_turn, "play")
            if not (
                skipped and rig.wait_for(lambda: not shows(rig.scene.places[seat].cards, cards), 3)
            ):
                self.fingers.undo(seat)
        rig.wait(1.0)
