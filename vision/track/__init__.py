"""Follows cards from frame to frame, and reports what is laid and gone. Start at `watcher.py`."""
