"""Keeps a laptop from going to sleep."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kept_awake() -> Iterator[None]:
    """Prevent idle sleep meanwhile, where the system allows that. Closing the lid still sleeps."""
    from wakepy import keep

    with keep.running(on_fail="pass"):
        yield
