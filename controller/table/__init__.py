"""One table's match: its log, its corrections, and what the room may know of it.

This package has no clock, device, disk or screen. Start with `table.py`: a `Table` takes the
commands of `commands.py` and returns the events of `events.py`. It is made of four parts:

- `Scorekeeper` (`scorekeeper.py`) applies each change to the match and saves it.
- `DealRecorder` (`recorder.py`) gives evidence to the tracker and logs the plays that it finds.
- `PublicKnowledge` (`public_knowledge.py`) works out what the room may be shown.
- `Reporter` (`reporter.py`) turns what has changed into events.

A match (`match.py`) is always the replay (`match_log.py`) of its log entries (`log.py`). What the
players ask for is carried out in `play_commands.py` and `score_commands.py`. Views and menus
are given only a `PublicTable` (`public_table.py`).

These words have one meaning each:

- A *move* is anything that the rules apply to a deal, from drawing a card to entering a result.
- An *action* is a move that is a play or a pass.
- A *step* is a move together with the physical cards that made it.
- A *change* is a step or any other decision, and an *entry* is the changes saved at one moment.
- A play is *unpressed* if only an RFID pad has read it, and nobody pressed Play (出牌) for it.
- A trick is *gathered* once its cards have been swept away, or play has moved on from it.
- The *room* is everybody who can see the table or its shared screen.
"""
