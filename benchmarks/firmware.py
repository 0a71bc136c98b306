"""Sweeps a second of the Pico's firmware, by the fake chip's clock: `[SEED]`."""

import sys
from contextlib import closing
from random import Random

from harness.pico import Pico

SETS_OF_TAGS, SECONDS = 5, 4


def main(seed="1"):
    rng = Random(seed)
    for pads in (1, 4):
        for count in (0, 5, 10):
            sweeps, firsts = 0, []
            for _ in range(SETS_OF_TAGS):
                with closing(Pico(pads)) as pico:
                    for pad in range(pads):
                        pico.lay([f"E00401{rng.getrandbits(40):010X}" for _ in range(count)], pad)
                    times = [at for at, line in pico.run(SECONDS) if line.startswith(b"$SCAN,0,1")]
                sweeps += (len(times) - 1) / (times[-1] - times[0])
                firsts.append(times[0])
            print(
                f"{pads} pads with {count} tags each: {sweeps / SETS_OF_TAGS:.1f} sweeps a second;"
                f" the slowest first sweep ended after {max(firsts):.2f} s"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
