"""How soon a call starts, and what it costs the main loop: python -m benchmarks.voice

SDL's mixer writes the sound to a file in real time, so a real device's own delay is left out.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.settings import Calls, VoiceSettings
from controller.station.voice.announcer import Announcer
from controller.table import events
from controller.table.log import NewMatch
from controller.words.translation import Language
from hardware.speaker import Loudspeaker


class TimedVoice(Announcer):
    """It holds the simulation still while it speaks, so that no call waits for another."""

    def __init__(
        self, rig: SimulatedTable, output: Path, delays: list[float], steps: list[float]
    ) -> None:
        self.speaker, self.output, self.delays, self.steps = Loudspeaker(), output, delays, steps
        self.heard_at: float | None = None
        super().__init__(rig.station, self.speaker, VoiceSettings(calls=Calls.EVERY))

    def hear(self, event: events.Event) -> None:
        self.heard_at = self.heard_at or time.perf_counter()
        super().hear(event)

    def step(self, now: float) -> None:
        written, began = self.output.stat().st_size, time.perf_counter()
        super().step(now)
        heard_at, self.heard_at = self.heard_at, None
        if heard_at:
            self.steps.append(time.perf_counter() - began)
        with self.output.open("rb") as sound:
            sound.seek(written)
            while self.speaker.busy and not any(sound.read()):
                time.sleep(0.001)
            if heard_at and self.speaker.busy:
                self.delays.append(time.perf_counter() - heard_at)
            while self.speaker.busy:
                self.speaker.stop()
                time.sleep(0.1)


def _spread(seconds: list[float]) -> str:
    median, most = 1000 * statistics.median(seconds), 1000 * max(seconds)
    return f"{len(seconds)}, median {median:.2f} ms, most {most:.1f} ms"


def main() -> None:
    delays: list[float] = []
    steps: list[float] = []
    with tempfile.NamedTemporaryFile() as output:
        os.environ.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=output.name)
        for game, language in zip(Game, Language, strict=True):
            rig = SimulatedTable(SimulationOptions(seed=1, language=language))
            voice = TimedVoice(rig, Path(output.name), delays, steps)
            rig.station.features.append(voice)
            time.sleep(0.5)
            setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.WATCHED)
            list(Trial(rig, setup, plain_bot(Random(1))).deals(4))
            rig.close()
    print(f"calls, from the event to the first sample: {_spread(delays)}")
    print(f"passes with events, the voice's share: {_spread(steps)}")


if __name__ == "__main__":
    main()
