"""Simulates evenings with no table attached, and keeps their evidence with the truth about it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import pairwise
from math import inf
from random import Random
from typing import NamedTuple

from controller.bots.view import SeatView
from controller.fitting.rooms import FilmedRoom, PadRoom, RecordingRoom
from controller.rules.cards import LEVELS, Rank
from controller.rules.games import PRESETS, Game, Terms, default_preset, opening_standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Move, Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Finish, Result
from controller.rules.seats import SEATS
from controller.sim import hands
from controller.sim.gestures import Acted
from controller.sim.mishaps import Evening, Habits, Tempo, between
from controller.sim.players import Players
from controller.sim.script import Script, play_on_paper
from controller.sim.surface import PIECES, Piece
from controller.sim.truth import Bot, plain_bot, strong_bot
from controller.tracker.evidence import CardId, Evidence, Laid
from controller.tracker.roles import Role

DEALS_AN_EVENING = 3
# Strong bots take time, so each game has only so many deals, which are acted out many times.
SCRIPTS = 300
# A deal's evidence goes on until so many cards of the next have been played.
CARDS_OF_NEXT_DEAL = 14


class Label(NamedTuple):
    """What an arrival was, and which of its cards belong to its play, bid or tribute."""

    role: Role
    in_play: frozenset[CardId] = frozenset()


@dataclass(frozen=True, slots=True)
class Recorded:
    """One deal's evidence, which runs on into the next deal, and the truth about it."""

    terms: Terms
    evidence: list[Evidence]
    # None if the deal was thrown in.
    result: Result | None
    # The rest is known only of a simulated deal. There is a label for each `Laid`.
    labels: list[Label] | None = None
    played_unseen: frozenset[CardId] = frozenset()
    in_kitty: frozenset[CardId] = frozenset()
    ended: float = inf


def simulate(seed: str, camera: bool, odd: bool = False) -> list[Recorded]:
    """Return the deals of one evening, which draws its own game, people and equipment.

    An `odd` evening is there to keep the network from leaning on what is usual. Its sensors are
    perfect, but its people keep strict time, hold freak hands, and give deals up at any point.
    """
    chance = Random(seed)
    room = FilmedRoom(chance, odd) if camera else PadRoom(chance)
    room.begin(_odd_evening(chance) if odd else _evening(chance))
    game, players = chance.choice(list(Game)), Players(room, chance)
    scans, deals = not camera and chance.random() < 0.08, list[tuple[Terms, Acted]]()
    for number in range(DEALS_AN_EVENING + 1):
        terms, script = _script(game, chance.randrange(SCRIPTS) + SCRIPTS * odd)
        if scans:
            hands.scan_in(room, script.drawn, terms.first_draw)
        given_up = chance.randint(1, 12) if odd and chance.random() < 0.2 else None
        last = number == DEALS_AN_EVENING
        deals.append((terms, acted := players.play(script, scans, 4 if last else given_up)))
        if not last:
            players.shuffle(acted)
            room.wait(chance.uniform(2, 6))
    return list(_cut_into_deals(room, deals, chance))


def _evening(chance: Random) -> Evening:
    evening = Evening.drawn(chance, between(chance, 0.4, 2.5))
    tidy = Evening(Habits(presses=evening.habits.presses), evening.tempo)
    kinds = evening, replace(evening, readers=tidy.readers), replace(evening, habits=tidy.habits)
    return chance.choices((*kinds, tidy), (16, 2, 1, 1))[0]


def _odd_evening(chance: Random) -> Evening:
    habits, think = Habits.drawn(chance, 3), between(chance, 0.5, 3)
    lacking = {each.name: 0 for each in fields(Habits) if chance.random() < 0.35}
    passing = chance.choice((0.01, between(chance, 0.1, 1)))
    tempo = Tempo(think, passing, between(chance, 0.7, 4), 18, chance.choice((0, 0.1, 0.3)))
    return Evening(replace(habits, **lacking), tempo)


@cache
def _script(game: Game, number: int) -> tuple[Terms, Script]:
    """Return a deal from somewhere in a match, played by strong bots or by plain ones."""
    chance, rules = Random(f"{game} {number}"), PRESETS[game][default_preset(game)]
    standing = opening_standing(rules)
    if chance.random() < 0.85:
        standing = standing.reset(tuple(chance.choices(LEVELS[:-4], k=2)), chance.choice(SEATS))
        if game is Game.GUANDAN:
            standing = standing.after(Finish(tuple(chance.sample(SEATS, len(SEATS)))))
    terms = standing.terms(chance.choice(SEATS))
    if number >= SCRIPTS:
        return terms, play_on_paper(terms, _passive_bot(chance), chance, _clumped(chance))
    return terms, play_on_paper(terms, strong_bot if number % 4 else plain_bot(chance), chance)


