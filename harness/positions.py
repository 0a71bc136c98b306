"""Short ways to write positions."""

from dataclasses import replace

from controller.bots.plain import plain_move
from controller.bots.view import seat_view
from controller.rules.cards import PACK, minus, parse_cards, parse_rank
from controller.rules.deal import Stage, apply_all
from controller.rules.games import PRESETS, Game
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.hands import Hand
from controller.rules.moves import (
    Bury,
    CloseBidding,
    Draw,
    NameTrump,
    Play,
    TrackingMode,
)
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import SEATS
from controller.rules.shengji.deal import ShengjiTerms

SOUTH, EAST, NORTH, WEST = SEATS
HOME, STANDARD = PRESETS[Game.GUANDAN]["home"], PRESETS[Game.SHENGJI]["standard"]
EVERY_PRESET = [(game, name) for game in Game for name in PRESETS[game]]
cards = parse_cards


def finish(*seats):
    return Finish(tuple(SEATS[seat] for seat in seats))


def hands_of(texts):
    """A text is a known hand, and a number an unknown one of that size."""
    return tuple(Hand(text) if isinstance(text, int) else Hand.of(cards(text)) for text in texts)


def guandan_terms(level="2", leader=SOUTH, previous=None, **options):
    return GuandanTerms(replace(HOME, **options), parse_rank(level), leader, previous)


def shengji_terms(level="2", banker=SOUTH, **options):
    return ShengjiTerms(replace(STANDARD, **options), parse_rank(level), banker or SOUTH, banker)


def guandan(*hands, **terms):
    deal = guandan_terms(**terms).open(TrackingMode.WATCHED)
    return replace(deal, hands=hands_of(hands)) if hands else deal


def shengji(*hands, trump=None, **terms):
    deal = shengji_terms(**terms).open(TrackingMode.WATCHED)
    deal = apply_all(deal, [NameTrump(trump, deal.turn), Bury()])
    return replace(deal, hands=hands_of(hands)) if hands else deal


def attempt(deal, text):
    """The seat that is waited for lays these cards, or with "-" presses 不出."""
    seat = deal.waiting_for[0]
    move = deal.decline(seat) if text == "-" else deal.lay(seat, cards(text))
    return move if isinstance(move, Refusal) else deal.apply(move)


def after(deal, *texts):
    for text in texts:
        deal = attempt(deal, text)
        assert not isinstance(deal, Refusal), (text, deal)
    return deal


def filled(size, *starts):
    """Four full hands that begin with the given cards. The rest of each is as low as can be."""
    hands = [list(cards(text)) for text in starts]
    rest = list(minus(PACK, (card for hand in hands for card in hand)))
    for hand in hands:
        while len(hand) < size:
            hand.append(rest.pop(0))
    return hands


def draws(hands):
    return [Draw(seat, card) for seat in SEATS for card in hands[seat]]


def random_moves(terms, rng):
    """A whole deal by plain bots: each move, with the true deal before it."""
    deal = terms.open(TrackingMode.TRACKED)
    pack = rng.sample(PACK, len(PACK))
    dealt = iter(draws([pack[seat::4][: deal.hand_size] for seat in SEATS]))
    while deal.stage is not Stage.OVER:
        move = next(dealt, None) or _next_move(deal, rng)
        yield move, deal
        deal = deal.apply(move)
        assert not isinstance(deal, Refusal), (move, deal)


def _next_move(deal, rng):
    def choice(seat):
        return plain_move(seat_view(deal, seat, deal.hands[seat].known), rng)

    if deal.stage is Stage.BIDDING:
        bid = next(filter(None, map(choice, SEATS)), None)
        return bid or (CloseBidding() if deal.bid else NameTrump(None, deal.turn))
    if deal.stage is Stage.TAKE_BACK:
        kept = deal.forced_parts(deal.turn, deal.failed_throw)[0]
        return Play(deal.turn, kept, attempted=deal.failed_throw)
    return choice(deal.waiting_for[0])


class Notebook(list):
    """A store of the log in memory, which keeps no evidence."""

    def append(self, entry, notes=()):
        super().append(entry)

    def note(self, notes):
        pass

    def defer(self):
        pass
