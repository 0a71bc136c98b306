"""The table: readings, the match, and the dialogue with the players. Pure, like the rules."""
