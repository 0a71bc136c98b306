"""The menu that holding 提示 opens. What is needed most often at this moment comes first."""

from collections.abc import Iterator, Sequence

from controller.rules.deal import Deal, Stage
from controller.rules.moves import EndDealing, Lower, Way
from controller.rules.seats import SEATS
from controller.table import dealing
from controller.table.amend import plays_of
from controller.table.desk import Desk
from controller.table.dialogue import by_hand, corrections
from controller.table.dialogue.dialog import CANCEL, Dialog, Next, Option, confirm
from controller.table.dialogue.games import dialogue_of
from controller.table.log import Abandon
from controller.table.match import Match
from controller.words.names import WAYS
from controller.words.text import Joined, Text

_LAYING = (Stage.TRIBUTE, Stage.RETURN, Stage.PLAY, Stage.TAKE_BACK)


def menu(desk: Desk, extras: Sequence[Option]) -> Dialog:
    match, deal = desk.match, desk.deal
    options = [*_deal_options(desk, match, deal)] if match and deal else []
    if match and desk.ledger and not desk.ledger.broken:
        options += _match_options(desk, match)
    return Dialog("menu", Text("Menu"), (*options, *extras) or (CANCEL,))


def end_dealing(desk: Desk, deal: Deal) -> Dialog:
    counts = Joined(tuple(Joined((seat, deal.hands[seat].count), " ") for seat in SEATS))
    doubted = dealing.in_doubt(deal, desk.customs.dealing_pad)
    options = (
        Option("play_on", Text("Play on"), lambda: desk.move(EndDealing(doubted))),
        Option("redeal", Text("Deal again"), desk.start_deal),
    )
    advice = Text(
        "Each hand needs {size}. Count them: if they are right, play on", size=deal.hand_size
    )
    return Dialog("misdeal", Text("The counts are wrong"), options, (counts, advice))


def _deal_options(desk: Desk, match: Match, deal: Deal) -> Iterator[Option]:
    game, plays = dialogue_of(desk), plays_of(deal)
    watching = deal.way is not Way.SCORE_ONLY
    if plays and watching:
        yield Option(
            "mend_last",
            Text("Mend the last play"),
            lambda: corrections.mend_action(desk, match, plays[0]),
        )
    if deal.stage in _LAYING:
        yield Option(
            "pick", Text("Pick the cards by hand"), lambda: by_hand.pick_by_hand(desk, deal)
        )
    if deal.stage is Stage.DEALING:
        yield Option("end_dealing", Text("Finish dealing"), lambda: end_dealing(desk, deal))
    yield from game.menu_options()
    if deal.actions and watching:
        yield Option(
            "mend_play", Text("Mend an earlier play"), lambda: corrections.mend_any_play(desk)
        )
    if deal.stage is Stage.PLAY:
        yield Option("claim", Text("Claim or concede"), game.claim_dialog)
    if deal.stage is not Stage.OVER:
        if deal.way is Way.TRACKED:
            yield _lower(desk, Way.WATCHED, Text("Stop tracking the hands"))
        if watching:
            yield _lower(desk, Way.SCORE_ONLY, Text("Keep score only"))
    again = Text("Deal again")
    yield Option(
        "redeal",
        again,
        lambda: confirm("redeal", Text("Throw in this deal?"), again, desk.start_deal),
    )


def _lower(desk: Desk, way: Way, label: Text) -> Option:
    note = Text("For the rest of this deal")
    return Option(
        way.value,
        label,
        lambda: confirm("lower", label, Text("Yes"), lambda: desk.move(Lower(way)), note),
    )


def _match_options(desk: Desk, match: Match) -> Iterator[Option]:
    if desk.ledger and desk.ledger.can_undo:
        yield Option("undo", Text("Undo"), lambda: corrections.undo(desk))
    if match.scored:
        yield Option(
            "mend_result",
            Text("Mend a result"),
            lambda: corrections.mend_earlier_result(desk, match),
        )
    if not match.over:
        yield Option("levels", Text("Set levels"), lambda: corrections.set_levels(desk, match))
        yield Option("abandon", Text("Abandon the match"), lambda: _abandon(desk))


def _abandon(desk: Desk) -> Dialog:
    def abandon() -> Next:
        return desk.commit(Abandon())

    yes = Option("yes", Text("Abandon the match"), abandon)
    return Dialog("abandon", Text("End this match with no winner?"), (CANCEL, yes))


def choose_way(desk: Desk) -> Dialog:
    def option(way: Way) -> Option:
        return Option(way.value, WAYS[way], lambda: desk.start_deal(way))

    return Dialog(
        "way", Text("How are the next deals played?"), tuple(map(option, desk.customs.ways))
    )
