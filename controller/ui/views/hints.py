"""A suggestion in words."""

from controller.rules import moves
from controller.rules.cards import BIG_JOKER, Cards
from controller.rules.deal import Deal, Stage
from controller.rules.games import Standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.moves import Move
from controller.rules.seats import Seat
from controller.words.names import TRUMPS
from controller.words.text import Joined, Text


def cards_of(move: Move) -> Cards:
    """Return the cards that a player lays to make a move."""
    match move:
        case moves.Play(cards=cards) | moves.Bid(cards=cards) | moves.Bury(cards=cards):
            return cards
        case moves.PayTribute(card=card) | moves.ReturnTribute(card=card):
            return (card,)
        case moves.Resist():
            return (BIG_JOKER, BIG_JOKER)
    return ()


def suggested(move: Move) -> object:
    """Return a suggested move in words."""
    if isinstance(move, moves.NameTrump):
        return TRUMPS[move.suit]
    if isinstance(move, moves.Play) and move.reading and len(move.cards) > 1:
        return Joined((move.reading, move.cards))
    return cards_of(move) or Text("Pass")


def with_stake(reason: object, standing: Standing, deal: Deal, seat: Seat) -> object:
    """Return a hint's reason, preceded by what the seat must do if a team can pass A (过A)."""
    stake = None
    if isinstance(standing, GuandanStanding) and isinstance(deal, GuandanDeal):
        stake = _stake(standing, deal, seat) if deal.stage is Stage.PLAY else None
    return Joined((stake, reason)) if stake and reason else reason


def _stake(standing: GuandanStanding, deal: GuandanDeal, seat: Seat) -> Text | None:
    ours, theirs = (standing.can_pass_ace(team) for team in (seat.team, seat.team.other))
    last = standing.last_level
    if not deal.out:
        if ours:
            return Text("To pass {level}: one of you first, neither last", level=last)
        return (
            Text("They pass {level} unless you are first or keep one last", level=last)
            if theirs
            else None
        )
    first = deal.out[0]
    if first.team is seat.team:
        return Text("To pass {level}, just do not be last", level=last) if ours else None
    return (
        Text("Keep {seat} last, or they pass {level}", seat=first.partner, level=last)
        if theirs
        else None
    )
