"""A finished deal as it lay at each moment, with all four hands open."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.finished import FinishedDeal
from controller.rules.games import opening_standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.table import notices
from controller.table.public_deal import PublicDeal
from controller.ui.views.faces import faces
from controller.ui.views.games import view_of
from controller.ui.views.places import places
from controller.words.text import Joined, Text
from controller.words.translation import Wording
from display.scene import Badge, Faces, ReplayFrame, ReplaySeat

STEPS = {
    "next": Text("Next play"),
    "trick": Text("Next trick"),
    "before": Text("Play before"),
    "trick_before": Text("Trick before"),
}


def stops(deal: FinishedDeal) -> list[int]:
    """Return the moments to step through: the start, and after each play and each trick."""
    plays = (n for n, action in enumerate(deal.actions, 1) if isinstance(action, Play))
    return sorted({*plays, *_trick_ends(deal)})


def steps_from(deal: FinishedDeal, moment: int) -> dict[str, int]:
    """Return the moment to which each of `STEPS` leads."""

    def around(moments: list[int]) -> tuple[int, int]:
        later, earlier = (m for m in moments if m > moment), (m for m in moments if m < moment)
        return min(later, default=moment), max(earlier, default=moment)

    (play, play_before), (trick, trick_before) = around(stops(deal)), around(_trick_ends(deal))
    return dict(zip(STEPS, (play, trick, play_before, trick_before), strict=True))


def _trick_ends(deal: FinishedDeal) -> list[int]:
    return sorted({*deal.last.trick_starts, len(deal.actions)})


def frame(deal: FinishedDeal, moment: int, result: Result | None, words: Wording) -> ReplayFrame:
    """Return the table after the deal's first `moment` actions."""
    state, is_end = deal.states[moment], moment == len(deal.actions)
    assert isinstance(state, GuandanDeal | ShengjiDeal)
    public, standing = PublicDeal(state, 0, state), opening_standing(state.terms.rules)
    winner, badges = _winner(deal, moment), [Badge(words(Text("Level")), words(state.level))]
    if trump := view_of(public, standing).trump:
        badges.append(Badge(words(Text("Trump")), words(trump[0]), red=trump[1]))
    if isinstance(state, ShengjiDeal):
        points = result.total if is_end and isinstance(result, Points) else state.points
        badges.append(Badge(words(Text("Taken")), str(points)))
    seats = tuple(
        ReplaySeat(
            replace(area, past=False, winning=area.winning if winner is None else seat is winner),
            _in_order(deal.hand(moment, seat), state),
            deal.unknown(moment, seat),
        )
        for seat, area in zip(SEATS, places(public, standing, words), strict=True)
    )
    remarks = [*_opening(deal)] if not moment else [*_of_action(deal, moment, winner)]
    remarks += [_of_result(deal, result)] if is_end and result else []
    title = Text("Trick {number}", number=deal.last.trick_number(moment - 1))
    return ReplayFrame(
        title=words(title if moment else Text("Before the first lead")),
        remark=words(Joined(tuple(remarks))),
        badges=tuple(badges),
        seats=seats,
        kitty=(words(Text("Kitty")), _in_order(deal.kitty, state)) if deal.kitty else None,
    )


def _in_order(cards: Cards, state: Deal) -> Faces:
    return faces(sorted(cards, key=state.strength, reverse=True), state)


def _winner(deal: FinishedDeal, moment: int) -> Seat | None:
    """Return who won the trick that ended at this moment, if one did."""
    state = deal.states[moment]
    if not moment or state.trick:
        return None
    if isinstance(state, ShengjiDeal):
        return state.winning
    return next((a.seat for a in reversed(state.actions) if isinstance(a, Play)), None)


def _opening(deal: FinishedDeal) -> Iterator[object]:
    """Yield what came before the first lead that the seats do not show."""
    first = deal.states[0]
    if isinstance(first, GuandanDeal) and first.resisted:
        yield Text("Tribute refused")
    yield from (Text("{seat} bids {cards}", seat=bid.seat, cards=bid.cards) for bid in deal.bids)
    yield from _fouls(deal, None)
    yield Text("{seat} leads", seat=first.turn)


def _of_action(deal: FinishedDeal, moment: int, winner: Seat | None) -> Iterator[object]:
    state, action = deal.states[moment], deal.actions[moment - 1]
    if isinstance(action, Play) and action.attempted:
        yield Text("{seat} threw {cards}, which failed", seat=action.seat, cards=action.attempted)
    if isinstance(action, Play) and action.unseen:
        yield Text("Cards of this play that were not seen: {count}", count=action.unseen)
    yield from _fouls(deal, moment - 1)
    if any(at == moment and not gap.won for at, gap in deal.last.gaps):
        yield Text("Some plays were not seen")
    elif winner is not None:
        plays = (each for each in state.trick_on_table if isinstance(each, Play))
        points = sum(points_in(each.cards) for each in plays) * isinstance(state, ShengjiDeal)
        yield (
            Text("{seat} wins the trick and {points} points", seat=winner, points=points)
            if points
            else Text("{seat} wins the trick", seat=winner)
        )
        if isinstance(state, GuandanDeal) and state.turn is not winner:
            yield Text("{seat} leads for the partner", seat=state.turn)


def _fouls(deal: FinishedDeal, action: int | None) -> Iterator[object]:
    """Yield the fouls of one action, or with None of the tribute, even if they were let stand."""
    for foul in replace(deal.last, waived=frozenset()).fouls():
        if foul.play == action:
            called = notices.foul(deal.last, foul)
            yield from (called.text, called.advice)


def _of_result(deal: FinishedDeal, result: Result) -> object:
    if isinstance(result, Finish):
        return Text("Out in this order: {seats}", seats=Joined(result.gone_out, ", "))
    total, last = Text("The attackers took {points}", points=result.total), deal.last
    if not (isinstance(last, ShengjiDeal) and (times := last.kitty_multiplier) and deal.kitty):
        return total
    return Joined(
        (Text("Kitty {points} ×{times}", points=points_in(deal.kitty), times=times), total)
    )


def saved_replay(deal: FinishedDeal, result: Result | None, title: object, words: Wording) -> bytes:
    """Return a web page that steps through the deal, and needs nothing else to do so."""
    from display.web.saved_replay import as_page

    moments = stops(deal)
    steps = [
        {key: moments.index(to) for key, to in steps_from(deal, moment).items()}
        for moment in moments
    ]
    frames = [frame(deal, moment, result, words) for moment in moments]
    labels = {key: words(label) for key, label in STEPS.items()}
    return as_page(words(title), words.language.value, frames, steps, labels)
