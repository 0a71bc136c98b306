"""The four places of the shared screen."""

from dataclasses import replace

from controller.rules.cards import contains
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.table import reading
from controller.table.desk import Desk
from controller.table.reading import Zones
from controller.views.faces import faces
from controller.views.game import GameView, Shown
from controller.words.speech import Language, say
from controller.words.text import Text
from display.scene import Place


def places(
    deal: Deal, game: GameView, names: tuple[str, ...], language: Language
) -> tuple[Place, ...]:
    return tuple(_place(deal, game, seat, names[seat], language) for seat in SEATS)


def _place(deal: Deal, game: GameView, seat: Seat, name: str, language: Language) -> Place:
    shown = _shown(deal, game, seat)
    dealing = deal.stage is Stage.DEALING
    count = f"{deal.hands[seat].count}/{deal.hand_size}" if dealing else game.count(seat)
    return Place(
        name=f"{say(seat, language)} {name}".strip(),
        on_turn=seat in deal.waiting_for,
        title=say(game.title(seat), language),
        count=say(count, language),
        out=not dealing and not deal.hands[seat].count,
        cards=faces(shown.cards, deal),
        caption=say(shown.caption, language),
        winning=seat is game.winning,
        past=bool(deal.actions) and not deal.trick and deal.stage is not Stage.TAKE_BACK,
    )


def _shown(deal: Deal, game: GameView, seat: Seat) -> Shown:
    if not deal.actions or deal.stage is Stage.TAKE_BACK:
        return game.before_play(seat)
    mine = [action for action in deal.trick_on_table if action.seat is seat]
    if not mine:
        return Shown()
    if isinstance(mine[-1], Pass):
        return Shown(caption=Text("Taken as a pass") if mine[-1].implied else Text("Pass"))
    return game.show(mine[-1])


def with_zone(place: Place, seat: Seat, desk: Desk, game: GameView, language: Language) -> Place:
    """Add what is laid but not yet played."""
    deal, zones = desk.deal, desk.zones
    assert deal
    laid = zones[seat]
    lying = laid.new + laid.undone
    if laid.offline:
        return replace(place, offline=True)
    place = replace(place, reading=laid.arriving or (bool(laid.new) and not laid.sure))
    if (
        not lying
        or deal.stage in (Stage.DEALING, Stage.SCORING, Stage.OVER)
        or len(lying) > deal.largest_play
    ):
        return place
    if (
        deal.stage is Stage.TAKE_BACK
        and seat is deal.turn
        and contains(game.before_play(seat).cards, reading.faces(lying))
    ):
        # The throw has been seen by all.
        return replace(
            place,
            laid=len(lying),
            laid_cards=faces(reading.faces(lying), deal),
            laid_caption=place.caption,
        )
    if not _may_show_faces(deal, zones):
        return replace(place, laid=len(lying))
    move = deal.lay(seat, reading.faces(lying))
    legal = not isinstance(move, Refusal) and not isinstance(deal.apply(move), Refusal)
    shown = game.show(move) if legal and isinstance(move, Play) else Shown(reading.faces(lying))
    return replace(
        place,
        laid=len(lying),
        laid_cards=faces(shown.cards, deal),
        laid_caption=say(shown.caption, language),
    )


def _may_show_faces(deal: Deal, zones: Zones) -> bool:
    return not zones.tuning.reads_backs and deal.stage not in (Stage.RETURN, Stage.BURYING)
