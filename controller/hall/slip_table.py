"""One table of a round as the phones on its slip see it, and the changes that they make to it."""

from collections.abc import Sequence
from dataclasses import replace

from controller.hall.hall import Hall
from controller.rules.results import Result
from controller.rules.seats import Seat, Team, put
from controller.rules.shengji.options import ShengjiRules
from controller.table import events
from controller.table.config import TableConfig
from controller.table.proposals import (
    Agreement,
    FinalLevels,
    Proposal,
    ScoreStatement,
    SheetLine,
    SidePhone,
)
from controller.table.public_deal import PublicDeal
from controller.table.public_table import PublicTable
from controller.tournament import changes, fixtures
from controller.tournament.changes import Author, Change, SetSheet
from controller.tournament.rounds import Meeting, Round
from controller.tournament.sheet import PlayedDeal, final_sheet, sheet_of
from controller.ui.actions import Action, Menu, Submission, Submit
from controller.ui.forms import Choice, Dropdown, Field, Form
from controller.ui.menus import score_keeping
from controller.ui.menus.common import DONE
from controller.ui.phones import MOVED_ON
from controller.ui.views import event as views
from controller.ui.views.outcomes import victory
from controller.words.text import Text

_SCORE_ONLY = TableConfig(lambda: Seat.SOUTH, has_sensors=False)
_FINAL = Text("Final levels")


def agreement_at(hall: Hall, played: Round, table: int) -> Agreement:
    """Return which results the two sides have confirmed at a table of the newest event."""
    key = hall.event.id, played.place(table)
    agreement = hall.agreements.get(key, Agreement()).synced_to(_lines(played.tables[table]))
    if key in hall.agreements:
        hall.agreements[key] = agreement
    return agreement


def _lines(meeting: Meeting) -> tuple[SheetLine, ...]:
    sheet = meeting.sheet
    ending = (_final(sheet.levels, sheet.winner),) if meeting.closed else ()
    return *(deal.result for deal in sheet.deals), *ending


def _final(levels: tuple[int, ...], winner: Team | None) -> FinalLevels:
    return FinalLevels(levels, winner if levels[0] == levels[1] else None)


