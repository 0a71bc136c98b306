"""Answers the questions of `vision.classifiers` from the truth of simulated footage."""

from collections.abc import Iterable, Sequence
from typing import Any

from vision.classifiers import ClassifierQuestion
from vision.detect.cards import DetectedCard
from vision.detect.patches import Patch
from vision.names import rank_of
from vision.track.matching import Track
from vision.training.footage import Footage
from vision.training.truth import NEW_FOR_SECONDS, CardState, SourceCard


class Oracle:
    """Knows the true answers for one photo or film, at the snapshot numbered `moment`.

    Each question but `IS_CARD` is answered by the private method of the same name.
    """

    def __init__(self, footage: Footage) -> None:
        self._footage, self.moment = footage, 0
        self._reported: set[object] = set()

    def answers(self, question: ClassifierQuestion, subjects: Sequence[Any]) -> list[bool | None]:
        """Return the true answer for each subject, or None where it should not be learned from."""
        if question is ClassifierQuestion.IS_CARD:
            ranked = sorted(subjects, key=lambda card: sum(p.presence for p in card.patches))
            best = {source.card: card for card in ranked if (source := self._source(card))}
            sources = map(self._source, subjects)
            return [
                card in best.values() or (None if _is_held(source) else False)
                for card, source in zip(subjects, sources, strict=True)
            ]
        return list(map(getattr(self, f"_{question.name.lower()}"), subjects))

    def note_new(self, cards: Iterable[DetectedCard]) -> None:
        """Note that these cards were taken for new, so that none counts as new a second time."""
        self._reported |= {
            s.card for card in cards if (s := self._source(card)) and self._new(card)
        }

    @property
    def _now(self) -> float:
        return self._footage.snapshots[self.moment].at

    def _source(self, card: DetectedCard) -> SourceCard | None:
        return next(filter(None, map(self._footage.sources.get, card.patches)), None)

    def _state(self, card: DetectedCard) -> CardState | None:
        source = self._source(card)
        return source and self._footage.states[self.moment].get(source.card)

    def _is_recent(self, state: CardState | None) -> bool:
        since = max(self._now - NEW_FOR_SECONDS, self._footage.snapshots[0].at)
        return state is not None and state.laid_at > since

    def _is_patch(self, patch: Patch) -> bool:
        return self._footage.sources[patch] is not None

    def _same_card(self, pair: tuple[Patch, Patch]) -> bool | None:
        one, other = map(self._footage.sources.get, pair)
        return None if one == other and _is_held(one) else one is not None and one == other

    def _one_card(self, corners: Sequence[Sequence[Patch]]) -> bool | None:
        sources = {self._footage.sources[patch] for some in corners for patch in some}
        if len(sources) > 1:
            return False
        return None if _is_held(source := sources.pop()) else source is not None

    def _own_face(self, pair: tuple[Patch, DetectedCard]) -> bool | None:
        face, card = pair
        # A phantom face is not learned from. It does no harm on a card, and some as a card itself.
        return self._same_card((face, card.indices[0])) if self._is_patch(face) else None

    def _named_right(self, card: DetectedCard) -> bool | None:
        if not (source := self._source(card)):
            return None
        sources = set(filter(None, map(self._footage.sources.get, card.indices)))
        name = source.name if card.face else source.corners_read_as
        return len(sources) < 2 and card.likeliest == name

    def _held(self, card: DetectedCard) -> bool | None:
        source = self._source(card)
        return source and _is_held(source)

    def _lying(self, card: DetectedCard) -> bool | None:
        state = self._state(card)
        return bool(state and state.lying) if self._source(card) else None

    def _same_as_known(self, pair: tuple[DetectedCard, Track]) -> bool | None:
        one, other = self._source(pair[0]), self._source(pair[1].card)
        state = self._state(pair[0])
        return one == other if state and state.lying else None

    def _new(self, card: DetectedCard) -> bool:
        source = self._source(card)
        misread = source and card.indices and rank_of(card.likeliest) != rank_of(source.name)
        if not source or misread or source.card in self._reported:
            return False
        return self._is_recent(self._state(card))

    def _gone(self, track: Track) -> bool | None:
        if not self._source(track.card):
            return None
        state, card = self._state(track.card), track.card
        return not (
            state and state.face_up and abs(state.centre - card.centre) < 4 * card.index_height
        )

    def _one_play(self, pair: tuple[DetectedCard, DetectedCard]) -> bool | None:
        one, other = map(self._state, pair)
        if not (one and other):
            return None
        return one.play == other.play or not (self._is_recent(one) or self._is_recent(other))

    def _from_seat(self, asked: tuple[Sequence[DetectedCard], int]) -> bool | None:
        fan, side = asked
        seats = {state.seat for state in map(self._state, fan) if state and self._is_recent(state)}
        return side in seats if len(seats) == 1 else None

    def _shuffle(self, _: object) -> bool | None:
        seconds = self._footage.shuffled_for[self.moment]
        return False if seconds is None else True if seconds > 1 else None


def _is_held(source: SourceCard | None) -> bool:
    """Say whether this is a held card of a film, which cannot be told from its twin."""
    return source is not None and source.card == source.name
