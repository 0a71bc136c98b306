"""Finding an entry in the kiosk's menu, wherever its group is."""

from display.inputs import Choose, PushButton


def route(menu, key):
    """Return the keys that lead from the menu's first page to an entry."""
    if key in menu.choices:
        return [key]
    more = menu.choices["more"].command.choices
    groups = (name for name in more if name.startswith("group:"))
    return ["more", *(name for name in groups if key in more[name].command.choices), key]


def tap_menu(station, key, *keys, now=0):
    """Open the menu, and tap an entry and then the choices of what it opens."""
    station.handle_input(PushButton("hint", held=True), now)
    for each in (*route(station.menus.form, key), *keys):
        assert each in station.menus.form.choices, (each, list(station.menus.form.choices))
        station.handle_input(Choose(each), now)
