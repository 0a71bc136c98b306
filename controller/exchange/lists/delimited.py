"""Reads the rows of a CSV file, or of plain text with one name on each line."""

import csv
import io
import re
from enum import StrEnum

from controller.exchange.lists.columns import find_heading
from controller.exchange.lists.rows import CHINESE, ListError, Row, filled_rows
from controller.words.text import Text


class Encoding(StrEnum):
    """The encodings in which a list can be saved, the likeliest first."""

    UTF_8 = "utf-8"
    UTF_16 = "utf-16"
    GBK = "gbk"
    WESTERN = "windows-1252"
    BIG5 = "big5"


_CODECS = {
    Encoding.UTF_8: "utf_8",
    Encoding.UTF_16: "utf_16",
    Encoding.GBK: "gb18030",
    Encoding.WESTERN: "cp1252",
    Encoding.BIG5: "cp950",
}
# Names look like noise to the library, whose default would refuse `Ann ©`.
_MOST_NOISE = 0.5
# Two characters that are not in the middle of a Latin word.
_CHINESE_NAME = re.compile(rf"(?<![a-zA-Z{CHINESE}])[{CHINESE}]\s*[{CHINESE}]")
_ALSO_GBK = re.compile(rb"(?:[\1-\x7f]|[\xc2-\xdf][\xa1-\xbf])*+")


def detect_encoding(raw: bytes) -> Encoding:
    """Return the likeliest encoding in which the bytes are text. Raises ListError."""
    from charset_normalizer import from_bytes

    tried = [codec for each, codec in _CODECS.items() if each is not Encoding.BIG5]
    matches = from_bytes(raw, cp_isolation=tried, threshold=_MOST_NOISE)
    possible = {codec for match in matches for codec in match.could_be_from_charset}
    if found := next((each for each, codec in _CODECS.items() if codec in possible), None):
        return found
    cause = Text("It is no list that can be read. Save it as a workbook, or as CSV in UTF-8")
    raise ListError(cause, option="encoding")


def is_in_doubt(raw: bytes, encoding: Encoding) -> bool:
    """Return whether too little is written for a detected encoding to be trusted.

    A few names in GBK, such as 郑伟, are sound UTF-8 too, and a Western accent can pass for GBK.
    """
    has_chinese_name = bool(_CHINESE_NAME.search(raw.decode("gb18030", "ignore")))
    if encoding is Encoding.GBK:
        return not has_chinese_name
    return has_chinese_name and (encoding is Encoding.WESTERN or bool(_ALSO_GBK.fullmatch(raw)))


def read_rows(raw: bytes, encoding: Encoding) -> list[Row]:
    """Return the rows, cut at commas, semicolons or tabs. Raises ListError."""
    try:
        text = raw.decode(_CODECS[encoding]).removeprefix("\ufeff")
    except UnicodeError:
        cause = Text("It is not saved as {encoding}", encoding=encoding.upper())
        raise ListError(cause, option="encoding") from None
    lines = io.StringIO(text, newline="").readlines()
    try:
        cuts = {
            delimiter: filled_rows(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
            for delimiter in ",;\t"
        }
    except csv.Error as error:
        raise ListError(Text("Cause: {detail}", detail=str(error))) from None
    best = max(
        cuts, key=lambda d: (bool(find_heading(cuts[d])), sum(len(row) for _, row in cuts[d]))
    )
    _check_quotes(lines, best)
    return cuts[best]


def _check_quotes(lines: list[str], delimiter: str) -> None:
    """Raise ListError if a quotation mark that is never closed has swallowed the lines after it."""
    rows, first = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for _ in rows:
        if rows.line_num > first + 1:
            try:
                span = lines[first : rows.line_num]
                next(csv.reader(span, delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                raise ListError(Text("A quotation mark is not closed"), first + 1) from None
        first = rows.line_num
