"""Turns the joystick, cmd_vel and goals into one velocity command."""

import math

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from sensor_msgs.msg import Joy

from surefoot import unpacking
from surefoot.control.commander import Commander
from surefoot.control.joystick import load_joystick_map
from surefoot.control.status import Mode, Status
from surefoot.errors import SurefootError
from surefoot.nodes import bundles, messages
from surefoot.nodes.base import NEWEST, RELIABLE, STREAM, Announcer, run_node
from surefoot.nodes.robot_node import RobotNode
from surefoot.policy.spec import CommandRanges
from surefoot.robots.state import RobotState


def _check_speed(speed: float | None) -> float:
    if speed is None or not 0 < speed < math.inf:
        raise SurefootError(f"goal_speed must be a speed above 0 m/s, and not {speed}")
    return speed


class CommanderNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("commander")
        joystick = load_joystick_map(self.setting("joystick", "xbox", "a shipped joystick map or a YAML file"))
        speed = self.setting("goal_speed", self.robot.speed_m_s, "the speed towards a goal, in m/s", read_only=False)
        self._commander = Commander(joystick, _check_speed(speed))
        self._message = TwistStamped()
        self._message.header.frame_id = messages.BASE_FRAME
        self._publisher = self.create_publisher(TwistStamped, "command", RELIABLE)
        self._announcer = Announcer(self, "commander/status")
        self.listen(bundles.TOPIC, self._on_bundles)
        self.listen("guard/status", self._on_guard)
        self.follow_status()
        self.subscribe(Odometry, "odom", self._on_odometry, NEWEST)
        self.subscribe(Joy, "joy", self._on_joy, STREAM)
        self.subscribe(Twist, "cmd_vel", self._on_twist, STREAM)
        self.subscribe(PoseStamped, "goal_pose", self._on_goal, RELIABLE)
        self.follow_state(self._on_state, gives_way=True)
        self.add_on_set_parameters_callback(self._on_parameters)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                if parameter.name == "goal_speed":
                    self._commander.goal_speed_m_s = _check_speed(parameter.value)
        except SurefootError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _on_bundles(self, announced: list[dict[str, object]]) -> None:
        self._commander.ranges = CommandRanges.model_validate(announced[0]["commands"])

    def _on_guard(self, status: dict[str, str]) -> None:
        if status["obstacle"]:
            self._commander.drop_goal(status["obstacle"])

    def on_status(self, status: Status) -> None:
        super().on_status(status)
        if status.mode is not Mode.RUNNING:
            self._commander.drop_goal("the robot stopped")

    def _on_odometry(self, message: Odometry) -> None:
        self._commander.set_pose(self.time_of(message.header.stamp), unpacking.get_planar_pose(message.pose.pose))

    def _on_joy(self, message: Joy) -> None:
        self._commander.set_joy(self.now_s(), message.axes, message.buttons)

    def _on_twist(self, message: Twist) -> None:
        self._commander.set_twist(self.now_s(), unpacking.get_command(message))

    def _on_goal(self, message: PoseStamped) -> None:
        frame, point = message.header.frame_id, message.pose.position
        on_body = frame in (messages.BASE_FRAME, self.robot.base_link)
        if not on_body and frame not in (messages.ODOM_FRAME, ""):
            raise SurefootError(f"the goal is in the frame {frame!r}. Give it in odom or base_link.")
        if self.status.mode is not Mode.RUNNING:
            raise SurefootError(f"the goal is ignored while the robot is {self.status.mode.value}. Arm it first.")
        self._commander.set_goal(self.now_s(), (point.x, point.y), on_body)

    def _on_state(self, stamp: Time, state: RobotState) -> None:
        commander, twist = self._commander, self._message.twist
        twist.linear.x, twist.linear.y, twist.angular.z = commander.command(self.now_s()).tolist()
        self._message.header.stamp = stamp
        self._publisher.publish(self._message)
        self._announcer.set(
            {"source": commander.source, "goal": commander.goal, "goal_outcome": commander.goal_outcome}
        )

    def diagnose(self) -> tuple[str, dict[str, object]]:
        return "", {"source": self._commander.source}


def main() -> None:
    run_node(CommanderNode)


if __name__ == "__main__":
    main()
