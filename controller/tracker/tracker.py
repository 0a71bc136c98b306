"""The `Tracker`, which follows one deal from before its first lead until the next shuffle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import merge
from math import inf

from controller.rules.deal import Deal, Stage
from controller.rules.moves import LowerTrackingMode, TrackingMode
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.tracker.classifier import RECENT, REVIEW_SECONDS, ArrivalClassifier
from controller.tracker.costs import Costs
from controller.tracker.deal_end import DealEnd
from controller.tracker.endings import Conclusion, Endings
from controller.tracker.evidence import (
    LIKELY,
    Blind,
    CardId,
    Corrected,
    Dealt,
    Evidence,
    Glimpsed,
    Guess,
    Laid,
    LeadCalled,
    Left,
    Named,
    Pressed,
    ShuffleSeen,
    Sighting,
    still_lying,
)
from controller.tracker.experience import Experience
from controller.tracker.explanations import Explainer, PressedForAll
from controller.tracker.features import TrickContext
from controller.tracker.fitted import Fitted
from controller.tracker.guandan import GuandanParser
from controller.tracker.hypotheses import QUICK, THOROUGH, Hypothesis
from controller.tracker.pressing import Presses, awaiting_press
from controller.tracker.roles import Role
from controller.tracker.search import BeamSearch
from controller.tracker.shengji import ShengjiParser
from controller.tracker.steps import Step
from controller.tracker.tabletop import Arrival, Tabletop
from controller.tracker.tricks import MoveSequence, PastTricks, all_placements
from controller.tracker.verdict import Backs, Verdict, backs_of, last_arrival, verdict_of

# The shuffle before a deal is forgotten once it has this chance, has shown this many cards, and has
# been followed by this many calm seconds.
SURELY_SHUFFLE, LEAST_SHUFFLED, CALM_AFTER_DRAW = 0.7, 8, 2.5
# A finished deal is explained again at this pace, so that the screen never waits for it.
INPUTS_A_SECOND = 60


@dataclass(frozen=True, slots=True)
class DealStart:
    """A state of the deal that the tracker builds on, with the steps that led to it.

    There are several starts while the last deal's result is in doubt, each with that result's cost.
    """

    deal: Deal
    steps: tuple[Step, ...] = ()
    cost: float = 0


@dataclass(frozen=True, slots=True)
class DealEnded:
    """The deal is surely over. With no conclusion it was thrown in, unless it is `lost`."""

    conclusion: Conclusion | None
    # The evidence since the end, which belongs to the next deal.
    later: tuple[Evidence, ...]
    # Whether the deal was played, but the tracker cannot even guess its result.
    lost: bool = False


class Tracker:
    """Follows one deal, and keeps the likeliest hypotheses of what has been played.

    Give it evidence in order with `take`, and call `wait` as time passes. `verdict` is the record
    so far, and `ended` gives the result once the deal is surely over.
    """

    def __init__(
        self,
        fitted: Fitted,
        camera: bool,
        starts: Sequence[DealStart],
        experience: Experience,
        evidence: Iterable[Evidence] = (),
    ) -> None:
        """Start following a deal, catching up on any `evidence` that there is already.

        Evidence from before the last correction is used only to know where cards lie.
        """
        self._fitted, self._camera = fitted, camera
        self._starts, self._experience = tuple(starts), experience
        self.evidence = list(evidence)
        self._decks = Counter(deck for each in self.evidence if (deck := _deck(each)) is not None)
        self._reviews: list[float] = []
        # The times of the latest arrivals, for as long as they are all of another deck.
        self._other_deck_times: list[float] = []
        self._verdict: Verdict | None = None
        self._gathered = 0
        # Evidence up to `_drawn_at` is of the shuffle and the draw before this deal.
        self._drawn_at, self._beam_width = -inf, QUICK
        # How many inputs may be explained now. Until all have been, the last beam stands.
        self._budget, self._waited_at = inf, inf
        self._replay()

    def take(self, evidence: Evidence) -> None:
        """Take one more piece of evidence, and update the hypotheses."""
        self.evidence.append(evidence)
        if (deck := _deck(evidence)) is not None:
            self._decks[deck] += 1
            # A deal is played with one deck. If most plays are now of another, start again with it.
            if deck != self._deck and self._decks[deck] > self._decks[self._deck or ""]:
                self._budget = inf
                self._replay()
                return
        if self._is_opening_shuffle(evidence):
            self._budget = inf
            self._replay()
        elif (touched := self._record(evidence)) is not None:
            self._update(touched, evidence.at)

    def wait(self, now: float) -> bool:
        """Let time pass with no evidence, and say whether the hypotheses were updated."""
        seconds, self._waited_at = max(now - self._waited_at, 0), now
        if due := bool(self._reviews) and now >= self._reviews[0]:
            self._reviews = [at for at in self._reviews if at > now]
            self._update([], now)
        if self.search.caught_up:
            return due
        self._budget = seconds * INPUTS_A_SECOND
        self._update([], now)
        return self.search.caught_up

    @property
    def verdict(self) -> Verdict:
        """The likeliest record so far."""
        if self._verdict is None:
            tabletop, gathered = self._tabletop, self._gathered
            self._verdict = verdict_of(self.parser, self.beam, tabletop, gathered, self._now)
        return self._verdict

    def backs(self, told: Sequence[Step]) -> list[Backs]:
        """Return what looks like plays since the steps `told`, which everybody has been shown."""
        last = last_arrival(self.beam[0], told[len(self._starts[0].steps) :])
        return backs_of(self.classifier, max(last + 1, self._first_open))

    @property
    def conclusion(self) -> Conclusion | None:
        """How the deal came out if nothing more is played, or None if it would be thrown in."""
        return self.endings.conclude(self.beam)

    def ended(self) -> DealEnded | None:
        """Return how the deal ended, or None until it is surely over and its result has shown."""
        if not (self.search.caught_up and self.end.counts):
            return None
        over = tuple(each for each in self.beam if each.is_over) or self.beam
        conclusion, next_from = self.endings.conclude(over), self._next_deal_from(over[0])
        later = tuple(each for each in self.evidence if each.at >= next_from)
        return DealEnded(
            conclusion, later, conclusion is None and self.endings.was_a_deal(next_from)
        )

    def experience_after(self, conclusion: Conclusion | None) -> Experience:
        """Return what has been learned of the table, for the next deal's tracker."""
        experience = replace(self._experience, habits=self._tabletop.habits)
        if conclusion is None:
            return experience
        deck = None if self._tabletop.was_blind else self._deck
        return experience.after_deal(self.evidence, conclusion.unseen, deck)

    @property
    def lying(self) -> list[tuple[Seat, Sighting]]:
        """The cards that are on the table now, each with the seat before which it lies."""
        return [(stay.arrival.seat, stay.card) for stay in self._tabletop.lying]

    def awaiting_press(self, seat: Seat | None, at: float) -> Arrival | None:
        """Return the cards that 出牌 would now be for, if there are any."""
        return awaiting_press(self._open_arrivals, seat, at)

    @property
    def _open_arrivals(self) -> list[Arrival]:
        """The recent arrivals since the last correction, which a press may still be for."""
        return self._tabletop.arrivals[self._first_open :][-3 * RECENT :]

    def _replay(self, now: float = 0) -> None:
        """Build the tabletop and the search afresh, and go through all the evidence again."""
        self._deck = max(self._decks, key=self._decks.__getitem__, default=None)
        health = self._experience.health_of(self._deck)
        costs, deal = self._fitted.costs, self._starts[0].deal
        self.parser = (
            ShengjiParser(deal.terms.rules, costs, health.dead_tags, self._experience.unseen)
            if isinstance(deal, ShengjiDeal)
            else GuandanParser(costs, health.dead_tags, self._experience.unseen)
        )
        self._tabletop, self._presses = Tabletop(self._experience.habits), Presses()
        network = self._fitted.networks["camera" if self._camera else "pads"]
        context = TrickContext(self.parser.in_turn, deal.stage not in (Stage.PLAY, Stage.OVER))
        self.classifier = ArrivalClassifier(self._tabletop, network, context)
        self.endings = Endings(self.parser, self.classifier, health, self._beam_width.endings)
        first = tuple(_first_hypothesis(n, start) for n, start in enumerate(self._starts))
        first += tuple(_with_scan_doubted(first[0], costs))
        explainer = Explainer(self.parser, self.classifier, self.endings, self._beam_width.pasts)
        self.search = BeamSearch(explainer, self.classifier, first)
        self._gathered, self._active_at, self._shuffling, self._dealt_at = 0, inf, False, inf
        self._other_deck_times = []
        shuffled = (each.at for each in self.evidence if self._is_opening_shuffle(each))
        drawn_at, numbered = max([self._drawn_at, *shuffled]), enumerate(self.evidence, 1)
        # A correction may bear a later time than the evidence after it, so this is no bisection.
        settled = max(
            (n for n, each in numbered if isinstance(each, Corrected) or each.at <= drawn_at),
            default=0,
        )
        self._record_settled(self.evidence[:settled], first[0].played_ids)
        self._first_open = len(self._tabletop.arrivals)
        for evidence in self.evidence[settled:]:
            self._record(evidence)
        self._update(self._tabletop.arrivals, max([now, *(each.at for each in self.evidence[-1:])]))

    def _is_opening_shuffle(self, evidence: Evidence) -> bool:
        """Say whether this shuffle was going on when the deal's record began.

        Cards that it turned up are then no plays, however they looked.
        """
        return isinstance(evidence, ShuffleSeen) and evidence.since < self.evidence[0].at

    def _record_settled(self, evidence: Sequence[Evidence], played_ids: frozenset[CardId]) -> None:
        """Put the cards from before the last correction or the draw on the tabletop.

        Only cards that were played or still lie there are kept. The others leave no trace.
        """
        others = (each for each in evidence if not isinstance(each, Laid))
        for each in merge(others, still_lying(evidence, played_ids), key=lambda each: each.at):
            if isinstance(each, Laid):
                self._tabletop.add(each)
            elif isinstance(each, Left):
                self._tabletop.remove(each.ids, each.at)
            elif isinstance(each, Corrected):
                self._gathered = each.gathered
                self._note_activity(each.at)

    def _record(self, evidence: Evidence) -> list[Arrival] | None:
        """Record evidence on the tabletop, and queue it for the search.

        Return the earlier arrivals that it bears on, or None if it calls for no update.
        """
        tabletop, touched = self._tabletop, list[Arrival]()
        match evidence:
            case Laid(cards=cards):
                if own := tuple(card for card in cards if self._deck in (None, card.deck)):
                    touched = self._lay(replace(evidence, cards=own))
                    self._other_deck_times = []
                else:
                    self._note_other_deck(evidence)
            case Named(at, seat, faces):
                typed = tuple(Sighting(f"typed {at} {n}", (Guess(c),)) for n, c in enumerate(faces))
                self._lay(Laid(at, at, typed, tuple(float(each is seat) for each in SEATS)), True)
            case Left(at, card_ids):
                touched = self._lift(card_ids, at)
            case Pressed():
                touched = self._press(evidence)
            case LeadCalled():
                self.search.add(evidence)
            case ShuffleSeen(at) | Dealt(at):
                self._note_shuffle(at)
                self._dealt_at = min(self._dealt_at, at if isinstance(evidence, Dealt) else inf)
            case Blind():
                tabletop.blinded(evidence)
                self._presses.blinded(evidence)
                return None
            case Glimpsed(_, seat, card):
                if card.deck == self._deck:
                    tabletop.glimpses[card.id, seat] = evidence
                return None
        self._reviews = [evidence.at + seconds for seconds in REVIEW_SECONDS]
        return touched

    def _lay(self, laid: Laid, typed: bool = False) -> list[Arrival]:
        """Record a new arrival, and return the earlier arrivals whose cards have flickered back."""
        arrival = self._tabletop.add(laid, typed)
        for press in self._presses.claim_for(arrival):
            self.search.withdraw(press)
        self.search.add(arrival)
        if arrival.size:
            self._note_activity(laid.at)
        return [s.before.arrival for s in arrival.stays if s.before and s.flickered]

    def _lift(self, card_ids: Iterable[CardId], at: float) -> list[Arrival]:
        """Record that cards have left, and return the arrivals that had brought them."""
        touched = self._tabletop.remove(card_ids, at)
        for arrival in touched:
            if arrival.gone_at is not None and arrival.size:
                self._note_activity(at, self._shuffling)
            elif not self.parser.in_turn and arrival in self._tabletop.arrivals[-2:]:
                # What is taken back from a lead may be most of a throw that failed.
                self.search.reconsider(arrival)
        return touched

    def _note_other_deck(self, laid: Laid) -> None:
        """Take a run of another deck's cards for the next deal, as clubs use two decks in turn."""
        self._other_deck_times.append(laid.at)
        if len(self._other_deck_times) > 1:
            self._note_shuffle(laid.at)
            self._dealt_at = min(self._dealt_at, self._other_deck_times[0])

    def _note_shuffle(self, at: float) -> None:
        self._tabletop.shuffled_at.append(at)
        self.search.add(ShuffleSeen(at, at))
        self._note_activity(at, shuffling=True)

    def _note_activity(self, at: float, shuffling: bool = False) -> None:
        """Start the silence, and the schedule of reviews, afresh from `at`."""
        self._active_at, self._shuffling = at, shuffling
        self._reviews = [at + seconds for seconds in REVIEW_SECONDS]

    def _press(self, press: Pressed) -> list[Arrival]:
        """Queue a press for the search, and return the arrival that it was for, if any."""
        repeated = self._presses.is_repeat(press)
        arrival = self._presses.note(press, self._open_arrivals)
        if arrival:
            self.search.reconsider(arrival)
        if press.declines or not (arrival or repeated):
            self.search.add(press)
        if not press.declines and (lying := list(self._tabletop.lying)):
            seat = arrival.seat if arrival else press.seat
            self.search.add(PressedForAll(press.at, seat, lying, self._first_open))
        return [arrival] if arrival else []

    def _update(self, touched: Sequence[Arrival], now: float) -> None:
        """Classify the arrivals that are due, run the search, and judge if the deal is over."""
        arrivals, classifications = self._tabletop.arrivals, self.classifier.classifications
        due = {*touched, *arrivals[-RECENT:], *arrivals[len(classifications) :]}
        # A card's earlier arrivals are classified again until its latest is clear. Cards that come
        # back in a shuffle say nothing of how they were played.
        for arrival in {*touched, *arrivals[-3:]}:
            if (
                arrival.size
                and arrival.number < len(classifications)
                and self.classifier.bears_on_past(arrival)
            ):
                due.update(self.classifier.earlier_arrivals(arrival))
        classified = sorted(due, key=lambda arrival: arrival.number)
        if classified:
            self.classifier.classify(classified, now)
        beam = self.search.run(classified, self._budget)
        self._budget = inf if self.search.caught_up else 0
        if not self.search.caught_up:
            return
        self.beam = beam
        if (drawn_at := self._end_of_draw(now)) is not None:
            # The tags that a shuffle has shown would be taken for cards that have been played.
            self._drawn_at = drawn_at
            self._replay(now)
            return
        self._verdict, self._now, silence = None, now, max(now - self._active_at, 0)
        self.end = DealEnd(self.endings, self.classifier, self.beam, silence, self._shuffling)
        if self._beam_width is QUICK and self.end.counts and self.conclusion:
            # A hypothesis that the quick beam dropped long ago may give another result.
            self._beam_width, self._budget = THOROUGH, 0
            self._replay(now)

    def _end_of_draw(self, now: float) -> float | None:
        """Return when the shuffle before this deal had ended, if its cards are still on record."""
        tricks, arrivals = self.beam[0].tricks, self._tabletop.arrivals
        first = next((min(p.arrivals) for trick in tricks for p in trick if p.cards), len(arrivals))
        for number in reversed(range(self._first_open, first)):
            if self.classifier.classifications[number].roles[Role.SHUFFLE] > SURELY_SHUFFLE:
                last = arrivals[number]
                until = arrivals[number + 1].at if number + 1 < len(arrivals) else now
                if last.totals.cards >= LEAST_SHUFFLED and until - last.at > CALM_AFTER_DRAW:
                    return until - 0.001
        return None

    def _next_deal_from(self, hypothesis: Hypothesis) -> float:
        """Return the time of the first evidence that belongs to the shuffle or to the next deal."""
        played = all_placements(hypothesis.past, hypothesis.placements)
        first = max(played[-1].arrivals) + 1 if played else max(self._first_open, 1)
        ended = played[-1].until if played else -inf
        pairs = zip(
            self._tabletop.arrivals[first:], self.classifier.classifications[first:], strict=True
        )
        times = [arrival.at for arrival, classified in pairs if classified.after_shuffle > LIKELY]
        begun = self.evidence[0].at if self.evidence else 0
        return min((at for at in (*times, self._dealt_at) if at > max(ended, begun)), default=inf)


def _first_hypothesis(number: int, start: DealStart) -> Hypothesis:
    """Return the hypothesis that holds a start and nothing more."""
    sequence = MoveSequence(start.deal, start.steps, start.cost)
    # A throw that failed is a step, but no action.
    plays = [step for step in start.steps if step.move in start.deal.actions]
    played_ids = frozenset(card_id for step in plays for card_id in step.card_ids)
    return Hypothesis(PastTricks(sequence, number), (), (sequence,), played_ids)


def _with_scan_doubted(first: Hypothesis, costs: Costs) -> Iterator[Hypothesis]:
    """Yield the rival hypothesis that the cards were dealt again since they were scanned."""
    deal = first.sequence.deal
    if deal.mode is TrackingMode.TRACKED and not deal.actions:
        for sequence in first.sequence.after(
            [LowerTrackingMode(TrackingMode.WATCHED)], costs.scan_wrong
        ):
            yield first._replace(past=PastTricks(sequence), sequences=(sequence,))


def _deck(evidence: Evidence) -> str | None:
    """Return the deck of the cards in a `Laid` that looks like a play, or else None."""
    if not isinstance(evidence, Laid):
        return None
    return next((card.deck for card in evidence.cards if card.new > LIKELY), None)
