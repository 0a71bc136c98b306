"""One deal of Shengji, from the first bid to the kitty."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from controller.rules import refusals
from controller.rules.cards import PACK, Card, Cards, Rank, Suit, contains, minus, same_cards
from controller.rules.deal import Deal, Stage
from controller.rules.hands import Hand
from controller.rules.moves import (
    AdjustPoints,
    Bid,
    Bury,
    Challenge,
    Claim,
    CloseBidding,
    Move,
    NameTrump,
    NewTrick,
    Pass,
    Play,
    TrackingMode,
)
from controller.rules.refusals import Foul, Refusal
from controller.rules.results import Points
from controller.rules.seats import Seat, put
from controller.rules.shengji import throws, tricks
from controller.rules.shengji.bids import check_bid
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import ALL_POINTS, CardOrder, Unit, order_of, points_in

KITTY_SIZE = 8
_SUIT_PLACE = {suit: place for place, suit in enumerate((*reversed(Suit), None))}


@dataclass(frozen=True, slots=True)
class ShengjiTerms:
    """What is fixed before a Shengji deal's cards are dealt."""

    rules: ShengjiRules
    level: Rank
    first_draw: Seat
    # The banker (庄家), or None if the last bidder will bank.
    banker: Seat | None = None
    # Whether any beaten unit of a failed throw may be left. Records from other referees need this,
    # since they choose that unit differently.
    any_beaten_unit: bool = False

    def open(self, mode: TrackingMode) -> "ShengjiDeal":
        """Return the deal at its start."""
        return ShengjiDeal(
            terms=self, level=self.level, mode=mode, turn=self.first_draw, banker=self.banker
        ).begin()


