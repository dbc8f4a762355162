"""Has the last word on what reaches the motors. It runs in the process that writes to them."""

import math

import numpy as np

from surefoot.control.posture import Move, Postures
from surefoot.control.status import SIT_ASKED, STOP_ASKED, Mode, Status
from surefoot.errors import SurefootError
from surefoot.geometry import Array, tilt_of
from surefoot.policy.bundle import Bundle
from surefoot.policy.runner import PolicyRunner
from surefoot.policy.spec import MAX_KD, MAX_KP
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, MotorCommand, RobotState, within_torque

COMMAND_TIMEOUT_S = 0.05  # from the state that a command answers
STATE_TIMEOUT_S = 0.1
MAX_ARMING_TILT_RAD = 0.5
JOINT_MARGIN_RAD, _PRESSED_S = 0.25, 0.1  # past its limit; a hard landing presses a joint into its stop for a moment
MAX_LAG_RAD, _SAG_NM = 0.4, 20.0  # while standing up; a soft joint may sag further under the robot's weight
_LAG_S = 0.3  # a limb that was swinging takes a moment to be caught
_STILL = np.zeros(3)


def check_fallback(bundle: Bundle) -> None:
    if bundle.spec.camera or bundle.spec.uses_velocity:
        raise SurefootError(
            f"{bundle.spec.name} cannot be the fallback: it needs depth or a velocity estimate, and a fallback "
            "must balance when the other nodes are gone"
        )


