"""The beam search over a deal's inputs, which backtracks when hindsight calls for it."""

from collections.abc import Sequence

from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.evidence import Pressed
from controller.tracker.explanations import Explainer, PressedForAll, SearchInput
from controller.tracker.hypotheses import Beam, Hypothesis
from controller.tracker.tabletop import Arrival

# The search goes back to an arrival once the best hypothesis pays this much more for it.
REVISIT_MARGIN = 1.2
# When one input costs the best hypothesis more than `SURPRISE`, the last `LOOKED_BACK` inputs are
# explained again with a beam `WIDER` times as wide.
SURPRISE, LOOKED_BACK, WIDER = 4.0, 10, 3
# After this many tricks, the play has said all that it can about the last deal's result and the
# scanned hands, so hypotheses from other starts are dropped.
RIVALS_FOR_TRICKS = 3


class BeamSearch:
    """Keeps the beam after every input, so that it can go back and explain any of them again."""

    def __init__(self, explainer: Explainer, classifier: ArrivalClassifier, first: Beam) -> None:
        self._explainer, self._classifier = explainer, classifier
        self._inputs: list[SearchInput] = []
        # The beam before each input that has been explained, and then the beam after the last.
        self.beams: list[Beam] = [first]
        self._surprised_at = -LOOKED_BACK
        # For each arrival, the costs that its slots had when it was explained.
        self._paid: dict[Arrival, list[float]] = {}

    def add(self, item: SearchInput) -> None:
        """Add an input to be explained. An arrival goes before any presses that overtook it."""
        inputs = self._inputs
        place = _place_of(item, inputs) if isinstance(item, Arrival) else len(inputs)
        inputs.insert(place, item)
        del self.beams[place + 1 :]

    def withdraw(self, press: Pressed) -> None:
        """Take back a press that seemed to have no cards, now that its cards have been read."""
        if press in self._inputs:
            del self.beams[self._inputs.index(press) + 1 :]
            self._inputs.remove(press)

    def reconsider(self, arrival: Arrival) -> None:
        """Have an arrival explained again, and all that came after it."""
        if self._paid.pop(arrival, None):
            del self.beams[self._inputs.index(arrival) + 1 :]

    @property
    def caught_up(self) -> bool:
        """Whether every input has been explained."""
        return len(self.beams) > len(self._inputs)

    def run(self, classified: Sequence[Arrival], most: float) -> Beam:
        """Explain up to `most` of the waiting inputs, and return the latest beam.

        First go back to any arrival in `classified` whose new costs make the best explanation of it
        much dearer.
        """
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
    """Return the index at which an arrival belongs among the inputs.

    A press reaches the table sooner than cards are read, so the arrival may go before it.
    """
    place = len(inputs)
    for number in reversed(range(place)):
        press = inputs[number]
        if not (isinstance(press, Pressed | PressedForAll) and press.at >= arrival.laid.since):
            break
        # Only the next seat can be the first to pass on these cards.
        # Another seat's pass came before them.
        passed = isinstance(press, Pressed) and press.declines
        if not (passed and press.seat in arrival.seat.others[1:]):
            place = number
    return place


def _without_beaten_rivals(beam: Beam) -> Beam:
    """Drop the hypotheses from other starts than the best's, once enough tricks have passed."""

    def start(hypothesis: Hypothesis) -> object:
        return hypothesis.past.start, hypothesis.sequence.deal.mode

    settled = len(beam[0].sequence.deal.trick_starts) > RIVALS_FOR_TRICKS + 1
    return tuple(each for each in beam if start(each) == start(beam[0])) if settled else beam
