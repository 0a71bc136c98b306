"""Joining and leaving an event on the kiosk."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from controller.station import settings
from controller.station.hall_client.membership import JoinReply, Membership
from controller.station.hall_client.reporting import REPEAT_SECONDS, SILENT_SECONDS, HallReporter
from controller.station.hall_client.search import HallSearch
from controller.station.station import Feature, Station
from controller.table import commands, events, notices
from controller.ui.actions import (
    Action,
    CloseAll,
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import YES, Choice, Form, Tile
from controller.ui.menus.common import CANCEL, CLOSE, confirm
from controller.ui.menus.entries import MenuEntry, MenuGroup
from controller.words.text import Joined, Text
from display.scene import Scene

_JOIN, _JOINING = Text("Join an event"), "join_event"


class HallClient(Feature):
    """The feature that joins an event from the menu, and then stays in touch with its hall."""

    def __init__(self, station: Station, data: Path, chosen: settings.EventSettings) -> None:
        self._station, self._table = station, station.table
        self._path, self._search = data / "event.json", HallSearch(chosen.hall)
        member = Membership.read(self._path)
        self._joined = HallReporter(station, member, self._path) if member else None
        self._applicant: Membership | None = None
        # What the hall last said to the applicant.
        self._answer = JoinReply()
        station.is_round_in_play = lambda fixture: bool(
            self._joined and self._joined.is_round_in_play(fixture)
        )

    def entries(self) -> Sequence[MenuEntry]:
        label = Text("The event") if self._joined else _JOIN
        return [MenuEntry("event", label, Invoke(HallClient._open), MenuGroup.LINKS)]

    def hear(self, event: events.Event) -> None:
        if self._joined and isinstance(event, events.ScoreChanged | events.MatchEnded):
            self._joined.note_score()

    def decorate(self, scene: Scene) -> Scene:
        """Add the round and table to the header, and a warning if a score cannot be sent."""
        words, joined, match = self._station.words, self._joined, self._table.match
        if joined and match and (fixture := match.setup.fixture):
            where = (
                Text("Round {number}", number=fixture.round),
                Text("Table {number}", number=fixture.table),
            )
            scene = replace(scene, header=replace(scene.header, title=words(Joined(where))))
        if joined and joined.member.is_owed and joined.is_silent and not scene.warning:
            cut_off = Text("The hall cannot be reached. Play on: the score is kept")
            return replace(scene, warning=words(cut_off))
        return scene

    def step(self, now: float) -> None:
        if self._joined:
            self._stay_in_touch(self._joined, now)
        elif self._applicant and self._station.menus.showing(_JOINING):
            self._ask_to_join(self._applicant, now)

    def close(self) -> None:
        if self._joined:
            self._joined.close()
        self._search.close()

    def _open(self) -> Action:
        """Begin to join an event, or show the event that the table is in."""
        if not self._joined:
            self._applicant, self._answer = Membership.new(), JoinReply()
            return FeaturePage(HallClient._joining)
        answer, leaving = self._joined.member.answer, Text("Leave the event")
        leave = Choice(leaving, confirm("leave", leaving, YES, Invoke(HallClient._leave)))
        state = Text("Not heard from") if self._joined.is_silent else Text("Connected")
        tiles = (Tile(Text("Table"), answer.table),)
        choices = {**CLOSE, "leave": leave}
        return Form(answer.event, choices, lines=(state,), tiles=tiles, key="event")

    def _joining(self) -> Menu:
        """Return the page that shows the search for a hall, and then the code to approve."""
        answer = self._answer
        if not answer.code:
            advice = Text("The table and the hall must be on the same network")
            lines = answer.error or Text("Looking for the hall…"), advice
            return Form(_JOIN, CANCEL, lines=lines, key=_JOINING)
        line, code = Text("Show this code to the organiser"), Tile("", answer.code)
        return Form(answer.event, CANCEL, lines=(line,), tiles=(code,), key=_JOINING)

    def _ask_to_join(self, member: Membership, now: float) -> None:
        """Keep asking the hall to be let in, and join once the organiser has approved."""
        if not (found := self._search.step(member, now, REPEAT_SECONDS)):
            return
        member.hall, answer = found
        if not answer.table:
            self._answer = answer
            self._station.redraw()
            return
        member.answer, self._applicant = answer, None
        member.save(self._path)
        self._joined = HallReporter(self._station, member, self._path)
        self._station.menus.follow(notices.info(Text("Table {number}", number=answer.table)))

    def _stay_in_touch(self, joined: HallReporter, now: float) -> None:
        """Run the reporter. Leave if the hall refuses it, and search if the hall is silent."""
        joined.step(now)
        member = joined.member
        if joined.is_shut_out:
            self._leave()
            gone = Text("This table is no longer in the event")
            self._station.menus.tell(notices.info(gone))
        elif joined.is_silent:
            found = self._search.step(member, now, SILENT_SECONDS)
            if found and found.answer.table and found != (member.hall, member.answer):
                member.hall, member.answer = found
                member.save(self._path)
                joined.reconnect()

    def _leave(self) -> Action:
        """Forget the event, and abandon its match if one is in play."""
        if self._joined:
            self._joined.close()
        self._joined = None
        with suppress(OSError):
            self._path.unlink()
        if (match := self._table.match) and match.setup.fixture and not match.over:
            self._station.send(commands.AbandonMatch())
        return CloseAll()
