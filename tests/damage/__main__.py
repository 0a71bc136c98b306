"""Run both trials: python -m tests.damage [SEED]"""

import sys

from tests.damage import events, matches

seed = int(sys.argv[1]) if sys.argv[1:] else 0
print("matches:", dict(matches.run(2000, seed)))
print("events:", dict(events.run(2000, seed)))
