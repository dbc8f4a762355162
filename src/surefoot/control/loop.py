"""The policy's tick: state, depth and command in, one motor command out."""

from collections.abc import Mapping

import numpy as np

from surefoot.control.guard import Guard
from surefoot.control.ramp import ramp
from surefoot.geometry import Array, all_finite
from surefoot.perception.depth import MIN_VALID_FRACTION, DepthFrame
from surefoot.policy.bundle import Bundle
from surefoot.policy.runner import PolicyRunner
from surefoot.robots.state import TICK_S, JointTargets, MotorCommand, RobotState

COMMAND_TIMEOUT_S = 0.25
VELOCITY_TIMEOUT_S = 0.1
BLEND_S = 0.2
SWAP_TIMEOUT_S = 5.0
MIN_WARM_UP_S = 0.3
LATE_DEPTH_S = 0.13


def _guard_for(bundle: Bundle) -> Guard | None:
    limits = bundle.spec.limits
    return Guard(bundle.spec) if bundle.spec.camera and (limits.step_m, limits.drop_m) != (None, None) else None


class Swap:
    """A policy on its way in. It watches until its histories are full of a pace that it knows, and is blended in."""

    def __init__(self, bundle: Bundle) -> None:
        self.runner, self.guard = PolicyRunner(bundle), _guard_for(bundle)
        self.warm_s = 0.0
        self.waited_s = 0.0
        self.share = 0.0
        self.finished = False
        self.refusal = ""


