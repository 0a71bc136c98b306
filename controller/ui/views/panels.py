"""Forms as the kiosk's panels."""

from controller.rules.deal import Deal
from controller.ui.forms import Form
from controller.ui.views.faces import faces
from controller.words.translation import Wording
from display.scene import Figure, Panel, PanelChoice, PanelTile


def panel(form: Form[object], deal: Deal | None, words: Wording, cursor: int = 0) -> Panel:
    """Return a form as the kiosk draws it, in the language of `words`."""
    if form.players is not None:
        words = Wording(words.language, form.players)

    def word(fact: object) -> str:
        return "" if fact is None else words(fact)

    return Panel(
        key=form.key,
        title=word(form.title),
        choices=tuple(
            PanelChoice(key, word(each.label), word(each.value), faces(each.cards, deal))
            for key, each in form.choices.items()
        ),
        cursor=cursor,
        lines=tuple(map(word, (*form.lines, *(each.label for each in form.fields.values())))),
        tiles=tuple(
            PanelTile(word(tile.label), word(tile.value), tile.team) for tile in form.tiles
        ),
        cards=tuple((word(label), faces(cards, form.deal or deal)) for label, cards in form.cards),
        grid=tuple(tuple(map(word, row)) for row in form.grid),
        figure=form.figure if isinstance(form.figure, Figure) else None,
        takes_text=bool(form.fields),
        large=form.large,
    )
