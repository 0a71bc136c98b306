"""An event of many tables: its entrants, draws, results and ranking. It has no clock or I/O."""
