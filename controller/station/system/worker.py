"""A function that runs in a process of its own, at the other end of a pipe."""

import multiprocessing
from collections.abc import Callable


class WorkerProcess:
    """A child process that runs `target(pipe, *args)`. The pipe's other end is `self.pipe`."""

    def __init__(self, target: Callable[..., None], *args: object) -> None:
        # A forked child would inherit the screen, the pins and the open database.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=target, args=(theirs, *args), daemon=True)
        self._process.start()
        theirs.close()

    def kill(self) -> None:
        """Kill the process, so that a thread which waits at the pipe is woken."""
        self._process.kill()

    def close(self) -> None:
        """Kill the process and wait for it to end."""
        self.pipe.close()
        self.kill()
        self._process.join()
