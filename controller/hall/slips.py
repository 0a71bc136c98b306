"""Keeping score on phones at a table with no Pi.

The table has a printed slip, whose signed QR code is good for that table in that round.
"""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from controller.hall.hall import Hall, same_secret
from controller.hall.slip_table import SlipTable
from controller.hall.wording import common_view
from controller.rules.seats import TEAMS
from controller.table.proposals import SidePhone
from controller.tournament.rounds import DRAW_CHANGED, Round
from controller.ui.phones import MOVED_ON, FormRequest, Phone, PhoneMenus
from controller.ui.views import event as views
from controller.ui.views.shared_screen import header
from controller.words.shortening import shortened
from controller.words.text import Joined, Text
from controller.words.translation import Wording
from display.web.messages import Json

MOST_OPEN_FORMS, LONGEST_TOKEN = 10_000, 100


@dataclass(frozen=True, slots=True)
class Slip:
    """What a phone's token says: the round, the table, its side, and a name for the phone."""

    round: int
    table: int
    side: str = ""
    """Names the entrants that the phone scores for, so that a change of the draw cannot move it."""
    phone: str = ""


class SlipRequest(FormRequest):
    """A tap on a slip's form, or a phone's choice of side."""

    do: Literal["form", "side"]


def slip_url(hall: Hall, round_number: int, table: int) -> str:
    """Return the signed address in a slip's QR code."""
    return f"{hall.url}/t#{round_number}.{table}.{hall.signature('slip', round_number, table)}"


def side_key(side: tuple[int, ...]) -> str:
    """Return the text that stands for a side's entrants in a token."""
    return "-".join(map(str, side))


class Slips:
    """Builds the page of every phone that has scanned a slip, and carries out its taps."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._menus = hall, PhoneMenus(MOST_OPEN_FORMS)

    def slip_of(self, token: str) -> Slip | None:
        """Return the slip that a token names, or None if its signature is wrong.

        A token is `round.table.signature`, to which the phone adds `.side.name`.
        """
        number, table, signature, side, phone, *_ = *token[:LONGEST_TOKEN].split("."), *[""] * 4
        is_numbered = all(each.isdecimal() and len(each) < 6 for each in (number, table))
        if not (self._hall.newest and is_numbered):
            return None
        is_signed = same_secret(signature, self._hall.signature("slip", int(number), int(table)))
        return Slip(int(number), int(table), side, phone) if is_signed else None

    def view(self, slip: Slip | None) -> Json:
        """Return a phone's page as JSON. A slip that is None or out of date gets only a notice."""
        hall, played = self._hall, slip and self._round(slip)
        if not (slip and played):
            stale = Text("This slip is not for the round in play. Ask for a new one")
            return common_view(hall) | {"notice": hall.words(stale)}
        where = Text("Table {number}", number=slip.table), views.round_name(played)
        sides = played.tables[slip.table].sides
        view = common_view(hall) | {
            "title": hall.words(Joined(where)),
            "sides": [(side_key(side), hall.event.names(side)) for side in sides],
        }
        if not (table := self._table(slip, played)):
            return view | {"moved": hall.words(self._moved(slip, played))}
        phone, match = self._phone(table), table.view.match
        assert match
        top = header(match, table.view.public, phone.words)
        deal = Text("Deal {number}", number=len(match.scored) + 1)
        level = (Joined((badge.label, badge.value), " ") for badge in top.badges)
        scene = {"header": asdict(replace(top, subtitle=phone.words(Joined((deal, *level)))))}
        return view | {
            "progress": hall.words(Text("You score for {names}", names=self._own(slip, played))),
            "score_only": table.view.public is not None,
            "scene": scene,
            "form": (form := self._menus.root(phone)),
            "forms_version": form and form["at"],
        }

    def act(self, slip: Slip, ask: SlipRequest) -> Json | Text | None:
        """Carry out a phone's request. Return the next form, or why it was refused, or None."""
        played = self._round(slip)
        if not (table := played and self._table(slip, played)):
            return MOVED_ON
        if ask.do == "form":
            return self._menus.answer(self._phone(table), ask)
        table.change_side()
        return None

    def _round(self, slip: Slip) -> Round | None:
        event = self._hall.event
        played = event.round
        is_current = played and played.number == slip.round and slip.table in played.tables
        return played if is_current and not event.ended else None

    def _table(self, slip: Slip, played: Round) -> SlipTable | None:
        """Return the table as this phone has it, if its side sits there."""
        keys = list(map(side_key, played.tables[slip.table].sides))
        if slip.side not in keys:
            return None
        party = SidePhone(TEAMS[keys.index(slip.side)], slip.phone)
        return SlipTable(self._hall, played, slip.table, party)

    def _phone(self, table: SlipTable) -> Phone:
        assert table.view.match
        words = Wording(self._hall.words.language, table.view.match.players)
        return Phone(table, words, table.root(), table.state)

    def _own(self, slip: Slip, played: Round) -> str:
        sides = played.tables[slip.table].sides
        names = {side_key(each): self._hall.event.names(each) for each in sides}
        return shortened(names[slip.side], [*names.values()])

    def _moved(self, slip: Slip, played: Round) -> object:
        """Return what to tell a phone whose side, if it has one, is no longer at this table."""
        found = ((m, s) for m in played.meetings for s in m.sides if side_key(s) == slip.side)
        meeting, side = next(found, (None, ()))
        if not (meeting and meeting.table):
            return DRAW_CHANGED if slip.side else ""
        names = self._hall.event.names(side)
        return Text(
            "The draw has changed: {names} now play at table {number}",
            names=names,
            number=meeting.table,
        )
