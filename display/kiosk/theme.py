"""The kiosk's colours."""

Colour = tuple[int, int, int]

FELT_CENTRE = (24, 104, 76)
FELT_EDGE = (7, 46, 36)
BAR = (9, 27, 24)
ZONE = (13, 68, 51)
ZONE_LINE = (38, 112, 86)
PANEL = (13, 38, 34)
RAISED = (29, 64, 57)
IVORY = (252, 249, 240)
MUTED = (164, 192, 180)
INK = (24, 26, 32)
GOLD = (247, 200, 84)
DARK_GOLD = (176, 126, 30)
RED = (204, 30, 44)
ALARM = (168, 38, 40)
CALM = (28, 82, 112)
WILD = (255, 238, 178)
CHOSEN = (150, 206, 255)
CARD_EDGE = (128, 132, 124)
# Blue and orange stay apart for colour-blind players.
TEAMS = ((112, 192, 250), (255, 162, 104))
BUTTONS = {"play": (34, 142, 84), "pass": (176, 62, 54), "hint": (52, 106, 184)}
