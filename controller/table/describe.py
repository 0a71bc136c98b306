"""Describes a move or a log entry in a few words, naming no card that is still hidden."""

from controller.rules import moves
from controller.rules.moves import Pass, Play
from controller.table import log
from controller.table.log import LogEntry
from controller.tracker.steps import Step
from controller.words.text import Joined, Text

_PLAIN: dict[type, Text] = {
    moves.EndDealing: Text("Dealing ended"),
    moves.Resist: Text("Tribute refused"),
    moves.CloseBidding: Text("The banker takes the kitty"),
    moves.NameTrump: Text("Trump named"),
    moves.Bury: Text("Kitty buried"),
    moves.Claim: Text("The deal ended early"),
    moves.AdjustPoints: Text("Points adjusted"),
    moves.LetStand: Text("A foul let stand"),
    moves.LowerTrackingMode: Text("The way of playing changed"),
    moves.EnterResult: Text("Result entered"),
    log.StartDeal: Text("Deal started"),
    log.Rewrite: Text("A play corrected"),
    log.Accept: Text("Result accepted"),
    log.MendResult: Text("A result corrected"),
    log.SetLevels: Text("Levels set"),
    log.SetTrackingMode: Text("The way of playing changed"),
    log.NamePlayers: Text("Players named"),
    log.Substitute: Text("A substitute sat down"),
    log.Abandon: Text("Match abandoned"),
    log.Stop: Text("Match stopped"),
}


def describe_action(action: Play | Pass, public: bool = True) -> object:
    """Describe a play or a pass. A play that is not `public` shows only its number of cards."""
    if isinstance(action, Pass):
        return Joined((action.seat, Text("Pass")), "  ")
    if not (public and action.cards):
        return Joined((action.seat, Text("cards: {count}", count=action.size)), "  ")
    cards = sorted(action.cards, key=lambda card: (card.rank, card))
    return Joined((action.seat, (*cards, *"?" * action.unseen)), "  ")


def describe_step(step: Step) -> object:
    match move := step.move:
        case Play() | Pass():
            return describe_action(move, step.public)
        case moves.Draw(seat):
            return Text("A card dealt to {seat}", seat=seat)
        case moves.ChooseLeader(seat) | moves.NewTrick(seat):
            return Text("{seat} leads", seat=seat)
        case moves.PayTribute(seat):
            return Text("{seat}'s tribute", seat=seat)
        case moves.ReturnTribute(seat):
            return Text("{seat}'s return", seat=seat)
        case moves.GoOut(seat):
            return Text("{seat} is out", seat=seat)
        case moves.Bid(seat, cards):
            return Text("{seat} bids {cards}", seat=seat, cards=cards)
        case moves.Challenge(seat):
            return Text("{seat} challenges the throw", seat=seat)
    return _PLAIN[type(move)]


def describe_entry(entry: LogEntry) -> object:
    """Describe a log entry by the step that it ends with, or else by its first change."""
    first, last = entry.changes[0], entry.changes[-1]
    return describe_step(last) if isinstance(last, Step) else _PLAIN[type(first)]
