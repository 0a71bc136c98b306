"""The sentences that say what became of damaged files. Matches and events share them."""

from collections.abc import Sequence
from pathlib import Path

from controller.words.text import Joined, Text

Report = tuple[Text, ...]
"""What was wrong with some files, and what is lost. It is empty if all is well."""

RECOVERED = Text("Everything was recovered")
UNSURE = Text("Scores are as the fullest copy had them. Check the score sheet")


def kept_as(paths: Sequence[Path]) -> Report:
    """Return the sentence that names the files which were set aside, if there are any."""
    names = tuple(path.name for path in paths)
    return (Text("It is kept as {name}", name=Joined(names)),) if names else ()
