"""The Guandan engine. It works on many deals at once, so that self-play is fast."""
