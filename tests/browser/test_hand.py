"""A seated phone at a table that reads the cards."""

import io

from PIL import Image

from controller.rules.cards import Suit
from controller.rules.moves import Bid, ChooseLeader, Draw, NameTrump, TrackingMode
from controller.sim.simulated_table import BOOT_SECONDS
from controller.table.commands import MakeMove, SensorState
from harness.photos import photo_of
from harness.positions import EAST, NORTH, SOUTH, WEST, cards, finish, guandan_terms, shengji_terms
from harness.table_with_phones import HAND
from tests.browser.phone import NO_STORAGE, PLACES


def photograph(phone, *photos):
    files = [{"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": photo} for photo in photos]
    phone.do(lambda: phone.page.set_input_files("#photo", files))


def of_many_megapixels(photo):
    picture, file = Image.open(io.BytesIO(photo)), io.BytesIO()
    zoom = (50.1e6 / picture.width / picture.height) ** 0.5
    size = [round(side * zoom) for side in picture.size]
    picture.resize(size, Image.Resampling.NEAREST).save(file, "JPEG", exif=picture.getexif())
    return file.getvalue()


def test_a_hand_from_overlapping_photos_to_its_plays(opened):
    room, new_phone = opened(TrackingMode.WATCHED)
    phone, hand = new_phone("guandan").seated(), HAND.split()
    phone.sees("#reach .enter")
    phone.look("no-hand")
    phone.tap("#reach .enter")
    photograph(phone, b"no picture at all")
    phone.sees("#message.warn")
    phone.look("bad-photo")
    left, middle, right = (photo_of(hand, slice(start, start + 13)) for start in (0, 8, 15))
    photograph(phone, of_many_megapixels(left), middle, middle, right)
    phone.says("Looking…")
    phone.sees(".done:disabled")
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
    sent = []
    phone.do(lambda: phone.page.on("request", lambda request: sent.append(request.post_data)))
    phone.tap("#actions .hint", times=2, apart=0.45)
    phone.do(lambda: phone.page.wait_for_selector("#reach .hinted"))
    assert sent.count('{"do":"hint"}') == 2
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
    phone.choose("enter")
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
    phone.says("Phones have been switched off on the table")
    phone.sees(".card", 0)
    phone.look("off")


def test_the_banker_buries_once_and_a_suspended_tab_catches_up(opened):
    room, new_phone = opened(TrackingMode.TRACKED, terms=shengji_terms())
    phone = new_phone("shengji").seated()
    phone.sees("#reach .card", 25)
    with phone.locked():
        room.rig.station.send(MakeMove(NameTrump(Suit.HEARTS, SOUTH)))
        room.rig.wait(60)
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


KITTY = ["CA", "CQ", "C9", "C7", "C6", "C5", "D5", "D6"]


def test_a_banker_who_buries_off_the_pad_is_asked_what_went_and_what_came(opened):
    room, new_phone = opened(TrackingMode.WATCHED, terms=shengji_terms())
    phone, hand = new_phone("off-the-pad").seated(), HAND.split()[:25]
    phone.enter(hand)
    room.rig.station.send(MakeMove(NameTrump(Suit.SPADES, SOUTH)))
    room.rig.push(SOUTH, "play")
    phone.says("Tap the cards that you buried, if any are here")
    for card in ("C3", "C4"):
        phone.tap(f"#reach [data-card={card}]")
    phone.look("went")
    phone.tap(".settle")
    phone.says("Now add the cards that came to you")
    for card in KITTY[:2]:
        phone.tap(f"main [data-card={card}]")
    phone.tap(".done")
    phone.sees("#reach .card", 25)
    assert {*phone.cards("#reach .card")} == {*hand, *KITTY[:2]} - {"C3", "C4"}


