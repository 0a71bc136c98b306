"""The `cardtable` command, in this process or as a process of its own."""

import json
import sys

from typer.testing import CliRunner

from controller.cli.main import app

CARDTABLE = [sys.executable, "-c", "from controller.cli.main import app; app()"]


def cardtable(*words, given=None):
    """Run a command in this process. The result's `lines` are its lines of JSON, parsed."""
    done = CliRunner().invoke(app, list(map(str, words)), input=given, catch_exceptions=False)
    done.lines = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return done
