"""Deals from the middle of a match, played out on paper by any strategy."""

from collections.abc import Callable, Iterator
from random import Random

from controller.bots.advice import ranked
from controller.bots.opponents import Strength, chosen
from controller.bots.view import SeatView, seat_view
from controller.rules.cards import LEVELS, PACK, Suit
from controller.rules.deal import Deal, Stage
from controller.rules.finished import FinishedDeal
from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.moves import CloseBidding, Draw, Move, NameTrump, Resist, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal, ShengjiTerms
from controller.station.hints.advisor import usable
from controller.table.commands import EnterScore, StartMatch
from controller.table.log import NewMatch

# Given the whole deal and one seat's view of it: that seat's move, if it makes one.
Player = Callable[[Deal, SeatView], Move | None]


def new_deal(rules: Rules, rng: Random) -> Deal:
    """A deal from the middle of a match, so with tribute or a banker."""
    level, seat = rng.choice(LEVELS), rng.choice(SEATS)
    if isinstance(rules, GuandanRules):
        previous = Finish(tuple(rng.sample(SEATS, len(SEATS))))
        return GuandanTerms(rules, level, seat, previous).open(TrackingMode.TRACKED)
    return ShengjiTerms(rules, level, seat, seat).open(TrackingMode.TRACKED)


def bot_of(strength: Strength, rng: Random) -> Player:
    """Return a player that is one of the simulation's opponents, but does not search."""
    return lambda deal, view: chosen(usable(ranked(view), deal), strength, rng)


def play_out(deal: Deal, player: Player, rng: Random) -> Deal:
    return history(deal, player, rng)[0][-1]


def finished_deal(game: Game, player: Player, rng: Random) -> FinishedDeal:
    """Play a deal from the middle of a match under the usual rules."""
    rules = PRESETS[game][default_preset(game)]
    return FinishedDeal.of(*history(new_deal(rules, rng), player, rng))


def history(deal: Deal, player: Player, rng: Random) -> tuple[list[Deal], list[Move]]:
    """Play a deal to its end. Return its states, and the moves between them."""
    states, moves = [deal], []

    def make(move: Move | None) -> None:
        nonlocal deal
        if move:
            if isinstance(deal := deal.apply(move), Refusal):
                raise ValueError(f"{move} is refused: {deal}")
            states.append(deal)
            moves.append(move)

    def ask(seat: Seat) -> Move | None:
        return player(deal, seat_view(deal, seat, deal.hands[seat].known))

    for draw in _draws(deal, rng):
        make(draw)
        if isinstance(deal, ShengjiDeal) and deal.takes_bids:
            make(ask(draw.seat))
    if isinstance(deal, ShengjiDeal) and deal.stage is Stage.BIDDING:
        make(CloseBidding() if deal.bid else NameTrump(rng.choice(tuple(Suit)), deal.turn))
    while deal.waiting_for:
        move = ask(deal.waiting_for[0])
        if move is None:
            raise ValueError(f"no move at {deal.stage}")
        make(move)
    return states, moves


def _draws(deal: Deal, rng: Random) -> Iterator[Draw]:
    for index, card in enumerate(rng.sample(PACK, len(SEATS) * deal.hand_size)):
        yield Draw(SEATS[index % len(SEATS)], card)


def score_at(
    station, game: Game, rng: Random, names=("",) * 4, scanned=True, last_two=None, **setup
) -> FinishedDeal:
    """Begin a match at a station, and record and score one deal that weak bots have played.

    Return the deal with all its hands. Unless they are `scanned`, the station is not shown them.
    With `last_two`, the cards are dealt again until that team loses a 双下 with cards to spare.
    """
    while True:
        first = new_deal(PRESETS[game][default_preset(game)], rng)
        states, moves = history(first, bot_of(Strength.BEGINNER, rng), rng)
        holding = [seat.team for seat in SEATS if states[-1].hands[seat].count > 1]
        if last_two is None or holding == [last_two] * 2:
            break
    mode = TrackingMode.TRACKED if scanned else TrackingMode.WATCHED
    shown = tuple(move for move in moves if scanned or not isinstance(move, Draw))
    if not scanned and getattr(states[-1], "resisted", False):
        shown = (Resist(), *shown)
    match = NewMatch(game, first.terms.rules, mode, names, **setup)
    station.send(StartMatch(match, terms=first.terms, moves=shown))
    station.send(EnterScore(states[-1].result))
    return FinishedDeal.of(states, moves)
