"""The sound cards of a Linux computer, by their ALSA names."""

from pathlib import Path

CARDS = Path("/proc/asound")
SYSTEM_CHOICE = Path("/etc/asound.conf")


def sound_cards() -> list[str]:
    """Return the name of each card that can play, such as `vc4hdmi0` or `Headphones`."""
    cards = (card for card in sorted(CARDS.glob("card[0-9]*")) if any(card.glob("pcm*p")))
    return [(card / "id").read_text("utf-8").strip() for card in cards]


def preferred_cards(chosen: str | None) -> list[str]:
    """Return the cards to try before the system's default: the chosen one, or else every HDMI.

    A Pi 4's default is its headphone jack, which is usually empty. A builder who has set a default
    for the whole system keeps it.
    """
    if chosen or SYSTEM_CHOICE.exists():
        return [chosen] if chosen else []
    return [card for card in sound_cards() if "hdmi" in card.lower()]
