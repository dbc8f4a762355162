"""A MuJoCo robot behind Unitree's DDS topics on loopback, and a camera behind realsense-ros's topics."""

import math
import time

import numpy as np
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from sensor_msgs.msg import Joy
from std_msgs.msg import Float64MultiArray

from surefoot import unpacking
from surefoot.control.status import Status
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.hardware.remote import BUTTONS, Remote
from surefoot.nodes.base import STREAM, Announcer, run_node
from surefoot.nodes.robot_node import RobotNode
from surefoot.nodes.world import WorldTopics
from surefoot.robots.model import PHYSICS_STEP_S
from surefoot.robots.state import TICK_S, RobotState
from surefoot.settings import unknown, validate
from surefoot.sim.conditions import CAMERA_HZ
from surefoot.sim.pacing import Follower, Pacer
from surefoot.sim.stand_in.factory import FactoryController
from surefoot.sim.stand_in.faults import Faults
from surefoot.sim.stand_in.firmware import Firmware
from surefoot.sim.world import SUBSTEPS

_PRESS_S = 0.2
_REMOTE_TIMEOUT_S = 0.5


def _buttons(text: str) -> frozenset[str]:
    names = {name.lower(): name for name in BUTTONS}
    given = [part.strip().lower() for part in text.split("+") if part.strip()]
    if strangers := [part for part in given if part not in names]:
        raise SurefootError(unknown("button", strangers[0], BUTTONS))
    return frozenset(names[part] for part in given)


class StandInNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("stand_in")
        self._lockstep = self.setting("lockstep", False, "publish /clock, and wait for the stack at every tick")
        self._topics = WorldTopics(self, self._lockstep)
        self._world = world = self._topics.world
        domain = self.setting("domain", 0, "of Unitree's DDS topics")
        self._firmware = Firmware(self.robot, domain, self.setting("variant", 5, "the G1's mode_machine"))
        self._factory = FactoryController(self.robot, world.sense())
        if self.robot.posture.stands_unaided:
            world.release()
        self._commands, self._announcer = Follower(0.0), Announcer(self, "stand_in/status")
        self._sticks, self._sticks_s = Remote(), -math.inf
        self._pressed, self._pressed_s = frozenset[str](), -math.inf
        self._motors, self._motors_since_s, self._commanded_s, self._longest_hold_s = "", 0.0, 0.0, 0.0
        self._frames, self._last_image, self._rng = 0, np.zeros(0), np.random.default_rng(0)
        self._pacer: Pacer | None = None
        self.subscribe(Joy, "stand_in/remote", self._on_remote, STREAM)
        self.follow_status()
        if self._lockstep:
            self.subscribe(Float64MultiArray, "motor_command", self._on_motor_command, STREAM)
        self.setting("press", "", "buttons of the remote to press once, like R1+Start", read_only=False)
        self.setting("hoist_m", 0.0, "set it to hang the robot with its feet this far off the ground", read_only=False)
        self.setting("pace", 1.0, "in lockstep: simulated seconds per second, at most", read_only=False)
        given = {
            name: self.setting(name, field.default, field.description or "", read_only=False)
            for name, field in Faults.model_fields.items()
        }
        self._set_faults(validate(Faults, given, "fault"))
        self.add_on_set_parameters_callback(self._on_parameters)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for name, value in ((parameter.name, parameter.value) for parameter in parameters):
                if name in Faults.model_fields:
                    self._set_faults(validate(Faults, self._firmware.faults.model_dump() | {name: value}, "fault"))
                elif name == "press":
                    self._pressed, self._pressed_s = _buttons(value), self._world.time_s
                elif name == "hoist_m":
                    if not 0 <= value <= 1:
                        raise SurefootError("hoist_m must be from 0 to 1")
                    self._world.hoist(value)
                elif name == "pace":
                    if not (self._lockstep and self._pacer and 0 < value <= 1000):
                        raise SurefootError("pace needs lockstep:=true, and a value above 0")
                    self._pacer.period_s = TICK_S / value
        except SurefootError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _set_faults(self, faults: Faults) -> None:
        assert self._world.camera is not None
        if faults.camera_pitch_deg != self._firmware.faults.camera_pitch_deg:
            self._world.camera.tilt(faults.camera_pitch_deg)
        if faults.camera_delay_s != self._firmware.faults.camera_delay_s:
            self._world.camera.delay_s = faults.camera_delay_s
        self._firmware.faults, self._factory.is_stuck = faults, faults.factory_stuck

    def _on_remote(self, message: Joy) -> None:
        if len(message.axes) != 4 or len(message.buttons) != len(BUTTONS):
            raise SurefootError(f"the remote has 4 axes and {len(BUTTONS)} buttons")
        held = frozenset(name for name, down in zip(BUTTONS, message.buttons, strict=True) if down)
        self._sticks, self._sticks_s = Remote(tuple(message.axes), held), self._world.time_s

    def _remote(self) -> Remote:
        now_s = self._world.time_s
        sticks = self._sticks if now_s - self._sticks_s < _REMOTE_TIMEOUT_S else Remote()
        return Remote(sticks.axes, sticks.held | self._pressed) if now_s - self._pressed_s < _PRESS_S else sticks

    def _on_motor_command(self, message: Float64MultiArray) -> None:
        self._topics.followers["policy"].answer(unpacking.unpack_motor_command(message, self.robot).state_time_s)

    def on_status(self, status: Status) -> None:
        """Slackens the hoist when the policy starts, as an operator would."""
        if status.upright and not self.status.upright:
            self._world.release()
        super().on_status(status)

    def _spoil(self, image: Array) -> Array | None:
        faults, self._frames = self._firmware.faults, self._frames + 1
        if self._frames * faults.camera_hz // CAMERA_HZ == (self._frames - 1) * faults.camera_hz // CAMERA_HZ:
            return None
        if not (faults.camera_frozen and self._last_image.size):
            self._last_image = image * (self._rng.random(image.shape) >= faults.camera_holes)
        return self._last_image

    def _receive(self) -> None:
        if self._firmware.receive():
            self._commanded_s = self._world.time_s
            self._commands.answer(self._world.time_s)

    def run(self) -> None:
        spinner, topics, world = self.make_spinner(), self._topics, self._world
        substeps = SUBSTEPS if self._lockstep else 1

        def spin(timeout_s: float) -> None:
            spinner.spin_once(min(timeout_s, 0.001) if self._lockstep else timeout_s)
            self._receive()

        followers = [*topics.followers.values(), self._commands] if self._lockstep else []
        pace = self.get_parameter("pace").value if self._lockstep else 1.0
        self._pacer = pacer = Pacer(followers, substeps * PHYSICS_STEP_S / pace, spin)
        while self.running:
            state = world.sense()
            ticks = round(world.time_s / PHYSICS_STEP_S) % SUBSTEPS == 0
            if self._firmware.send(state, world.torque, self._remote()):
                topics.expect_answers()
            if ticks and (self._firmware.faults.rival or self._factory.mode):
                self._firmware.send_rival_command()
            self._commands.sent_s = world.time_s
            if self._lockstep:
                topics.publish_clock()
                pacer.await_followers(lambda: self.running)
            else:
                pacer.await_next_tick()  # so that a command that comes meanwhile is in the next step
            self._step(state, substeps)
            topics.publish_depth(0.0 if self._lockstep else time.time() - world.time_s, self._spoil)
            if ticks:
                topics.publish_truth()
                self.housekeep()
            if self._lockstep:
                pacer.await_next_tick()

    def _step(self, state: RobotState, substeps: int) -> None:
        firmware, now_s = self._firmware, state.time_s
        if self._factory.mode:
            firmware.targets = None
        targets = self._factory.targets(state) if self._factory.mode else firmware.targets
        self._world.step(targets, substeps)
        motors = "off" if not firmware.targets else "stiff" if firmware.targets.kp.any() else "damping"
        if motors != self._motors:
            self._motors, self._motors_since_s = motors, now_s
        if motors == "stiff":
            self._longest_hold_s = max(self._longest_hold_s, now_s - self._commanded_s)
        self._announcer.set(
            {
                "factory": self._factory.mode,
                "motors": motors,
                "since_s": round(self._motors_since_s, 3),
                "pressed_s": round(max(self._pressed_s, 0.0), 3),
                "longest_hold_s": round(self._longest_hold_s, 3),
                "commanded": firmware.received > 0,
                "dropped": firmware.dropped,
                "hoisted": self._world.hoisted,
            }
        )

    def diagnose(self) -> tuple[str, dict[str, object]]:
        return "", {"commands": self._firmware.received, "dropped": self._firmware.dropped}


def main() -> None:
    run_node(StandInNode)


if __name__ == "__main__":
    main()
