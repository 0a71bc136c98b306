"""Picking a play's cards on the screen, where no sensor can read them."""

from dataclasses import dataclass

from controller.rules.cards import JOKERS, Card, Cards, Rank, Suit
from controller.table.public_table import PublicTable
from controller.ui.actions import Menu, Page, Replace, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import DONE, Choices
from controller.words.text import Text

MOST_CARDS = 25


@dataclass(frozen=True, slots=True)
class _Picked:
    """The cards picked so far, and what to do with them."""

    title: Text
    then: Then[Cards]
    cards: Cards

    def overview(self, cards: Cards, depth: int) -> Replace:
        """Return the action that goes back `depth` pages to the overview, with these cards."""
        return Replace(Page(_overview, _Picked(self.title, self.then, cards), "done"), depth)


def pick_cards(title: Text, then: Then[Cards], cards: Cards = ()) -> Page:
    """Return the page for picking or changing cards. `then` is given them; none means a pass."""
    return Page(_overview, _Picked(title, then, cards), "card:0" if cards else "add")


def _overview(_: PublicTable, picked: _Picked, focus: str) -> Menu:
    cards = picked.cards
    choices: Choices = {"done": Choice(DONE if cards else Text("Pass"), picked.then(cards))}
    if len(cards) < MOST_CARDS:
        choices["add"] = Choice(Text("Add"), Page(_ranks, picked, None))
    for index, card in enumerate(cards):
        choices[f"card:{index}"] = Choice("", Page(_ranks, picked, index), cards=(card,))
    lines = (Text("Choose a card to change or remove it"),) if cards else ()
    return Form(picked.title, choices, lines=lines, key="picker", focus=focus)


def _ranks(_: PublicTable, picked: _Picked, changed: int | None) -> Menu:
    """Ask for the rank of a further card, or of the card to replace that at index `changed`."""
    cards = picked.cards
    near = cards[-1 if changed is None else changed].rank if cards else Rank.TWO
    rest = cards if changed is None else cards[:changed] + cards[changed + 1 :]
    choices: Choices = {
        rank.code: Choice(
            rank,
            picked.overview((*rest, Card.of(rank)), depth=2)
            if rank in JOKERS
            else Page(_suits, picked, rest, rank),
        )
        for rank in Rank
    }
    if changed is not None:
        choices["remove"] = Choice(Text("Remove"), picked.overview(rest, depth=2))
    return Form(Text("Which rank?"), choices, key="rank", focus=near.code)


def _suits(_: PublicTable, picked: _Picked, rest: Cards, rank: Rank) -> Menu:
    cards = {suit: Card.of(rank, suit) for suit in Suit}
    choices: Choices = {
        suit: Choice("", picked.overview((*rest, card), depth=3), cards=(card,))
        for suit, card in cards.items()
    }
    return Form(Text("Which suit?"), choices, key="suit")
