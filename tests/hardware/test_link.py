import pytest
import serial

from hardware.events import TroubleCause
from hardware.link import Link


@pytest.mark.parametrize(
    ("error", "causes"),
    [(serial.SerialTimeoutException, []), (serial.SerialException, [TroubleCause.PORT_LOST])],
)
def test_only_a_failed_write_loses_the_port_and_a_slow_one_does_not(error, causes):
    class Port:
        def write(self, data):
            raise error

        def close(self):
            pass

    link = Link("reader", Port)
    assert link.connected(0)
    link.write(b"scan")
    assert [trouble.cause for trouble in link.take_troubles()] == causes
    assert link.connected(0.1) == (not causes)
