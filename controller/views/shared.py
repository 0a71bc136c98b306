"""The shared screen, which spectators see too. It holds nothing that a hidden card could change."""

from dataclasses import replace
from math import ceil

from controller.bots.view import Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game
from controller.rules.moves import Way
from controller.rules.seats import SEATS, Team
from controller.table import dealing, notices
from controller.table.dialogue.games import DIALOGUES
from controller.table.match import Match
from controller.table.notices import Notice, Topic
from controller.table.public import PublicDeal
from controller.table.table import Table
from controller.tracker.pads import DEALING_ZONE
from controller.views.game import GameView, Guidance
from controller.views.games import VIEWS, view_of
from controller.views.hints import suggested, with_stake
from controller.views.panels import panel
from controller.views.places import places
from controller.words.names import GAMES
from controller.words.speech import Wording
from controller.words.text import Joined, Text
from display.scene import Badge, Gauge, Header, Key, Place, Prompt, Scene, Score

BACK = Text("Back")
LAST_RESULT = "last_result"
_QUIET = (Topic.INFO, Topic.FOUL)


def shared_scene(table: Table, words: Wording, suggestion: Suggestion | None = None) -> Scene:
    """`suggestion` answers a seat that asked for its hint in the open."""
    match, public, dialog = table.match, table.public, table.dialog
    deal = public.deal if public else None
    guidance: Guidance | None = None
    seats: tuple[Place, ...] = ()
    if match and public:
        game = view_of(public.deal, match.standing)
        guidance = None if dialog else _guidance(table, match, public, game)
        seats = tuple(
            replace(place, offline=seat in table.offline and public.deal.way is not Way.SCORE_ONLY)
            for seat, place in enumerate(places(public, match.standing, words))
        )
    guessed = public is not None and public.trump_is_guess
    top = header(match, deal, words, table.played, guessed) if match else _welcome(words)
    only_scoring = deal is not None and deal.stage is Stage.SCORING and not table.can_go_back
    return Scene(
        header=replace(top, huge=only_scoring),
        keys=_keys(guidance.keys if guidance else _dialog_keys(table), words),
        places=seats,
        prompt=_prompt(table, guidance, suggestion, words),
        panel=panel(dialog, deal, words) if dialog else None,
    )


def what_is_legal(match: Match, public: PublicDeal) -> Text:
    """The hint that names no hidden card."""
    if public.turn is not None:
        return Text("Follow the cards on the table")
    return view_of(public.deal, match.standing).what_is_legal()


def _welcome(words: Wording) -> Header:
    return Header(words(Joined(tuple(GAMES.values()))))


def minutes_left(match: Match, played: float) -> int | None:
    return (
        None if match.minutes is None or match.over else max(0, ceil(match.minutes - played / 60))
    )


def header(
    match: Match, deal: Deal | None, words: Wording, played: float = 0, trump_is_guess: bool = False
) -> Header:
    """A level or a trump that the table has only guessed is marked with a question mark."""
    standing = match.standing
    game = view_of(deal, standing) if deal else None
    level = deal.level if deal else standing.terms(SEATS[0]).level
    doubt = "?" * any(scored.deal_log.unconfirmed for scored in match.scored[-1:])
    badges = [] if match.over else [Badge(words(Text("Level")), words(level) + doubt)]
    if game and (trump := game.trump):
        badges.append(
            Badge(words(Text("Trump")), words(trump[0]) + "?" * trump_is_guess, red=trump[1])
        )
    points = game.points if game else None
    scores = tuple(
        Score(
            tuple(map(words, team.seats if words.is_named(team) else (team,))),
            words(standing.levels[team]),
            words(VIEWS[match.setup.game].team_note(standing, team)),
            playing=team is (game.playing_team if game else match.winner),
        )
        for team in Team
    )
    return Header(
        title=words(GAMES[match.setup.game]),
        subtitle=words(_progress(match, played)),
        badges=tuple(badges),
        gauge=Gauge(words(Text("Taken")), *points) if points else None,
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


def _guidance(table: Table, match: Match, public: PublicDeal, game: GameView) -> Guidance:
    deal = public.deal
    if deal.stage is Stage.DEALING:
        return _dealing(table, deal)
    if public.turn is not None or deal.stage is Stage.OVER:
        decline = Text("Skip this turn") if match.setup.game is Game.GUANDAN else ""
        keys = Text("Show the cards"), decline, Text("Get a hint")
        turn = Text("{seat}'s turn", seat=public.turn)
        return Guidance("follow", Text("Adding up…") if public.turn is None else turn, "", keys)
    if match.scored and not deal.actions and match.scored[-1].deal_log is match.finished[-1]:
        last = DIALOGUES[match.setup.game].outcome(match.scored[-1]).title
        advice = Text("Last deal: {result}", result=last)
        return replace(game.guidance(), topic=LAST_RESULT, advice=advice)
    return game.guidance()


def _dealing(table: Table, deal: Deal) -> Guidance:
    if table.config.dealing_pad:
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


def _keys(does: tuple[object, object, object], words: Wording) -> tuple[Key, ...]:
    play, decline, hint = (words(each) for each in does)
    return (
        Key("play", words(Text("Play")), play),
        Key("pass", words(Text("Pass")), decline, words(Text("Hold Pass: undo"))),
        Key("hint", words(Text("Hint")), hint, words(Text("Hold Hint: menu"))),
    )


def _offline_notice(table: Table, deal: Deal) -> Notice | None:
    if deal.stage is Stage.DEALING and table.config.dealing_pad and DEALING_ZONE in table.offline:
        return Notice(Topic.OFFLINE, Text("Check the dealing pad's cable"))
    seats = [seat for seat in SEATS if seat in table.offline]
    if seats and table.config.camera:
        return replace(notices.offline(seats[0]), text=Text("Check the camera's cable"), seats=())
    return notices.offline(seats[0]) if seats else None


def _prompt(
    table: Table, guidance: Guidance | None, suggestion: Suggestion | None, words: Wording
) -> Prompt:
    match, public = table.match, table.public
    if table.hint and match and public and guidance and guidance.topic != "dealing":
        text, reason = (
            (
                suggested(suggestion.move),
                with_stake(suggestion.reason, match.standing, public.deal, table.hint.seat),
            )
            if suggestion
            else (what_is_legal(match, public), "")
        )
        return Prompt(words(text), words(reason), "wait", "hint", (table.hint.seat,))
    notice = table.notice or (_offline_notice(table, public.deal) if public and guidance else None)
    if notice:
        lines = notice.text, notice.advice or ""
        # The large line says what to do, and the small one why.
        large, small = lines[::-1] if notice.topic is Topic.REFUSED else lines
        return Prompt(
            words(large),
            words(small),
            "wait" if notice.topic in _QUIET else "warn",
            notice.topic,
            notice.seats,
        )
    if not (guidance and public):
        return Prompt()
    return Prompt(
        words(guidance.text),
        words(guidance.advice),
        "plain",
        guidance.topic,
        public.waiting_for,
    )
