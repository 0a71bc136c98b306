"""The shared screen, which spectators see too. It holds nothing that a hidden card could change."""

from dataclasses import dataclass, replace

from controller.bots.view import Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.rules.seats import SEATS, Team
from controller.table import dealing, notices
from controller.table.match import Match
from controller.table.notices import Notice, NoticeKind
from controller.table.public_deal import PublicDeal
from controller.table.public_table import PublicTable
from controller.tracker.pads import DEALING_ZONE
from controller.ui.forms import Form
from controller.ui.views.game import GameView, Guidance
from controller.ui.views.games import VIEWS, view_of
from controller.ui.views.hints import suggested, with_stake
from controller.ui.views.outcomes import last_deal
from controller.ui.views.panels import panel
from controller.ui.views.places import places
from controller.words.names import GAMES
from controller.words.text import Joined, Text
from controller.words.translation import Wording
from display.scene import Badge, ButtonLegend, Gauge, Header, Prompt, Scene, SeatArea, TeamScore

BACK = Text("Back")
LAST_RESULT = "last_result"
_QUIET = (NoticeKind.INFO, NoticeKind.FOUL)


@dataclass(frozen=True, slots=True)
class Overlay:
    """What one screen shows on top of the table: a form, a notice or a hint."""

    form: Form[object] | None = None
    cursor: int = 0
    can_go_back: bool = False
    notice: Notice | None = None
    suggestion: Suggestion | None = None
    """The answer to a seat that asked for its hint in the open."""


def shared_scene(table: PublicTable, overlay: Overlay, words: Wording) -> Scene:
    """Return the whole shared screen: header, seats, prompt, panel and buttons' captions."""
    match, public, deal, form = table.match, table.public, table.deal, overlay.form
    guidance: Guidance | None = None
    seats: tuple[SeatArea, ...] = ()
    if match and public:
        if not form and public.deal.stage is not Stage.SCORING:
            guidance = _guidance(table, match, public, view_of(public, match.standing))
        seats = tuple(
            replace(
                place,
                offline=seat in table.offline and public.deal.mode is not TrackingMode.SCORE_ONLY,
            )
            for seat, place in enumerate(places(public, match.standing, words))
        )
    top = header(match, public, words, table.minutes_left) if match else _welcome(words)
    return Scene(
        header=replace(top, huge=_only_keeps_score(table, overlay)),
        keys=_keys(guidance.keys if guidance else _form_keys(overlay), words),
        places=seats,
        prompt=_prompt(table, guidance, overlay, words),
        panel=panel(form, deal, words, overlay.cursor) if form else None,
    )


def _only_keeps_score(table: PublicTable, overlay: Overlay) -> bool:
    """Say whether the screen waits for a score-only deal's result, with no menu open."""
    return table.deal is not None and table.deal.stage is Stage.SCORING and not overlay.can_go_back


def what_is_legal(match: Match, public: PublicDeal) -> Text:
    """Return a hint that states the rule in force, and names no hidden card."""
    if public.turn is not None:
        return Text("Follow the cards on the table")
    return view_of(public, match.standing).what_is_legal()


def _welcome(words: Wording) -> Header:
    return Header(words(Joined(tuple(GAMES.values()))))


def header(
    match: Match, public: PublicDeal | None, words: Wording, minutes_left: int | None = None
) -> Header:
    """Return the top of the screen. A level or a trump that is only a guess has a question mark."""
    standing = match.standing
    game = view_of(public, standing) if public else None
    level = public.deal.level if public else standing.terms(SEATS[0]).level
    trump_is_guess = public is not None and public.trump_is_guess
    doubt = "?" * any(scored.deal_log.unconfirmed for scored in match.scored[-1:])
    badges = [] if match.over else [Badge(words(Text("Level")), words(level) + doubt)]
    if game and (trump := game.trump):
        badges.append(
            Badge(words(Text("Trump")), words(trump[0]) + "?" * trump_is_guess, red=trump[1])
        )
    points = game.points if game else None
    playing = game.playing_team if game else None
    scores = tuple(
        TeamScore(
            tuple(map(words, team.seats if words.is_named(team) else (team,))),
            words(standing.levels[team]),
            words(VIEWS[match.setup.game].team_note(standing, team, playing)),
            playing=team is (playing if game else match.winner),
        )
        for team in Team
    )
    return Header(
        title=words(GAMES[match.setup.game]),
        subtitle=words(_progress(match, minutes_left)),
        badges=tuple(badges),
        gauge=Gauge(words(Text("Taken")), *points) if points else None,
        scores=scores,
    )


