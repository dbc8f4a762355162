"""The supervisor's ROS interface, for the node that writes to the motors."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from surefoot import unpacking
from surefoot.control.status import Mode
from surefoot.control.supervisor import Supervisor
from surefoot.nodes.base import STREAM, Announcer
from surefoot.nodes.bundles import BundleFollower
from surefoot.nodes.robot_node import RobotNode
from surefoot.policy.bundle import BundleFiles
from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import MotorCommand
from surefoot.stack.arguments import load_fallback


class SupervisedNode(RobotNode):
    """Each request takes the time, and returns why it is refused, or nothing."""

    def __init__(self, name: str, can_run_dry: bool = False) -> None:
        super().__init__(name)
        self.is_dry = can_run_dry and self.setting("dry_run", False, "send nothing to the robot")
        fallback = load_fallback(
            self.setting("fallback", "auto", "the blind balance policy, auto, or none"), self.robot
        )
        self.supervisor = Supervisor(self.robot, fallback, moves_motors=not self.is_dry)
        self._announcer = Announcer(self, "supervisor/status")
        self.announce_status()
        self.subscribe(Float64MultiArray, "motor_command", self._on_message, STREAM)
        self.bundles = BundleFollower(self, "supervisor", self._prepare)
        for request in (self.arm, self.stop, self.sit, self.estop):
            self.create_service(Trigger, request.__name__, self.serve(request))

    def _prepare(self, files: BundleFiles) -> PolicySpec:
        self.check_policy(files.spec)
        return files.spec

    def check_policy(self, spec: PolicySpec) -> None:
        """Raises an error if this robot cannot run it."""

    def _on_message(self, message: Float64MultiArray) -> None:
        self.on_motor_command(unpacking.unpack_motor_command(message, self.robot))

    def on_motor_command(self, command: MotorCommand) -> None:
        self.supervisor.set_command(command)

    def announce_status(self) -> None:
        status = self.supervisor.status
        if status is not self.status or status.mode is Mode.PASSIVE:
            self.status = status
            if self._announcer.set(asdict(status)):
                self.get_logger().info(status.describe())

    def serve(self, request: Callable[[float], str]) -> Callable[[object, Any], Any]:
        def answer(_request: object, response: Any) -> Any:
            refusal = request(self.now_s())
            self.announce_status()
            response.success, response.message = not refusal, refusal or self.status.describe()
            return response

        return answer

    def arm(self, now_s: float) -> str:
        return self.supervisor.arm(now_s)

    def stop(self, now_s: float) -> str:
        self.supervisor.stop()
        return ""

    def sit(self, now_s: float) -> str:
        self.supervisor.sit()
        return ""

    def estop(self, now_s: float) -> str:
        self.supervisor.damp()
        return ""
