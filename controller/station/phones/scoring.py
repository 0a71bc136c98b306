"""Keeping a table's score from its phones."""

from dataclasses import replace

from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.station.phones.seating import Seating
from controller.station.scores.pages import ScorePages
from controller.station.station import Station
from controller.table import commands, events
from controller.table.commands import AbandonMatch, Command, StopMatch
from controller.table.events import Event
from controller.table.proposals import Agreement, Proposal, ScoreStatement, SidePhone, sheet_lines
from controller.ui.actions import Menu, Page
from controller.ui.forms import Choice, Form
from controller.ui.menus import prompts, score_keeping
from controller.ui.menus.new_match import NEW_MATCH, new_match
from controller.ui.phones import MOVED_ON
from controller.words.names import COMPASS
from controller.words.text import Text


class PhoneScoring:
    """Lets seated phones enter, confirm, dispute and undo the results of the table's match."""

    def __init__(self, station: Station, seating: Seating, scores: ScorePages) -> None:
        self._station, self._seating, self._scores = station, seating, scores
        # With the number of the match that it is about.
        self._agreed = 0, Agreement()

    @property
    def agreement(self) -> Agreement:
        """Which results of the match on the table the two sides have confirmed."""
        number, match = self._station.store.match_number, self._station.view.match
        kept = self._agreed[1] if self._agreed[0] == number else Agreement()
        self._agreed = number, kept.synced_to(sheet_lines(match) if match else ())
        return self._agreed[1]

    @property
    def state(self) -> object:
        """Everything that a phone's form about the score depends on."""
        match = self._station.view.match
        return self._station.store.match_number, self.agreement.sheet, match and match.standing

    @property
    def can_start(self) -> bool:
        match = self._station.view.match
        return match is None or match.over

    def root(self, seat: Seat) -> Menu | None:
        """Return the form that a seated phone shows in place of the table or its hand."""
        view, agreement, party = self._station.view, self.agreement, SidePhone(seat.team)
        seated = Text("You sit {seat}", seat=COMPASS[seat])
        if not view.match:
            return Form(seated, {"new": Choice(NEW_MATCH, Page(new_match))}, key="no_match")
        if question := score_keeping.question_for(view, agreement, party):
            return question
        form = score_keeping.result_form(view)
        if view.match.over:
            form = prompts.match_over(view, self._scores.entries())
            sharing = self._scores.sharing(self._station.store.match_number)
            choices = {**form.choices, **({"share": sharing} if view.match.scored else {})}
            form = replace(form, choices=choices, lines=(*form.lines, seated))
        return form and score_keeping.with_undo(form, view, agreement, party)

    def start(self, seat: Seat, start: commands.StartMatch) -> list[Event]:
        """Start a match from a phone, unless another has been started meanwhile."""
        if not self.can_start:
            return [events.Refused(MOVED_ON)]
        self._seating.for_next_match.add(seat)
        return self._station.send(start)

    def take(self, seat: Seat, said: ScoreStatement) -> list[Event]:
        """Take what a seat says about the score, and send the table any change that counts now."""
        alone = self._seating.phones.keys().isdisjoint(seat.team.other.seats)
        if not (outcome := self.agreement.after(SidePhone(seat.team), said, alone)):
            return [events.Refused(MOVED_ON)]
        happened = self._station.send(_command_for(outcome.change)) if outcome.change else []
        if outcome.change is None or events.EntryRecorded() in happened:
            self._agreed = self._agreed[0], outcome.agreement
        elif unsaved := self._station.view.unsaved:
            happened = [events.Refused(unsaved)]
        self._station.redraw()
        return happened


def _command_for(change: Proposal) -> Command:
    new = change.new
    if new is None:
        return commands.UndoScore()
    if isinstance(new, StopMatch | AbandonMatch):
        return new
    assert isinstance(new, Result)
    return (
        commands.EnterScore(new)
        if change.old is None
        else commands.GiveResult(change.line_index, new)
    )
