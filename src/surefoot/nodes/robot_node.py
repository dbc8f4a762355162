"""A node that knows which robot it is on, and can follow its state."""

import time
from collections.abc import Callable

from builtin_interfaces.msg import Time
from std_msgs.msg import Float64MultiArray

from surefoot.control.status import Mode, Status
from surefoot.control.supervisor import STATE_TIMEOUT_S
from surefoot.nodes.base import NEWEST, StackNode
from surefoot.robots import get_robot
from surefoot.robots.state import RobotState
from surefoot.unpacking import unpack_state

_POLICY_FIRST_S = 0.003


class RobotNode(StackNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.robot = get_robot(self.setting("robot", "g1", "the robot's name"))
        self.status = Status()

    def follow_status(self) -> None:
        """Keeps `status` as the supervisor reports it."""
        self.listen(
            "supervisor/status", lambda status: self.on_status(Status(**status | {"mode": Mode(status["mode"])}))
        )

    def on_status(self, status: Status) -> None:
        self.status = status

    def follow_state(self, callback: Callable[[Time, RobotState], None], gives_way: bool = False) -> None:
        """Call this last: subscriptions are served in order, so the callback then sees all that came with the state.

        A simulation has no priorities. So there, a node whose answer is for the next tick lets the policy go first.
        """

        def receive(message: Float64MultiArray) -> None:
            if gives_way and self.simulated:
                time.sleep(_POLICY_FIRST_S)
            stamp, values = unpack_state(message, self.robot)
            time_s = self.time_of(stamp)
            # One that old is from before the wall clock was stepped, or from some other robot.
            if self.simulated or self.now_s() - time_s < STATE_TIMEOUT_S:
                callback(Time(**stamp._asdict()), RobotState.from_flat(time_s, values, len(self.robot.joints)))

        self.subscribe(Float64MultiArray, "proprioception", receive, NEWEST)
