"""One deal of Guandan, from tribute to the finishing order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from controller.rules import refusals
from controller.rules.cards import BIG_JOKER, COPIES, Card, Cards, Rank, minus
from controller.rules.deal import Deal, Stage
from controller.rules.guandan import tribute
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.readings import (
    LARGEST_PLAY,
    beats,
    completions,
    is_wild,
    legal_readings,
    power,
    readings,
)
from controller.rules.guandan.tribute import Payment
from controller.rules.hands import Hand
from controller.rules.moves import (
    ChooseLeader,
    Claim,
    GoOut,
    Move,
    NewTrick,
    Pass,
    PayTribute,
    Play,
    Reading,
    Resist,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.refusals import Foul, Refusal
from controller.rules.results import Finish
from controller.rules.seats import Seat, Team, put

# 报牌: a hand's count is shown and called once it is down to this many cards.
PUBLIC_COUNT = 10


@dataclass(frozen=True, slots=True)
class GuandanTerms:
    """What is fixed before a Guandan deal's cards are dealt."""

    rules: GuandanRules
    level: Rank
    first_draw: Seat
    # The last deal's finish, which decides the tribute. None if no tribute is owed.
    previous: Finish | None = None

    def open(self, mode: TrackingMode) -> "GuandanDeal":
        """Return the deal at its start."""
        by_place = self.rules.double_tribute == "by_place"
        owed = tribute.payments_owed(self.previous, by_place) if self.previous else ()
        return GuandanDeal(
            terms=self, level=self.level, mode=mode, turn=self.first_draw, payments=owed
        ).begin()


