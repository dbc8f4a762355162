"""A process with a motor writer of its own, which damps the robot if the driver dies or freezes.

A Unitree robot holds its last command for ever. The two talk over a socket pair and not DDS, so that the driver's
death shows at once, and no fault in ROS can be taken for one.
"""

import contextlib
import select
import signal
import socket
import subprocess
import sys
import time

from surefoot.hardware.unitree import MotorWriter, StateReader
from surefoot.robots import Robot, get_robot
from surefoot.robots.state import TICK_S, JointTargets

TIMEOUT_S = 0.07
_WAKE_S = 0.005
_FAREWELL_S = 2.0  # of damping, after the driver has died
_DEAF_S = 2.0  # a watchdog that has been silent for this long is replaced
_IDLE, _DRIVING, _ALIVE, _DAMPED = b"i", b"d", b"a", b"!"


def _drain(line: socket.socket) -> tuple[bytes, bool]:
    """What has arrived, and whether the other end is gone."""
    data = b""
    try:
        while chunk := line.recv(4096):
            data += chunk
    except BlockingIOError:
        return data, False
    except OSError:
        pass
    return data, True


def _send(line: socket.socket, data: bytes) -> None:
    with contextlib.suppress(OSError):
        line.send(data)


class Watchdog:
    """The driver's end."""

    def __init__(self, robot: Robot, interface: str, domain: int, variant: int, simulated: bool) -> None:
        self._arguments = [robot.name, interface, str(domain), str(variant), str(int(simulated))]
        self._start()

    def _start(self) -> None:
        self._line, theirs = socket.socketpair()
        self._line.setblocking(False)
        command = [sys.executable, "-m", __name__, str(theirs.fileno()), *self._arguments]
        # In a session of its own, out of reach of Ctrl-C and a lost terminal.
        self._process = subprocess.Popen(command, pass_fds=[theirs.fileno()], start_new_session=True)
        theirs.close()
        self._heard_s: float | None = None

    @property
    def is_ready(self) -> bool:
        return self._heard_s is not None

    def beat(self, now_s: float, driving: bool) -> bool:
        """Call it every tick. Returns whether the watchdog has damped the robot since the last call."""
        data, gone = _drain(self._line)
        _send(self._line, _DRIVING if driving else _IDLE)
        if data:
            self._heard_s = now_s
        if gone or (self._heard_s is not None and now_s - self._heard_s > _DEAF_S):
            self._process.kill()
            self._line.close()
            self._start()
        return _DAMPED in data

    def close(self) -> None:
        _send(self._line, _IDLE)
        self._line.close()


def watch(line: socket.socket, robot: Robot, writer: MotorWriter, states: StateReader | None) -> None:
    """Time is the robot's own tick if `states` is given, as it is in simulated time."""
    damping, driving, silent_s, clock_s = JointTargets.damping(robot), False, 0.0, 0.0
    while True:
        select.select([line], [], [], _WAKE_S)
        before_s = clock_s
        if not states:
            clock_s = time.monotonic()
        elif reading := states.read(0.0):
            clock_s = reading.tick_ms / 1000
        # If the whole machine stalled, the driver gets its turn before it is judged.
        silent_s += min(max(clock_s - before_s, 0.0), TICK_S)
        beats, gone = _drain(line)
        if beats:
            driving, silent_s = beats.endswith(_DRIVING), 0.0
            _send(line, _ALIVE)
        if gone:
            break
        if driving and silent_s > TIMEOUT_S:
            _send(line, _DAMPED)
            writer.write(damping)
    for _ in range(round(_FAREWELL_S / TICK_S) * driving):
        writer.write(damping)
        time.sleep(TICK_S)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # it ends when the driver does
    descriptor, name, interface, domain, variant, simulated = sys.argv[1:]
    robot, line = get_robot(name), socket.socket(fileno=int(descriptor))
    line.setblocking(False)
    states = StateReader(robot, interface, int(domain)) if int(simulated) else None
    watch(line, robot, MotorWriter(robot, interface, int(domain), int(variant)), states)


if __name__ == "__main__":
    main()