class Supervisor:
    """Answers each fault with the gentlest action that is safe: stop, then fall back, then damp."""

    def __init__(self, robot: Robot, fallback: Bundle | None = None, moves_motors: bool = True) -> None:
        if fallback:
            check_fallback(fallback)
        self.status = Status()
        self.fallback = fallback.spec if fallback else None
        self._robot, self._moves_motors = robot, moves_motors
        self._postures, self._stands_unaided = Postures(robot), robot.posture.stands_unaided
        self._fallback = PolicyRunner(fallback) if fallback else None
        self._lower = robot.joint_values("lower_rad") - JOINT_MARGIN_RAD
        self._upper = robot.joint_values("upper_rad") + JOINT_MARGIN_RAD
        # Arms are not judged while standing up: heavily damped ones can lag far behind.
        self._bears_weight = robot.joints_in("leg", "waist")
        self._torque_limit = robot.joint_values("torque_limit_nm")
        self._damping = JointTargets.damping(robot)
        self._state: RobotState | None = None
        self._command: MotorCommand | None = None
        self.sent: JointTargets | None = None
        self._move: Move | None = None
        self._sit_reason, self._followed_s = "", 0.0
        self._observed_s = self._in_range_s = -math.inf
        self._balance = self._applied = self._damping

    def set_state(self, state: RobotState) -> None:
        """A state that holds NaN is ignored, and so soon counts as lost."""
        if state.is_valid():
            self._state = state
            self._postures.watch(state)
            if not self._out_of_range(state).any():
                self._in_range_s = state.time_s

    def _out_of_range(self, state: RobotState) -> Array:
        return (state.joint_position < self._lower) | (state.joint_position > self._upper)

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

    @property
    def needs_policy_to_arm(self) -> bool:
        return not (self.status.at_rest and self._stands_unaided)

    def why_not_arm(self, now_s: float) -> str:
        status = self.status
        if status.mode is Mode.SITTING_DOWN:
            return "the robot is sitting down"
        if fault := self._body_fault(now_s, self._robot.max_tilt_rad if status.upright else MAX_ARMING_TILT_RAD):
            return fault
        if not self.needs_policy_to_arm:
            return ""
        if not self._command or not self._command_is_fresh(now_s):
            return "the policy node is not answering"
        return self._command.objection

    def arm(self, now_s: float) -> str:
        """One step on: stands up, starts the policy, or resumes. Returns why it will not, or nothing."""
        if self.status.mode in (Mode.STANDING_UP, Mode.RUNNING):
            return ""
        if refusal := self.why_not_arm(now_s):
            return refusal
        assert self._state is not None
        self._sit_reason, self._followed_s = "", now_s
        if self.status.at_rest:
            self._move, self.status = self._postures.stand_up(now_s, self._state), Status(Mode.STANDING_UP)
        else:
            self._move, self.status = None, Status(Mode.RUNNING)
        return ""

    def stop(self, reason: str = STOP_ASKED) -> None:
        if self.status.mode is Mode.RUNNING:
            self.status = Status(Mode.STOPPING, reason)
        elif self.status.mode is Mode.STANDING_UP:
            self.sit(reason)

    def sit(self, reason: str = SIT_ASKED) -> None:
        """Stops, and once the robot is still on level ground, sits or lies down and damps."""
        if self.status.mode in (Mode.STANDING_UP, Mode.STANDING) and not self._stands_unaided:
            self.damp(reason)  # nothing has balanced yet, so the robot is still held by its hoist
        elif not self.status.at_rest:
            self._sit_reason = self._sit_reason or reason
            if self.status.mode is Mode.RUNNING:
                self.stop(reason)

    def release(self) -> None:
        """From damping to sending nothing."""
        if self.status.at_rest:
            self.status = Status()

    def damp(self, reason: str = "emergency stop") -> None:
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
        allowed_s = _PRESSED_S if self.status.upright else 0.0
        if state.time_s - self._in_range_s > allowed_s:
            return f"{self._robot.joint_names[self._out_of_range(state).argmax()]} is past its limit"
        return ""

    def _lose_policy(self, reason: str) -> None:
        status = self.status
        if status.policy_drives and (self._fallback or self._stands_unaided):
            self.status = Status(Mode.STOPPING, status.reason or reason, on_fallback=True)
            if not self._fallback and self._state:
                self._move = self._postures.settle(self._state.time_s, self._state)
        elif status.policy_drives or (status.mode is Mode.STANDING_UP and not self._stands_unaided):
            self.damp(reason)

    def step(self, now_s: float) -> JointTargets | None:
        """What to send to the motors now. None means nothing at all."""
        targets = self._decide(now_s)
        self.sent = targets if self._moves_motors else None
        return targets

    def _decide(self, now_s: float) -> JointTargets | None:
        if self.status.mode is Mode.PASSIVE:
            return None
        if fault := self._body_fault(now_s, self._robot.max_tilt_rad):
            self.damp(fault)
        elif not self._command_is_fresh(now_s):
            self._lose_policy("the policy stopped answering")
        elif self._command and self._command.objection and (self.status.upright or not self._stands_unaided):
            self.stop(self._command.objection)
        if self.status.mode is Mode.DAMPING or (state := self._state) is None:
            return self._damping

        if self._sit_reason and self.status.mode is not Mode.SITTING_DOWN:
            self._try_to_sit(now_s, state)
        if self._move:
            targets = self._follow_move(self._move, now_s, state)
        else:
            targets = self._command.targets if self._command else self._damping
        if self._fallback:
            targets = self._with_fallback(self._fallback, state, targets)
        self._applied = self._limit_torque(targets, state)
        return self._applied

    def _try_to_sit(self, now_s: float, state: RobotState) -> None:
        if self.status.upright:
            if not self._postures.is_still(now_s):
                return
            if obstacle := self._postures.why_not_lower(state):
                reason = f"{self._sit_reason}, but it cannot sit down here: {obstacle}"
                self.status = Status(Mode.STOPPING, reason, self.status.on_fallback)
                return
        self._move = self._postures.lower(now_s, state, self._applied)
        self.status = Status(Mode.SITTING_DOWN, self._sit_reason)

    def _follow_move(self, move: Move, now_s: float, state: RobotState) -> JointTargets:
        mode = self.status.mode
        if mode in (Mode.STANDING_UP, Mode.STANDING) and self._command and not self._stands_unaided:
            move.end_at(self._command.targets)  # the policy's own default pose
        targets = move.targets(now_s)
        if mode is Mode.SITTING_DOWN:
            targets = self._postures.balance(targets, state)
            if move.is_over(now_s):
                self.damp(self.status.reason)
        elif mode is Mode.STANDING_UP and self._follows(targets, now_s, state) and move.is_over(now_s):
            self.status = Status(Mode.STANDING)
        return self._damping if self.status.at_rest else targets

    def _follows(self, targets: JointTargets, now_s: float, state: RobotState) -> bool:
        """Damps the robot if a joint lags for too long."""
        lag = np.abs(targets.position - state.joint_position)
        lag *= (lag * targets.kp > _SAG_NM) & self._bears_weight
        if not self._moves_motors or lag.max() <= MAX_LAG_RAD:
            self._followed_s = now_s
        elif now_s - self._followed_s > _LAG_S:
            self.damp(f"{self._robot.joint_names[lag.argmax()]} does not follow its target")
        return self._followed_s == now_s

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
        joints, gains = (state.joint_position, state.joint_velocity), (targets.kp, targets.kd)
        return JointTargets(within_torque(targets.position, *joints, *gains, self._torque_limit), *gains)
