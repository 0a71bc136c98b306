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


def play_on_paper(
    terms: Terms, bot: Bot, chance: Random, pack: Sequence[PhysicalCard] = ()
) -> Script:
    """Deal the pack, or else a shuffled one, and let the bot make every move."""
    drawn, kitty = shuffled(terms.open(TrackingMode.WATCHED).hand_size, chance, pack)
    truth = TrueDeal(terms, drawn, kitty)
    if isinstance(truth.deal, GuandanDeal):
        rounds, buried = _tribute(truth, bot), []
    else:
        rounds = [_bids(truth, bot, chance)]
        buried = _bury(truth, bot)
    hands = [list(hand) for hand in truth.hands]
    while truth.deal.stage in (Stage.PLAY, Stage.TAKE_BACK):
        deal = truth.deal
        if isinstance(deal, ShengjiDeal) and (throw := deal.failed_throw):
            truth.advance(Play(deal.turn, deal.forced_parts(deal.turn, throw)[0], attempted=throw))
        else:
            truth.advance(_choose(truth, bot, deal.turn))
    return Script(drawn, rounds, hands, buried, truth.deal)


def _choose(truth: TrueDeal, bot: Bot, seat: Seat) -> Move:
    move = bot(truth.view(seat))
    assert move
    return move


def _tribute(truth: TrueDeal, bot: Bot) -> list[list[OpeningCards]]:
    assert isinstance(truth.deal, GuandanDeal)
    if truth.deal.resisted:
        jokers = ((s, [p for p in truth.hands[s] if p.card is BIG_JOKER]) for s in SEATS)
        return [[OpeningCards(seat, pieces, seat) for seat, pieces in jokers if pieces]]
    rounds = []
    while (stage := truth.deal.stage) is not Stage.PLAY:
        laid = []
        while truth.deal.stage is stage:
            move = _choose(truth, bot, seat := truth.deal.waiting_for[0])
            laid.append((seat, truth.pieces(seat, move)))
            truth.advance(move)
        holder = {piece: seat for seat in SEATS for piece in truth.hands[seat]}
        rounds.append([OpeningCards(seat, pieces, holder[pieces[0]]) for seat, pieces in laid])
    return rounds


def _bids(truth: TrueDeal, bot: Bot, chance: Random) -> list[OpeningCards]:
    made: list[OpeningCards] = []
    while truth.deal.stage is Stage.BIDDING:
        bids = (bot(truth.view(seat)) for seat in chance.sample(SEATS, len(SEATS)))
        if not isinstance(bid := next(filter(None, bids), None), Bid):
            break
        lying = [piece for shown in made if shown.seat is bid.seat for piece in shown.pieces]
        pieces = pieces_for(bid.cards, dict.fromkeys((*lying, *truth.hands[bid.seat])))
        made.append(
            OpeningCards(bid.seat, [piece for piece in pieces if piece not in lying], bid.seat)
        )
        truth.advance(bid)
    return made


def _bury(truth: TrueDeal, bot: Bot) -> list[PhysicalCard]:
    deal = truth.deal
    assert isinstance(deal, ShengjiDeal)
    if deal.stage is Stage.NAMING_TRUMP:
        truth.advance(_choose(truth, bot, deal.turn))
    elif deal.bid:
        truth.advance(CloseBidding())
    elif deal.terms.rules.no_bid == "redeal":
        return []
    else:
        truth.advance(NameTrump(truth.kitty[0].card.suit, deal.turn))
    banker = truth.deal.turn
    bury = _choose(truth, bot, banker)
    assert isinstance(bury, Bury)
    buried = truth.pieces(banker, bury)
    truth.give_up(banker, buried)
    truth.advance(bury)
    return buried
