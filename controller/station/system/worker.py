"""A function that runs in a process of its own, at the other end of a pipe."""

import multiprocessing
from collections.abc import Callable


class WorkerProcess:
    def __init__(self, target: Callable[..., None], *args: object) -> None:
        """`target` is given its end of the pipe, then `args`."""
        # A forked child would inherit the screen, the pins and the open database.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=target, args=(theirs, *args), daemon=True)
        self._process.start()
        theirs.close()

    def close(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.join()
