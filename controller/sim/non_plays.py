"""What people do with cards that is no part of the game."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.seats import SEATS, Seat
from controller.sim.gestures import Gestures
from controller.sim.mishaps import between
from controller.sim.surface import FANNED, PIECES, Arrangement, PhysicalCard

# The rendered cards jump from place to place, so to be seen moving they must jump every frame.
FRAME_SECONDS = 0.1


def before_turn(do: Gestures, seat: Seat, size: int) -> None:
    """Indulge any habits before `seat` acts. A play that it thinks of has `size` cards."""
    if do.happens("second_thoughts"):
        _try_out(do, seat, size)
    if do.happens("out_of_turn"):
        _try_out(do, do.chance.choice(seat.others), size)
    if do.happens("tag_answers_late"):
        do.ponder(do.room.evening.tempo.think)
        _leave_card(do, seat)
    if do.happens("long_think"):
        do.pause(10, 50)
    for habit, act in _ANYBODY_MAY.items():
        if do.happens(habit):
            act(do, do.chance.choice(SEATS))


def after_play(do: Gestures, seat: Seat) -> None:
    hand = do.in_hand(seat)
    if 1 < len(hand) <= 10 and do.happens("hand_counted"):
        do.pause(1, 3)
        do.show(seat, hand, do.chance.uniform(1, 4), Arrangement(face_up=False))


def _alike(do: Gestures, seat: Seat, size: int) -> list[PhysicalCard]:
    """Return up to so many cards of one rank from a hand."""
    hand = do.in_hand(seat)
    rank = do.chance.choice(hand).card.rank if hand else None
    return [piece for piece in hand if piece.card.rank is rank][:size]


def _try_out(do: Gestures, seat: Seat, size: int) -> None:
    do.ponder(do.room.evening.tempo.think)
    do.show(seat, _alike(do, seat, size), between(do.chance, 0.5, 5))


def _dip_hand(do: Gestures, seat: Seat) -> None:
    chance, hand = do.chance, sorted(do.in_hand(seat), key=lambda piece: piece.card.rank)
    low = hand[chance.randrange(len(hand) + 1) :][: chance.randint(1, 7)]
    distance = do.room.evening.readers.headroom * chance.uniform(0.2, 1)
    do.leave(seat, low, between(chance, 0.3, 4), Arrangement(distance=distance, held=True))


def _put_hand_down(do: Gestures, seat: Seat) -> None:
    do.leave(seat, do.in_hand(seat), between(do.chance, 2, 25), do.squared())


def _drop_card(do: Gestures, seat: Seat) -> None:
    lie = Arrangement(face_up=do.chance.random() < 0.5)
    do.leave(seat, _alike(do, seat, 1), between(do.chance, 0.7, 6), lie)


def _leave_card(do: Gestures, seat: Seat) -> None:
    """One tag of a pile that lies at the pad's edge begins to answer, and goes on for long."""
    do.leave(seat, _alike(do, seat, 1), between(do.chance, 6, 90), Arrangement(face_up=False))


def _tap_card(do: Gestures, seat: Seat) -> None:
    card = _alike(do, seat, 1)
    for _ in range(do.chance.randint(2, 5)):
        do.show(seat, card, do.chance.uniform(0.2, 0.8), Arrangement(held=True))
        do.pause(0.3, 1.2)


def _handle_old_cards(do: Gestures, seat: Seat) -> None:
    old = [p for trick in do.old_tricks for _, pieces in trick for p in pieces if not do.lies(p)]
    lie = Arrangement(face_up=do.chance.random() < 0.5)
    for piece in do.chance.sample(old, min(len(old), do.chance.randint(1, 5))):
        do.leave(seat, [piece], between(do.chance, 1, 20), lie)
        do.room.wait(do.chance.choice((0, 1)) * do.chance.uniform(0.3, 1.5))


def _break_for_tea(do: Gestures, _: Seat) -> None:
    seconds = between(do.chance, 30, 400)
    for seat in do.chance.sample(SEATS, do.chance.randint(0, 4)):
        do.pause(0.3, 3)
        lie = replace(do.squared(), overlap=do.chance.uniform(0.3, 0.98))
        do.leave(seat, do.in_hand(seat), seconds + do.chance.uniform(-5, 0), lie)
    do.room.wait(seconds + do.chance.uniform(0, 8))


def _press_for_nothing(do: Gestures, seat: Seat) -> None:
    do.room.push(seat, do.chance.choice(("play", "pass")))


_ANYBODY_MAY: dict[str, Callable[[Gestures, Seat], None]] = {
    "hand_dips": _dip_hand,
    "hand_put_down": _put_hand_down,
    "card_dropped": _drop_card,
    "card_left_lying": _leave_card,
    "card_tapped": _tap_card,
    "old_cards_handled": _handle_old_cards,
    "tea_break": _break_for_tea,
    "wrong_press": _press_for_nothing,
}


def lay_out_again(do: Gestures, trick: Sequence[tuple[Seat, Sequence[PhysicalCard]]]) -> None:
    """Spread an old trick to look at it: before one seat, or each play before its own."""
    asker = do.chance.choice((None, *SEATS))
    for seat, pieces in trick:
        do.put(seat if asker is None else asker, pieces)
        do.room.wait(do.chance.choice((0, 1)) * do.chance.uniform(0.2, 1.5))
    do.pause(1.5, 6)
    do.take([piece for _, pieces in trick for piece in pieces])


def sort_hand(do: Gestures, seat: Seat) -> None:
    """Put some groups down one by one, and take them up again."""
    groups = []
    for _ in range(do.chance.randint(1, 6)):
        groups.append(_alike(do, seat, 8))
        do.put(seat, groups[-1], do.squared())
        do.pause(0.5, 3)
    for group in do.chance.sample(groups, len(groups)):
        do.take(group)
        do.pause(0.3, 2.5)


def shuffle(do: Gestures) -> None:
    """Gather every card, and mix them on one pad, over the whole table, or out of reach."""
    chance, surface = do.chance, do.room.surface
    do.clear()
    if on_one_pad := do.happens("shuffled_on_one_pad"):
        seat, lie = chance.choice(SEATS), do.squared()
        for _ in range(chance.randint(2, 6)):
            do.pause(0.5, 1.5)
            do.show(seat, chance.sample(PIECES, chance.choice((27, 54, 108))), 2, lie)
    if do.happens("shuffled_off_the_pads"):
        do.pause(0 if on_one_pad else 6, 20)
        return
    until, step = do.room.now + between(chance, 2.5, 10), chance.choice((8, 8, 12, 24))
    while do.room.now < until:
        pack = chance.sample(PIECES, len(PIECES))
        surface.clear()
        for seat in SEATS:
            surface.scatter(seat, pack[seat::step])
        do.room.wait(FRAME_SECONDS if surface.camera else chance.uniform(0.5, 1.1))
    surface.clear()


def show_the_rest(do: Gestures, seats: Sequence[Seat]) -> None:
    """Those who still hold cards turn them up, or toss them aside."""
    careful = not do.room.evening.habits.rest_shown and do.chance.random() < 0.5
    for seat in seats:
        if do.in_hand(seat):
            do.pause(0.3, 2.5)
            if careful or do.happens("rest_shown"):
                do.put(seat, do.hands[seat], replace(FANNED, overlap=do.chance.uniform(0.3, 0.6)))
