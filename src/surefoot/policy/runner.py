"""Runs one bundle: state and command in, joint targets out."""

from collections.abc import Mapping
from copy import copy

import numpy as np

from surefoot.geometry import Array
from surefoot.policy.bundle import Bundle
from surefoot.policy.depth_history import DepthHistory
from surefoot.policy.observation import Gait, History, SensorTerms
from surefoot.robots.state import JointTargets, RobotState


class PolicyRunner:
    """Each tick: `observe`, then `act` to drive or `follow` when something else does."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.spec = spec = bundle.spec
        joints = {joint.name: joint for joint in (*spec.joints, *spec.held_joints)}
        ordered = [joints[name] for name in spec.description.joint_names]
        self.rest = JointTargets(
            *(np.array([getattr(joint, key) for joint in ordered]) for key in ("default", "kp", "kd"))
        )
        self.depth = DepthHistory(spec.camera) if spec.camera else None
        self._reads_age = any(term.term == "depth_age" for term in spec.observations)
        self._sensors = SensorTerms(spec)
        self._action_scale = self._sensors.sign * [joint.action_scale for joint in spec.joints]
        self._command_bounds = np.array(spec.commands.bounds).T
        self._history = History(spec, spec.observations)
        self._seen: dict[str, Array] = {}
        self._seen_times: list[float] = []
        self.reset()

    def reset(self) -> None:
        self._history.reset()
        self._gait = Gait(self.spec.gait_clock) if self.spec.gait_clock else None
        self._action = np.zeros(len(self.spec.joints))
        self._memory = {state.name: np.zeros(state.shape, np.float32) for state in self.spec.recurrent}

    def snapshot(self) -> dict[str, Array]:
        """All that it carries from tick to tick."""
        return {
            "history": self._history.snapshot(),
            "last_action": self._action,
            "gait": np.array([self._gait.ticks if self._gait else 0]),
            "depth": self.depth.snapshot() if self.depth else np.zeros(0),
            **{f"recurrent {name}": values for name, values in self._memory.items()},
        }

    def restore(self, saved: Mapping[str, Array]) -> bool:
        """Takes a snapshot's arrays, flattened. False if it lacks depth frames that were then in use."""
        self._history.restore(saved["history"])
        self._action = saved["last_action"]
        if self._gait:
            self._gait.ticks = int(saved["gait"][0])
        for state in self.spec.recurrent:
            self._memory[state.name] = saved[f"recurrent {state.name}"].astype(np.float32).reshape(state.shape)
        return not self.depth or self.depth.restore(saved["depth"])

    def last_step(self) -> dict[str, Array]:
        return {"observation": self._history.observation(), "action": self._action}

    def keep_step_with(self, other: "PolicyRunner") -> None:
        """Call it before either observes. Two clocks that disagree would each lift another foot."""
        if self._gait and other._gait:
            self._gait.keep_step_with(other._gait)

    def clamp(self, command: Array) -> Array:
        """The nearest command that the policy was trained on."""
        return np.minimum(np.maximum(command, self._command_bounds[0]), self._command_bounds[1])

    def observe(self, state: RobotState, command: Array, velocity_body: Array) -> None:
        command = self.clamp(command)
        terms = self._sensors(state) | {
            "command": command,
            "last_action": self._action,
            "linear_velocity": velocity_body,
        }
        if self._reads_age and self.depth:
            terms["depth_age"] = np.array([self.depth.age_s(state.time_s)])
        self._history.push(terms | self._gait.advance(command) if self._gait else terms)

    def inputs(self) -> dict[str, Array]:
        """All of the network's but depth."""
        return {"observation": self._history.observation(), **self._memory}

    def anticipate(self, time_s: float) -> None:
        """Does now the depth work that a tick at that time would do."""
        if self.depth and self.depth.newest_s is not None:
            self._look(copy(self.depth), time_s)  # a copy, so that no hold begins

    def _look(self, depth: DepthHistory, now_s: float) -> None:
        if (times := depth.times(now_s)) != self._seen_times:
            self._seen, self._seen_times = self.bundle.policy.see(depth.stack(now_s)), times

    def act(self, now_s: float) -> JointTargets:
        if self.depth:
            self._look(self.depth, now_s)
        action, *memory = self.bundle.policy.finish(self.inputs() | self._seen)
        self._memory = dict(zip(self._memory, memory, strict=True))
        self._action = action[0].clip(*self.spec.action_clip) if self.spec.action_clip else action[0]
        position = self.rest.position.copy()
        position[self._sensors.motors] += self._action_scale * self._action
        return JointTargets(position, self.rest.kp, self.rest.kd)

    def follow(self, state: RobotState, applied: JointTargets) -> None:
        """Takes as its last action the one that would have given the torque that was applied."""
        rest, motors = self.rest, self._sensors.motors
        torque = applied.kp * (applied.position - state.joint_position) + (rest.kd - applied.kd) * state.joint_velocity
        position = state.joint_position + torque / np.maximum(rest.kp, 1.0)
        self._action = (position - rest.position)[motors] / self._action_scale