def _passive_bot(chance: Random) -> Bot:
    """Return a bot that likes to play all its cards of a rank, and often lets a trick go."""
    plain, passes = plain_bot(chance), chance.random()

    def bot(view: SeatView) -> Move | None:
        if view.deal.may_pass and chance.random() < passes:
            return Pass(view.seat)
        alike = (tuple(c for c in view.hand if c.rank is rank) for rank in Rank)
        most = view.deal.lay(view.seat, max(alike, key=len))
        if isinstance(view.deal, GuandanDeal) and isinstance(most, Play) and chance.random() < 0.5:
            return plain(view) if isinstance(view.deal.apply(most), Refusal) else most
        return plain(view)

    return bot


def _clumped(chance: Random) -> list[Piece]:
    """Return a pack that is barely shuffled."""
    mixed = between(chance, 0.05, 3)
    places = dict(zip(Rank, chance.sample(range(len(Rank)), len(Rank)), strict=True))
    return sorted(PIECES, key=lambda piece: chance.gauss(places[piece.card.rank], mixed))


def _cut_into_deals(
    room: RecordingRoom, deals: list[tuple[Terms, Acted]], chance: Random
) -> Iterator[Recorded]:
    """A table may notice the last deal's end at any time up to the next deal's first cards."""
    last_shuffle = 0.0
    for (terms, acted), (_, following) in pairwise(deals):
        first = acted.meant[0].at if acted.meant else acted.ended
        start = chance.choice((last_shuffle, chance.uniform(last_shuffle, first), acted.began))
        next_cards = [each.at for each in following.meant[:CARDS_OF_NEXT_DEAL]] or [following.ended]
        evidence = [each for each in room.evidence if start <= each.at <= next_cards[-1] + 2]
        laid = [each for each in evidence if isinstance(each, Laid)]
        labels = list(_labels(room, laid, acted, next_cards[0]))
        seen = {room.piece_of.get(card_id) for label in labels for card_id in label.in_play}
        unseen = {each.piece for each in acted.meant if each.trick is not None} - seen
        yield Recorded(
            terms,
            evidence,
            None if acted.thrown_in else acted.script.deal.result,
            labels,
            _ids(room, laid, unseen),
            _ids(room, laid, set(acted.script.kitty)),
            acted.ended,
        )
        last_shuffle = acted.shuffled


def _ids(room: RecordingRoom, laid: list[Laid], pieces: set[Piece]) -> frozenset[CardId]:
    return frozenset(c.id for each in laid for c in each.cards if room.piece_of.get(c.id) in pieces)


def _labels(
    room: RecordingRoom, laid: list[Laid], acted: Acted, next_deal: float
) -> Iterator[Label]:
    """A card counts for a play at its first report since then, unless that trick is over."""
    unreported, plays_seen, tricks_seen = list(acted.meant), set[int](), set[int | None]()
    first = acted.meant[0].at if acted.meant else acted.ended
    for each in laid:
        due = unreported[: bisect_right(unreported, each.at, key=lambda meant: meant.at)]
        newest = max((trick for trick in tricks_seen if trick is not None), default=None)
        by_piece = {
            meant.piece: meant
            for meant in due
            if (newest is None or (meant.trick is not None and meant.trick >= newest))
            and (each.face_up or each.seat is meant.zone)
            and each.at < min(meant.at + 20, acted.shuffled)
        }
        read = ((card.id, room.piece_of.get(card.id)) for card in each.cards)
        found = {card_id: by_piece[piece] for card_id, piece in read if piece in by_piece}
        if not found:
            yield Label(_role_of_no_play(each.at, acted, first, next_deal))
            continue
        meant = min(found.values(), key=lambda meant: (meant.play in plays_seen, meant.at))
        role = Role.FOLLOW if meant.trick in tricks_seen else Role.LEAD
        role = Role.REST if meant.play in plays_seen else role
        yield Label(Role.OPENING if meant.trick is None else role, frozenset(found))
        pieces = {meant.piece for meant in found.values()}
        unreported = [m for m in unreported if m.piece not in pieces or m.at > each.at]
        plays_seen |= {meant.play for meant in found.values()}
        tricks_seen |= {meant.trick for meant in found.values()}


def _role_of_no_play(at: float, acted: Acted, first_card: float, next_deal: float) -> Role:
    if at >= next_deal:
        return Role.NEXT_DEAL
    if at >= acted.shuffled or at < min(acted.drawn, first_card):
        return Role.SHUFFLE
    return Role.AFTER_END if at > acted.ended else Role.NON_PLAY
