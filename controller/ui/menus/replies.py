"""What the players are shown when the table replies to their command."""

from controller.rules.cards import Cards
from controller.rules.moves import Play
from controller.table import commands, events
from controller.table.commands import RecordedAction
from controller.table.describe import describe_action
from controller.ui.actions import Action, CloseAll, Menu, Page, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CANCEL, KEEP, Choices
from controller.ui.menus.picker import pick_cards
from controller.words.text import Text


def action_for(reply: events.Reply | None) -> Action:
    """Return the action that shows a reply. With no reply, the command is done and menus close."""
    match reply:
        case events.Refused(why):
            return why
        case events.AnswerNeeded():
            return _question(reply)
        case events.PlaysListed(plays):
            return _mend(plays[0]) if len(plays) == 1 else _which_play(plays)
    return CloseAll()


def _question(asked: events.AnswerNeeded) -> Menu:
    choices: Choices = {str(n): Choice(*answer) for n, answer in enumerate(asked.answers)}
    if len(choices) == 1:
        is_undo = isinstance(choices["0"].command, commands.UndoStep)
        choices = {"yes": choices["0"], **(KEEP if is_undo else CANCEL)}
    return Form(asked.question, choices, lines=asked.lines, key="answer")


def _which_play(plays: tuple[RecordedAction, ...]) -> Menu:
    choices: Choices = {
        str(play.index): Choice(
            Text("Trick {number}", number=play.trick), _mend(play), describe_action(play.action)
        )
        for play in plays
    }
    return Form(Text("Which play?"), choices, key="plays")


def _mend(play: RecordedAction) -> Page:
    title = Text("Mend {seat}'s play", seat=play.action.seat)
    cards = play.action.cards if isinstance(play.action, Play) else ()
    return pick_cards(title, Then(_mended, play), cards)


def _mended(cards: Cards, play: RecordedAction) -> Action:
    return commands.MendPlay(play, cards)
