"""The shared screen, which spectators see too. It holds nothing that a hidden card could change."""

from math import ceil

from controller.bots.view import Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Way
from controller.rules.seats import SEATS, Team
from controller.table import dealing, notices
from controller.table.desk import Desk
from controller.table.events import DEALING_ZONE
from controller.table.match import Match
from controller.table.notices import Notice, Topic
from controller.table.table import Table
from controller.views.game import GameView, Guidance
from controller.views.games import VIEWS, view_of
from controller.views.hints import suggested
from controller.views.panels import panel
from controller.views.places import places, with_zone
from controller.words.names import GAMES
from controller.words.speech import Language, say
from controller.words.text import Joined, Text
from display.scene import Badge, Gauge, Header, Key, Prompt, Scene, Score, Tone

BACK = Text("Back")
_TONES: dict[Topic, Tone] = {Topic.READING: "wait", Topic.INFO: "wait", Topic.CROWDED: "wait"}


def shared_scene(table: Table, language: Language, suggestion: Suggestion | None = None) -> Scene:
    """`suggestion` answers a seat that asked for its hint in the open."""
    desk, dialog = table.desk, table.dialog
    match, deal = desk.match, desk.deal
    game = view_of(deal, match.standing) if match and deal else None
    guidance = _guidance(desk, deal, game) if deal and game and not dialog else None
    seats = places(deal, game, match.setup.players, language) if match and deal and game else ()
    if game and deal and deal.way is not Way.SCORE_ONLY:
        seats = tuple(with_zone(seats[seat], seat, desk, game, language) for seat in SEATS)
    return Scene(
        header=header(match, deal, language, desk.played) if match else _welcome(language),
        keys=_keys(guidance.keys if guidance else _dialog_keys(table), language),
        places=seats,
        prompt=_prompt(table, game, guidance, suggestion, language),
        panel=panel(dialog, deal, language) if dialog else None,
    )


def _welcome(language: Language) -> Header:
    return Header(say(Joined(tuple(GAMES.values())), language))


def minutes_left(match: Match, played: float) -> int | None:
    return (
        None if match.minutes is None or match.over else max(0, ceil(match.minutes - played / 60))
    )


def header(match: Match, deal: Deal | None, language: Language, played: float = 0) -> Header:
    standing = match.standing
    game = view_of(deal, standing) if deal else None
    level = deal.level if deal else standing.terms(SEATS[0]).level
    badges = [] if match.over else [Badge(say(Text("Level"), language), say(level, language))]
    if game and (trump := game.trump):
        badges.append(Badge(say(Text("Trump"), language), say(trump[0], language), red=trump[1]))
    points = game.points if game else None
    scores = tuple(
        Score(
            say(team, language),
            say(standing.levels[team], language),
            say(VIEWS[match.setup.game].team_note(standing, team), language),
            playing=team is (game.playing_team if game else match.winner),
        )
        for team in Team
    )
    return Header(
        title=say(GAMES[match.setup.game], language),
        subtitle=say(_progress(match, played), language),
        badges=tuple(badges),
        gauge=Gauge(say(Text("Taken"), language), *points) if points else None,
        scores=scores,
    )


def _progress(match: Match, played: float) -> object:
    if match.over:
        return ""
    number = len(match.scored) + 1
    parts = [
        Text(
            "Deal {number}", number=f"{number}/{match.setup.deals}" if match.setup.deals else number
        )
    ]
    if (left := minutes_left(match, played)) is not None:
        parts.append(Text("{count} min left", count=left) if left else Text("last deal"))
    return Joined(tuple(parts))


def _guidance(desk: Desk, deal: Deal, game: GameView) -> Guidance:
    if deal.stage is not Stage.DEALING:
        return game.guidance()
    if desk.customs.dealing_pad:
        text = Text("Pass {seat}'s card over the dealing pad", seat=dealing.next_to_draw(deal))
    else:
        text = Text("Pass each card over your own pad")
    keys = (
        (Text("Bid"), "", Text("Pick a bid"))
        if deal.takes_bids
        else (Text("Finish dealing"), "", "")
    )
    return Guidance("dealing", text, "", keys)


def _dialog_keys(table: Table) -> tuple[object, object, object]:
    dialog = table.dialog
    assert dialog
    back = dialog.back.label if dialog.back else BACK if table.can_go_back else ""
    confirm = Text("I am out") if dialog.by_own_button else Text("Confirm")
    return confirm, back, Text("Next") if len(dialog.options) > 1 else ""


def _keys(does: tuple[object, object, object], language: Language) -> tuple[Key, ...]:
    play, decline, hint = (say(each, language) for each in does)
    return (
        Key("play", say(Text("Play"), language), play),
        Key("pass", say(Text("Pass"), language), decline, say(Text("Hold Pass: undo"), language)),
        Key("hint", say(Text("Hint"), language), hint, say(Text("Hold Hint: menu"), language)),
    )


def _zone_notice(desk: Desk, deal: Deal) -> Notice | None:
    zones = desk.zones
    if deal.stage is Stage.DEALING and desk.customs.dealing_pad and zones[DEALING_ZONE].offline:
        return Notice(Topic.OFFLINE, Text("The dealing pad is offline"))
    if seat := [seat for seat in SEATS if zones[seat].offline]:
        return notices.offline(seat[0])
    crowded = [
        seat
        for seat in deal.waiting_for
        if zones[seat].crowded and zones[seat].settled and not zones[seat].new
    ]
    return notices.crowded(crowded[0]) if crowded else None


def _prompt(
    table: Table,
    game: GameView | None,
    guidance: Guidance | None,
    suggestion: Suggestion | None,
    language: Language,
) -> Prompt:
    deal = table.desk.deal
    if table.hint and game and guidance and guidance.topic != "dealing":
        text, reason = (
            (suggested(suggestion.move), suggestion.reason)
            if suggestion
            else (game.what_is_legal(), "")
        )
        return Prompt(
            say(text, language), say(reason, language), "wait", "hint", (table.hint.seat,)
        )
    notice = table.notice or (_zone_notice(table.desk, deal) if deal and guidance else None)
    if notice:
        tone = _TONES.get(notice.topic, "warn")
        return Prompt(
            say(notice.text, language),
            say(notice.advice or "", language),
            tone,
            notice.topic,
            notice.seats,
        )
    if not guidance or not deal:
        return Prompt()
    return Prompt(
        say(guidance.text, language),
        say(guidance.advice, language),
        "plain",
        guidance.topic,
        deal.waiting_for,
    )
