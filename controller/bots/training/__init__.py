"""Rebuilds the weights from self-play: `python -m controller.bots.training GAME`."""
