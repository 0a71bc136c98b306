"""A fake Raspberry Pi Pico, wired as docs/build-rfid.md says, for the firmware to run on.

It runs in MicroPython, where `install` puts it in the place of the modules that reach hardware.
Its clock is virtual, in microseconds, and advances only as the firmware calls those modules.
"""

import sys

from hardware.fakes.pn5180 import FakePN5180

# A guess at what each call costs a Pico, with the bytecode round it.
CALL_MICROSECONDS = 40
_TICKS_PERIOD = 1 << 30
_USB_BUFFER, _USB_STALL = 256, 500_000
_SPI_PINS, _RST, _NSS, _BUSY = (18, 19, 16), 20, (17, 22, 27, 14), (21, 26, 28, 15)


class FakePico:
    """The board, its readers and the computer's end of its USB cable."""

    def __init__(self, pads: int) -> None:
        self.now = 0
        # A pad whose chip is unplugged is None.
        self.chips: list[FakePN5180 | None] = [FakePN5180() for _ in range(pads)]
        # What MISO reads when no chip drives it.
        self.floating = b"\xff"
        self.outputs: dict[int, int] = {}
        self.grounded: set[int] = set()
        self.to_pico, self.from_pico, self.host_reads = b"", "", True
        self.interrupt_byte, self.restarts, self.most_fields = 3, 0, 0
        # Each is a time, and a function to call then.
        self.plans: list[tuple[int, object]] = []

    def spend(self, microseconds: int = CALL_MICROSECONDS) -> None:
        self.now += microseconds
        while self.plans and self.plans[0][0] <= self.now:
            act = self.plans.pop(0)[1]
            assert callable(act)
            act()

    def install(self) -> None:
        """Replace the modules `machine`, `micropython`, `select`, `sys` and `time`."""
        _Pin.board = self
        system = _System(self)
        modules = {"machine": system, "micropython": system, "select": system, "time": _Time(self)}
        sys.modules.update(modules | {"sys": system})  # type: ignore[arg-type]


class _Pin:
    IN, OUT, PULL_UP, PULL_DOWN = 0, 1, 1, 2
    board: FakePico

    def __init__(self, number: int, mode: int = 0, pull: int = 0, value: int = 0) -> None:
        self.number, self._mode, self._pull = number, mode, pull
        if mode == _Pin.OUT:
            self.value(value)

    def value(self, level: int | None = None) -> int:
        board, number = self.board, self.number
        board.spend()
        if level is not None:
            assert self._mode == _Pin.OUT
            board.outputs[number] = int(level)
            for each in board.chips if number == _RST else ():
                if each:
                    each.set_reset_pin(bool(level), board.now)
            return level
        if number in _BUSY and (chip := board.chips[_BUSY.index(number)]):
            return chip.is_busy(board.now)
        if number in _BUSY:
            return self._pull != _Pin.PULL_DOWN
        return self._pull == _Pin.PULL_UP and number not in board.grounded


class _SPI:
    def __init__(
        self, bus: int, hertz: int, *, polarity: int, phase: int, sck: _Pin, mosi: _Pin, miso: _Pin
    ) -> None:
        assert (bus, polarity, phase) == (0, 0, 0)
        assert (sck.number, mosi.number, miso.number) == _SPI_PINS
        assert hertz <= 7_000_000
        self._board, self._hertz = _Pin.board, hertz

    def write(self, sent: bytes) -> bytes:
        board = self._board
        board.spend(CALL_MICROSECONDS + 8_000_000 // self._hertz * len(sent))
        (pad,) = [n for n, pin in enumerate(_NSS) if board.outputs.get(pin) == 0]
        chip = board.chips[pad]
        received = chip.transfer(sent, board.now) if chip else board.floating * len(sent)
        board.most_fields = max(board.most_fields, sum(1 for c in board.chips if c and c.field))
        return received

    def read(self, length: int, filler: int) -> bytes:
        return self.write(bytes([filler]) * length)


class _Time:
    """MicroPython's `time`. Both kinds of tick wrap round within the first second."""

    def __init__(self, board: FakePico) -> None:
        self._board = board

    def sleep_us(self, microseconds: int) -> None:
        self._board.spend(CALL_MICROSECONDS + microseconds)

    def sleep_ms(self, milliseconds: int) -> None:
        self.sleep_us(1000 * milliseconds)

    def ticks_us(self) -> int:
        self._board.spend()
        return (self._board.now - 300_000) % _TICKS_PERIOD

    def ticks_ms(self) -> int:
        self._board.spend()
        return (self._board.now // 1000 - 700) % _TICKS_PERIOD

    def ticks_add(self, ticks: int, change: int) -> int:
        return (ticks + change) % _TICKS_PERIOD

    def ticks_diff(self, later: int, earlier: int) -> int:
        return (later - earlier + _TICKS_PERIOD // 2) % _TICKS_PERIOD - _TICKS_PERIOD // 2


class _Usb:
    """Standard input and output, and a poller for either."""

    def __init__(self, board: FakePico) -> None:
        self._board, self._events, self.buffer = board, 0, self

    def register(self, stream: object, events: int) -> None:
        self._events = events

    def poll(self, timeout: int) -> bool:
        board = self._board
        board.spend()
        if self._events == _System.POLLIN:
            return bool(board.to_pico)
        return board.host_reads or len(board.from_pico) < _USB_BUFFER

    def read(self, count: int) -> bytes:
        board = self._board
        assert board.to_pico, "this read would wait for ever"
        taken, board.to_pico = board.to_pico[:count], board.to_pico[count:]
        if board.interrupt_byte == taken[0]:
            raise KeyboardInterrupt
        return taken

    def write(self, text: str) -> None:
        board = self._board
        board.spend(10 * len(text))
        board.from_pico += text.replace("\n", "\r\n")
        if not board.host_reads and len(board.from_pico) > _USB_BUFFER:
            board.from_pico = board.from_pico[:_USB_BUFFER]
            board.spend(_USB_STALL)


class _System:
    """What the firmware uses of `machine`, `micropython`, `select` and `sys`."""

    Pin, SPI = _Pin, _SPI
    POLLIN, POLLOUT = 1, 4

    def __init__(self, board: FakePico) -> None:
        self._board = board
        self.stdin = self.stdout = _Usb(board)

    def poll(self) -> _Usb:
        return _Usb(self._board)

    def kbd_intr(self, byte: int) -> None:
        self._board.interrupt_byte = byte

    def print_exception(self, error: Exception) -> None:
        self.stdout.write(repr(error) + "\n")

    def reset(self) -> None:
        self._board.restarts += 1