@dataclass(frozen=True, slots=True, kw_only=True)
class ShengjiDeal(Deal):
    """The state of one Shengji deal. The attackers (闲家) are the banker's opponents."""

    hand_size = 25
    largest_play = 25

    terms: ShengjiTerms
    banker: Seat | None
    # The standing bid.
    bid: Bid | None = None
    # The trump suit. None is no trump (无主) once `trump_named`, and undecided before that.
    trump: Suit | None = None
    trump_named: bool = False
    # The kitty, if the table saw it buried.
    buried: Cards = ()
    # The whole of a throw that has just failed, until the leader cuts it down.
    failed_throw: Cards = ()
    # The winner of each finished trick.
    winners: tuple[Seat, ...] = ()
    # The points that the attackers took in tricks, and what penalties and corrections added.
    captured: int = 0
    adjusted: int = 0
    claim: Claim | None = None

    @property
    def order(self) -> CardOrder:
        """How the cards rank under this deal's level and trump."""
        return order_of(self.level, self.trump)

    @property
    def to_beat(self) -> Play | None:
        return self._plays[0] if self.trick else None

    @property
    def _plays(self) -> list[Play]:
        return [action for action in self.trick if isinstance(action, Play)]

    @property
    def winning(self) -> Seat | None:
        """The seat that is winning the open trick or, before its lead, that won the last trick."""
        if plays := self._plays:
            # A play that was not wholly seen cannot be compared, so it is taken to change nothing.
            whole = plays[:1] if plays[0].unseen else [p for p in plays if not p.unseen]
            best = tricks.winner(self.order, [play.cards for play in whole]) if whole[1:] else 0
            return whole[best].seat
        return self.winners[-1] if self.winners else None

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        idle = (Stage.DEALING, Stage.BIDDING, Stage.SCORING, Stage.OVER)
        return () if self.stage in idle else (self.turn,)

    @property
    def takes_bids(self) -> bool:
        open_stage = self.stage in (Stage.DEALING, Stage.BIDDING)
        return open_stage and self.terms.rules.trump_choice == "bidding"

    @property
    def points(self) -> int:
        """The attackers' total so far, without the kitty."""
        return self.captured + self.adjusted

    @property
    def kitty(self) -> Cards:
        """The kitty (底牌), worked out once all the other cards were seen played.

        Until then, ().
        """
        if len(self.played) != len(PACK) - KITTY_SIZE:
            return ()
        left = self.unplayed(PACK)
        return left if len(left) == KITTY_SIZE else ()

    @property
    def kitty_multiplier(self) -> int:
        """How many times the kitty's points count for the attackers (抠底).

        It is 0 unless they won the last trick. Then it is twice the number of cards in that trick's
        lead or, by a house rule, in the lead's longest unit.
        """
        if any(hand.count for hand in self.hands) or not self.attacks(self.winners[-1]):
            return 0
        lead = self.actions[-4]
        assert isinstance(lead, Play)
        if self.terms.rules.kitty_multiplier == "cards" or lead.unseen:
            return 2 * lead.size
        return 2 * len(self.order.split(lead.cards)[0].cards)

    @property
    def hooked(self) -> bool:
        """Whether the attackers were seen to take the last trick with a jack at J (勾到底)."""
        if not (self.terms.rules.jack_hook and self.level is Rank.JACK and self.kitty_multiplier):
            return False
        last = (each for each in self.actions[-4:] if isinstance(each, Play))
        won = next(play for play in last if play.seat is self.winners[-1])
        return any(card.rank is Rank.JACK for card in won.cards)

    @property
    def points_in_play(self) -> int:
        """The points that neither side has taken yet, including those in the kitty."""
        open_trick = sum(points_in(play.cards) for play in self._plays)
        return ALL_POINTS - points_in(self.played) + open_trick

    @property
    def challengeable(self) -> bool:
        """Whether a throw is led, and the table has not seen every hand that might beat it."""
        if self.stage is not Stage.PLAY or not (lead := self.to_beat):
            return False
        return throws.is_throw(self.order, lead.cards) and not self._knows_other_hands(lead.seat)

    def strength(self, card: Card) -> tuple[int, ...]:
        return _SUIT_PLACE[self.order.suit[card]], self.order.step[card], ord(card[0])

    def suit_of(self, card: Card) -> Suit | None:
        return self.order.suit[card]

    def is_special(self, card: Card) -> bool:
        return self.order.suit[card] is None

    def lay(self, seat: Seat, cards: Cards) -> Move | Refusal:
        if self.takes_bids:
            return Bid(seat, cards)
        if self.stage is Stage.BURYING:
            return Bury(cards) if seat is self.turn else refusals.OutOfTurn(self.turn)
        return Play(seat, cards, attempted=self.failed_throw)

    def decline(self, seat: Seat) -> Move:
        return Challenge(seat) if self.challengeable else Pass(seat)

    def beaten_units(self, seat: Seat, throw: Cards) -> list[Unit]:
        """Return the units of `seat`'s throw that the other seats' known cards beat."""
        return throws.beaten_units(self.order, throw, [self.hands[s].known for s in seat.others])

    def forced_parts(self, seat: Seat, throw: Cards) -> list[Cards]:
        """Return each part that `seat` may leave on the table after its throw has failed."""
        beaten, certain = self.beaten_units(seat, throw), self._knows_other_hands(seat)
        parts = throws.forced_parts(self.order, self.terms.rules, throw, beaten, certain)
        if self.terms.any_beaten_unit:
            parts += [unit.cards for unit in (beaten if certain else self.order.split(throw))]
        return parts

    def _knows_other_hands(self, seat: Seat) -> bool:
        return all(self.hands[other].complete for other in seat.others)

    def attacks(self, seat: Seat) -> bool:
        """Say whether `seat` is an attacker (闲家). Nobody is until the banker is known."""
        return self.banker is not None and seat.team is not self.banker.team

    def _apply(self, move: Move) -> Self | Refusal:
        match self.stage, move:
            case Stage.PLAY | Stage.TAKE_BACK, Play():
                return self._play(move)
            case Stage.PLAY | Stage.OVER, NewTrick() if not (self.trick or self.entered):
                return self._new_trick(move)
            case Stage.PLAY, Pass(seat):
                return refusals.MustPlay() if seat is self.turn else refusals.OutOfTurn(self.turn)
            case Stage.PLAY, Challenge(seat) if self.challengeable:
                return self._challenge(seat)
            case Stage.PLAY, Claim():
                return replace(self, stage=Stage.OVER, claim=move)
            case Stage.PLAY | Stage.SCORING | Stage.OVER, AdjustPoints(change):
                return replace(self, adjusted=self.adjusted + change)
            case _, Bid() if self.takes_bids:
                return self._bid(move)
            case Stage.BIDDING, CloseBidding() if self.bid and self.banker is not None:
                return self._take_kitty(self.trump, self.banker)
            case Stage.NAMING_TRUMP | Stage.BIDDING, NameTrump(suit, banker) if not self.bid:
                return self._take_kitty(suit, banker)
            case Stage.SCORING, NameTrump(suit, banker):
                return replace(self, trump=suit, trump_named=True, banker=banker)
            case Stage.BURYING, Bury(cards):
                return self._bury(cards)
        return self._not_now()

    def _after_dealing(self) -> Self:
        bidding = self.terms.rules.trump_choice == "bidding"
        return replace(self, stage=Stage.BIDDING if bidding else Stage.NAMING_TRUMP)

    def _bid(self, bid: Bid) -> Self | Refusal:
        if refusal := check_bid(bid, self.bid, self.level) or self._check_held(bid.seat, bid.cards):
            return refusal
        return replace(
            self,
            bid=bid,
            trump=bid.cards[0].suit,
            trump_named=True,
            banker=bid.seat if self.terms.banker is None else self.banker,
            hands=put(self.hands, bid.seat, self.hands[bid.seat].showing(bid.cards)),
        )

    def _take_kitty(self, trump: Suit | None, banker: Seat) -> Self:
        """Fix the trump and the banker, and add the kitty to the banker's hand."""
        hand = Hand(self.hand_size + KITTY_SIZE, self.hands[banker].known)
        if self._knows_other_hands(banker):
            hand = Hand.of(minus(PACK, (c for s in banker.others for c in self.hands[s].known)))
        return replace(
            self,
            stage=Stage.BURYING,
            trump=trump,
            trump_named=True,
            banker=banker,
            turn=banker,
            hands=put(self.hands, banker, hand),
        )

    def _bury(self, cards: Cards) -> Self | Refusal:
        """Bury the kitty (扣底) and begin the play. With no `cards`, the burial went unseen."""
        hand = self.hands[self.turn]
        if not cards:
            kept = Hand(self.hand_size, among=hand.known if hand.complete else None)
        elif len(cards) != KITTY_SIZE:
            return refusals.WrongCount(needed=KITTY_SIZE, laid=len(cards))
        elif refusal := self._check_held(self.turn, cards):
            return refusal
        else:
            kept = hand.without(cards)
        return replace(self, stage=Stage.PLAY, buried=cards, hands=put(self.hands, self.turn, kept))

    def _play(self, play: Play) -> Self | Refusal:
        """Judge a lead or a follow. A throw that a known hand beats leads to `Stage.TAKE_BACK`."""
        seat, shown, lead = play.seat, play.attempted or play.cards, self.to_beat
        if seat is not self.turn:
            return refusals.OutOfTurn(self.turn)
        if lead and play.attempted:
            return refusals.NotNow()
        if lead and play.size != lead.size:
            return refusals.WrongCount(needed=lead.size, laid=play.size)
        if play.size > self.hands[seat].count:
            return refusals.NotHeld()
        refusal = self._check_follow(lead, play) if lead else self._check_lead(play)
        if refusal := refusal or self._check_held(seat, shown, elsewhere=self.buried):
            return self._with_foul(play, refusal)._accept(play) if play.forced else refusal
        as_thrown = not (lead or play.attempted or play.unseen or play.forced)
        if as_thrown and self.beaten_units(seat, play.cards):
            return replace(self, stage=Stage.TAKE_BACK, failed_throw=play.cards)
        return self._accept(play)

    def _check_follow(self, lead: Play, play: Play) -> Refusal | None:
        """Say why `play` does not follow `lead`, as far as the seat's known cards can show."""
        if lead.unseen or play.unseen:
            return None
        held = self.hands[play.seat].showing(play.cards).known
        return tricks.check_follow(self.order, lead.cards, held, play.cards)

    def _new_trick(self, move: NewTrick) -> Self | Refusal:
        """Give `move.seat` the lead at a gap in the record, and the last trick if `move.won`."""
        deal = replace(self, turn=move.seat, gaps=(*self.gaps, (len(self.actions), move)))
        if not move.won:
            return deal
        if not self.winners:
            return refusals.NotNow()
        last = sum(points_in(play.cards) for play in self.trick_on_table if isinstance(play, Play))
        change = last * (self.attacks(move.seat) - self.attacks(self.winners[-1]))
        winners = (*self.winners[:-1], move.seat)
        return replace(deal, winners=winners, captured=self.captured + change)

    def _check_lead(self, play: Play) -> Refusal | None:
        """Say why a lead, or what is left of a failed throw (甩牌), is not allowed."""
        shown = play.attempted or play.cards
        if not (self.order.one_suit(shown) or (play.unseen and not shown)):
            return refusals.MixedLead()
        throw = throws.is_throw(self.order, shown)
        if throw and not self.terms.rules.throws:
            return refusals.NoThrows()
        if self.failed_throw and not same_cards(play.attempted, self.failed_throw):
            return refusals.KeepOneUnit()
        if not play.attempted:
            return None
        unbeaten = self._knows_other_hands(play.seat) and not self.beaten_units(play.seat, shown)
        if not throw or unbeaten:
            return refusals.ThrowStands()
        kept = any(same_cards(play.cards, part) for part in self.forced_parts(play.seat, shown))
        return None if kept and contains(shown, play.cards) else refusals.KeepOneUnit()

    def _accept(self, play: Play) -> Self:
        """Make a play without checking it, and charge any penalty for a failed throw."""
        seat = play.seat
        penalty = self.terms.rules.throw_penalty if play.attempted else 0
        hand = self.hands[seat].showing(play.attempted).after(play.cards, play.unseen)
        deal = replace(
            self,
            stage=Stage.PLAY,
            failed_throw=(),
            hands=put(self.hands, seat, hand),
            actions=(*self.actions, play),
            played=self.played + play.cards,
            adjusted=self.adjusted + (-penalty if self.attacks(seat) else penalty),
            turn=seat.next,
        )
        return deal._close_trick() if len(deal.trick) == 4 else deal

    def _close_trick(self) -> Self:
        """Give the trick's points and the lead to its winner."""
        winner = self.winning
        assert winner is not None
        points = sum(points_in(play.cards) for play in self._plays)
        return replace(
            self,
            stage=Stage.PLAY if self.hands[winner].count else Stage.OVER,
            trick_starts=(*self.trick_starts, len(self.actions)),
            winners=(*self.winners, winner),
            captured=self.captured + points * self.attacks(winner),
            turn=winner,
        )

    def _challenge(self, seat: Seat) -> Self | Refusal:
        """Fail the throw that was led: everybody takes their cards back from this trick."""
        plays = self._plays
        if any(play.seat is seat or play.unseen for play in plays):
            return refusals.NotNow()
        hands = list(self.hands)
        for play in plays:
            hand = hands[play.seat]
            among = None if hand.among is None else hand.among + play.cards
            hands[play.seat] = replace(hand.plus(play.cards), among=among)
        return replace(
            self,
            stage=Stage.TAKE_BACK,
            failed_throw=plays[0].cards,
            hands=tuple(hands),
            actions=self.actions[: -len(plays)],
            played=self.played[: -len(plays) * len(plays[0].cards)],
            turn=plays[0].seat,
        )

    def _computed_result(self) -> Points:
        """Add up the attackers' tricks, the kitty (抠底), and whatever they claimed."""
        assert self.banker is not None
        total = self.points + points_in(self.kitty) * self.kitty_multiplier
        if self.claim and self.claim.team is not self.banker.team:
            total += self.points_in_play + self.claim.kitty_points * (self.claim.multiplier - 1)
        return Points(self.banker, total, self.winners, hooked=self.hooked)

    def _proved_fouls(self) -> Iterator[Foul]:
        """Yield each failure to follow, and each false throw, that later cards have exposed."""
        # Walking backwards, each seat's known cards grow into the hand that it held then.
        held = [hand.known for hand in self.hands]
        all_seen = all(hand.complete for hand in self.hands)
        plays = [action for action in self.actions if isinstance(action, Play)]
        for index, play in reversed(list(enumerate(plays))):
            held[play.seat] += play.cards
            lead = plays[index - index % 4]
            if lead.unseen or play.unseen:
                continue
            if index % 4:
                refusal = tricks.check_follow(self.order, lead.cards, held[play.seat], play.cards)
            else:
                refusal = self._check_past_throw(
                    play, [held[s] for s in play.seat.others], all_seen
                )
            if refusal:
                yield Foul(play.seat, index, refusal)

    def _check_past_throw(self, lead: Play, others: list[Cards], all_seen: bool) -> Refusal | None:
        """Say why an earlier lead should have failed as a throw, or should not have been cut."""
        beaten = throws.beaten_units(self.order, lead.attempted or lead.cards, others)
        if lead.attempted:
            return refusals.ThrowStands() if all_seen and not beaten else None
        return refusals.ThrowFails(beaten[0].cards) if beaten else None
