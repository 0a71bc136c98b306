"""Dialogs as panels."""

from controller.rules.deal import Deal
from controller.table.dialogue.dialog import Dialog
from controller.views.faces import faces
from controller.words.speech import Wording
from display.scene import Choice, Figure, Panel, Tile


def panel(dialog: Dialog, deal: Deal | None, words: Wording) -> Panel:
    if dialog.players is not None:
        words = Wording(words.language, dialog.players)

    def word(fact: object) -> str:
        return "" if fact is None else words(fact)

    return Panel(
        key=dialog.key,
        title=word(dialog.title),
        choices=tuple(
            Choice(o.key, word(o.label), word(o.value), faces(o.cards, deal))
            for o in dialog.options
        ),
        cursor=dialog.cursor,
        lines=tuple(map(word, dialog.lines)),
        tiles=tuple(Tile(word(tile.label), word(tile.value), tile.team) for tile in dialog.tiles),
        cards=tuple(
            (word(label), faces(cards, dialog.about or deal)) for label, cards in dialog.cards
        ),
        grid=tuple(tuple(map(word, row)) for row in dialog.grid),
        figure=dialog.figure if isinstance(dialog.figure, Figure) else None,
        takes_text=dialog.typed is not None,
    )
