"""Menus and forms as plain values, and the views that each audience may see or hear.

Start at `forms.Form`. `menus/` builds a table's forms, `navigation` keeps the stack of open pages,
and `kiosk` and `phones` turn presses and taps into choices. `views/` builds what is drawn and
spoken.
"""
