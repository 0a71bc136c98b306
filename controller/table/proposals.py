"""How the two sides of a table agree on a score that is kept on phones.

Phones are locked most of the time, so nothing waits for one. What a side enters counts at once,
and stays unconfirmed until the other side has seen it. Until then either side may change it.
A change to what both have agreed on is only a request, which the other side must grant.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from controller.rules.results import Result
from controller.rules.seats import Team
from controller.table.commands import AbandonMatch, GiveResult, StopMatch, UndoScore
from controller.table.match import Match


@dataclass(frozen=True, slots=True)
class FinalLevels:
    """The match ended at these levels. `winner` counts only if the levels are equal."""

    levels: tuple[int, ...]
    winner: Team | None = None


EarlyEnd = StopMatch | AbandonMatch | FinalLevels
SheetLine = Result | EarlyEnd
"""A line of the score sheet: a deal's result or, after the last deal, an early end of the match."""


@dataclass(frozen=True, slots=True)
class SidePhone:
    """A phone, and the side that it speaks for."""

    team: Team
    phone: str = ""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change to one line of the sheet. A new line has no `old`, and an undo has no `new`."""

    line_index: int
    old: SheetLine | None
    new: SheetLine | None
    by: SidePhone


@dataclass(frozen=True, slots=True)
class Confirm:
    """Confirm that the lines which the other side has entered are right."""

    proposals: tuple[Proposal, ...]


@dataclass(frozen=True, slots=True)
class AnswerRequest:
    """Grant the other side's request or refuse it. The side that made it may withdraw it."""

    request: Proposal
    grants: bool


ScoreStatement = GiveResult | UndoScore | EarlyEnd | Confirm | AnswerRequest
"""Anything that a side can say of the score."""


class AgreementUpdate(NamedTuple):
    """The agreement after a statement, and any change to the score that goes with it."""

    agreement: "Agreement"
    change: Proposal | None = None
    """The change that the caller must make to the match before it keeps `agreement`."""


@dataclass(frozen=True, slots=True)
class Agreement:
    """A score sheet, and how far the two sides have agreed on it. It is kept in memory only."""

    sheet: tuple[SheetLine, ...] = ()
    unconfirmed: tuple[Proposal, ...] = ()
    """The lines that one side has entered, and the other has not yet confirmed."""
    request: Proposal | None = None
    """A change to an agreed line, which waits for the other side's answer."""
    changed: Proposal | None = None
    """The correction or undo that led to this sheet, if one did."""
    refused: Proposal | None = None
    """The last request, if it was refused."""
    witnesses: frozenset[SidePhone] = frozenset()
    """The phones that have entered or confirmed anything."""

    def synced_to(self, sheet: tuple[SheetLine, ...]) -> "Agreement":
        """Return the agreement for the match's real sheet, which may have been changed elsewhere.

        A change by the shared screen or an organiser drops any request. A line stays unconfirmed
        only if it is still on the sheet.
        """
        if sheet == self.sheet:
            return self
        kept = (each for each in self.unconfirmed if sheet[each.line_index :][:1] == (each.new,))
        return Agreement(sheet, tuple(kept), witnesses=self.witnesses)

    def to_confirm(self, party: SidePhone) -> tuple[Proposal, ...]:
        """Return the other side's lines that this phone's side has yet to confirm."""
        return tuple(each for each in self.unconfirmed if each.by.team is not party.team)

    def may_grant(self, party: SidePhone) -> bool:
        """Say whether this phone may answer the other side's request.

        Once a side has used a phone, only its known phones may answer. Otherwise the asking side
        could grant its own request from a new phone.
        """
        known = {each for each in self.witnesses if each.team is party.team}
        is_other = self.request is not None and self.request.by.team is not party.team
        return is_other and (party in known or not known)

    def after_changing_side(self, party: SidePhone) -> "Agreement":
        """Move what a phone has entered to its new side, and drop any request that it made."""
        moved = (
            replace(each, by=party) if each.by.phone == party.phone else each
            for each in self.unconfirmed
        )
        asked = self.request is not None and self.request.by.phone == party.phone
        return replace(self, unconfirmed=tuple(moved), request=None if asked else self.request)

    def after(
        self, party: SidePhone, said: ScoreStatement, alone: bool = False
    ) -> AgreementUpdate | None:
        """Take a side's statement, and return what follows, or None if it no longer fits the sheet.

        A side that is `alone` has the table's only phones, so it needs nobody's consent.
        """
        match said:
            case Confirm(proposals):
                return self._confirm(party, proposals)
            case AnswerRequest(request, grants):
                return self._answer(party, request, grants) if request == self.request else None
        if not (proposal := self._proposal(party, said)):
            return None
        is_open = any(each.line_index == proposal.line_index for each in self.unconfirmed)
        if proposal.old is not None and not (is_open or alone):
            return AgreementUpdate(replace(self, request=proposal, refused=None))
        return AgreementUpdate(self._written(proposal, party, confirmed=False), proposal)

    def _proposal(
        self, party: SidePhone, said: GiveResult | UndoScore | EarlyEnd
    ) -> Proposal | None:
        """Return the change that a statement asks for, or None if there is no such line."""
        sheet = self.sheet
        if isinstance(said, UndoScore):
            return Proposal(len(sheet) - 1, sheet[-1], None, party) if sheet else None
        deals = sum(not isinstance(line, EarlyEnd) for line in sheet)
        line_index, new = (
            (said.deal, said.result) if isinstance(said, GiveResult) else (deals, said)
        )
        if line_index < deals:
            return Proposal(line_index, sheet[line_index], new, party)
        return Proposal(line_index, None, new, party) if line_index == deals == len(sheet) else None

    def _confirm(self, party: SidePhone, proposals: tuple[Proposal, ...]) -> AgreementUpdate | None:
        if not set(proposals) <= set(self.to_confirm(party)):
            return None
        left = tuple(each for each in self.unconfirmed if each not in proposals)
        return AgreementUpdate(replace(self, unconfirmed=left, witnesses=self.witnesses | {party}))

    def _answer(self, party: SidePhone, request: Proposal, grants: bool) -> AgreementUpdate | None:
        if party.team is request.by.team:
            return None if grants else AgreementUpdate(replace(self, request=None))
        if not self.may_grant(party):
            return None
        if not grants:
            return AgreementUpdate(replace(self, request=None, refused=request))
        return AgreementUpdate(self._written(request, party, confirmed=True), request)

    def _written(self, proposal: Proposal, party: SidePhone, confirmed: bool) -> "Agreement":
        """Return the agreement with a proposal written on its sheet."""
        line_index, new = proposal.line_index, () if proposal.new is None else (proposal.new,)
        others = tuple(each for each in self.unconfirmed if each.line_index != line_index)
        return Agreement(
            sheet=self.sheet[:line_index] + new + self.sheet[line_index + 1 :],
            unconfirmed=(*others, proposal) if new and not confirmed else others,
            changed=None if proposal.old is None else proposal,
            witnesses=self.witnesses | {party},
        )


def sheet_lines(match: Match) -> tuple[SheetLine, ...]:
    """Return the lines of a match's score sheet."""
    ending = (AbandonMatch(),) if match.abandoned else (StopMatch(),) if match.stopped else ()
    return *(scored.result for scored in match.scored), *ending
