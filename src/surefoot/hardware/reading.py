"""All that one message from the robot says, and what of it is cause to stop."""

from dataclasses import dataclass

from surefoot.geometry import Array
from surefoot.hardware.remote import Remote
from surefoot.robots import Robot
from surefoot.robots.state import RobotState

# To warn at, and to stop at. Unitree's own code goes limp at 85 and 120 degrees, and at 20%.
CASING_C = (70, 80)
WINDING_C = (100, 110)
BATTERY_PERCENT = (30, 20)


@dataclass(frozen=True)
class Reading:
    state: RobotState
    torque: Array
    casing_c: Array  # of each motor
    winding_c: Array
    battery_percent: int | None
    remote: Remote
    variant: int  # the G1's mode_machine
    tick_ms: int
    silent_imus: tuple[str, ...] = ()  # their last values are repeated

    def strain(self, robot: Robot, severe: bool) -> str:
        """A hot motor or a low battery, at the level for a warning or for a stop."""
        for part, values, limits in (("casing", self.casing_c, CASING_C), ("winding", self.winding_c, WINDING_C)):
            if values.max() >= limits[severe]:
                return f"the {part} of {robot.joint_names[values.argmax()]} is at {limits[severe]} C or more"
        if self.battery_percent is not None and self.battery_percent <= BATTERY_PERCENT[severe]:
            return f"the battery is down to {self.battery_percent}%"
        return ""
