"""Short ways to write positions, and a table that tests drive scan by scan."""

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
    ChooseLeader,
    CloseBidding,
    Draw,
    NameTrump,
    Play,
    Way,
)
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import SEATS
from controller.rules.shengji.deal import ShengjiTerms
from controller.sim.surface import PIECES
from controller.table.desk import Customs, Desk
from controller.table.events import Button, Press, Scan, Sighting
from controller.table.log import NewMatch, StartDeal
from controller.table.table import Table
from controller.views.shared import shared_scene
from controller.words.speech import Language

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
    deal = guandan_terms(**terms).open(Way.WATCHED)
    return replace(deal, hands=hands_of(hands)) if hands else deal


def shengji(*hands, trump=None, **terms):
    deal = shengji_terms(**terms).open(Way.WATCHED)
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


def random_moves(terms, chance):
    """A whole deal by plain bots: each move, with the true deal before it."""
    deal = terms.open(Way.TRACKED)
    pack = chance.sample(PACK, len(PACK))
    dealt = iter(draws([pack[seat::4][: deal.hand_size] for seat in SEATS]))
    while deal.stage is not Stage.OVER:
        move = next(dealt, None) or _next_move(deal, chance)
        yield move, deal
        deal = deal.apply(move)
        assert not isinstance(deal, Refusal), (move, deal)


def _next_move(deal, chance):
    def choice(seat):
        return plain_move(seat_view(deal, seat, deal.hands[seat].known), chance)

    if deal.stage is Stage.BIDDING:
        bid = next(filter(None, map(choice, SEATS)), None)
        return bid or (CloseBidding() if deal.bid else NameTrump(None, deal.turn))
    if deal.stage is Stage.TAKE_BACK:
        kept = deal.forced_parts(deal.turn, deal.failed_throw)[0]
        return Play(deal.turn, kept, attempted=deal.failed_throw)
    return choice(deal.waiting_for[0])


class Notebook(list):
    """A journal in memory."""

    def defer(self):
        pass


class Bench:
    """A table with no drivers. Every zone is scanned ten times a second."""

    def __init__(self, terms=None, way=Way.WATCHED, journal=None, **customs):
        self.journal = Notebook() if journal is None else journal
        self.customs = Customs(lambda: SOUTH, **customs)
        self.now, self.lying, self.hidden, self.offline = 0.0, [[] for _ in range(5)], set(), set()
        self.unsure = {}
        self._unused = list(PIECES)
        self.table = Table(Desk(self.customs, self.journal))
        if terms:
            game = Game.GUANDAN if isinstance(terms, GuandanTerms) else Game.SHENGJI
            self.desk.commit(NewMatch(game, terms.rules, way))
            self.table.show(self.desk.commit(StartDeal(terms, way)))
        self.wait(1)

    @classmethod
    def guandan(cls, hands=None, **customs):
        """At South's first lead."""
        if hands:
            bench = cls(guandan_terms(), Way.TRACKED, **customs)
            bench.decide(*draws(filled(27, *hands)))
        else:
            bench = cls(guandan_terms(previous=finish(0, 1, 2, 3)), **customs)
            bench.decide(ChooseLeader(SOUTH))
        return bench

    @classmethod
    def shengji(cls, hands=None, trump=None, options=(), **customs):
        bench = cls(
            shengji_terms(**dict(options)), Way.TRACKED if hands else Way.WATCHED, **customs
        )
        bench.decide(*(draws(filled(25, *hands)) if hands else ()), NameTrump(trump, SOUTH), Bury())
        return bench

    @property
    def desk(self):
        return self.table.desk

    @property
    def deal(self):
        return self.desk.deal

    @property
    def scene(self):
        return shared_scene(self.table, Language.ENGLISH)

    @property
    def asked(self):
        return self.table.dialog and self.table.dialog.key

    @property
    def record(self):
        """Each action as its seat's initial and its cards."""
        return [
            f"{'SENW'[a.seat]} {' '.join(sorted(getattr(a, 'cards', '-')))}"
            for a in self.deal.actions
        ]

    def restart(self):
        self.table = Table(Desk(self.customs, self.journal, self.journal))

    def decide(self, *moves):
        assert self.desk.move(*moves) is None
        self.table.show(None)
        self.wait(1)

    def wait(self, seconds=1):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.table.tick(self.now)
            for zone, lying in enumerate(self.lying):
                seen = tuple(self._sighting(piece) for piece in lying if piece not in self.hidden)
                offline = zone in self.offline
                self.table.scan(
                    Scan(
                        zone,
                        self.now,
                        () if offline else seen,
                        "offline" if offline else "complete",
                    )
                )

    def _sighting(self, piece):
        others = self.unsure.get(piece.card)
        return Sighting(piece.tag, piece.card, others is None, cards(others or ""))

    def lay(self, seat, text, hidden=0, wait=1):
        pieces = []
        for card in cards(text):
            pieces.append(next(piece for piece in self._unused if piece.card is card))
            self._unused.remove(pieces[-1])
        self.lying[seat] += pieces
        self.hidden |= set(pieces[:hidden])
        self.wait(wait)
        return pieces

    def lift(self, seat, pieces=None, wait=1):
        self.lying[seat] = [piece for piece in self.lying[seat] if pieces and piece not in pieces]
        self.wait(wait)

    def spread(self, wait=1):
        self.hidden.clear()
        self.wait(wait)

    def press(self, seat, button="play", held=False, wait=1):
        self.table.press(Press(seat, Button(button), self.now, held))
        self.wait(wait)

    def play(self, *texts):
        """The seats on turn play these in order, each with its press."""
        for text in texts:
            seat = self.deal.waiting_for[0]
            if text != "-":
                self.lay(seat, text, wait=0)
            self.press(seat, "pass" if text == "-" else "play")

    def choose(self, *keys, seat=SOUTH):
        """By the buttons alone."""
        for key in keys:
            options = [option.key for option in self.table.dialog.options]
            for _ in range((options.index(key) - self.table.dialog.cursor) % len(options)):
                self.press(seat, "hint", wait=0)
            self.press(seat, wait=0.1)

    def menu(self, *keys, seat=SOUTH):
        self.press(seat, "hint", held=True, wait=0)
        self.choose(*keys, seat=seat)
        self.wait(1)