class ControlLoop:
    def __init__(self, bundle: Bundle) -> None:
        self.runner, self._guard = PolicyRunner(bundle), _guard_for(bundle)
        self.swap: Swap | None = None
        self.command = np.zeros(3)  # what the policy is being told
        self.clamped = self.depth_is_late = False
        self.obstacle = ""  # why it is not going forward as it is asked to
        self._wanted, self._wanted_s = np.zeros(3), -np.inf
        self._velocity, self._velocity_s = np.zeros(3), -np.inf
        self._next_s: float | None = None
        self._has_news = False

    @property
    def runners(self) -> list[PolicyRunner]:
        return [self.runner, self.swap.runner] if self.swap else [self.runner]

    @property
    def is_guarded(self) -> bool:
        return self._guard is not None

    def set_command(self, time_s: float, command: Array) -> None:
        self._wanted, self._wanted_s = command if all_finite(command) else np.zeros(3), time_s

    def set_velocity(self, time_s: float, velocity_body: Array) -> None:
        if all_finite(velocity_body):
            self._velocity, self._velocity_s = velocity_body, time_s

    def add_depth(self, bundle_hash: str, frame: DepthFrame) -> None:
        """A frame that is mostly holes counts as no frame."""
        for runner in self.runners:
            if runner.depth and runner.bundle.hash == bundle_hash and frame.valid_fraction >= MIN_VALID_FRACTION:
                runner.depth.add(frame.time_s, frame.image)
                self._has_news = True
                if self._guard and runner is self.runner:
                    self._guard.add(frame)

    def anticipate(self) -> None:
        """Call it between ticks. It changes no result, and leaves the next tick less to do."""
        has_news, self._has_news = self._has_news, False
        if has_news and self._next_s is not None:
            for runner in self.runners:
                runner.anticipate(self._next_s)
            if self._guard:
                self._guard.anticipate()

    def snapshot(self) -> dict[str, Array]:
        """What it carries from tick to tick, outside a swap."""
        guard = {"guard": self._guard.snapshot()} if self._guard else {}
        return self.runner.snapshot() | guard | {"ramp": self.command}

    def restore(self, saved: Mapping[str, Array]) -> bool:
        """Whether it now goes on as the loop that took the snapshot did."""
        self.command = saved["ramp"]
        return all([self.runner.restore(saved), not self._guard or self._guard.restore(saved["guard"])])

    def _objection(self, runner: PolicyRunner, now_s: float) -> str:
        if runner.depth and (camera := runner.spec.camera):
            if runner.depth.newest_s is None:
                return "no usable depth image has arrived"
            if now_s - runner.depth.newest_s > camera.delay_s[1] + camera.blind_budget_s:
                return f"no usable depth image for more than {camera.blind_budget_s:g} s"
        if runner.spec.uses_velocity and now_s - self._velocity_s > VELOCITY_TIMEOUT_S:
            return "the velocity estimate is missing"
        return ""

    def tick(self, state: RobotState, in_control: bool, may_walk: bool) -> MotorCommand:
        """While not in control it offers its default pose, which the supervisor stands the robot up in."""
        now_s, runner = state.time_s, self.runner
        self._next_s, self._has_news = now_s + TICK_S if in_control else None, False
        objection = self._objection(runner, now_s)
        obeys = in_control and may_walk and not objection and now_s - self._wanted_s <= COMMAND_TIMEOUT_S
        wanted = runner.clamp(self._wanted) if obeys else np.zeros(3)
        if self.swap:
            wanted = self.swap.runner.clamp(wanted)
            self.swap.runner.keep_step_with(runner)
        self.clamped = obeys and wanted.tolist() != self._wanted.tolist()
        self.obstacle = self._guard.objection(state, wanted[0]) if self._guard else ""
        if self.obstacle:
            wanted = wanted * (0, 0, 1)
        self.depth_is_late = bool(runner.depth and now_s - (runner.depth.newest_s or now_s) > LATE_DEPTH_S)
        self.command = ramp(self.command, wanted)

        if in_control and not (runner.depth and runner.depth.newest_s is None):
            runner.observe(state, self.command, self._velocity)
            targets = runner.act(now_s)
        else:
            runner.reset()
            targets = runner.rest
        if self.swap:
            targets = self._advance(self.swap, state, targets, in_control)
        return MotorCommand(now_s, self.runner.bundle.hash, targets, objection)

    def _advance(self, swap: Swap, state: RobotState, targets: JointTargets, in_control: bool) -> JointTargets:
        incoming = swap.runner
        swap.waited_s += TICK_S
        if objection := self._objection(incoming, state.time_s):
            swap.warm_s = 0.0
            if swap.share or swap.waited_s > SWAP_TIMEOUT_S:
                self._finish(swap, objection)
            return targets
        incoming.observe(state, self.command, self._velocity)
        offered = incoming.act(state.time_s)
        if problem := implausible(offered, state, incoming):
            self._finish(swap, problem)
            return targets
        # A runner slows to a walker's pace before the walker's warm-up counts.
        swap.warm_s += TICK_S * np.allclose(incoming.clamp(self.command), self.command)
        if swap.warm_s > max(incoming.spec.history_s, MIN_WARM_UP_S):
            swap.share = min(1.0, swap.share + TICK_S / BLEND_S)
        targets = targets.blend(offered if in_control else incoming.rest, swap.share)
        for runner in self.runners if swap.share else [incoming]:
            runner.follow(state, targets)
        if swap.share > 1 - 1e-9:
            self.runner, self._guard = incoming, swap.guard
            self._finish(swap, "")
        return targets

    def _finish(self, swap: Swap, refusal: str) -> None:
        self.swap = None
        swap.refusal, swap.finished = refusal, True


def implausible(targets: JointTargets, state: RobotState, runner: PolicyRunner) -> str:
    """Why no working policy would ask for these targets, or nothing."""
    if not targets.is_finite():
        return "it gives NaN or infinite targets"
    robot = runner.spec.description
    # Policies do aim beyond a joint's range to get torque, but not this far.
    excess = np.abs(targets.position - state.joint_position) * targets.kp / robot.joint_values("torque_limit_nm")
    worst = int(np.argmax(np.minimum(excess / 3, np.abs(targets.position - state.joint_position))))
    if excess[worst] > 3 and abs(targets.position[worst] - state.joint_position[worst]) > 1:
        return f"it asks {robot.joint_names[worst]} for {excess[worst]:.0f} times its torque limit"
    return ""
