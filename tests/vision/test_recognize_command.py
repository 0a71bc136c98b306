import json

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from controller.cli.recognize import recognize
from vision.capture.pictures import load_picture
from vision.render.fakes import FakeDealingCamera

app = typer.Typer()
app.command()(recognize)


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def photo_of(card):
    window = FakeDealingCamera(1)
    window.show(card)
    return Image.fromarray(window.picture()[..., ::-1])


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "L"), ("PNG", "RGBA"), ("PNG", "P"), ("WEBP", "RGB")]
)
def test_any_format_under_any_name(tmp_path, kind, mode):
    photo_of("S7").convert(mode).save(tmp_path / "黑桃 7.txt", kind)
    (line,) = lines(run(tmp_path / "黑桃 7.txt", "--json"))
    assert (line["cards"], line["sure"]) == (["S7"], True)


def test_exif_turns_the_picture_and_deep_greys_are_scaled(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20)).save(tmp_path / "a.jpg", exif=exif)
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "b.png")
    assert load_picture(tmp_path / "a.jpg").shape == (40, 20, 3)
    assert load_picture(tmp_path / "b.png").max() == 128


def test_bad_files_get_an_error_line_and_the_rest_go_on(tmp_path):
    photo_of("HK").save(tmp_path / "good.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:3000])
    (tmp_path / "text.jpg").write_text("no picture")
    Image.new("1", (8000, 7000)).save(tmp_path / "huge.png")
    names = ["missing.jpg", "cut.jpg", "text.jpg", "huge.png", ".", "good.jpg"]
    result = run(*(tmp_path / name for name in names), "--json")
    *bad, good = lines(result)
    causes = ["No such file", "damaged", "not a JPEG", "over 50 megapixels", "directory"]
    assert all(cause in line["error"] for cause, line in zip(causes, bad, strict=True))
    assert (good["cards"], result.exit_code) == (["HK"], 1)


def test_readings_are_drawn_when_asked_for(tmp_path):
    photo_of("HK").save(tmp_path / "a.png")
    assert run(tmp_path / "a.png", "--draw", tmp_path / "out").stdout.endswith("a.png: HK\n")
    drawn, plain = load_picture(tmp_path / "out" / "001-a.jpg"), load_picture(tmp_path / "a.png")
    assert (np.abs(drawn.astype(int) - plain) > 80).sum() > 300


def test_a_taught_card_is_remembered(tmp_path):
    picture, deck = tmp_path / "a.png", tmp_path / "deck.json"
    photo_of("HK").save(picture)
    assert run(picture, "--deck", deck).exit_code == 2
    assert run(picture, "--deck", deck, "--teach", "ZZ").exit_code == 2
    assert run(picture, "--deck", deck, "--teach", "HQ").exit_code == 0
    assert lines(run(picture, "--deck", deck, "--json"))[0]["cards"] == ["HQ"]


def test_a_large_photo_is_decoded_reduced_and_still_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (4000, 2000)).save(tmp_path / "large.jpg", exif=exif)
    with (tmp_path / "large.jpg").open("rb") as file:
        assert load_picture(file, longest_side=600).shape == (600, 300, 3)


def test_what_makes_a_photo_unsure_is_named(tmp_path):
    tinted = np.asarray(photo_of("S7")) * (1, 0.6, 0.2)
    Image.fromarray(tinted.astype(np.uint8)).save(tmp_path / "a.png")
    (line,) = lines(run(tmp_path / "a.png", "--json"))
    assert (line["sure"], line["causes"]) == (False, ["tint"])
    assert "tint)" in run(tmp_path / "a.png").stdout
