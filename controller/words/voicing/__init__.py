"""Makes the shipped clips, and checks each by ear of a second model. The table never runs this."""
