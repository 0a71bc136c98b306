"""Runs the `cardtable` command for tests."""

import json
import sys

from typer.testing import CliRunner

from controller.cli.main import app

# The start of a command line that runs `cardtable` as a process of its own.
CARDTABLE = [sys.executable, "-c", "from controller.cli.main import app; app()"]


def cardtable(*words, given=None):
    """Run a command in this process, with `given` as its standard input.

    The result's `lines` are the lines of its output that hold JSON objects, parsed.
    """
    done = CliRunner().invoke(app, list(map(str, words)), input=given, catch_exceptions=False)
    done.lines = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return done
