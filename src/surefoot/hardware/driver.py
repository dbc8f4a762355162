"""The operating cycle on a real robot: who has the motors, and when the supervisor may use them."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from surefoot.control.status import CLOSING, Mode
from surefoot.control.supervisor import Supervisor
from surefoot.errors import SurefootError, brief
from surefoot.hardware.calibration import Calibration, Corrector
from surefoot.hardware.camera_check import CameraCheck
from surefoot.hardware.factory import Factory
from surefoot.hardware.reading import Reading
from surefoot.hardware.unitree import MotorWriter, StateReader
from surefoot.hardware.variants import absent_joints
from surefoot.hardware.watchdog import Watchdog
from surefoot.policy.spec import PolicySpec
from surefoot.robots import Robot
from surefoot.robots.state import MotorCommand, RobotState

SILENCE_S = 0.5  # on the motors' topic, before they count as free
RIVAL = "another program writes motor commands"
_STRAIN_S = 0.5  # one odd reading is no reason to sit down
_GRACE_S = 20.0  # to walk a hot or flat robot to level ground
_LIMP_NM = 10.0  # over all the leg joints


@dataclass(frozen=True)
class Motors:
    """All that can change the robot. A dry run has none of it."""

    writer: MotorWriter
    watchdog: Watchdog
    factory: Factory


class Driver:
    """`poll` as often as the remote should be read, `tick` at 50 Hz, and `answer` with the policy's commands."""

    def __init__(
        self,
        robot: Robot,
        states: StateReader,
        first: Reading,
        motors: Motors | None,
        supervisor: Supervisor,
        calibration: Calibration,
        say: Callable[[str], object],
    ) -> None:
        self.supervisor, self.reading = supervisor, first
        self.camera = CameraCheck(robot, calibration.camera_height_error_m)
        self.policy: PolicySpec | None = None
        self.swap_asked = self.is_closing = False
        self.has_answered = True  # the last state
        self._robot, self._states, self._motors, self._say = robot, states, motors, say
        self._corrector = Corrector(calibration, robot)
        self._absent = np.isin(robot.joint_names, absent_joints(robot, first.variant))
        self._legs = robot.joints_in("leg")
        self._worker = ThreadPoolExecutor(1)
        self._call: Future[None] | None = None  # to the factory controller
        self._arm_when_free_s: float | None = None  # how much longer the motors' topic may take to fall silent
        self._has_motors = self._is_fresh = False
        self._rival_s = self._state_s = self._unstrained_s = self._grace_ends_s = -math.inf

    def poll(self, now_s: float, patience_s: float = 0.0) -> None:
        if not (reading := self._states.wait(now_s, patience_s)):
            return
        state = self._corrector.state(reading.state)
        state.joint_position[self._absent] = state.joint_velocity[self._absent] = 0
        before, self.reading, self._is_fresh = self.reading, replace(reading, state=state), True
        if reading.remote.stops_at_once:
            self.estop(now_s)
            return
        requests = {"arm": self.arm, "stop": self.stop, "sit": self.sit, "release": self.release}
        for action in reading.remote.actions_since(before.remote):
            if action == "swap":
                self.swap_asked = True
            elif refusal := requests[action](now_s):
                self._say(f"cannot {action}: {refusal}")

    def tick(self, now_s: float) -> RobotState | None:
        """Returns the state for the policy to answer, if there is a new one."""
        state = self._take_state(now_s)
        if self._states.saw_command():
            self._rival_s = now_s
        if self._motors:
            self._watch_over(self._motors, now_s)
        self._heed_strain(now_s)
        if self.reading.silent_imus:
            self.supervisor.stop(self._silent_imu())
        if self.is_closing:
            self.supervisor.sit(CLOSING)
        awaits_policy = self.supervisor.status.policy_drives and state is not None
        if not (awaits_policy and self.has_answered):
            self._act(now_s)
        self.has_answered = not awaits_policy
        return state

    def answer(self, now_s: float, command: MotorCommand) -> None:
        """Commands go out as they come, so that none waits for the next tick."""
        self.supervisor.set_command(command)
        if not self.has_answered and command.state_time_s == self._state_s:
            self.has_answered = True
            if self._motors:
                self._beat(self._motors, now_s)  # this process may have been frozen since the tick
            self._act(now_s)

    def _take_state(self, now_s: float) -> RobotState | None:
        """Nothing gets a state in which the IMU that it reads is stale."""
        is_fresh, self._is_fresh, silent = self._is_fresh, False, self.reading.silent_imus
        if not is_fresh:
            return None
        state, fallback = replace(self.reading.state, time_s=now_s), self.supervisor.fallback
        if not (self.supervisor.status.on_fallback and fallback and fallback.imu in silent):
            self.supervisor.set_state(state)
        if not state.is_valid() or (self.policy and self.policy.imu in silent):
            return None
        self._state_s = now_s
        return state

    def _silent_imu(self) -> str:
        return f"the {self.reading.silent_imus[0]} IMU is silent"

    def _beat(self, motors: Motors, now_s: float) -> None:
        if motors.watchdog.beat(now_s, self._has_motors):
            self.supervisor.damp("the driver froze, and the watchdog damped the robot")
        elif not motors.watchdog.is_ready:
            self.supervisor.stop("the watchdog was lost")

    def _watch_over(self, motors: Motors, now_s: float) -> None:
        self._beat(motors, now_s)
        if self._has_motors and self._rival_s == now_s:
            self._say(RIVAL)
            self.supervisor.stop(RIVAL)
        if self._call and self._call.done():
            if error := self._call.exception():
                self._say(brief(error))
                self._arm_when_free_s = None
            self._call = None
            if self._arm_when_free_s is not None:
                self._arm_when_free_s = now_s + 4 * SILENCE_S
        if self._arm_when_free_s is not None and not self._call:
            is_free = now_s - self._rival_s > SILENCE_S
            if is_free or now_s > self._arm_when_free_s:
                self._arm_when_free_s = None
                refusal = self._why_not_arm(now_s) or (self.supervisor.arm(now_s) if is_free else RIVAL)
                self._has_motors = not refusal
                if refusal:
                    self._say(f"cannot arm: {refusal}")

    def _heed_strain(self, now_s: float) -> None:
        strain = self.reading.strain(self._robot, severe=True)
        if not strain:
            self._unstrained_s = now_s
        elif now_s >= max(self._unstrained_s + _STRAIN_S, self._grace_ends_s):
            self._grace_ends_s = now_s + _GRACE_S
            self.supervisor.sit(strain)

    def _act(self, now_s: float) -> None:
        targets = self.supervisor.step(now_s)
        if targets and self._motors and self._has_motors:
            self._motors.writer.write(self._corrector.targets(targets))

    def _why_not_arm(self, now_s: float) -> str:
        status, reading = self.supervisor.status, self.reading
        if self.is_closing:
            return CLOSING
        if reading.remote.stops_at_once:
            return "the emergency stop is held"
        if reading.silent_imus:
            return self._silent_imu()
        if not status.upright and (strain := reading.strain(self._robot, severe=True)):
            return strain
        if self._motors and not self._motors.watchdog.is_ready:
            return "the watchdog has not started"
        if self._has_motors and now_s - self._rival_s <= SILENCE_S:
            return RIVAL
        needs_policy = self.supervisor.needs_policy_to_arm
        return self.supervisor.why_not_arm(now_s) or (self._why_not_policy(now_s) if needs_policy else "")

    def _why_not_policy(self, now_s: float) -> str:
        if not self.policy:
            return "no policy that suits this robot is loaded"
        try:
            if camera := self.policy.camera:
                self.camera.check_timing(now_s, camera)
                if self.supervisor.status.mode is Mode.STANDING:
                    self.camera.check_pose(self.reading.state, camera)
        except SurefootError as error:
            return str(error)
        return ""

    @property
    def is_busy(self) -> bool:
        return self._call is not None or self._arm_when_free_s is not None

    # What the remote and the services ask for. Each returns why not, or nothing.

    def arm(self, now_s: float) -> str:
        if self.is_busy:
            return "the factory controller is being switched"
        if self.supervisor.status.mode in (Mode.STANDING_UP, Mode.RUNNING):
            return ""
        if refusal := self._why_not_arm(now_s):
            return refusal
        if self._has_motors or not self._motors:
            return self.supervisor.arm(now_s)
        if not self._robot.posture.stands_unaided and np.abs(self.reading.torque[self._legs]).sum() > _LIMP_NM:
            return "the legs are powered, and taking over would drop the robot. Hang it up, and damp it with L2+B."
        self._call, self._arm_when_free_s = self._worker.submit(self._motors.factory.release), math.inf
        return ""

    def stop(self, _now_s: float) -> str:
        self._arm_when_free_s = None
        self.supervisor.stop()
        return ""

    def sit(self, _now_s: float) -> str:
        self._arm_when_free_s = None
        self.supervisor.sit()
        return ""

    def estop(self, now_s: float) -> str:
        self._arm_when_free_s = None
        if self.supervisor.status.mode is not Mode.DAMPING:
            self.supervisor.damp()
            self._act(now_s)
        return ""

    def release(self, _now_s: float) -> str:
        if self.is_busy:
            return "the factory controller is being switched"
        if not self.supervisor.status.at_rest:
            return "the robot is not at rest. Sit it down first."
        self.supervisor.release()
        self._has_motors = False
        if self._motors:
            self._call = self._worker.submit(self._motors.factory.restore)
        return ""
