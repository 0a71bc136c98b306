"""The beam search over all that has happened, which goes back when hindsight calls for it."""

from collections.abc import Sequence

from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.evidence import Pressed
from controller.tracker.explanations import Explainer, PressedForAll, SearchInput
from controller.tracker.hypotheses import Beam, Hypothesis
from controller.tracker.tabletop import Arrival

# The search goes back to an arrival once the best hypothesis pays this much more for it.
REVISIT_MARGIN = 1.2
# When one happening costs the best hypothesis this much, so many are explained again with a beam
# that is so many times as wide.
SURPRISE, LOOKED_BACK, WIDER = 4.0, 10, 3
# After so many tricks, the tribute and the first leads have said what they can of the last result,
# and of the scanned hands.
RIVALS_FOR_TRICKS = 3


class BeamSearch:
    def __init__(self, explainer: Explainer, classifier: ArrivalClassifier, first: Beam) -> None:
        self._explainer, self._classifier = explainer, classifier
        self._inputs: list[SearchInput] = []
        # The beam before each happening that has been explained, and after the last.
        self.beams: list[Beam] = [first]
        self._surprised_at = -LOOKED_BACK
        # For each arrival, the prices at which it was explained.
        self._paid: dict[Arrival, list[float]] = {}

    def add(self, item: SearchInput) -> None:
        """Add a happening to be explained, before any presses that overtook it."""
        inputs = self._inputs
        place = _place_of(item, inputs) if isinstance(item, Arrival) else len(inputs)
        inputs.insert(place, item)
        del self.beams[place + 1 :]

    def reconsider(self, arrival: Arrival) -> None:
        """Have an arrival explained again, and all that came after it."""
        if self._paid.pop(arrival, None):
            del self.beams[self._inputs.index(arrival) + 1 :]

    @property
    def caught_up(self) -> bool:
        return len(self.beams) > len(self._inputs)

    def run(self, classified: Sequence[Arrival], most: float) -> Beam:
        """Explain up to `most` happenings that are due, now that these have been judged afresh."""
        was_best, best = self.beams[-1][0], self._explainer.recosted(self.beams[-1])[0]
        chosen_slots = (set(was_best.paid_slots), set(best.paid_slots))
        slot_costs = self._classifier.slot_costs
        for arrival in classified:
            paid = zip(self._classifier.slots(arrival), self._paid.get(arrival, ()), strict=False)
            rises = [(slot, slot_costs[slot] - was) for slot, was in paid]
            if any(
                sum(rise for slot, rise in rises if slot in p) > REVISIT_MARGIN
                for p in chosen_slots
            ):
                self.reconsider(arrival)
        beam = self.beams[-1] = self._explainer.recosted(self.beams[-1])
        while most > 0 and not self.caught_up:
            place, most = len(self.beams) - 1, most - 1
            item, before = self._inputs[place], self.beams[-1]
            width = WIDER if place <= self._surprised_at < place + LOOKED_BACK else 1
            beam = _without_beaten_rivals(self._explainer.advance(before, item, width))
            self.beams.append(beam)
            if isinstance(item, Arrival):
                slots = self._classifier.slots(item)
                self._paid[item] = slot_costs[slots.start : slots.stop]
            if beam[0].cost > before[0].cost + SURPRISE and place >= self._surprised_at + 3:
                self._surprised_at = place
                del self.beams[max(place + 1 - LOOKED_BACK, 0) + 1 :]
                beam = self.beams[-1] = self._explainer.recosted(self.beams[-1])
        return beam


def _place_of(arrival: Arrival, inputs: Sequence[SearchInput]) -> int:
    """Return where an arrival belongs. A press reaches the table sooner than cards are read."""
    place = len(inputs)
    for number in reversed(range(place)):
        press = inputs[number]
        if not (isinstance(press, Pressed | PressedForAll) and press.at >= arrival.laid.since):
            break
        # The first to pass on these cards is the next seat. Other passes made way for them.
        passed = isinstance(press, Pressed) and press.declines
        if not (passed and press.seat in arrival.seat.others[1:]):
            place = number
    return place


def _without_beaten_rivals(beam: Beam) -> Beam:
    def start(hypothesis: Hypothesis) -> object:
        return hypothesis.past.start, hypothesis.sequence.deal.mode

    settled = len(beam[0].sequence.deal.trick_starts) > RIVALS_FOR_TRICKS + 1
    return tuple(each for each in beam if start(each) == start(beam[0])) if settled else beam
