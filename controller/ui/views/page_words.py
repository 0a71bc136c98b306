"""The fixed words of the phones' page, by the keys that its script uses."""

from controller.words.text import Text

PAGE_WORDS = {
    "play": Text("Play"),
    "pass": Text("Pass"),
    "hint": Text("Hint"),
    "sort": Text("Sort"),
    "kitty": Text("Take the kitty"),
    "done": Text("Done"),
    "cancel": Text("Cancel"),
    "back": Text("Back"),
    "more": Text("Menu"),
    "enter": Text("Enter my hand"),
    "tap": Text("Tap a card once or twice, or photograph your fanned hand"),
    "came": Text("Now add the cards that came to you"),
    "photo": Text("Photo"),
    "reading": Text("Looking…"),
    "check": Text("Check these. Another photo adds to them"),
    "bad_photo": Text("This phone cannot open that photo. Take another, or tap the cards"),
    "no_cards": Text("No cards were found. Fan them so that each corner shows"),
    "busy": Text("The table is busy. Try again"),
    "offline": Text("No connection to the table. Trying again…"),
    "maybe_off": Text("Check the Wi-Fi, and that phones are not switched off on the table"),
    "off": Text("Phones have been switched off on the table"),
    "take_seat": Text("Which seat is yours?"),
    "confirm": Text("If the table shows this code, press your own Play button"),
    "spectating": Text("To take a seat, open Connect phones on the table"),
    "add": Text("Add a name"),
    "picture": Text("Result picture"),
    "hold": Text("Hold the picture to save or share it"),
    "save": Text("Save"),
}
