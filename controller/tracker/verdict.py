"""Sums up the beam while a deal is in play: the record, and what a bystander would count."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from controller.rules.moves import Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.evidence import LIKELY, Sighting
from controller.tracker.hypotheses import PRUNE_MARGIN, Beam, Hypothesis
from controller.tracker.roles import CardRole, Role
from controller.tracker.steps import Step
from controller.tracker.tabletop import Arrival, Stay, Tabletop
from controller.tracker.tricks import MoveSequence, Placements, TrickParser

# The table says that it is lost while this many, among this many latest plays, are unexplained.
LOST_UNEXPLAINED, LOST_AMONG = 4, 6
# A card that a camera saw was surely laid if its chance of being new is above this.
CLEAR = 0.9
# A trump is a guess while another costs less than this much more.
TRUMP_IN_DOUBT = 5.0
# A last trick that lay longer than this may have been four hands put down for a break.
BREAK_SECONDS = 25.0
# Cards that make no play draw no objection for this long, as more may be laid or come into view.
REST_COMES_WITHIN = 3.0


class Backs(NamedTuple):
    """Cards on a pad that look like a play, a bid or tribute, judged without their faces.

    The screen shows them as card backs, since a pad also reads cards that lie face down.
    """

    seat: Seat
    cards: tuple[Sighting, ...]
    lying: bool
    leads: bool
    # Whether they are a bid or tribute, which goes back into a hand.
    opening: bool


@dataclass(frozen=True, slots=True)
class Verdict:
    """The likeliest record of a deal in play, and the tracker's doubts about it."""

    steps: tuple[Step, ...]
    # How many of the steps are in tricks that the players have gathered.
    gathered: int
    # The index of the `DealStart` that the steps follow from,
    # and how much less it costs than others.
    start: int = 0
    start_leads_by: float = 0
    # The seat whose visible cards are not yet a move, and why they are not.
    refused: tuple[Seat, Refusal] | None = None
    # If the visible plays make no sense at present, the time since which they have made none.
    lost_since: float | None = None
    trump_in_doubt: bool = False


def verdict_of(
    parser: TrickParser, beam: Beam, tabletop: Tabletop, gathered: int, now: float
) -> Verdict:
    """Return the best hypothesis's verdict. At least `gathered` steps count as gathered."""
    best = beam[0]
    rival = next((each for each in beam if each.past.start != best.past.start), None)
    unfinished, trump = best.sequence.unfinished, parser.trump(best.sequence.deal)
    whole = unfinished and (unfinished[0].pressed or now >= unfinished[0].until + REST_COMES_WITHIN)
    seen = (
        unfinished and whole and unfinished[0].public and not _is_gone((unfinished[0],), tabletop)
    )
    close = (each for each in beam if each.cost < best.cost + TRUMP_IN_DOUBT)
    return Verdict(
        best.sequence.steps,
        max(_gathered_steps(best, tabletop), gathered),
        best.past.start,
        rival.cost - best.cost if rival else PRUNE_MARGIN,
        (unfinished[0].seat, unfinished[1]) if unfinished and seen else None,
        None if best.is_over else _lost_since(best, tabletop),
        any(parser.trump(each.sequence.deal) != trump for each in close),
    )


def last_arrival(hypothesis: Hypothesis, steps: Iterable[Step]) -> int:
    """Return the number of the last arrival used by a hypothesis's first `steps`, or -1.

    Steps are matched in order, since the cards of a bid or of tribute are laid again when played.
    """
    placements, taken = [each for trick in hypothesis.tricks for each in trick if each.cards], 0
    for card_ids in (set(step.card_ids) for step in steps if step.card_ids):
        rest = enumerate(placements[taken:], taken + 1)
        taken = next((n for n, each in rest if not card_ids.isdisjoint(each.card_ids)), taken)
    return max((max(each.arrivals) for each in placements[:taken]), default=-1)


def backs_of(classifier: ArrivalClassifier, first: int) -> list[Backs]:
    """Return what looks like plays from the arrival numbered `first` on, using no card's face."""
    found: list[Backs] = []
    for arrival, classified in zip(
        classifier.tabletop.arrivals[first:], classifier.classifications[first:], strict=True
    ):
        likely = classified.card_roles[:, CardRole.IN_PLAY] > LIKELY
        counted = {card.id for each in found if not each.opening for card in each.cards}
        stays = [s for s, kept in zip(arrival.stays, likely, strict=True) if kept]
        cards = tuple(stay.card for stay in stays if stay.card.id not in counted)
        if classified.playing < LIKELY or not cards:
            continue
        role = Role(int(classified.roles[Role.LEAD : Role.OPENING + 1].argmax()) + Role.LEAD)
        lying = any(_still_lies(stay) for stay in stays)
        own = [n for n, each in enumerate(found) if each.seat is arrival.seat]
        if own and (role is Role.REST or arrival.typed):
            was = found[own[-1]]
            more = cards if not arrival.typed else cards[len(was.cards) :]
            found[own[-1]] = was._replace(cards=was.cards + more, lying=lying or was.lying)
        else:
            found.append(Backs(arrival.seat, cards, lying, role is Role.LEAD, role is Role.OPENING))
    return found


