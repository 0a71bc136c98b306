"""Pictures over time in; cards that were laid, moved and taken away out."""
