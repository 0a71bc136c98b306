"""A finished deal, step by step with all hands open."""

from controller.rules.deal import Deal
from controller.rules.moves import Play
from controller.rules.seats import SEATS
from controller.table import notices
from controller.table.describe import describe_action
from controller.ui.actions import Menu, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE, Choices
from controller.words.text import Joined, Text


def review(deal: Deal, done: int, players: tuple[str, ...], go_to: Then[int]) -> Menu:
    """Return the page that shows all four hands after the deal's first `done` actions.

    A hand that was not scanned shows the cards that it went on to play.
    """
    plays = [index + 1 for index, action in enumerate(deal.actions) if isinstance(action, Play)]
    tricks = [start for start in deal.trick_starts if start > done]
    before = max((at for at in plays if at < done), default=0)
    choices: Choices = {
        "next": Choice(Text("Next play"), go_to(next((at for at in plays if at > done), done))),
        "trick": Choice(Text("Next trick"), go_to((*tricks, len(deal.actions))[0])),
        "back": Choice(Text("Play before"), go_to(before)),
        **CLOSE,
    }
    hands = tuple(
        (seat, tuple(sorted(deal.held_before(done, seat), key=deal.strength, reverse=True)))
        for seat in SEATS
    )
    fouls = [foul for foul in deal.fouls() if not done or foul.play == done - 1]
    return Form(
        _title(deal, done),
        choices,
        lines=tuple(notices.foul(deal, foul).text for foul in fouls),
        cards=hands,
        deal=deal,
        players=players,
        key="review",
        lasting=True,
    )


def _title(deal: Deal, done: int) -> object:
    if not done:
        return Text("The hands at level {level}", level=deal.level)
    number = deal.trick_number(done - 1)
    so_far = (a for a in deal.actions[deal.trick_starts[number - 1] : done] if isinstance(a, Play))
    return Joined(
        (Text("Trick {number}", number=number), *tuple(map(describe_action, so_far))[-4:])
    )
