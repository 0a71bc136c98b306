"""The watcher on simulated films under hard conditions: python -m benchmarks.films"""

from bisect import bisect
from dataclasses import replace
from random import Random
from statistics import fmean

import cv2
import typer

from vision.detect.recogniser import Recogniser
from vision.render import tables
from vision.render.film import Conditions
from vision.training.film_scoring import FilmScore, score_film

USUAL = Conditions((1920, 1080), 36, tables.felt, fans_at=(1.5, 1.6), plain_deck=True)
CONDITIONS = {
    "a quarter of the brightness": replace(USUAL, brightness=0.25),
    "three pixels of sway": replace(USUAL, sway=3),
    "red cloth": replace(USUAL, surface=tables.red),
    "white cloth": replace(USUAL, surface=tables.white),
    "patterned cloth": replace(USUAL, surface=tables.patterned),
    "fans at all four edges": replace(USUAL, fans_at=(0.85, 1)),
}
SECONDS, BINS = 30, (0.1, 0.5, 0.9, 0.99)

app = typer.Typer(help=__doc__, add_completion=False)


def show(name: str, score: FilmScore) -> None:
    print(
        f"{name}: {score.read} of {score.plays} plays read, {score.seats_right} with their seat;"
        f" {score.false_cards} false cards, {score.held_cards} held ones"
    )


@app.command()
def conditions(films: int = 10, seed: int = 0) -> None:
    """Plays in turn under each hard condition, with a new deck, lamp and habits in each film."""
    recogniser = Recogniser()
    for name, condition in CONDITIONS.items():
        score = FilmScore()
        for number in range(films):
            score_film(recogniser, f"{seed} {name} {number}", condition, SECONDS, False, score)
        show(name, score)


@app.command()
def careless(films: int = 30, seed: int = 0) -> None:
    """Every habit under any conditions: how often is a card as new as its chance says?"""
    recogniser, score = Recogniser(), FilmScore()
    for number in range(films):
        condition = replace(Conditions.invented(Random(f"{seed} {number}")), plain_deck=True)
        score_film(recogniser, f"{seed} careless {number}", condition, SECONDS, True, score)
    show("careless", score)
    for band in range(len(BINS) + 1):
        if rows := [each for each in score.chances if bisect(BINS, each[0]) == band]:
            chance, share = map(fmean, zip(*rows, strict=True))
            print(f"{len(rows)} cards with a mean chance of {chance:.3f}: {share:.3f} were new")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    app()
