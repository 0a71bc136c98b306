"""What people do with cards that is no part of the game."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.seats import SEATS, Seat
from controller.sim.gestures import Gestures
from controller.sim.mishaps import between
from controller.sim.surface import FANNED, PIECES, Arrangement, PhysicalCard

# The rendered cards jump from place to place, so to be seen moving they must jump every frame.
FRAME_SECONDS = 0.1


def before_turn(gestures: Gestures, seat: Seat, size: int) -> None:
    """Indulge any habits before `seat` acts. A play that it thinks of has `size` cards."""
    if gestures.happens("second_thoughts"):
        _try_out(gestures, seat, size)
    if gestures.happens("out_of_turn"):
        _try_out(gestures, gestures.rng.choice(seat.others), size)
    if gestures.happens("tag_answers_late"):
        gestures.pause_about(gestures.room.evening.tempo.think)
        _leave_card(gestures, seat)
    if gestures.happens("long_think"):
        gestures.pause(10, 50)
    for habit, act in _HABITS_OF_ANY_SEAT.items():
        if gestures.happens(habit):
            act(gestures, gestures.rng.choice(SEATS))


def after_play(gestures: Gestures, seat: Seat) -> None:
    hand = gestures.in_hand(seat)
    if 1 < len(hand) <= 10 and gestures.happens("hand_counted"):
        gestures.pause(1, 3)
        gestures.show(seat, hand, gestures.rng.uniform(1, 4), Arrangement(face_up=False))


def _alike(gestures: Gestures, seat: Seat, size: int) -> list[PhysicalCard]:
    """Return up to so many cards of one rank from a hand."""
    hand = gestures.in_hand(seat)
    rank = gestures.rng.choice(hand).card.rank if hand else None
    return [piece for piece in hand if piece.card.rank is rank][:size]


def _try_out(gestures: Gestures, seat: Seat, size: int) -> None:
    gestures.pause_about(gestures.room.evening.tempo.think)
    gestures.show(seat, _alike(gestures, seat, size), between(gestures.rng, 0.5, 5))


def _dip_hand(gestures: Gestures, seat: Seat) -> None:
    rng = gestures.rng
    hand = sorted(gestures.in_hand(seat), key=lambda piece: piece.card.rank)
    low = hand[rng.randrange(len(hand) + 1) :][: rng.randint(1, 7)]
    distance = gestures.room.evening.readers.headroom * rng.uniform(0.2, 1)
    gestures.leave(seat, low, between(rng, 0.3, 4), Arrangement(distance=distance, held=True))


def _put_hand_down(gestures: Gestures, seat: Seat) -> None:
    gestures.leave(seat, gestures.in_hand(seat), between(gestures.rng, 2, 25), gestures.squared())


def _drop_card(gestures: Gestures, seat: Seat) -> None:
    arrangement = Arrangement(face_up=gestures.rng.random() < 0.5)
    gestures.leave(seat, _alike(gestures, seat, 1), between(gestures.rng, 0.7, 6), arrangement)


def _leave_card(gestures: Gestures, seat: Seat) -> None:
    """One tag of a pile that lies at the pad's edge begins to answer, and goes on for long."""
    gestures.leave(
        seat, _alike(gestures, seat, 1), between(gestures.rng, 6, 90), Arrangement(face_up=False)
    )


def _tap_card(gestures: Gestures, seat: Seat) -> None:
    card = _alike(gestures, seat, 1)
    for _ in range(gestures.rng.randint(2, 5)):
        gestures.show(seat, card, gestures.rng.uniform(0.2, 0.8), Arrangement(held=True))
        gestures.pause(0.3, 1.2)


def _handle_old_cards(gestures: Gestures, seat: Seat) -> None:
    old = [
        p
        for trick in gestures.old_tricks
        for _, cards in trick
        for p in cards
        if not gestures.lies(p)
    ]
    arrangement = Arrangement(face_up=gestures.rng.random() < 0.5)
    for piece in gestures.rng.sample(old, min(len(old), gestures.rng.randint(1, 5))):
        gestures.leave(seat, [piece], between(gestures.rng, 1, 20), arrangement)
        gestures.room.wait(gestures.rng.choice((0, 1)) * gestures.rng.uniform(0.3, 1.5))


