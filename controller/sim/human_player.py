"""The person in the simulation: a hand on the screen, and clicks that lay cards and press pins."""

from collections.abc import Sequence
from dataclasses import replace

from controller.bots.opponents import Strength
from controller.bots.view import SeatView
from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.bot_players import BotPlayers
from controller.sim.simulated_table import SimulatedTable
from controller.station.hints.private_hand import PrivateHand, positions
from controller.station.station import DeviceEvent, Feature
from controller.table import events, notices
from controller.table.notices import NoticeKind
from controller.ui.actions import CloseAll, FeaturePage, Invoke, Menu
from controller.ui.forms import YES, Choice, Form
from controller.ui.menus.common import Choices
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.views.card_counter import counted
from controller.ui.views.faces import faces
from controller.ui.views.hints import cards_of
from controller.words.text import Text
from display import inputs
from display.scene import HeldCards, Prompt, Scene
from hardware.events import ButtonName

REFUSAL_SECONDS = 2.5
_NOT_YOUR_TURN = notices.info(Text("It is not your turn"))
_PRACTICE = Text("Practice")
_STRENGTHS = {
    Strength.BEGINNER: Text("Beginners"),
    Strength.CLUB: Text("Club players"),
    Strength.EXPERT: Text("Experts"),
}


class HumanPlayer(Feature):
    def __init__(self, sim: SimulatedTable, bots: BotPlayers, seat: Seat) -> None:
        self._sim, self._bots, self._seat = sim, bots, seat
        self._station, self._table = sim.station, sim.station.table
        self._menus = sim.station.menus
        self._private = PrivateHand(sim.station.advisor)
        self._chosen: frozenset[int] = frozenset()
        self._shown: Cards = ()
        self._awaiting_hint = False
        self._refused_at: float | None = None
        self._counts_cards = False

    def entries(self) -> Sequence[MenuEntry]:
        page = FeaturePage(HumanPlayer._practice)
        return [MenuEntry("practice", _PRACTICE, page, MenuGroup.SCORES, MatchPhase.ALWAYS)]

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.DealStarted):
            self._private.own_groups, self._chosen = [], frozenset()

    def _practice(self) -> Menu:
        strength, counts = _STRENGTHS[self._bots.strength], self._counts_cards
        choices: Choices = {
            "strength": Choice(
                Text("The opponents play like"), Invoke(HumanPlayer._next_strength), strength
            ),
            "counter": Choice(
                Text("Card counter"),
                Invoke(HumanPlayer._switch_counter),
                YES if counts else Text("Off"),
            ),
        }
        return Form(
            _PRACTICE, choices | {"close": Choice(Text("Close"), CloseAll())}, key="practice"
        )

    def _next_strength(self) -> None:
        every = list(Strength)
        self._bots.strength = every[(every.index(self._bots.strength) + 1) % len(every)]

    def _switch_counter(self) -> None:
        self._counts_cards = not self._counts_cards

    @property
    def _view(self) -> SeatView | None:
        deal, pack = self._table.deal, self._bots.pack
        return (
            pack.view(deal, self._seat)
            if deal and pack and deal.stage not in (Stage.OVER, Stage.SCORING)
            else None
        )

    @property
    def _chosen_cards(self) -> Cards:
        return tuple(self._shown[index] for index in sorted(self._chosen))

    def intercept(self, event: DeviceEvent | inputs.Input) -> bool:
        match event:
            case inputs.PickCard(index):
                self._chosen ^= {index}
            case inputs.Sort():
                self._private.grouped = not self._private.grouped
            case inputs.Group() if view := self._view:
                self._private.regroup(view, self._chosen)
                self._chosen = frozenset()
            case inputs.PushButton(button, held=False) if not self._menus.form and (
                view := self._view
            ):
                self._press(view, button)
            case _:
                return False
        self._station.redraw()
        return True

    def step(self, now: float) -> None:
        if self._awaiting_hint and (view := self._view) and not self._private.thinking(view):
            self._awaiting_hint = False
            suggestion = self._private.suggestion(view)
            self._chosen = positions(cards_of(suggestion.move) if suggestion else (), self._shown)
            self._station.redraw()
        notice, deal = self._menus.notice, self._table.deal
        if notice == _NOT_YOUR_TURN and deal and self._seat in deal.waiting_for:
            self._menus.dismiss_notice()
        if not (notice and notice.topic is NoticeKind.REFUSED and notice.seats[0] is self._seat):
            self._refused_at = None
        elif self._refused_at is None:
            self._refused_at = now
        elif now - self._refused_at > REFUSAL_SECONDS and self._sim.surface.lying[self._seat]:
            self._sim.surface.lift(self._seat)

    def decorate(self, scene: Scene) -> Scene:
        view, words = self._view, self._station.words
        if view is None or self._menus.can_go_back:
            return scene
        groups = self._private.groups(view)
        cards = tuple(card for group in groups for card in group)
        if cards != self._shown:
            # A bid is chosen while cards are still being drawn, so the choice must outlast those.
            self._shown, self._chosen = cards, positions(self._chosen_cards, cards)
        counter = counted(view) if self._counts_cards and view.deal.stage is Stage.PLAY else []
        hand = HeldCards(
            tuple(faces(group, view.deal) for group in groups),
            self._chosen,
            words(Text("Sort")),
            words(Text("Group")),
            in_columns=isinstance(view.deal, GuandanDeal),
            counter=tuple((words(label), count) for label, count in counter),
        )
        assert self._table.match
        is_free = not scene.panel and scene.prompt.tone == "plain"
        hint = self._private.hint(view, self._table.match.standing) if is_free else None
        prompt = Prompt(words(hint[0]), words(hint[1]), "wait", "hint") if hint else scene.prompt
        return self._without_pads(replace(scene, hand=hand, prompt=prompt), view)

    def _without_pads(self, scene: Scene, view: SeatView) -> Scene:
        """Word the prompt for somebody who holds cards on the screen, and lays none on a pad."""
        deal, topic, words = view.deal, scene.prompt.topic, self._station.words
        if topic == "dealing":
            keys = tuple(replace(key, does="") for key in scene.keys)
            return replace(scene, prompt=Prompt(words(Text("Dealing…")), topic=topic), keys=keys)
        if topic == "bidding" and isinstance(deal, ShengjiDeal) and not deal.bid:
            text = Text("To bid, choose a {level} and press Play", level=deal.level)
        elif topic == "bury" and deal.turn is self._seat:
            text = Text("Choose eight cards to bury")
        else:
            return scene
        return replace(scene, prompt=replace(scene.prompt, text=words(text)))

    def _push(self, button: ButtonName) -> None:
        pins = self._sim.pins
        pins.push(self._seat, button, down=True)
        pins.push(self._seat, button, down=False)

    def _press(self, view: SeatView, button: ButtonName) -> None:
        deal, seat = view.deal, self._seat
        cards = self._chosen_cards
        if button == "hint":
            self._menus.dismiss_notice()
            if deal.other_readings() and deal.actions[-1].seat is seat:
                self._push(button)
            else:
                self._private.ask(view, self._table.deal or deal)
                self._awaiting_hint = True
        elif deal.stage is Stage.DEALING:
            self._menus.tell(notices.info(Text("Wait for the cards")))
        elif not (
            seat in deal.waiting_for or deal.takes_bids or (button == "pass" and deal.challengeable)
        ):
            # A real table would take the bots' passes as spoken.
            self._menus.tell(_NOT_YOUR_TURN)
        elif button == "pass":
            self._push(button)
        elif deal.stage is Stage.BURYING and len(cards) != deal.hands[seat].count - deal.hand_size:
            self._menus.tell(notices.info(Text("Choose eight cards to bury")))
        elif cards or deal.takes_bids:
            # Of two twins, the very one that was chosen leaves its group.
            if isinstance(play := deal.lay(seat, cards), Play) and isinstance(
                deal.apply(play), Deal
            ):
                self._private.take_out(view, self._chosen)
            self._bots.lay(seat, cards)
            self._chosen = frozenset()
            self._push(button)
        else:
            self._menus.tell(notices.info(Text("Choose your cards first")))
