"""The files that the cameras keep: safe writes, and those of earlier versions."""

import errno
import json
import os

import numpy as np
import pytest

from vision.calibration import Calibration
from vision.detect.portraits import COLUMNS, ROWS
from vision.detect.teaching import TaughtDeck, TaughtJoker
from vision.documents import DocumentError
from vision.track.jokers import JokerCorrections

FIGURE = np.full((ROWS, COLUMNS, 3), 90, np.uint8)
DECK = TaughtDeck(four_corners=True, jokers={"BJ": TaughtJoker(picture=FIGURE)})
DOCUMENTS = [DECK, Calibration(size=(640, 480), index_height=56), JokerCorrections()]


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda document: type(document).__name__)
def test_a_file_is_synced_before_it_replaces_the_old_one_and_its_folder_after(
    tmp_path, monkeypatch, document
):
    path, synced = tmp_path / "kept.json", []
    path.write_text("old")

    def fsync(descriptor):
        synced.append((os.fstat(descriptor), path.read_text()))

    monkeypatch.setattr(os, "fsync", fsync)
    document.save(path)
    (file, before), (folder, after) = synced
    assert (before, after) == ("old", document.model_dump_json())
    assert (file.st_ino, file.st_size) == (path.stat().st_ino, len(after))
    assert folder.st_ino == tmp_path.stat().st_ino


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = tmp_path / "deck.json"
    DECK.save(path)

    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        TaughtDeck().save(path)
    assert (TaughtDeck.load(path).four_corners, list(tmp_path.iterdir())) == (True, [path])


def deck_with_joker(path, **keys):
    stored = json.loads(DECK.model_dump_json())
    stored["jokers"]["BJ"] |= keys
    path.write_text(json.dumps(stored))
    return path


def test_a_taught_deck_of_an_earlier_version_opens(tmp_path):
    deck = TaughtDeck.load(deck_with_joker(tmp_path / "deck.json", across=1.4, down=1.9))
    assert np.array_equal(deck.jokers["BJ"].picture, FIGURE)


def test_a_damaged_picture_is_named(tmp_path):
    with pytest.raises(DocumentError, match=r"jokers\.BJ\.picture: .*not a picture"):
        TaughtDeck.load(deck_with_joker(tmp_path / "deck.json", picture="AAAA"))
