"""Renders photos of a hand of cards, as a player's phone would take them."""

import io
from random import Random

from PIL import Image

from vision.render import layouts
from vision.render.compose import placing, put_card
from vision.render.deck import Deck
from vision.render.fake_camera import PAPER, unseen_stock
from vision.render.tables import draw_felt_table


def photo_of(cards, part=slice(None)):
    """Return a JPEG of the cards in one fan, cropped to the slice `part` of them.

    The picture is saved on its side with an EXIF orientation, as by a phone that is held upright.
    """
    chance, file, exif = Random(1), io.BytesIO(), Image.Exif()
    deck, page = Deck(chance, unseen_stock(), 48, plain=True), draw_felt_table(chance, (1920, 800))
    fan = layouts.fan(chance, deck, len(cards), layouts.readable_step(deck) * 1.3, 0.03)
    poses = [pose.carried(960 + 400j) for pose in fan]
    for card, pose in zip(cards, poses, strict=True):
        matrix = placing(pose, deck.width, deck.height)
        put_card(page, deck.face(card).pixels, matrix, PAPER, 0.4, 0.8 + 1.2j)
    corners = [pose.centre - pose.turn * complex(deck.width, deck.height) / 2 for pose in poses]
    edges = [0, *(int(corner.real) for corner in corners[1:]), 1920]
    first, last, _ = part.indices(len(cards))
    framed = Image.fromarray(page[:, edges[first] : edges[last], ::-1])
    exif[0x0112] = 6
    framed.rotate(90, expand=True).save(file, "JPEG", exif=exif, quality=92)
    return file.getvalue()
