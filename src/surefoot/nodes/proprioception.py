"""Joins the joint states and IMUs that share a stamp into one state, in the robot's joint order."""

from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.nodes import messages
from surefoot.nodes.base import NEWEST, RELIABLE, run_node
from surefoot.nodes.robot_node import RobotNode
from surefoot.robots.state import RobotState


class ProprioceptionNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("proprioception")
        self._topics = ["joint_states", *(imu.topic for imu in self.robot.imus)]
        self._latest: dict[str, Any] = {}
        self._names: list[str] | None = None
        self._order = np.zeros(0, np.intp)
        self._count = self._counted = 0
        self._publisher = self.create_publisher(Float64MultiArray, "proprioception", RELIABLE)
        for topic in self._topics:
            self.subscribe(JointState if topic == "joint_states" else Imu, topic, partial(self._on_part, topic), NEWEST)

    def _on_part(self, topic: str, message: Any) -> None:
        self._latest[topic], stamp = message, message.header.stamp
        if len(self._latest) < len(self._topics) or any(part.header.stamp != stamp for part in self._latest.values()):
            return
        joints, *imus = (self._latest.pop(name) for name in self._topics)
        state = RobotState(
            0.0,
            *self._joints(joints),
            np.array([unpacking.get_quaternion(imu.orientation) for imu in imus]),
            np.array([unpacking.get_vector(imu.angular_velocity) for imu in imus]),
            np.array([unpacking.get_vector(imu.linear_acceleration) for imu in imus]),
        )
        if not state.is_valid():
            raise SurefootError("the state holds NaN or an orientation that is no rotation")
        self._publisher.publish(messages.pack_state(stamp, self.robot, state))
        self._count += 1

    def _joints(self, message: JointState) -> tuple[Array, Array]:
        if message.name != self._names:
            self._names, self._order = message.name, unpacking.joint_order(message.name, self.robot)
        if not len(message.position) == len(message.velocity) == len(message.name):
            raise SurefootError("joint_states needs a position and a velocity for every joint")
        return np.asarray(message.position)[self._order], np.asarray(message.velocity)[self._order]

    def diagnose(self) -> tuple[str, dict[str, object]]:
        problem = ""
        if self._count == self._counted:
            silent = [topic for topic in self._topics if topic not in self._latest]
            problem = f"nothing on {', '.join(silent)}" if silent else f"{', '.join(self._topics)} do not share a stamp"
        self._counted = self._count
        return problem, {"states": self._count}


def main() -> None:
    run_node(ProprioceptionNode, on_control_path=True)


if __name__ == "__main__":
    main()
