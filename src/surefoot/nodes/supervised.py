"""The supervisor's ROS interface, for the node that writes to the motors."""

from dataclasses import asdict
from typing import Any

from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from surefoot.control.supervisor import Mode, Supervisor
from surefoot.nodes import messages
from surefoot.nodes.base import STREAM, Announcer
from surefoot.nodes.robot_node import RobotNode
from surefoot.robots.state import MotorCommand
from surefoot.stack.arguments import load_fallback


class SupervisedNode(RobotNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        fallback = load_fallback(
            self.setting("fallback", "auto", "the blind balance policy, auto, or none"), self.robot
        )
        self.supervisor = Supervisor(self.robot, fallback)
        self._announcer = Announcer(self, "supervisor/status")
        self.announce_status()
        self.subscribe(Float64MultiArray, "motor_command", self._on_message, STREAM)
        self.create_service(Trigger, "arm", self._on_arm)
        self.create_service(Trigger, "stop", self._on_stop)
        self.create_service(Trigger, "estop", self._on_estop)

    def _on_message(self, message: Float64MultiArray) -> None:
        self.on_motor_command(messages.unpack_motor_command(message, self.robot))

    def on_motor_command(self, command: MotorCommand) -> None:
        self.supervisor.set_command(command)

    def announce_status(self) -> None:
        status = self.supervisor.status
        if status is not self.status or status.mode is Mode.PASSIVE:
            self.status = status
            if self._announcer.set(asdict(status)):
                self.get_logger().info(status.describe())

    def _answer(self, response: Any, refusal: str = "") -> Any:
        self.announce_status()
        response.success, response.message = not refusal, refusal or self.status.describe()
        return response

    def _on_arm(self, _request: object, response: Any) -> Any:
        return self._answer(response, self.supervisor.arm(self.now_s()))

    def _on_stop(self, _request: object, response: Any) -> Any:
        self.supervisor.stop("the operator asked for a stop")
        return self._answer(response)

    def _on_estop(self, _request: object, response: Any) -> Any:
        self.supervisor.damp("emergency stop")
        return self._answer(response)
