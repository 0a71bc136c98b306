"""Picking a play's cards on the screen, where no sensor can read them."""

from collections.abc import Callable
from dataclasses import dataclass

from controller.rules.cards import JOKERS, Card, Cards, Rank, Suit
from controller.table.dialogue.dialog import Dialog, Next, Option, Swap
from controller.words.text import Text

MOST_CARDS = 25


@dataclass(frozen=True, slots=True)
class Picker:
    title: Text
    # Takes the finished cards, or says why they will not do. No cards is a pass.
    finish: Callable[[Cards], Next | Text]

    def start(self, cards: Cards) -> Dialog:
        return self._overview(cards).at("card:0" if cards else "add")

    def _overview(self, cards: Cards, *lines: Text) -> Dialog:
        def done() -> Next:
            outcome = self.finish(cards)
            return (
                Swap(self._overview(cards, outcome).at("add"))
                if isinstance(outcome, Text)
                else outcome
            )

        def change(index: int) -> Option:
            rest = cards[:index] + cards[index + 1 :]
            return Option(
                f"card:{index}",
                "",
                lambda: self._rank(rest, cards[index].rank, removing=True),
                cards=cards[index : index + 1],
            )

        options = [Option("done", Text("Done") if cards else Text("Pass"), done)]
        if len(cards) < MOST_CARDS:
            near = cards[-1].rank if cards else Rank.TWO
            options.append(Option("add", Text("Add"), lambda: self._rank(cards, near)))
        options += map(change, range(len(cards)))
        help_line = Text("Choose a card to change or remove it")
        return Dialog(
            "picker", self.title, tuple(options), lines or ((help_line,) if cards else ())
        )

    def _rank(self, cards: Cards, near: Rank, removing: bool = False) -> Dialog:
        def option(rank: Rank) -> Option:
            if rank in JOKERS:
                return Option(
                    rank.code, rank, lambda: Swap(self._overview((*cards, Card.of(rank))), depth=2)
                )
            return Option(rank.code, rank, lambda: self._suit(cards, rank))

        options = tuple(map(option, Rank))
        if removing:
            options += (
                Option("remove", Text("Remove"), lambda: Swap(self._overview(cards), depth=2)),
            )
        return Dialog("rank", Text("Which rank?"), options).at(near.code)

    def _suit(self, cards: Cards, rank: Rank) -> Dialog:
        def option(suit: Suit) -> Option:
            card = Card.of(rank, suit)
            return Option(
                suit, "", lambda: Swap(self._overview((*cards, card)), depth=3), cards=(card,)
            )

        return Dialog("suit", Text("Which suit?"), tuple(map(option, Suit)))
