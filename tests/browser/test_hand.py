"""A seated phone at a table that reads the cards."""

import io

from PIL import Image

from controller.rules.cards import Suit
from controller.rules.moves import NameTrump, Way
from controller.sim.rig import BOOT_SECONDS
from controller.table.commands import MakeMove
from tests.browser.phone import PLACES
from tests.helpers import SOUTH, shengji_terms
from tests.room import HAND, photo_of


def photograph(phone, *photos):
    files = [{"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": photo} for photo in photos]
    phone.do(lambda: phone.page.set_input_files("#photo", files))


def of_many_megapixels(photo):
    picture, file = Image.open(io.BytesIO(photo)), io.BytesIO()
    zoom = (50.1e6 / picture.width / picture.height) ** 0.5
    size = [round(side * zoom) for side in picture.size]
    picture.resize(size, Image.Resampling.NEAREST).save(file, "JPEG", exif=picture.getexif())
    return file.getvalue()


def test_a_hand_from_two_photos_to_its_plays(opened):
    room, new_phone = opened(Way.WATCHED)
    phone, hand = new_phone("guandan").seated(), HAND.split()
    phone.sees("#reach .enter")
    phone.look("no-hand")
    phone.tap("#reach .enter")
    photograph(phone, b"no picture at all")
    phone.sees("#message.warn")
    phone.look("bad-photo")
    left, right = photo_of(hand, slice(16)), photo_of(hand, slice(12, None))
    photograph(phone, of_many_megapixels(left), right)
    phone.sees("main .chosen[data-card=D8]")
    # The player checks the cards. Each tap adds a copy, and the third takes both away.
    copies = phone.ask("[...document.querySelectorAll('main sup')].map((sup) => +sup.textContent)")
    read = dict(zip(phone.cards("main .chosen"), copies, strict=True))
    wrong = [card for card in {*read, *hand} if read.get(card) != hand.count(card)]
    assert len(wrong) <= 3
    for card in wrong:
        phone.tap(f"main [data-card={card}]", times=(hand.count(card) - read.get(card, 0)) % 3)
    phone.reads("#message b", "27 / 27")
    assert sorted(phone.cards("main .chosen")) == sorted(hand)
    phone.look("editor")
    phone.tap("main [data-card=DQ]")
    phone.tap(".done")
    phone.reads("#message.warn", "28")
    phone.tap("main [data-card=DQ]", times=2)
    phone.tap(".done")
    phone.sees("#reach .card", 27)

    places = phone.ask(PLACES)
    phone.tap("#actions .hint")
    phone.do(lambda: phone.page.wait_for_selector("#reach .hinted"))
    phone.tap("#reach [data-card=BJ]", times=2)
    assert (phone.cards("#reach .chosen"), phone.ask(PLACES)) == (["BJ"], places)
    phone.look("hint")
    phone.tap("#reach [data-card=BJ]")
    room.lay(SOUTH, "HQ")
    phone.tap("#actions .play")
    phone.sees("main [data-card=HQ]")
    assert room.keeper.deal.top.cards == ("HQ",), "the cards laid, and not those hinted"
    assert phone.ask("document.querySelectorAll('.who b b').length") == 0, "a name stays text"

    phone.tap(".more")
    phone.look("menu")
    phone.tap(".menu .enter")
    phone.reads("#message b", "26 / 26")
    room.rig.surface.clear()
    room.rig.wait(4)
    room.lay(SOUTH, "S3")
    room.rig.push(SOUTH, "play")
    phone.reads("#message b", "25 / 25")
    phone.tap(".done")
    phone.sees("#reach .card", 25)

    room.rig.restart()
    room.rig.wait(BOOT_SECONDS + 0.1)
    phone.sees("#reach .card", 25)
    room.open_screen()
    room.rig.station.menus.choose("off")
    phone.sees(".card", 0)
    phone.look("off")


def test_the_banker_buries_once_and_a_suspended_tab_catches_up(opened):
    room, new_phone = opened(Way.TRACKED, terms=shengji_terms())
    phone = new_phone("shengji").seated()
    phone.sees("#reach .card", 25)
    link = phone.do(lambda: phone.page.context.new_cdp_session(phone.page))
    phone.do(lambda: link.send("Page.setWebLifecycleState", {"state": "frozen"}))
    room.rig.station.send(MakeMove(NameTrump(Suit.HEARTS, SOUTH)))
    room.rig.wait(60)
    phone.do(lambda: link.send("Page.setWebLifecycleState", {"state": "active"}))
    phone.sees("#reach .card", 33)
    phone.look("burying")
    phone.tap("#actions .play", times=2)
    phone.reads("#message", "8")
    assert (room.keeper.deal.stage.name, room.keeper.deal.actions) == ("PLAY", ())
    for index in range(25, 33):
        phone.tap("#reach .card", index)
    phone.look("which-went")
    phone.tap(".settle")
    phone.sees("#reach .card", 25)
