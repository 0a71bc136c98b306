"""The Pico's pins, by GP number. A pad's buttons and lamp have the same index as the pad."""

SCK, MOSI, MISO, RST = 18, 19, 16, 20
NSS = (17, 22, 27, 14)
BUSY = (21, 26, 28, 15)
LAMPS = (0, 1, 2, 3)
# 出牌, 不出 and 提示, each wired to ground. The Pico has too few pins for a fourth set.
BUTTONS = ((4, 5, 6), (7, 8, 9), (10, 11, 12))
# Slow enough for jumper wires. The PN5180 allows 7 MHz.
SPI_HZ = 2_000_000
