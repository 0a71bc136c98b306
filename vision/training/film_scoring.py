"""Scores the watcher on simulated films, with typefaces that training never saw."""

from collections import Counter
from dataclasses import dataclass, field

from vision.detect.cards import LIKELY, DetectedCard
from vision.detect.network_spec import SegmentClass
from vision.detect.recogniser import Recogniser
from vision.pixels import Box
from vision.render.compose import project
from vision.render.fake_camera import unseen_stock
from vision.render.film import Conditions, Film, Shot
from vision.render.players import TableCard
from vision.track.reports import CardsLaid, SeenCard
from vision.track.watcher import OverheadWatcher
from vision.training.truth import NEW_FOR_SECONDS, source_of

SHOWN_FRAMES = 4
"""A play is counted if each of its cards showed an index in so many frames."""


@dataclass
class FilmScore:
    """What the watcher got right and wrong, added up over films."""

    plays: int = 0
    """The plays of which every card showed an index to the camera."""
    read: int = 0
    seats_right: int = 0
    false_cards: int = 0
    held_cards: int = 0
    """Cards that were reported, however doubtfully, while a hand held them."""
    chances: list[tuple[float, bool]] = field(default_factory=list)
    """Each reported card's chance of being new, and whether it was."""


def score_film(
    recogniser: Recogniser,
    seed: str,
    conditions: Conditions,
    seconds: float,
    careless: bool,
    score: FilmScore,
) -> None:
    """Watch one film, and add to `score`."""
    film, watcher = Film(seed, unseen_stock(), conditions), OverheadWatcher(recogniser)
    shown: Counter[int] = Counter()
    seats: dict[int, int] = {}
    reported: set[int] = set()
    script = film.habits.evening() if careless else film.habits.tricks()
    for shot in film.shots(script, 0, seconds):
        shown.update(card.key for card in _showing(shot))
        for fan in (report for report in watcher.step(shot.frame) if isinstance(report, CardsLaid)):
            for seen in fan.cards:
                card = _newly_laid(seen, shot, reported)
                score.chances.append((seen.new, card is not None))
                score.false_cards += card is None and seen.new > LIKELY
                score.held_cards += _is_held(watcher.card(seen.number), shot)
                reported |= {card.key} if card else set()
                if card and seen.new > LIKELY and seen.names[0][0] == card.face:
                    seats[card.key] = fan.seats.index(max(fan.seats))
    for play in film.habits.plays:
        if play[0].laid_at < seconds - 2 and all(shown[card.key] >= SHOWN_FRAMES for card in play):
            score.plays += 1
            score.read += all(card.key in seats for card in play)
            score.seats_right += all(seats.get(card.key) == card.seat for card in play)


def _is_new(card: TableCard, shot: Shot) -> bool:
    return card.face_up and shot.frame.at - card.laid_at < NEW_FOR_SECONDS


def _showing(shot: Shot) -> list[TableCard]:
    """Return the newly laid cards that lie still with a whole index in view."""
    found, owner = [], shot.painter.owner
    for number, card in enumerate(shot.lying, 1):
        _, face, matrix = shot.painter.drawn[number]
        if face and matrix is not None and card.at_rest and _is_new(card, shot):
            for corner in face.corners:
                half = 0.35 * complex(corner.width, corner.height)
                directions = half, -half, half.conjugate(), -half.conjugate()
                points = [project(matrix, corner.centre + direction) for direction in directions]
                if all(
                    Box.of(owner).holds(p) and owner[int(p.imag), int(p.real)] == number
                    for p in points
                ):
                    found.append(card)
                    break
    return found


def _newly_laid(seen: SeenCard, shot: Shot, reported: set[int]) -> TableCard | None:
    """Return a new card that has not been reported yet, and has one of the names given."""
    fresh = [card for card in shot.lying if _is_new(card, shot) and card.key not in reported]
    return next((card for name, _ in seen.names for card in fresh if card.face == name), None)


def _is_held(card: DetectedCard | None, shot: Shot) -> bool:
    """Say whether a reported card was read on one that a hand holds."""
    if card is None:
        return False
    sources = (source_of(patch, patch.at, shot.painter) for patch in card.patches)
    drawn = [shot.painter.drawn[number].kind for number, _, _ in filter(None, sources)]
    return bool(drawn) and all(kind is SegmentClass.HELD for kind in drawn)