def _break_for_tea(gestures: Gestures, _: Seat) -> None:
    seconds = between(gestures.rng, 30, 400)
    for seat in gestures.rng.sample(SEATS, gestures.rng.randint(0, 4)):
        gestures.pause(0.3, 3)
        arrangement = replace(gestures.squared(), overlap=gestures.rng.uniform(0.3, 0.98))
        gestures.leave(
            seat, gestures.in_hand(seat), seconds + gestures.rng.uniform(-5, 0), arrangement
        )
    gestures.room.wait(seconds + gestures.rng.uniform(0, 8))


def _press_for_nothing(gestures: Gestures, seat: Seat) -> None:
    gestures.room.push(seat, gestures.rng.choice(("play", "pass")))


_HABITS_OF_ANY_SEAT: dict[str, Callable[[Gestures, Seat], None]] = {
    "hand_dips": _dip_hand,
    "hand_put_down": _put_hand_down,
    "card_dropped": _drop_card,
    "card_left_lying": _leave_card,
    "card_tapped": _tap_card,
    "old_cards_handled": _handle_old_cards,
    "tea_break": _break_for_tea,
    "wrong_press": _press_for_nothing,
}


def lay_out_again(gestures: Gestures, trick: Sequence[tuple[Seat, Sequence[PhysicalCard]]]) -> None:
    """Spread an old trick to look at it: before one seat, or each play before its own."""
    asker = gestures.rng.choice((None, *SEATS))
    for seat, cards in trick:
        gestures.put(seat if asker is None else asker, cards)
        gestures.room.wait(gestures.rng.choice((0, 1)) * gestures.rng.uniform(0.2, 1.5))
    gestures.pause(1.5, 6)
    gestures.take([piece for _, cards in trick for piece in cards])


def sort_hand(gestures: Gestures, seat: Seat) -> None:
    """Put some groups down one by one, and take them up again."""
    groups = []
    for _ in range(gestures.rng.randint(1, 6)):
        groups.append(_alike(gestures, seat, 8))
        gestures.put(seat, groups[-1], gestures.squared())
        gestures.pause(0.5, 3)
    for group in gestures.rng.sample(groups, len(groups)):
        gestures.take(group)
        gestures.pause(0.3, 2.5)


def shuffle(gestures: Gestures) -> None:
    """Gather every card, and mix them on one pad, over the whole table, or out of reach."""
    rng, surface = gestures.rng, gestures.room.surface
    gestures.clear()
    if on_one_pad := gestures.happens("shuffled_on_one_pad"):
        seat, arrangement = rng.choice(SEATS), gestures.squared()
        for _ in range(rng.randint(2, 6)):
            gestures.pause(0.5, 1.5)
            gestures.show(seat, rng.sample(PIECES, rng.choice((27, 54, 108))), 2, arrangement)
    if gestures.happens("shuffled_off_the_pads"):
        gestures.pause(0 if on_one_pad else 6, 20)
        return
    until, step = gestures.room.now + between(rng, 2.5, 10), rng.choice((8, 8, 12, 24))
    while gestures.room.now < until:
        pack = rng.sample(PIECES, len(PIECES))
        surface.clear()
        for seat in SEATS:
            surface.scatter(seat, pack[seat::step])
        gestures.room.wait(FRAME_SECONDS if surface.camera else rng.uniform(0.5, 1.1))
    surface.clear()


def show_the_rest(gestures: Gestures, seats: Sequence[Seat]) -> None:
    """Those who still hold cards turn them up, or toss them aside."""
    careful = not gestures.room.evening.habits.rest_shown and gestures.rng.random() < 0.5
    for seat in seats:
        if gestures.in_hand(seat):
            gestures.pause(0.3, 2.5)
            if careful or gestures.happens("rest_shown"):
                gestures.put(
                    seat,
                    gestures.hands[seat],
                    replace(FANNED, overlap=gestures.rng.uniform(0.3, 0.6)),
                )
