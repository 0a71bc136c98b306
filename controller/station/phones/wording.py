"""The words on the phones' page."""

from controller.words.text import Text

PAGE_WORDS = {
    "play": Text("Play"),
    "pass": Text("Pass"),
    "hint": Text("Hint"),
    "sort": Text("Sort"),
    "done": Text("Done"),
    "cancel": Text("Cancel"),
    "enter": Text("Enter my hand"),
    "tap": Text("Tap a card once or twice, or photograph your fanned hand"),
    "photo": Text("Photo"),
    "reading": Text("Looking…"),
    "check": Text("Check these against your hand"),
    "bad_photo": Text("That is no JPEG, PNG or WebP photo of 50 megapixels or less"),
    "no_cards": Text("No cards were found. Fan them so that each corner shows"),
    "too_large": Text("The photo is over 20 MB"),
    "busy": Text("The table is busy. Try again"),
    "offline": Text("No connection to the table. Trying again…"),
    "take_seat": Text("Which seat is yours?"),
    "confirm": Text("If the table shows this code, press your own Play button"),
    "spectating": Text("You are watching. To take a seat, open Connect phones on the table"),
    "name": Text("A new player's name"),
    "add": Text("Add the name"),
    "picture": Text("Result picture"),
}
