"""Serves the browser page on this machine only. The page acts through the public topics and parameters."""

import time
from functools import partial
from typing import Any

import numpy as np
import viser
from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import Trigger

from surefoot import unpacking
from surefoot.control.status import Mode, Status
from surefoot.geometry import to_body, to_world
from surefoot.nodes import bundles, messages
from surefoot.nodes.base import NEWEST, RELIABLE, run_node
from surefoot.nodes.robot_node import RobotNode
from surefoot.nodes.spin import call
from surefoot.policy.bundle import shipped_policies
from surefoot.terrain.catalog import plan_course
from surefoot.viewer.panel import Panel
from surefoot.viewer.scene import Scene

FRAME_S = 0.04
_READOUT_EVERY = 3  # frames
_CALL_TIMEOUT_S = 60.0
_STREAMS = {"sim/ground_truth": Odometry, "odom": Odometry, "joint_states": JointState, "depth/policy_image": Image}


class ViewerNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("viewer")
        rng = np.random.default_rng(self.setting("seed", 0, "the simulator's seed"))
        course = plan_course(self.setting("course", "flat", "the simulator's course")).build(rng, 0.0)
        self._server = viser.ViserServer(
            "127.0.0.1", self.setting("port", 8080, "the page's port, or the next free one"), verbose=False
        )
        self._panel = Panel(self._server, self, list(shipped_policies()))
        self._scene = Scene(self._server, self.robot, course, self._go_to)
        self._serialised: dict[str, bytes] = {}
        self._commander: dict[str, Any] = {"source": "none", "goal": None}
        self._driving, self._speed_m_s = False, 0.0
        self._twists = self.create_publisher(Twist, "cmd_vel", RELIABLE)
        self._goals = self.create_publisher(PoseStamped, "goal_pose", RELIABLE)
        self._triggers = {name: self.create_client(Trigger, name) for name in ("arm", "stop", "estop")}
        self._parameters_client = self.create_client(SetParameters, "policy/set_parameters")
        for topic, kind in _STREAMS.items():
            # Unpacked only when drawn, so that the page costs little while nobody looks.
            self.create_subscription(kind, topic, partial(self._serialised.__setitem__, topic), NEWEST, raw=True)
        self.follow_status()
        self.listen("commander/status", self._commander.update)
        self.listen(
            bundles.TOPIC, lambda used: self._panel.show_policy(used[0]["name"], used[0]["path"], used[0]["sees"])
        )
        self.get_logger().info(f"open http://127.0.0.1:{self._server.get_port()}")

    def _latest(self, topic: str) -> Any:
        return deserialize_message(self._serialised[topic], _STREAMS[topic]) if topic in self._serialised else None

    def on_status(self, status: Status) -> None:
        super().on_status(status)
        if status.reason:
            self._panel.release()
            self._panel.say(status.describe())

    def trigger(self, service: str) -> str:
        return str(call(self._triggers[service], Trigger.Request(), _CALL_TIMEOUT_S).message)

    def swap(self, policy: str) -> str:
        request = SetParameters.Request(parameters=[Parameter("policy", value=policy).to_parameter_msg()])
        result = call(self._parameters_client, request, _CALL_TIMEOUT_S).results[0]
        return f"now running {policy}" if result.successful else str(result.reason)

    def _go_to(self, point: tuple[float, float]) -> None:
        if self.status.mode is not Mode.RUNNING:
            self._panel.say("Arm the robot before you set a goal.")
            return
        if self._driving:
            self._panel.release()
            time.sleep(8 * FRAME_S)  # the commander takes no goal until it has heard that
        if truth := self._latest("sim/ground_truth"):
            self._goals.publish(
                messages.pack_goal(truth.header.stamp, to_body(point, unpacking.get_planar_pose(truth.pose.pose)))
            )
            self._panel.say(f"going to ({point[0]:.1f}, {point[1]:.1f})")

    def _drive(self) -> None:
        forward, turn = self._panel.drive
        if forward or turn or self._driving:
            twist = Twist()
            twist.linear.x, twist.angular.z = forward, turn
            self._twists.publish(twist)
        self._driving = bool(forward or turn)

    def _draw(self, readouts: bool) -> None:
        truth, joints = self._latest("sim/ground_truth"), self._latest("joint_states")
        if not (truth and joints):
            return
        pose = truth.pose.pose
        position, orientation = unpacking.get_vector(pose.position), unpacking.get_quaternion(pose.orientation)
        self._scene.robot.show(position, orientation, np.asarray(joints.position), self._panel.follows)
        if not (readouts and (odometry := self._latest("odom"))):
            return
        self._speed_m_s += 0.3 * (odometry.twist.twist.linear.x - self._speed_m_s)
        state = self.status.mode.value.replace("_", " ") + (" (fallback)" if self.status.on_fallback else "")
        self._panel.show_status(state, abs(self._speed_m_s), self._commander["source"])
        goal = self._commander["goal"]
        self._scene.show_goal(
            goal
            and to_world(to_body(goal, unpacking.get_planar_pose(odometry.pose.pose)), unpacking.get_planar_pose(pose))
        )
        if image := self._latest("depth/policy_image"):
            self._panel.show_depth(unpacking.unpack_image(image))

    def run(self) -> None:
        spinner, frames = self.make_spinner(), 0
        while self.running:
            started = time.monotonic()
            spinner.spin_once(0.0)
            self._drive()
            if self._server.get_clients():
                self._draw(frames % _READOUT_EVERY == 0)
            frames += 1
            time.sleep(max(0.0, FRAME_S - (time.monotonic() - started)))
        self._server.stop()


def main() -> None:
    run_node(ViewerNode)


if __name__ == "__main__":
    main()