def _still_lies(stay: Stay) -> bool:
    """Say whether a card still lies where it was laid, ignoring flickers."""
    return stay.left_at is None or bool(
        stay.after and stay.after.flickered and _still_lies(stay.after)
    )


def _is_gone(placements: Placements, tabletop: Tabletop) -> bool:
    """Say whether none of these placements' cards still lies before its seat."""
    seats = {card_id: p.seat for p in placements for card_id in p.card_ids}
    return not any(stay.arrival.seat is seats.get(stay.card.id) for stay in tabletop.lying)


def _gathered_steps(hypothesis: Hypothesis, tabletop: Tabletop) -> int:
    """Count the steps that are in tricks which were swept away, or which play has left behind."""
    past, sequence = hypothesis.past, hypothesis.sequence
    if hypothesis.phase:
        return len(sequence.steps)
    ended = sequence.deal.result is not None
    complete = (ended or not sequence.deal.trick) and not past.opening
    # Four hands that were put down for a break look like a last trick when they are picked up.
    laid = [tabletop.arrivals[n] for each in hypothesis.placements for n in each.arrivals]
    rested = ended and all(a.size > 1 and (a.gone_at or 0) > a.at + BREAK_SECONDS for a in laid)
    if (
        complete
        and not rested
        and _was_gathered(hypothesis.placements, tabletop, 1 if ended else 2)
    ):
        return len(sequence.steps)
    while past.before:
        if not past.before.opening and _was_gathered(past.placements, tabletop, 2):
            return len(past.sequence.steps)
        past = past.before
    return 0


def _was_gathered(trick: Placements, tabletop: Tabletop, later_seats: int) -> bool:
    """Say whether a trick was swept away, or `later_seats` seats have laid cards since it.

    This uses only what a bystander could tell without seeing a face.
    """
    plays = tuple(placement for placement in trick if placement.cards)
    if not plays:
        return False
    last = max(number for placement in plays for number in placement.arrivals)
    since = {arrival.seat for arrival in tabletop.arrivals[last + 1 :] if arrival.size}
    swept = _is_gone(plays, tabletop) and (len(plays) > 1 or bool(since))
    return swept or len(since) >= later_seats


def seen_clearly(tabletop: Tabletop) -> list[Arrival]:
    """Return the arrivals that a camera clearly saw laid face up, as plays are."""
    face_up = (arrival for arrival in tabletop.arrivals if arrival.laid.face_up and arrival.size)
    return [each for each in face_up if any(card.new > CLEAR for card in each.laid.cards)]


def was_lost(sequence: MoveSequence, tabletop: Tabletop) -> bool:
    """Say whether most plays went unexplained for a stretch in the middle of the deal."""
    unexplained = [flag for _, flag in _unexplained(sequence, seen_clearly(tabletop))]
    explained = [n for n, flag in enumerate(unexplained) if not flag] or [0, len(unexplained)]
    between = unexplained[explained[0] : explained[-1]]
    return any(sum(between[n : n + LOST_AMONG]) >= LOST_UNEXPLAINED for n in range(len(between)))


def _lost_since(hypothesis: Hypothesis, tabletop: Tabletop) -> float | None:
    """Return from when most of the latest plays have gone unexplained, if they have."""
    latest = _unexplained(hypothesis.sequence, seen_clearly(tabletop)[-LOST_AMONG:])
    times = [at for at, is_unexplained in latest if is_unexplained]
    return times[0] if len(times) >= LOST_UNEXPLAINED else None


def _unexplained(sequence: MoveSequence, arrivals: list[Arrival]) -> list[tuple[float, bool]]:
    """Return each arrival's time, and whether none of its cards is in a legal move."""
    steps = sequence.steps if arrivals else ()
    legal = {
        card_id
        for step in steps
        if not (isinstance(step.move, Play) and step.move.forced)
        for card_id in step.card_ids
    }
    return [(each.at, legal.isdisjoint(card.id for card in each.laid.cards)) for each in arrivals]
