"""Unitree's wireless remote, as its 40 bytes arrive in the robot's state."""

import struct
from dataclasses import dataclass

BUTTONS = ("R1", "L1", "Start", "Select", "R2", "L2", "F1", "F2", "A", "B", "X", "Y", "Up", "Right", "Down", "Left")
PACKET = struct.Struct("<2xH3f4xf16x")  # buttons, left x, right x, right y, left y

EMERGENCY_STOP = {"L2", "B"}  # as for the factory controller
ACTIONS = {
    "arm": {"R1", "Start"},
    "sit": {"R1", "Down"},
    "swap": {"R1", "Right"},
    "release": {"R1", "Select"},
    "stop": {"B"},
}


@dataclass(frozen=True)
class Remote:
    axes: tuple[float, ...] = (0.0,) * 4
    held: frozenset[str] = frozenset()

    @classmethod
    def unpack(cls, packet: bytes) -> "Remote":
        bits, *axes = PACKET.unpack(packet)
        return cls(tuple(axes), frozenset(name for bit, name in enumerate(BUTTONS) if bits >> bit & 1))

    def pack(self) -> bytes:
        return PACKET.pack(sum(1 << BUTTONS.index(name) for name in self.held), *self.axes)

    @property
    def buttons(self) -> list[int]:
        return [int(name in self.held) for name in BUTTONS]

    @property
    def stops_at_once(self) -> bool:
        return self.held >= EMERGENCY_STOP

    def actions_since(self, before: "Remote") -> list[str]:
        """Each press counts once. All but a stop need exactly their buttons, so that a clutched remote does nothing."""
        pressed = [name for name, keys in ACTIONS.items() if keys <= self.held and not keys <= before.held]
        return [name for name in pressed if name == "stop" or ACTIONS[name] == self.held]
