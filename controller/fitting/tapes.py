"""Reads a tape of the bridge's lines, with records that say when each play was laid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import BaseModel

from controller.exchange.decks import all_tags
from controller.exchange.fields import CardsField, SeatField
from controller.exchange.records import Json, ShengjiRecord, read_record
from controller.exchange.replay import Fault, play_out
from controller.exchange.tag_maps import read_packs
from controller.fitting.labels import LATEST_REPORT, DealTruth, LabelledDeal, cut_into_deals
from controller.rules.cards import Card
from controller.rules.deal import Deal
from controller.rules.games import Terms
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.gestures import IntendedCard
from controller.sim.surface import PhysicalCard
from controller.station.watch.recordings import Tape
from controller.tracker.evidence import CardId, Evidence, Laid, Pressed, Sighting
from controller.tracker.pads import SweepInterpreter
from controller.words.translation import Language, say
from hardware.events import ButtonEdge, Sweep

# A play's cards may come one by one, so long apart, before the time that is noted for it.
BETWEEN_CARDS = 1.5
# A throw that fails may lie so long before it is cut.
THROW_SECONDS = 6.0
# The hands are taken to have been drawn and sorted so long before the first play.
AFTER_DRAW = 6.0


class _Shown(BaseModel):
    seat: SeatField
    cards: CardsField


class _TimedPlay(_Shown):
    at: float


class _Times(BaseModel):
    played: list[_TimedPlay]
    bids: list[_Shown] = []
    began: float | None = None
    stopped: float | None = None


class TimedDeal(NamedTuple):
    deal: Deal
    kitty: Sequence[Card]
    times: _Times


def timed_deal(value: Json) -> TimedDeal:
    """Read a deal's record with its times. Raises ValueError if it is not one."""
    record, times = read_record(value), _Times.model_validate(value)
    if isinstance(deal := play_out(record), Fault):
        raise ValueError(say(deal.text, Language.ENGLISH))
    if not times.played:
        raise ValueError("played: it lists no play")
    return TimedDeal(deal, (record.kitty or ()) if isinstance(record, ShengjiRecord) else (), times)


def read_tape(path: Path, tag_map: Path, deals: Sequence[TimedDeal]) -> list[LabelledDeal]:
    tags = all_tags(read_packs(tag_map))
    evidence = list(_evidence(path, tags))
    cards = {tag: PhysicalCard(tag, card.faces[0].card) for tag, card in tags.items()}
    laid = [each for each in evidence if isinstance(each, Laid)]
    truths = list[DealTruth]()
    since = 0.0
    for timed, following in zip(deals, [*deals[1:], None], strict=True):
        deal, kitty, times = timed
        ended = times.stopped or times.played[-1].at
        own = [each for each in laid if since < each.at < ended + LATEST_REPORT]
        unplayed = _pack_in_use(own, cards)
        plays = list(_plays(timed, own, unplayed))
        first = min(each.at for each in plays)
        shown = _openings(timed, [each for each in own if each.at < first], cards)
        buried = [piece for card in kitty if (piece := _take(unplayed, card))]
        intended = sorted([*shown, *plays], key=lambda each: each.at)
        terms, shuffled = _terms(deal, bool(truths)), following and following.times.began
        drawn = first - AFTER_DRAW
        truths.append(
            DealTruth(terms, deal.result, intended, buried, times.began, drawn, ended, shuffled)
        )
        since = ended
    return list(cut_into_deals(evidence, cards, truths, Random(path.name)))


def _evidence(path: Path, tags: Mapping[str, Sighting]) -> Iterator[Evidence]:
    with path.open("rb") as file:
        tape, pads = Tape(path, file, tags), SweepInterpreter()
        for signal in (signal for now in tape.times() for signal in tape.step(now)):
            if isinstance(signal, Sweep):
                known = {tag: tags[tag] for tag in signal.tags if tag in tags}
                yield from pads.sweep(signal.zone, signal.at, known, signal.health == "complete")
            elif isinstance(signal, ButtonEdge) and signal.down and signal.name != "hint":
                seat = SEATS[signal.seat] if signal.seat < len(SEATS) else None
                yield Pressed(signal.at, seat, declines=signal.name == "pass")


def _terms(deal: Deal, follows_another: bool) -> Terms:
    """No tribute is owed in a tape's first deal."""
    if isinstance(deal, GuandanDeal) and not follows_another:
        return replace(deal.terms, previous=None)
    assert isinstance(deal, GuandanDeal | ShengjiDeal)
    return deal.terms


def _pack_in_use(laid: Sequence[Laid], cards: Mapping[CardId, PhysicalCard]) -> list[PhysicalCard]:
    """Return every card, with those first that were read in this deal."""
    read = {card.id for each in laid for card in each.cards}
    return sorted(cards.values(), key=lambda piece: piece.tag not in read)


def _take(cards: list[PhysicalCard], card: Card) -> PhysicalCard | None:
    if piece := next((each for each in cards if each.card is card), None):
        cards.remove(piece)
    return piece


def _plays(
    timed: TimedDeal, laid: Sequence[Laid], unplayed: list[PhysicalCard]
) -> Iterator[IntendedCard]:
    """A record names faces, so each goes to the tag that was read nearest to its time."""
    deal, unread = timed.deal, list[tuple[Card, float, Seat, int, int]]()
    made = [(n, action) for n, action in enumerate(deal.actions) if isinstance(action, Play)]
    for (number, action), play in zip(made, timed.times.played, strict=False):
        trick = sum(start <= number for start in deal.trick_starts)
        since = play.at - BETWEEN_CARDS * (len(play.cards) + 1)
        since -= THROW_SECONDS * bool(action.attempted)
        near = [e for e in laid if e.seat is play.seat and since < e.at < play.at + LATEST_REPORT]
        for card in play.cards:
            free = {piece.tag: piece for piece in unplayed if piece.card is card}
            reads = [(e.at, free[c.id]) for e in near for c in e.cards if c.id in free]
            if not reads:
                unread.append((card, play.at, play.seat, trick, number))
                continue
            _, piece = min(reads, key=lambda read: abs(read[0] - play.at))
            unplayed.remove(piece)
            at = min(play.at, *(at for at, each in reads if each is piece))
            yield IntendedCard(at, piece, play.seat, trick, number)
    for card, at, seat, trick, number in unread:
        if other := _take(unplayed, card):
            yield IntendedCard(at, other, seat, trick, number)


def _openings(
    timed: TimedDeal, laid: Sequence[Laid], pieces: Mapping[CardId, PhysicalCard]
) -> Iterator[IntendedCard]:
    """Each bid or gift is the last time that its seat laid those cards alone before the play."""
    shown = [(bid.seat, bid.cards) for bid in timed.times.bids]
    for paid in timed.deal.payments if isinstance(timed.deal, GuandanDeal) else ():
        gifts = (paid.payer, paid.card), (paid.receiver, paid.returned)
        shown += [(seat, (card,)) for seat, card in gifts if card]
    latest = inf
    for number, (seat, cards) in enumerate(reversed(shown), 1):
        own = (each for each in reversed(laid) if each.seat is seat and each.at != latest)
        alone = (e for e in own if all(pieces[card.id].card in cards for card in e.cards))
        if found := next(alone, None):
            latest = found.at
            yield from (
                IntendedCard(found.at, pieces[c.id], seat, None, -number) for c in found.cards
            )
