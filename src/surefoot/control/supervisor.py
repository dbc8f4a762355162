"""Has the last word on what reaches the motors. It runs in the process that writes to them."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import tilt_of
from surefoot.policy.bundle import Bundle
from surefoot.policy.runner import PolicyRunner
from surefoot.policy.spec import MAX_KD, MAX_KP
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, MotorCommand, RobotState

STAND_UP_S = 2.0
COMMAND_TIMEOUT_S = 0.05  # from the state that a command answers
STATE_TIMEOUT_S = 0.1
MAX_TILT_RAD = 1.0
MAX_ARMING_TILT_RAD = 0.5
JOINT_MARGIN_RAD = 0.25  # past its limit; hard landings press joints into their stops
_STILL = np.zeros(3)


class Mode(str, Enum):
    PASSIVE = "passive"
    STANDING_UP = "standing_up"
    RUNNING = "running"
    STOPPING = "stopping"  # still balancing, at zero command, until it is armed again
    DAMPING = "damping"


@dataclass(frozen=True)
class Status:
    mode: Mode = Mode.PASSIVE
    reason: str = ""
    on_fallback: bool = False

    @property
    def upright(self) -> bool:
        return self.mode in (Mode.RUNNING, Mode.STOPPING)

    @property
    def policy_drives(self) -> bool:
        return self.upright and not self.on_fallback

    def describe(self) -> str:
        text = self.mode.value.replace("_", " ") + (" on the fallback policy" if self.on_fallback else "")
        return f"{text}: {self.reason}" if self.reason else text


def check_fallback(bundle: Bundle) -> None:
    if bundle.spec.camera or bundle.spec.uses_velocity:
        raise SurefootError(
            f"{bundle.spec.name} cannot be the fallback: it needs depth or a velocity estimate, and a fallback "
            "must balance when the other nodes are gone"
        )


class Supervisor:
    """Answers each fault with the gentlest action that is safe: stop, then fall back, then damp."""

    def __init__(self, robot: Robot, fallback: Bundle | None = None) -> None:
        if fallback:
            check_fallback(fallback)
        self.status = Status()
        self._robot = robot
        self._fallback = PolicyRunner(fallback) if fallback else None
        self._lower = robot.joint_values("lower_rad") - JOINT_MARGIN_RAD
        self._upper = robot.joint_values("upper_rad") + JOINT_MARGIN_RAD
        self._torque_limit = robot.joint_values("torque_limit_nm")
        zeros = np.zeros(len(robot.joints))
        self._damping = JointTargets(zeros, zeros, zeros + robot.damping_kd)
        self._state: RobotState | None = None
        self._command: MotorCommand | None = None
        self._stand_from = self._damping
        self._stand_since_s = 0.0
        self._observed_s = -math.inf
        self._balance = self._damping

    def set_state(self, state: RobotState) -> None:
        """A state that holds NaN is ignored, and so soon counts as lost."""
        if state.is_valid():
            self._state = state

    def set_command(self, command: MotorCommand) -> None:
        targets = command.targets
        if len(targets.position) != len(self._lower) or not targets.is_finite():
            problem = "the policy gave NaN or incomplete targets"
        elif min(targets.kp.min(), targets.kd.min()) < 0 or targets.kp.max() > MAX_KP or targets.kd.max() > MAX_KD:
            problem = "the policy gave gains out of range"
        else:
            # One from the future answers some other robot's state, and would never go stale.
            newest_s = self._state.time_s if self._state else -math.inf
            oldest_s = self._command.state_time_s if self._command else -math.inf
            if oldest_s - 1e-6 <= command.state_time_s <= newest_s + 1e-6:
                self._command = command
            return
        self._command = None
        self._lose_policy(problem)

    def arm(self, now_s: float) -> str:
        """Stands up, or resumes after a stop. Returns why it will not, or nothing."""
        if self.status.mode in (Mode.STANDING_UP, Mode.RUNNING):
            return ""
        if fault := self._body_fault(now_s, MAX_TILT_RAD if self.status.upright else MAX_ARMING_TILT_RAD):
            return fault
        if not self._command or not self._command_is_fresh(now_s):
            return "the policy node is not answering"
        if self._command.objection:
            return self._command.objection
        assert self._state is not None
        if self.status.upright:
            self.status = Status(Mode.RUNNING)
        else:
            self._stand_from = JointTargets(
                self._state.joint_position, self._command.targets.kp, self._command.targets.kd
            )
            self._stand_since_s = now_s
            self.status = Status(Mode.STANDING_UP)
        return ""

    def stop(self, reason: str) -> None:
        if self.status.mode is Mode.RUNNING:
            self.status = Status(Mode.STOPPING, reason)
        elif self.status.mode is Mode.STANDING_UP:
            self.damp(reason)  # nothing balances yet, so the robot is still held by its hoist

    def damp(self, reason: str) -> None:
        if self.status.mode is not Mode.DAMPING:
            self.status = Status(Mode.DAMPING, reason)

    def _command_is_fresh(self, now_s: float) -> bool:
        return self._command is not None and now_s - self._command.state_time_s <= COMMAND_TIMEOUT_S

    def _body_fault(self, now_s: float, max_tilt_rad: float) -> str:
        state = self._state
        if state is None or now_s - state.time_s > STATE_TIMEOUT_S:
            return "no valid state from the robot"
        if (tilt := tilt_of(state.orientation[0])) > max_tilt_rad:
            return f"the robot is tilted by {tilt:.2f} rad"
        beyond = (state.joint_position < self._lower) | (state.joint_position > self._upper)
        return f"{self._robot.joint_names[beyond.argmax()]} is past its limit" if beyond.any() else ""

    def _lose_policy(self, reason: str) -> None:
        if self.status.upright and self._fallback:
            if not self.status.on_fallback:
                self.status = Status(Mode.STOPPING, reason, on_fallback=True)
        elif self.status.mode is not Mode.PASSIVE:
            self.damp(reason)

    def step(self, now_s: float) -> JointTargets | None:
        """What to send to the motors now. None means nothing at all."""
        if self.status.mode is Mode.PASSIVE:
            return None
        if fault := self._body_fault(now_s, MAX_TILT_RAD):
            self.damp(fault)
        elif not self._command_is_fresh(now_s):
            self._lose_policy("the policy stopped answering")
        elif self._command and self._command.objection:
            self.stop(self._command.objection)
        if self.status.mode is Mode.DAMPING or self._state is None:
            return self._damping

        targets = self._command.targets if self._command else self._damping
        if self.status.mode is Mode.STANDING_UP:
            progress = min(1.0, (now_s - self._stand_since_s) / STAND_UP_S)
            targets = self._stand_from.blend(targets, progress * progress * (3 - 2 * progress))
            if progress > 1 - 1e-6:
                self.status = Status(Mode.RUNNING)
        if self._fallback:
            targets = self._with_fallback(self._fallback, self._state, targets)
        return self._limit_torque(targets, self._state)

    def _with_fallback(self, fallback: PolicyRunner, state: RobotState, targets: JointTargets) -> JointTargets:
        """The fallback watches every state, so that it takes over with a full history."""
        if state.time_s > self._observed_s:
            self._observed_s, self._balance = state.time_s, self._damping
            fallback.observe(state, _STILL, _STILL)
            fallback.follow(state, targets)
        if not self.status.on_fallback:
            return targets
        if self._balance is self._damping:
            self._balance = fallback.act(state.time_s)
        if not self._balance.is_finite():
            self.damp("the fallback policy gave NaN targets")
            return self._damping
        return self._balance

    def _limit_torque(self, targets: JointTargets, state: RobotState) -> JointTargets:
        """Draws a target towards the joint until its torque is within the limit, and never past the joint."""
        damping, kp = targets.kd * state.joint_velocity, np.maximum(targets.kp, 1e-9)
        low = np.minimum(damping - self._torque_limit, 0) / kp
        high = np.maximum(damping + self._torque_limit, 0) / kp
        error = np.minimum(np.maximum(targets.position - state.joint_position, low), high)
        return JointTargets(state.joint_position + error, targets.kp, targets.kd)
