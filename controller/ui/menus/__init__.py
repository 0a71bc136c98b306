"""The pages of a table's menus. The kiosk, phones and slips draw the same ones."""