def test_a_banker_who_has_bid_and_taken_the_kitty_is_advised_on_burying(opened):
    room, new_phone = opened(TrackingMode.WATCHED, terms=shengji_terms())
    phone, hand = new_phone("bid").seated(), HAND.split()[:25]
    room.rig.station.send(MakeMove(Bid(SOUTH, cards("H2"))))
    phone.enter(hand)
    phone.sees("#actions .kitty")
    phone.look("may-take")
    phone.menu("enter")
    for card in KITTY:
        phone.tap(f"main [data-card={card}]")
    phone.tap(".done")
    phone.sees("#reach .card", 33)
    phone.sees("#actions .kitty", 0)
    phone.tap("#actions .hint")
    phone.sees("#reach .hinted", 8)
    phone.look("advice")


def test_half_a_hand_outlasts_the_menu_back_a_reload_and_a_cut_and_gets_no_advice(opened):
    _, new_phone = opened(TrackingMode.WATCHED)
    phone, some = new_phone("half").seated(), HAND.split()[:5]
    phone.tap("#reach .enter")
    for card in some:
        phone.tap(f"main [data-card={card}]")
    phone.tap(".more")
    phone.sees("main .card", 0)
    for interruption in (phone.page.go_back, phone.page.reload):
        phone.do(interruption)
        phone.reads("#message b", "5 / 27")
    phone.do(phone.page.go_back)
    phone.tap("#reach .enter")
    phone.do(lambda: phone.page.context.set_offline(True))
    phone.tap(".done")
    phone.says("No connection to the table. Trying again…")
    phone.do(lambda: phone.page.context.set_offline(False))
    phone.reads("#message b", "5 / 27")
    phone.tap(".done")
    phone.tap("#actions .hint")
    phone.says("Finish entering your hand first")
    assert (sorted(phone.cards("#reach .card")), phone.cards(".hinted")) == (sorted(some), [])
    phone.look("unfinished")


def test_chosen_cards_and_advice_stay_while_others_draw(opened):
    room, new_phone = opened(None)
    room.begin(TrackingMode.TRACKED, shengji_terms(), dealt=False)
    phone = new_phone("drawing").seated()

    def draw(seat, card):
        room.keeper.move(Draw(seat, cards(card)[0]))
        room.rig.station.send(SensorState(frozenset()))

    draw(SOUTH, "H2")
    phone.tap("#reach [data-card=H2]")
    phone.tap("#actions .hint")
    phone.sees("#message.wait")
    room.rig.wait(1)
    for seat, card in ((EAST, "S3"), (NORTH, "S4"), (WEST, "S5")):
        draw(seat, card)
    room.rig.wait(1)
    phone.do(lambda: phone.page.wait_for_timeout(500))
    assert phone.cards(".chosen") == ["H2"]
    assert "wait" in phone.ask("document.querySelector('#message').className")
    draw(SOUTH, "SA")
    phone.sees("#reach .card", 2)
    assert phone.cards(".chosen") == ["H2"]


def test_with_no_storage_a_choice_outlasts_a_lead_and_an_error_ends_with_a_good_play(opened):
    room, new_phone = opened(TrackingMode.WATCHED, terms=guandan_terms(previous=finish(1, 2, 0, 3)))
    room.rig.station.send(MakeMove(ChooseLeader(WEST)))
    phone = new_phone("no-storage", NO_STORAGE).seated()
    phone.tap("#reach .enter")
    for card in HAND.split():
        phone.tap(f"main [data-card={card}]")
    phone.tap(".done")
    phone.tap(".sort")
    phone.sees("#reach .card.odd >> nth=0")
    phone.tap("#reach [data-card=S3]")
    phone.look("groups")
    room.lay(WEST, "S9", copy=1)
    room.rig.push(WEST, "play")
    phone.sees("main [data-card=S9]")
    assert phone.cards("#reach .chosen") == ["S3"]
    phone.tap("#actions .play")
    phone.sees("#message.warn")
    for card in ("S3", "BJ"):
        phone.tap(f"#reach [data-card={card}]")
    phone.tap("#actions .play")
    phone.sees("#reach .card", 26)
    assert "warn" not in phone.ask("document.querySelector('#message').className")

    phone.menu("leave")
    phone.look("leave")
    assert room.rig.scene.places[SOUTH].phone
    phone.choose("yes")
    phone.sees("#reach .card", 0)
