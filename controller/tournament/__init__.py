"""An event of many tables: its entrants, draws, results and ranking.

This package has no clock or I/O; `controller.hall` runs it. Start with `event.py`: an `Event` is an
immutable value, and `Event.apply` returns it after one of the changes in `changes.py`. An event is
stored as its log of changes, which `event_log.py` replays and adds to. Then read:

- `draws.py` for who meets whom, helped by `knockout.py`, `lookahead.py` and `pairing.py`;
- `standings.py` for the ranking, and `setup.py` for the formats and the rule books;
- `fixtures.py` for how one table of a round becomes a `Match`.

These words have one meaning each:

- An *entrant* is a pair or, where partners rotate, one player. It is known by its number.
- A *side* is the entrants who play together, and a *meeting* is two sides at a table, or a bye.
- A *sheet* is one table's score in one round.
- *Points* are match points (场分), and *level points* (级差分) measure the margin in levels.
"""