class SlipTable:
    """One table of a round, for one request from a phone. It is the `Host` of its menus."""

    parts = ()

    def __init__(self, hall: Hall, played: Round, table: int, party: SidePhone) -> None:
        self._hall, self._played, self._table, self._party = hall, played, table, party
        self._meeting, self._place = played.tables[table], played.place(table)
        self._agreement = agreement_at(hall, played, table)
        match = fixtures.match_of(hall.event, played, table)
        deal = match.deal if self._is_by_deals else None
        self.view = PublicTable(
            _SCORE_ONLY,
            match,
            PublicDeal(deal, 0, deal) if deal else None,
            can_undo_score=self._can_undo,
        )

    @property
    def state(self) -> object:
        """Everything that a phone's form depends on. An open form closes when this changes."""
        return self._hall.event.id, self._place, self._meeting, self._party.team

    def root(self) -> Menu:
        """Return the phone's main form: the other side's question, the result, or a summary."""
        view, agreement, party = self.view, self._agreement, self._party
        is_open = self._is_by_deals or self._can_undo
        if is_open and (question := score_keeping.question_for(view, agreement, party)):
            return question
        form = score_keeping.result_form(view) or self._summary()
        if not self._meeting.done:
            final = Choice(_FINAL, self._final_form(), minor=True)
            form = replace(form, choices={**form.choices, "final": final})
        return score_keeping.with_undo(form, view, agreement, party)

    def send(self, said: ScoreStatement) -> Sequence[events.Event]:
        """Take what a phone says about the score, and store any change that counts now."""
        if not (outcome := self._agreement.after(self._party, said)):
            return [events.Refused(MOVED_ON)]
        change = outcome.change and self._change_for(outcome.change)
        if change and (refusal := self._hall.current.commit(change, by=Author.PHONE)):
            return [events.Refused(refusal)]
        self._keep(outcome.agreement, announce=not change)
        return []

    def change_side(self) -> None:
        """Record that this phone now scores for this side, whichever side it chose before."""
        if (after := self._agreement.after_changing_side(self._party)) != self._agreement:
            self._keep(after, announce=True)

    @property
    def _is_by_deals(self) -> bool:
        return not self._meeting.closed and self._table not in self._hall.event.devices

    @property
    def _can_undo(self) -> bool:
        """Whether the phones may take back the last result.

        Only the organiser takes back a foul, or final levels that both sides have agreed on.
        """
        deals, unconfirmed = self._meeting.sheet.deals, self._agreement.unconfirmed
        if self._meeting.closed:
            return any(isinstance(each.new, FinalLevels) for each in unconfirmed)
        return self._is_by_deals and bool(deals) and not deals[-1].result.by_foul

    def _keep(self, agreement: Agreement, announce: bool) -> None:
        self._hall.agreements[self._hall.event.id, self._place] = agreement
        if announce:
            self._hall.announce(self._table)

    def _summary(self) -> Menu:
        event, meeting = self._hall.event, self._meeting
        sides = [event.names(side) for side in meeting.sides]
        lines = [
            Text("{names}: {level}", names=names, level=level)
            for names, level in zip(sides, views.levels_at(event, meeting), strict=True)
        ]
        if meeting.done and meeting.winners:
            lines.append(victory(event.names(meeting.winners)))
        if meeting.done and self._can_undo and self._agreement.unconfirmed:
            other = sides[self._agreement.unconfirmed[-1].by.team.other]
            lines.append(Text("It counts for now. {names} can confirm it on a phone", names=other))
        why = Text("The result is in") if meeting.done else Text("This table keeps its own score")
        return Form(why, {}, lines=tuple(lines), key="summary")

    def _final_form(self) -> Menu:
        event, meeting = self._hall.event, self._meeting
        sides, levels = [event.names(side) for side in meeting.sides], views.level_choices(event)
        fields: dict[str, Field] = {
            f"level{team.value}": Dropdown(sides[team], levels, meeting.sheet.levels[team])
            for team in Team
        }
        rules = event.setup.rules
        by_bank = isinstance(rules, ShengjiRules) and rules.tie_goes_to == "bankers"
        if self._played.knockout or by_bank:
            winners = dict(zip((None, *Team), ("", *sides), strict=True))
            fields["winner"] = Dropdown(Text("On equal levels, the winner"), winners)
        done = Choice(DONE, Submit(_levels_given), submits=True)
        return Form(_FINAL, {"done": done}, fields, key="final")

    def _change_for(self, proposal: Proposal) -> Change:
        """Return the change to the event that carries out a proposal."""
        hall, new, deals = self._hall, proposal.new, self._meeting.sheet.deals
        if isinstance(new, FinalLevels):
            return SetSheet(self._place, final_sheet(new.levels, new.winner, deals), closes=True)
        if isinstance(proposal.old, FinalLevels):
            return changes.UndoChange(self._closing_entry())
        if new is None:
            deals = deals[:-1]
        elif proposal.old is None:
            assert isinstance(new, Result)
            deals = (*deals, PlayedDeal(new, hall.event.is_time_up(self._played, hall.clock())))
        else:
            assert isinstance(new, Result)
            deals = put(deals, proposal.line_index, replace(deals[proposal.line_index], result=new))
        match = fixtures.match_of(hall.event, self._played, self._table, deals)
        return SetSheet(self._place, sheet_of(match))

    def _closing_entry(self) -> int:
        """Return the number of the log entry that gave this table its final levels."""
        return max(
            number
            for number, entry in enumerate(self._hall.current.file.entries)
            if entry and isinstance(entry.change, SetSheet) and entry.change.place == self._place
            if entry.change.closes and entry.change.sheet == self._meeting.sheet
        )


def _levels_given(given: Submission) -> Action:
    levels = tuple(given.values[f"level{team.value}"] for team in Team)
    return _final(levels, given.values.get("winner"))
