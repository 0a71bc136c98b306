"""A deal worked out on paper, with its physical cards, for the simulated players to act out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from controller.rules.cards import BIG_JOKER
from controller.rules.deal import Deal, Stage
from controller.rules.games import Terms
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Bid, Bury, CloseBidding, Move, NameTrump, Play, TrackingMode
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.surface import PhysicalCard, pieces_for
from controller.sim.truth import Bot, TrueDeal, shuffled


class OpeningCards(NamedTuple):
    """Cards that a seat lays before the first lead, and who takes them up afterwards."""

    seat: Seat
    pieces: Sequence[PhysicalCard]
    taker: Seat


class Turn(NamedTuple):
    """A play, or with no pieces a pass. Of a throw that fails, `taken_back` is laid too."""

    seat: Seat
    pieces: Sequence[PhysicalCard]
    taken_back: Sequence[PhysicalCard] = ()


@dataclass(frozen=True, slots=True)
class Script:
    drawn: Sequence[Sequence[PhysicalCard]]
    # The bids; or the tribute, and then the returns.
    rounds: Sequence[Sequence[OpeningCards]]
    # At the first lead.
    hands: Sequence[Sequence[PhysicalCard]]
    kitty: Sequence[PhysicalCard]
    # At its end. If nobody bid and it must be dealt again, it has no plays.
    deal: Deal

    def tricks(self) -> Iterator[list[Turn]]:
        hands, starts = [list(hand) for hand in self.hands], self.deal.trick_starts
        for start, end in zip(starts, (*starts[1:], None), strict=True):
            turns = []
            for action in self.deal.actions[start:end]:
                hand = hands[action.seat]
                play = action if isinstance(action, Play) else Play(action.seat, ())
                laid = pieces_for(play.attempted or play.cards, hand)
                kept = pieces_for(play.cards, laid)
                turns.append(Turn(play.seat, kept, [p for p in laid if p not in kept]))
                hand[:] = [piece for piece in hand if piece not in kept]
            if turns:
                yield turns


def play_on_paper(terms: Terms, bot: Bot, rng: Random, pack: Sequence[PhysicalCard] = ()) -> Script:
    """Deal the pack, or else a shuffled one, and let the bot make every move."""
    drawn, kitty = shuffled(terms.open(TrackingMode.WATCHED).hand_size, rng, pack)
    true_deal = TrueDeal(terms, drawn, kitty)
    if isinstance(true_deal.deal, GuandanDeal):
        rounds, buried = _tribute(true_deal, bot), []
    else:
        rounds = [_bids(true_deal, bot, rng)]
        buried = _bury(true_deal, bot)
    hands = [list(hand) for hand in true_deal.hands]
    while true_deal.deal.stage in (Stage.PLAY, Stage.TAKE_BACK):
        deal = true_deal.deal
        if isinstance(deal, ShengjiDeal) and (throw := deal.failed_throw):
            true_deal.advance(
                Play(deal.turn, deal.forced_parts(deal.turn, throw)[0], attempted=throw)
            )
        else:
            true_deal.advance(_choose(true_deal, bot, deal.turn))
    return Script(drawn, rounds, hands, buried, true_deal.deal)


def _choose(true_deal: TrueDeal, bot: Bot, seat: Seat) -> Move:
    move = bot(true_deal.view(seat))
    assert move
    return move


def _tribute(true_deal: TrueDeal, bot: Bot) -> list[list[OpeningCards]]:
    assert isinstance(true_deal.deal, GuandanDeal)
    if true_deal.deal.resisted:
        jokers = ((s, [p for p in true_deal.hands[s] if p.card is BIG_JOKER]) for s in SEATS)
        return [[OpeningCards(seat, cards, seat) for seat, cards in jokers if cards]]
    rounds = []
    while (stage := true_deal.deal.stage) is not Stage.PLAY:
        laid = []
        while true_deal.deal.stage is stage:
            move = _choose(true_deal, bot, seat := true_deal.deal.waiting_for[0])
            laid.append((seat, true_deal.pieces(seat, move)))
            true_deal.advance(move)
        holder = {piece: seat for seat in SEATS for piece in true_deal.hands[seat]}
        rounds.append([OpeningCards(seat, cards, holder[cards[0]]) for seat, cards in laid])
    return rounds


def _bids(true_deal: TrueDeal, bot: Bot, rng: Random) -> list[OpeningCards]:
    made: list[OpeningCards] = []
    while true_deal.deal.stage is Stage.BIDDING:
        bids = (bot(true_deal.view(seat)) for seat in rng.sample(SEATS, len(SEATS)))
        if not isinstance(bid := next(filter(None, bids), None), Bid):
            break
        lying = [piece for shown in made if shown.seat is bid.seat for piece in shown.pieces]
        cards = pieces_for(bid.cards, dict.fromkeys((*lying, *true_deal.hands[bid.seat])))
        made.append(
            OpeningCards(bid.seat, [piece for piece in cards if piece not in lying], bid.seat)
        )
        true_deal.advance(bid)
    return made


def _bury(true_deal: TrueDeal, bot: Bot) -> list[PhysicalCard]:
    deal = true_deal.deal
    assert isinstance(deal, ShengjiDeal)
    if deal.stage is Stage.NAMING_TRUMP:
        true_deal.advance(_choose(true_deal, bot, deal.turn))
    elif deal.bid:
        true_deal.advance(CloseBidding())
    elif deal.terms.rules.no_bid == "redeal":
        return []
    else:
        true_deal.advance(NameTrump(true_deal.kitty[0].card.suit, deal.turn))
    banker = true_deal.deal.turn
    bury = _choose(true_deal, bot, banker)
    assert isinstance(bury, Bury)
    buried = true_deal.pieces(banker, bury)
    true_deal.give_up(banker, buried)
    true_deal.advance(bury)
    return buried
