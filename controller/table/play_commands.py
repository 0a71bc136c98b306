"""Carries out the commands about the deal in play: claims, typed cards and corrections."""

from dataclasses import replace

from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Claim, EndDealing, Move, Pass, Play
from controller.rules.refusals import Foul, Refusal
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.table import commands, dealing, typed_cards
from controller.table.amend import amend, amend_to_go_out, play_indexes, state_before, step_of
from controller.table.commands import RecordedAction
from controller.table.events import AnswerNeeded, PlaysListed
from controller.table.log import LookedBack, Rewrite
from controller.table.match import Match
from controller.table.notices import NOT_NOW
from controller.table.public_deal import unseen
from controller.table.public_knowledge import PublicKnowledge
from controller.table.recorder import DealRecorder
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import LeadCalled
from controller.tracker.steps import Step
from controller.words.names import PLACES
from controller.words.refusals import explain
from controller.words.text import Text

KITTY_MULTIPLIERS = range(2, 18, 2)
Answer = Text | AnswerNeeded | PlaysListed | None
"""Why a command was refused, a question back, the plays asked for, or None for nothing to say."""


def carry_out(
    keeper: Scorekeeper,
    recorder: DealRecorder,
    knowledge: PublicKnowledge,
    command: commands.PlayCommand,
) -> Answer:
    """Carry out a command about the deal in play, and return the answer for its sender."""
    match, deal = keeper.match, keeper.deal
    if not (match and deal):
        return NOT_NOW.text
    answer: Answer = None
    match command:
        case commands.DealAgain():
            answer = keeper.start_deal()
        case commands.FinishDealing():
            answer = keeper.move(
                EndDealing(dealing.seats_in_doubt(deal, keeper.config.dealing_pad))
            )
        case commands.MakeMove(move):
            answer = keeper.move(move)
        case commands.CallLead(seat):
            recorder.take(LeadCalled(keeper.now, seat))
        case commands.EnterCards(seat, cards):
            answer = typed_cards.enter_cards(
                keeper, recorder, seat, cards, knowledge.lies_hidden_from(seat)
            )
        case commands.DeclareOut():
            answer = _declare_out(keeper, match, command)
        case commands.ClaimRest():
            answer = _claim(keeper, deal, command)
        case commands.ListPlays(only_last):
            answer = _list_plays(keeper, match, only_last)
        case commands.MendPlay():
            answer = _mend_play(keeper, match, command)
        case commands.GoBackTo(foul):
            answer = _go_back(keeper, match, foul)
    return answer


def _declare_out(keeper: Scorekeeper, match: Match, command: commands.DeclareOut) -> Answer:
    """Make a seat's last play its final one, once the players have confirmed its place."""
    if not (found := amend_to_go_out(match, command.seat)):
        return Text("{seat} has not played yet", seat=command.seat)
    if command.confirmed:
        return keeper.commit(found.rewrite)
    # Ask first: if a whole play went unread, the player went out later and the place may be wrong.
    after = match.apply(found.rewrite)
    assert isinstance(after, Match)
    assert isinstance(after.states[-1], GuandanDeal)
    place = PLACES[after.states[-1].out.index(command.seat)]
    question = Text("{seat} is out, and {place}?", seat=command.seat, place=place)
    return AnswerNeeded(question, ((Text("Yes, out"), replace(command, confirmed=True)),))


def _claim(keeper: Scorekeeper, deal: Deal, command: commands.ClaimRest) -> Answer:
    """End the deal by a claim. If attackers take the kitty's points (抠底), ask the multiplier."""
    team = command.team
    if not (isinstance(deal, ShengjiDeal) and deal.attacks(team.seats[0])):
        return keeper.move(Claim(team))
    points = points_in(deal.buried) if command.kitty_points is None else command.kitty_points
    if not points:
        return keeper.move(Claim(team))
    answers = tuple(
        (f"×{times}", commands.MakeMove(Claim(team, points, times))) for times in KITTY_MULTIPLIERS
    )
    worth = Text("In the kitty: {points} {cards}", points=points, cards=deal.buried)
    rule = Text("A single doubles it, a pair ×4, a tractor ×8")
    return AnswerNeeded(Text("Kitty multiplier"), answers, (worth, rule))


def _recorded_action(match: Match, index: int) -> RecordedAction:
    """Return the action with this index, without its cards' faces if the play was unpressed."""
    step = step_of(match, index)
    assert isinstance(step.move, Play | Pass)
    action = step.move if step.public else unseen(step.move)
    return RecordedAction(index, match.states[-1].trick_number(index), action)


def _list_plays(keeper: Scorekeeper, match: Match, only_last: bool) -> Answer:
    deal = match.states[-1]
    wanted = play_indexes(deal)[:1] if only_last else range(len(deal.actions))[::-1]
    if not wanted:
        return NOT_NOW.text
    if not only_last:
        keeper.commit(LookedBack())
    return (
        None if keeper.unsaved else PlaysListed(tuple(_recorded_action(match, n) for n in wanted))
    )


def _mend_play(keeper: Scorekeeper, match: Match, command: commands.MendPlay) -> Answer:
    """Mend a recorded play. If the new cards can be read in several ways, first ask which."""
    index, seat = command.play.index, command.play.action.seat
    if index >= len(match.action_steps) or _recorded_action(match, index) != command.play:
        return Text("That play has changed meanwhile")
    before = state_before(match, index)
    move = before.lay(seat, command.cards) if command.cards else Pass(seat)
    if isinstance(move, Refusal):
        return explain(move)
    after = before.apply(move)
    others = () if isinstance(after, Refusal) else after.other_readings()
    if not (others and isinstance(move, Play)):
        return _replace_play(keeper, match, command, move)
    if command.reading:
        return _replace_play(keeper, match, command, replace(move, reading=command.reading))
    readings = (play.reading for play in (move, *others))
    answers = tuple((each, replace(command, reading=each)) for each in readings)
    return AnswerNeeded(Text("Played as what?"), answers)


def _replace_play(
    keeper: Scorekeeper, match: Match, command: commands.MendPlay, move: Move
) -> Answer:
    """Log `move` in place of a recorded play. If later plays would be lost, first ask."""
    old = step_of(match, command.play.index)
    read = zip(old.card_ids, old.move.cards if isinstance(old.move, Play) else (), strict=False)
    # A card that a camera misread is still the card that was played, so its id stays. A wrong
    # tag belongs to a card that is still in some hand, so only the right tags stay.
    right = tuple(card_id for card_id, card in read if card in command.cards)
    step = Step(move, old.card_ids if keeper.config.camera else right)
    if isinstance(found := amend(match, command.play.index, step), Refusal):
        return explain(found)
    if command.confirmed or not found.lost:
        return keeper.commit(found.rewrite)
    lost = Text(
        "Later plays that no longer fit, and are taken back: {count}", count=len(found.lost)
    )
    yes = Text("Mend"), replace(command, confirmed=True)
    return AnswerNeeded(Text("Mend it anyway?"), (yes,), (lost,))


def _go_back(keeper: Scorekeeper, match: Match, foul: Foul) -> Text | None:
    """Take back a foul and all later steps. For a foul in the tribute, keep only the dealing."""
    if foul not in match.states[-1].fouls():
        return Text("That play has changed meanwhile")
    dealt = next(n for n, deal in enumerate(match.states) if deal.stage is not Stage.DEALING)
    return keeper.commit(Rewrite(dealt if foul.play is None else match.action_steps[foul.play], ()))
