"""What simulated players need round them: a table top, a clock and buttons."""

from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Callable

from controller.rules.seats import Seat
from controller.sim.mishaps import Evening
from controller.sim.surface import Surface
from hardware.events import ButtonName


class Room(ABC):
    def __init__(self, surface: Surface) -> None:
        self.surface, self.evening, self.now = surface, Evening(), 0.0
        self._plans: list[tuple[float, Callable[[], None]]] = []

    @abstractmethod
    def wait(self, seconds: float) -> None: ...

    @abstractmethod
    def push(self, seat: Seat, name: ButtonName) -> None: ...

    @abstractmethod
    def restart(self) -> None:
        """Cut the table's power for a moment."""

    def begin(self, evening: Evening) -> None:
        self.evening = evening
        self.surface.fit(evening.readers)

    def plan(self, delay: float, act: Callable[[], None]) -> None:
        insort(self._plans, (self.now + delay, act), key=lambda plan: plan[0])

    def finish_plans(self) -> None:
        """Let whatever was planned happen now."""
        while self._plans:
            self._plans.pop(0)[1]()

    def _carry_out_plans(self) -> None:
        while self._plans and self._plans[0][0] <= self.now:
            self._plans.pop(0)[1]()
