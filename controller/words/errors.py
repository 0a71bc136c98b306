"""A failure whose cause can be told in any language."""

from controller.words.text import Text
from controller.words.translation import Language, say


class WordedError(Exception):
    """An error whose `cause` is a `Text`. Its `str` is in English, for terminals and logs."""

    def __init__(self, cause: Text) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return say(self.cause, Language.ENGLISH)