def _progress(match: Match, left: int | None) -> object:
    if match.over:
        return ""
    number = len(match.scored) + 1
    parts = [
        Text(
            "Deal {number}", number=f"{number}/{match.setup.deals}" if match.setup.deals else number
        )
    ]
    if left is not None:
        parts.append(Text("{count} min left", count=left) if left else Text("last deal"))
    return Joined(tuple(parts))


def _guidance(table: PublicTable, match: Match, public: PublicDeal, game: GameView) -> Guidance:
    deal = public.deal
    if deal.stage is Stage.DEALING:
        return _dealing(table, deal)
    if public.turn is not None or deal.stage is Stage.OVER:
        decline = Text("Skip this turn") if match.setup.game is Game.GUANDAN else ""
        keys = Text("Show the cards"), decline, Text("Get a hint")
        turn = Text("{seat}'s turn", seat=public.turn)
        return Guidance("follow", Text("Adding up…") if public.turn is None else turn, "", keys)
    if not deal.actions and (last := last_deal(match)):
        return replace(game.guidance(), topic=LAST_RESULT, advice=Joined(last))
    return game.guidance()


def _dealing(table: PublicTable, deal: Deal) -> Guidance:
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


def _form_keys(overlay: Overlay) -> tuple[object, object, object]:
    if not (form := overlay.form):
        return "", "", ""
    back = form.choices[form.back].label if form.back else BACK if overlay.can_go_back else ""
    confirm = Text("I am out") if form.by_own_button else Text("Confirm")
    return confirm, back, Text("Next") if len(form.choices) > 1 else ""


def _keys(does: tuple[object, object, object], words: Wording) -> tuple[ButtonLegend, ...]:
    play, decline, hint = (words(each) for each in does)
    return (
        ButtonLegend("play", words(Text("Play")), play),
        ButtonLegend("pass", words(Text("Pass")), decline, words(Text("Hold Pass: undo"))),
        ButtonLegend("hint", words(Text("Hint")), hint, words(Text("Hold Hint: menu"))),
    )


def _offline_notice(table: PublicTable, deal: Deal) -> Notice | None:
    if deal.stage is Stage.DEALING and table.config.dealing_pad and DEALING_ZONE in table.offline:
        return Notice(NoticeKind.OFFLINE, Text("Check the dealing pad's cable"))
    seats = [seat for seat in SEATS if seat in table.offline]
    if seats and table.config.camera:
        return replace(notices.offline(seats[0]), text=Text("Check the camera's cable"), seats=())
    return notices.offline(seats[0]) if seats else None


def _prompt(
    table: PublicTable, guidance: Guidance | None, overlay: Overlay, words: Wording
) -> Prompt:
    """Return the line under the table. A hint comes first, then a notice, then the guidance."""
    match, public, suggestion = table.match, table.public, overlay.suggestion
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
    notice = overlay.notice or (
        _offline_notice(table, public.deal) if public and guidance else None
    )
    if notice:
        lines = notice.text, notice.advice or ""
        # The large line says what to do, and the small one why.
        large, small = lines[::-1] if notice.topic is NoticeKind.REFUSED else lines
        return Prompt(
            words(large),
            words(small),
            "wait" if notice.topic in _QUIET else "warn",
            notice.topic,
            notice.seats,
        )
    if not (guidance and public):
        last = last_deal(match) if match and _only_keeps_score(table, overlay) else ()
        return Prompt(words(Joined(last[:1])), words(Joined(last[1:])))
    return Prompt(
        words(guidance.text),
        words(guidance.advice),
        "plain",
        guidance.topic,
        public.waiting_for,
    )
