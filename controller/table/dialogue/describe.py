"""A move or a log entry in a few words, naming no card that is still hidden."""

from controller.rules import moves
from controller.rules.moves import Action, Move, Pass, Play
from controller.table import log
from controller.table.log import Entry, Step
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
    moves.Lower: Text("The way of playing changed"),
    moves.EnterResult: Text("Result entered"),
    log.StartDeal: Text("Deal started"),
    log.Rewrite: Text("A play corrected"),
    log.Accept: Text("Result accepted"),
    log.MendResult: Text("A result corrected"),
    log.SetLevels: Text("Levels set"),
    log.Abandon: Text("Match abandoned"),
}


def describe_action(action: Action) -> object:
    what = Text("Pass") if isinstance(action, Pass) else action.cards
    return Joined((action.seat, what), "  ")


def _describe_move(move: Move) -> object:
    match move:
        case Play() | Pass():
            return describe_action(move)
        case moves.Draw(seat):
            return Text("A card dealt to {seat}", seat=seat)
        case moves.ChooseLeader(seat):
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


def describe_entry(entry: Entry) -> object:
    first, last = entry.changes[0], entry.changes[-1]
    return _describe_move(last.move) if isinstance(last, Step) else _PLAIN[type(first)]
