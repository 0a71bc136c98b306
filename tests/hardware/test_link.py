import pytest
import serial

from hardware.events import FaultCause
from hardware.link import SerialLink


@pytest.mark.parametrize(
    ("error", "causes"),
    [(serial.SerialTimeoutException, []), (serial.SerialException, [FaultCause.PORT_LOST])],
)
def test_only_a_failed_write_loses_the_port_and_a_slow_one_does_not(error, causes):
    class Port:
        def write(self, data):
            raise error

        def close(self):
            pass

    link = SerialLink("reader", Port)
    assert link.connected(0)
    link.write(b"scan")
    assert [trouble.cause for trouble in link.take_faults()] == causes
    assert link.connected(0.1) == (not causes)
