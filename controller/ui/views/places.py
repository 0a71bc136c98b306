"""What the shared screen shows at each of the four seats."""

from dataclasses import replace

from controller.rules.deal import Deal, Stage
from controller.rules.games import Standing
from controller.rules.moves import Action, Pass
from controller.rules.seats import SEATS, Seat
from controller.table.public_deal import PublicDeal
from controller.ui.views.faces import faces
from controller.ui.views.game import GameView, ShownCards
from controller.ui.views.games import view_of
from controller.words.text import Text
from controller.words.translation import Wording
from display.scene import SeatArea


def places(public: PublicDeal, standing: Standing, words: Wording) -> tuple[SeatArea, ...]:
    """Return each seat's name, title, count and cards."""
    game = view_of(public, standing)
    counted = view_of(replace(public, deal=public.counted), standing)
    return tuple(_place(public, game, counted, seat, words) for seat in SEATS)


def _place(
    public: PublicDeal, game: GameView, counted: GameView, seat: Seat, words: Wording
) -> SeatArea:
    """Return one seat's place. `counted` is the view that also counts the plays drawn as backs."""
    deal, pressed = public.deal, public.pressed[seat]
    dealing = deal.stage is Stage.DEALING
    count = f"{deal.hands[seat].count}/{deal.hand_size}" if dealing else counted.count(seat)
    shown = _shown(deal, game, seat)
    if public.turn is not None and not (deal.trick and seat is not public.turn):
        # What lay here belongs to a trick or a turn that is over.
        shown = ShownCards()
    if pressed:
        # What it counts as would tell of the unpressed cards before it.
        shown = (
            _shown_for(pressed, game) if isinstance(pressed, Pass) else ShownCards(pressed.cards)
        )
    place = SeatArea(
        name=words(seat),
        on_turn=seat in public.waiting_for,
        title=words(counted.title(seat)),
        count=words(count),
        out=not dealing and not public.counted.hands[seat].count,
        cards=faces(shown.cards, deal),
        caption=words(shown.caption),
        laid=public.backs[seat],
    )
    if pressed:
        return place
    if cleared := public.cleared[seat]:
        return replace(place, laid=cleared, past=True)
    ended = bool(deal.actions) and not deal.trick and deal.stage is not Stage.TAKE_BACK
    return replace(
        place, winning=seat is game.winning and public.turn is None, past=ended and not place.laid
    )


def _shown(deal: Deal, game: GameView, seat: Seat) -> ShownCards:
    if not deal.actions or deal.stage is Stage.TAKE_BACK:
        return game.before_play(seat)
    mine = [action for action in deal.trick_on_table if action.seat is seat]
    return _shown_for(mine[-1], game) if mine else ShownCards()


def _shown_for(action: Action, game: GameView) -> ShownCards:
    if isinstance(action, Pass):
        return ShownCards(caption=Text("Pass"))
    return game.show(action) if action.cards else ShownCards()
