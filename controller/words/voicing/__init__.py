"""Synthesises the shipped clips, and checks each by transcribing it. The table never runs this."""
