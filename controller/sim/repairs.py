"""What simulated players do when they notice that the screen is not with them.

They know the true cards and read the shared screen. They never look inside the table.
"""

from collections import Counter

from controller.rules.cards import Card
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Pass, Play
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.fingers import Fingers, shows
from controller.sim.rig import Rig
from controller.table.dialogue.describe import describe_action
from controller.words.names import PLACES
from controller.words.speech import say

# How long players watch a screen that lags before they do something about it.
PATIENCE_SECONDS = 2.5
WAITING_SECONDS = 40.0
# How many of the latest actions players can still agree on.
MEMORY = 12
_TOPICS = {
    Stage.TRIBUTE: "tribute",
    Stage.RETURN: "return",
    Stage.BIDDING: "bidding",
    Stage.BURYING: "bury",
    Stage.TAKE_BACK: "take_back",
}
_COMPLAINTS = ("refused", "unreadable", "unsure", "no_cards")
_BUSY = ("reading", "offline")


class LostTrackError(Exception):
    """The players could not bring the table back in step."""


class Repairs:
    def __init__(self, rig: Rig, fingers: Fingers) -> None:
        self._rig, self._fingers, self._recovery = rig, fingers, rig.build.recovery
        self.interventions: Counter[str] = Counter()
        # With no recovery to turn to, players who cannot bring the table back just play on.
        self.ignoring_it = False

    def in_step(self, truth: Deal) -> bool:
        if truth.stage is Stage.OVER or self._rig.scene.panel:
            asked = {Stage.OVER: "result", Stage.NAMING_TRUMP: "trump"}.get(truth.stage)
            return self._fingers.panel == asked
        return self._turn_is_right(truth) and not (
            self._wrongly_in(truth) or self._wrongly_out(truth)
        )

    def _turn_is_right(self, truth: Deal) -> bool:
        scene = self._rig.scene
        on_turn = tuple(seat for seat in SEATS if scene.places[seat].on_turn)
        topic = _TOPICS.get(truth.stage, "follow" if truth.trick else "lead")
        agrees = scene.prompt.topic in (topic, "hint", "device", "crowded", "info")
        return agrees and on_turn == tuple(sorted(truth.waiting_for))

    def glance(self, truth: Deal) -> None:
        """Before a turn, players notice a question or a complaint, but not a forgotten press."""
        rig = self._rig
        rig.wait_for(lambda: not any(place.offline for place in rig.scene.places), WAITING_SECONDS)
        if rig.scene.panel or rig.scene.prompt.topic in _COMPLAINTS:
            self.bring_in_step(truth)
        elif rig.scene.prompt.topic == "crowded":
            self.interventions["clear"] += 1
            zone = rig.scene.prompt.seats[0]
            rig.surface.lift(
                zone, [p for p in rig.surface.lying[zone] if p not in rig.surface.latest[zone]]
            )
            rig.wait(0.5)

    def watch(self, truth: Deal) -> bool:
        """Wait until the table has caught up, complains, or plainly is not going to."""
        rig = self._rig

        def answered() -> bool:
            return (
                self.in_step(truth)
                or bool(rig.scene.panel)
                or rig.scene.prompt.topic in _COMPLAINTS
            )

        deadline = rig.now + WAITING_SECONDS
        while not rig.wait_for(answered, PATIENCE_SECONDS) and rig.now < deadline:
            if rig.scene.prompt.topic not in _BUSY and not rig.wait_for(self._is_reading, 0.5):
                break
        return self.in_step(truth)

    def _is_reading(self) -> bool:
        return any(place.reading or place.offline for place in self._rig.scene.places)

    def bring_in_step(self, truth: Deal) -> None:
        tried: Counter[str] = Counter()
        while not self.ignoring_it and not self.watch(truth):
            remedy = self._remedy(truth, tried)
            if remedy is None and self._recovery:
                raise LostTrackError
            if remedy is None:
                self.ignoring_it = True
                return
            tried[remedy] += 1
            self.interventions[remedy] += 1
            self._rig.wait_for(lambda: self.in_step(truth), 2 * PATIENCE_SECONDS)

    def see_tribute(self, truth: Deal, seat: Seat, card: Card) -> None:
        if not self.watch(truth) and self._rig.scene.places[seat].on_turn:
            self.interventions["pick"] += 1
            self._fingers.pick_by_hand(seat, (card,))

    def check_result(self, truth: Deal) -> None:
        """Players compare the worked-out kitty with the real one, and who is named as out."""
        panel, result = self._rig.scene.panel, truth.result
        if not (panel and result and self._recovery):
            return
        if isinstance(truth, ShengjiDeal):
            noticed = not shows(panel.cards[0][1] if panel.cards else (), truth.buried)
        else:
            noticed = bool(self._wrongly_in(truth) or self._wrongly_out(truth))
        if noticed:
            self.interventions["result"] += 1
            if self._fingers.answer(Seat.SOUTH, "correct"):
                self._enter(result)

    def keep_score_only(self, truth: Deal) -> None:
        """The last resort, once the deal has been played out with no help from the table."""
        fingers, result = self._fingers, truth.result
        self.interventions["score_only"] += 1
        fingers.back_out(Seat.SOUTH)
        for _ in range(8):
            if fingers.panel == "foul":
                fingers.answer(Seat.SOUTH, "let_stand")
        if fingers.panel != "result":
            fingers.from_menu(Seat.SOUTH, "score_only", "yes")
        for seat in result.order if isinstance(result, Finish) else ():
            if fingers.panel == "go_out":
                fingers.choose(seat, str(seat.value))
        if result and (fingers.panel == "points" or fingers.answer(Seat.SOUTH, "correct")):
            self._enter(result)

    def _enter(self, result: Result) -> None:
        fingers = self._fingers
        if isinstance(result, Finish):
            fingers.choose(Seat.SOUTH, *(str(seat.value) for seat in result.order[:3]))
            return
        assert isinstance(result, Points)
        if fingers.panel == "points":
            fingers.choose(Seat.SOUTH, "banker")
        fingers.choose(Seat.SOUTH, str(result.banker.value), "exact")
        while (panel := self._rig.scene.panel) and panel.key == "exact":
            gap = result.total - int(panel.tiles[0].value)
            step = min(20, abs(gap)) // 20 * 15 + 5
            fingers.choose(Seat.SOUTH, f"{step if gap > 0 else -step:+}" if gap else "done")

    def _wrongly_in(self, truth: Deal) -> list[Seat]:
        places = self._rig.scene.places
        return (
            [seat for seat in truth.out if not places[seat].out]
            if isinstance(truth, GuandanDeal)
            else []
        )

    def _wrongly_out(self, truth: Deal) -> list[Seat]:
        places = self._rig.scene.places
        return [seat for seat in SEATS if places[seat].out and truth.hands[seat].count]

    def _remedy(self, truth: Deal, tried: Counter[str]) -> str | None:
        """Try the lightest thing that has not been tried, and say which it was."""
        rig, fingers = self._rig, self._fingers
        scene = rig.scene
        if fingers.panel == "whole_hand" and tried["question"] < 3:
            asked = next(seat for seat in SEATS if say(seat, rig.station.language) in self._title())
            fingers.answer(asked, "no" if truth.hands[asked].count else "yes")
            return "question"
        if scene.prompt.topic == "unsure" and self._press_again(
            truth, SEATS[scene.prompt.seats[0]], tried
        ):
            return "press"
        if scene.prompt.topic in _COMPLAINTS and not tried["spread"]:
            for seat in scene.prompt.seats:
                rig.surface.spread(seat)
            return "spread"
        if truth.stage is Stage.TAKE_BACK and scene.prompt.topic == "follow" and tried["press"] < 3:
            fingers.press(truth.turn.next, "pass")
            return "press"
        waited_on = [seat for seat in SEATS if scene.places[seat].on_turn]
        lags = waited_on and not scene.panel and not self._turn_is_right(truth)
        if lags and self._press_again(truth, waited_on[0], tried):
            return "press"
        # A player who is out and sees cards still lying unplayed presses for them.
        unplayed = [seat for seat in self._wrongly_in(truth) if scene.places[seat].laid]
        if unplayed and not scene.panel and tried["press"] < 3:
            fingers.press(unplayed[0], "play")
            return "press"
        fingers.back_out(Seat.SOUTH)
        if (
            self._recovery
            and (out := self._wrongly_in(truth))
            and tried["out"] < 2
            and not scene.places[out[0]].laid
        ):
            self._say_out(truth, out[0])
            return "out"
        if tried["mend"] < 2 and self._mend(truth):
            return "mend"
        return None

    def _say_out(self, truth: Deal, seat: Seat) -> None:
        assert isinstance(truth, GuandanDeal)
        fingers, place = (
            self._fingers,
            say(PLACES[truth.out.index(seat)], self._rig.station.language),
        )
        if not fingers.from_menu(seat, "out", str(seat.value)):
            return
        last = next(action for action in reversed(truth.actions) if action.seat is seat)
        if place in self._title():
            fingers.choose(seat, "yes")
        elif isinstance(last, Play) and fingers.choose(seat, "pick"):
            fingers.pick(seat, last.cards)
        fingers.back_out(seat)

    def _title(self) -> str:
        panel = self._rig.scene.panel
        return panel.title if panel else ""

    def _press_again(self, truth: Deal, seat: Seat, tried: Counter[str]) -> bool:
        """The seat that the table is waiting for repeats its press, if it has in fact acted."""
        scene = self._rig.scene
        unsure = scene.prompt.topic == "unsure"
        seat = SEATS[scene.prompt.seats[0]] if unsure else seat
        place = scene.places[seat]
        last = next((action for action in reversed(truth.actions) if action.seat is seat), None)
        if tried["press"] >= 3:
            return False
        if unsure:
            laid = last.cards if isinstance(last, Play) else ()
            if isinstance(truth, ShengjiDeal) and truth.stage is Stage.TAKE_BACK:
                # A throw that fails is no action, but it is what lies on the table.
                laid = truth.failed_throw if seat is truth.turn else laid
            if not (laid and shows(place.laid_cards, laid)):
                return False
        elif tried["press"] and scene.prompt.topic in _COMPLAINTS:
            return False
        elif (
            isinstance(last, Pass)
            and truth.stage is Stage.PLAY
            and (seat not in truth.waiting_for or scene.prompt.topic == "follow")
        ):
            self._fingers.press(seat, "pass")
            return True
        elif not place.laid and scene.prompt.topic != "bury":
            return False
        self._fingers.press(seat, "play")
        return True

    def _recorded(self) -> list[str] | None:
        """The table's list of this deal's actions, oldest first."""
        fingers = self._fingers
        if not fingers.from_menu(Seat.SOUTH, "mend_play", "yes"):
            return [] if fingers.panel == "" else None
        panel = self._rig.scene.panel
        listed = [choice.value for choice in reversed(panel.choices)] if panel else []
        fingers.back_out(Seat.SOUTH)
        return listed

    def _mend(self, truth: Deal) -> bool:
        """Undo back to the first recent action that the table has wrong, and pick the rest."""
        fingers, language = self._fingers, self._rig.station.language
        real = [sorted(say(describe_action(action), language).split()) for action in truth.actions]
        if truth.stage not in (Stage.PLAY, Stage.OVER):
            return False
        self._rig.surface.clear()
        self._rig.wait(1.5)
        if (listed := self._recorded()) is None:
            return False
        good = min(len(real), len(listed))
        recent = range(max(0, len(real) - MEMORY), good)
        good = next((i for i in recent if sorted(listed[i].split()) != real[i]), good)
        if good < len(real) - MEMORY:
            return False
        for _ in range(2 * MEMORY):
            if listed is None or (
                len(listed) <= good and self._rig.scene.prompt.topic != "take_back"
            ):
                break
            self.interventions["undo"] += fingers.undo(Seat.SOUTH)
            listed = self._recorded()
        if listed is None:
            return False
        for action in truth.actions[len(listed) :]:
            self.interventions["pick"] += 1
            if not fingers.pick_by_hand(
                action.seat, action.cards if isinstance(action, Play) else ()
            ):
                break
            fingers.declare(action.seat, action.reading if isinstance(action, Play) else None)
        return True
