"""The running table: its devices, referee, log and screen, joined together.

Start reading at `main_loop.py`, which runs the `Station` that `assembly.py` builds.
"""
