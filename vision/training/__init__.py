"""Rebuilds the models from generated scenes. Only this folder needs torch."""