@dataclass(frozen=True, slots=True, kw_only=True)
class GuandanDeal(Deal):
    """The state of one Guandan deal."""

    hand_size = 27
    largest_play = LARGEST_PLAY

    terms: GuandanTerms
    # The tribute that is owed, with the cards that have been paid and returned so far.
    payments: tuple[Payment, ...] = ()
    # Whether the tribute was refused (抗贡).
    resisted: bool = False
    # The highest play of the open trick.
    top: Play | None = None
    # The seats that have no cards left, in the order that they went out.
    out: tuple[Seat, ...] = ()

    @property
    def to_beat(self) -> Play | None:
        return self.top

    @property
    def top_reading(self) -> Reading | None:
        return self.top.reading if self.top else None

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        if self.stage is Stage.TRIBUTE:
            return tuple(p.payer for p in self.payments if p.card is None)
        if self.stage is Stage.RETURN:
            return tuple(p.receiver for p in self.payments if p.returned is None)
        return (self.turn,) if self.stage is Stage.PLAY else ()

    def may_return(self, seat: Seat, card: Card, held: Cards) -> bool:
        """Say whether `seat`, which holds `held`, may return `card` for its tribute (还贡)."""
        payment = next(each for each in self.payments if each.receiver is seat)
        return tribute.may_return(card, held, self.level, self.terms.rules, payment)

    def strength(self, card: Card) -> tuple[int, ...]:
        return power(card.rank, self.level), is_wild(card, self.level), ord(card[0])

    def is_special(self, card: Card) -> bool:
        return is_wild(card, self.level)

    def lay(self, seat: Seat, cards: Cards) -> Move | Refusal:
        if self.stage in (Stage.TRIBUTE, Stage.RETURN):
            return self._lay_tribute(seat, cards)
        return Play(seat, cards, self.strongest(readings(cards, self.level)))

    def strongest(self, possible: Sequence[Reading]) -> Reading | None:
        """Return the first of the readings that is legal now, or else the first of all."""
        top = self.top_reading
        legal = (r for r in possible if top is None or beats(r, top, self.level))
        return next(legal, possible[0] if possible else None)

    def decline(self, seat: Seat) -> Move:
        return Pass(seat)

    def other_readings(self) -> tuple[Play, ...]:
        if self.stage is not Stage.PLAY or self.top is None or self.actions[-1] is not self.top:
            return ()
        beaten = [action.reading for action in self.trick[:-1] if isinstance(action, Play)]
        legal = legal_readings(self.top.cards, self.level, beaten[-1] if beaten else None)
        plays = [replace(self.top, reading=reading) for reading in legal]
        if self.top not in plays:
            return ()
        now = plays.index(self.top)
        return (*plays[now + 1 :], *plays[:now])

    def _apply(self, move: Move) -> Self | Refusal:
        match self.stage, move:
            case Stage.PLAY, Pass():
                return self._pass(move)
            case Stage.PLAY, Play(seat) if seat is not self.turn:
                return refusals.OutOfTurn(self.turn)
            case Stage.PLAY, Play():
                refusal = self._check_play(move)
                if refusal and move.forced:
                    return self._with_foul(move, refusal)._play(move)
                return refusal or self._play(move)
            case Stage.PLAY, NewTrick(seat) if seat not in self.out:
                return self._new_trick(move)
            case Stage.PLAY, Claim(team):
                return self._claim(team)
            case Stage.PLAY, ChooseLeader(seat) if not (self.actions or self.terms.previous):
                return replace(self, turn=seat)
            case Stage.TRIBUTE | Stage.RETURN, ChooseLeader(seat):
                return self._tribute_by_hand(seat)
            case Stage.TRIBUTE, Resist():
                return self._resist()
            case Stage.TRIBUTE, PayTribute(seat, card):
                return self._check_payment(seat, card) or self._pay(seat, card)
            case Stage.RETURN, ReturnTribute(seat, card):
                return self._check_payment(seat, card) or self._return(seat, card)
            case Stage.SCORING, GoOut(seat) if seat not in self.out:
                return self._go_out(seat)
        return self._not_now()

    def _check_play(self, play: Play) -> Refusal | None:
        """Say why the seat on turn may not make this play, or return None if it may."""
        # If two or more cards went unseen, or the only card did, the play could have any shape.
        if play.unseen > bool(play.cards):
            too_many = play.size > self.hands[play.seat].count
            return refusals.NotHeld() if too_many else self._check_held(play.seat, play.cards)
        possible = completions(play.cards, play.unseen, self.level)
        if not possible:
            return refusals.NotAPlay()
        if play.reading is None or play.reading not in possible:
            return refusals.WrongReading()
        top = self.top_reading
        if top and not beats(play.reading, top, self.level):
            return refusals.DoesNotBeat(top)
        if play.size > self.hands[play.seat].count:
            return refusals.NotHeld()
        return self._check_held(play.seat, play.cards)

    def _new_trick(self, move: NewTrick) -> Self:
        """Close the open trick at a gap in the record, and give `move.seat` the lead."""
        done = len(self.actions)
        starts = (*self.trick_starts, done) if self.trick else self.trick_starts
        gaps = (*self.gaps, (done, move))
        return replace(self, trick_starts=starts, gaps=gaps, top=None, turn=move.seat)

    def _play(self, play: Play) -> Self:
        """Make a play without checking it. The deal is over once both partners are out."""
        seat = play.seat
        hand = Hand(0) if play.out else self.hands[seat].after(play.cards, play.unseen)
        out = self.out if hand.count else (*self.out, seat)
        return replace(
            self,
            hands=put(self.hands, seat, hand),
            actions=(*self.actions, play),
            played=self.played + play.cards,
            top=play,
            out=out,
            turn=next(other for other in seat.others if other not in out),
            stage=Stage.OVER if seat in out and seat.partner in out else Stage.PLAY,
        )

    def _pass(self, move: Pass) -> Self | Refusal:
        """Pass (不出), and end the trick if the turn comes back round to the top play's seat.

        That seat leads next. If it is out, its partner takes the lead (接风).
        """
        if move.seat is not self.turn:
            return refusals.OutOfTurn(self.turn)
        if self.top is None:
            return refusals.MustPlay()
        actions, winner = (*self.actions, move), self.top.seat
        turn = next(seat for seat in move.seat.others if seat is winner or seat not in self.out)
        if turn is not winner:
            return replace(self, actions=actions, turn=turn)
        return replace(
            self,
            actions=actions,
            trick_starts=(*self.trick_starts, len(actions)),
            top=None,
            # 接风 (also called 借风).
            turn=winner.partner if winner in self.out else winner,
        )

    def _still_in(self) -> list[Seat]:
        """Return the seats that hold cards: fewest first, and on a tie whoever acts sooner."""
        seats = (seat for seat in (self.turn, *self.turn.others) if seat not in self.out)
        return sorted(seats, key=lambda seat: self.hands[seat].count)

    def _claim(self, team: Team) -> Self:
        """End the deal, and give the next places to the claiming team."""
        claimants = (seat for seat in self._still_in() if seat.team is team)
        return replace(self, out=(*self.out, *claimants), stage=Stage.OVER)

    def _go_out(self, seat: Seat) -> Self:
        """Give `seat` the next place in a score-only deal, which ends once the order is decided."""
        out = (*self.out, seat)
        decided = len(out) == 3 or (seat.partner in out and not self.terms.rules.ranks_the_losers)
        return replace(self, out=out, stage=Stage.OVER if decided else Stage.SCORING)

    def _computed_result(self) -> Finish:
        return Finish((*self.out, *self._still_in()))

    def _after_dealing(self) -> Self:
        """Start the tribute, unless none is owed or the payers are known to resist it (抗贡)."""
        if not self.payments:
            return replace(self, stage=Stage.PLAY)
        if sum(self.hands[p.payer].known.count(BIG_JOKER) for p in self.payments) == COPIES:
            return self._without_tribute()
        return replace(self, stage=Stage.TRIBUTE)

    def _lay_tribute(self, seat: Seat, cards: Cards) -> Move | Refusal:
        """Return the move that cards mean before play: a tribute, a return, or a refusal to pay."""
        if self.stage is Stage.TRIBUTE and seat in self.waiting_for and cards == (BIG_JOKER,) * 2:
            return Resist()
        if len(cards) != 1:
            return refusals.WrongCount(needed=1, laid=len(cards))
        return (PayTribute if self.stage is Stage.TRIBUTE else ReturnTribute)(seat, cards[0])

    def _without_tribute(self) -> Self:
        """Cancel the tribute (抗贡), and give the lead to the last deal's winner (头游)."""
        first = self.payments[0].receiver
        return replace(self, payments=(), resisted=True, stage=Stage.PLAY, turn=first)

    def _resist(self) -> Self | Refusal:
        """Decide a refusal of tribute (抗贡): the payers must be able to hold both big jokers."""
        payers = [payment.payer for payment in self.payments]
        room = sum(
            self.hands[seat].could_hold((BIG_JOKER,) * copies)
            for seat in payers
            for copies in (1, 2)
        )
        taken = any(BIG_JOKER in h.known for seat, h in enumerate(self.hands) if seat not in payers)
        return refusals.CannotResist() if taken or room < COPIES else self._without_tribute()

    def _check_payment(self, seat: Seat, card: Card) -> Refusal | None:
        """Say why `seat` may not pay or return `card` now, or return None if it may."""
        if seat not in self.waiting_for:
            return refusals.OutOfTurn(self.waiting_for[0])
        held = self.hands[seat].known
        if self.stage is Stage.TRIBUTE and not tribute.may_pay(card, held, self.level):
            return refusals.ShortTribute()
        if self.stage is Stage.RETURN and not self.may_return(seat, card, held):
            return refusals.BadReturn()
        return self._check_held(seat, (card,))

    def _pay(self, seat: Seat, card: Card) -> Self:
        """Record a tribute (进贡). The cards change hands once every payer has paid."""
        payments = tuple(replace(p, card=card) if p.payer is seat else p for p in self.payments)
        paid = [payment.card for payment in payments]
        if None in paid:
            return replace(self, payments=payments)
        # Each loser of a double win (双下) has shown a big joker, so together they resist.
        if paid.count(BIG_JOKER) == COPIES:
            return self._without_tribute()
        if self.terms.rules.double_tribute == "by_card":
            payments = tribute.paired_by_card(payments, self.level)
        hands = self._hands_after([(p.payer, p.receiver, p.card) for p in payments])
        return replace(self, payments=payments, hands=hands, stage=Stage.RETURN)

    def _return(self, seat: Seat, card: Card) -> Self:
        """Record a returned card (还贡). Play begins once every receiver has returned a card."""
        payments = tuple(
            replace(p, returned=card) if p.receiver is seat else p for p in self.payments
        )
        if any(payment.returned is None for payment in payments):
            return replace(self, payments=payments)
        hands = self._hands_after([(p.receiver, p.payer, p.returned) for p in payments])
        leader = tribute.leader_after(payments, self.level)
        return replace(self, payments=payments, hands=hands, stage=Stage.PLAY, turn=leader)

    def _hands_after(self, gifts: list[tuple[Seat, Seat, Card | None]]) -> tuple[Hand, ...]:
        """Return the hands after each (giver, taker, card) has been handed over."""
        hands = list(self.hands)
        for giver, taker, card in gifts:
            cards = (card,) if card else ()
            hands[giver], hands[taker] = hands[giver].without(cards), hands[taker].plus(cards)
        return tuple(hands)

    def _tribute_by_hand(self, leader: Seat) -> Self:
        """Start the play after a tribute that went unseen, forgetting the hands involved."""
        involved = {seat for p in self.payments for seat in (p.payer, p.receiver)}
        hands = tuple(
            Hand(self.hand_size) if seat in involved else hand
            for seat, hand in enumerate(self.hands)
        )
        return replace(self, hands=hands, payments=(), stage=Stage.PLAY, turn=leader)

    def _proved_fouls(self) -> Iterator[Foul]:
        """Yield each false 抗贡, low tribute and bad return that later cards have exposed."""
        if not self.actions:
            return
        if self.resisted and self.terms.previous:
            payers = [p.payer for p in tribute.payments_owed(self.terms.previous, by_place=True)]
            others = (seat for seat in Seat if seat not in payers)
            if any(BIG_JOKER in self.held_before(0, seat) for seat in others):
                yield Foul(payers[0], None, refusals.CannotResist())
        for payment in self.payments:
            if payment.card and payment.returned:
                kept = minus(self.held_before(0, payment.payer), (payment.returned,))
                if not tribute.may_pay(payment.card, kept, self.level):
                    yield Foul(payment.payer, None, refusals.ShortTribute())
                held = self.held_before(0, payment.receiver)
                if not self.may_return(payment.receiver, payment.returned, held):
                    yield Foul(payment.receiver, None, refusals.BadReturn())
