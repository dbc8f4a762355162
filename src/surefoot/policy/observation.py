"""Builds a network's input from the terms that its bundle declares."""

import math
from collections.abc import Mapping

import numpy as np

from surefoot.geometry import Array, rotation
from surefoot.policy.spec import GaitClock, PolicySpec, Term
from surefoot.robots.state import TICK_S, RobotState

MOVING_COMMAND = 0.01


class SensorTerms:
    """The terms that come from the robot's state, in the policy's joint order and signs."""

    def __init__(self, spec: PolicySpec) -> None:
        self.imu = spec.description.imu_index(spec.imu)
        self.motors = spec.description.joint_indices(joint.name for joint in spec.joints)
        self.sign = np.array([float(joint.sign) for joint in spec.joints])
        self.default = np.array([joint.default for joint in spec.joints])

    def __call__(self, state: RobotState) -> dict[str, Array]:
        return {
            "angular_velocity": state.angular_velocity[self.imu],
            "projected_gravity": -rotation(state.orientation[self.imu])[2],
            "acceleration": state.acceleration[self.imu],
            "joint_position": (state.joint_position[self.motors] - self.default) * self.sign,
            "joint_velocity": state.joint_velocity[self.motors] * self.sign,
        }


class Gait:
    """The gait clock's terms. A stopped clock starts again from phase zero."""

    def __init__(self, clock: GaitClock) -> None:
        self._clock = clock
        self._offsets = np.array(clock.offsets)
        self.ticks = 0

    def keep_step_with(self, other: "Gait") -> None:
        """Takes the other's place in its stride, whatever their periods are."""
        if other.ticks:
            self.ticks = round(other.ticks * self._clock.period_s / other._clock.period_s)

    def advance(self, command: Array) -> dict[str, Array]:
        clock = self._clock
        mid_step = clock.stops == "after_step" and self.ticks % clock.step_ticks != 0
        if clock.stops == "never" or mid_step or max(map(abs, command.tolist())) > MOVING_COMMAND:
            angle = math.tau * (self.ticks * TICK_S / clock.period_s + self._offsets)
            self.ticks += 1
            return {"gait_sin": np.sin(angle), "gait_cos": np.cos(angle)}
        self.ticks = 0
        sin, cos = (np.full(len(self._offsets), value) for value in clock.standing)
        return {"gait_sin": sin, "gait_cos": cos}


class Layout:
    """Where each input comes from, as index arrays. The trainer uses the same ones.

    A frame is one tick's values of all terms. The history is (depth, width), oldest first.
    """

    def __init__(self, spec: PolicySpec, terms: tuple[Term, ...]) -> None:
        self.sources = {term.term: spec.source_width(term) for term in terms}
        starts = dict(zip(self.sources, np.cumsum([0, *self.sources.values()]).tolist(), strict=False))
        widths = [spec.width(term) for term in terms]
        self.width = sum(widths)
        self.depth = max(term.ages[0] for term in terms) + 1
        self.pick = np.concatenate(
            [starts[term.term] + np.array(term.select or range(self.sources[term.term])) for term in terms]
        )
        self.low, self.high = np.repeat([term.clip or (-np.inf, np.inf) for term in terms], widths, axis=0).T
        self.scale = np.concatenate([np.broadcast_to(term.scale, spec.width(term)) for term in terms])
        self.columns = np.split(np.arange(self.width), np.cumsum(widths)[:-1])
        self.gather = np.concatenate(
            [
                (self.depth - 1 - age) * self.width + columns
                for term, columns in zip(terms, self.columns, strict=True)
                for age in term.ages
            ]
        )


class History:
    """Stacks terms over time. The first frame after a reset fills it."""

    def __init__(self, spec: PolicySpec, terms: tuple[Term, ...]) -> None:
        self._layout, self._clips = Layout(spec, terms), any(term.clip for term in terms)
        self._frames = np.zeros((self._layout.depth, self._layout.width), np.float32)
        self._empty = True

    def reset(self) -> None:
        self._empty = True

    def snapshot(self) -> Array:
        return self._frames[: 0 if self._empty else None]

    def restore(self, values: Array) -> None:
        self._empty = not len(values)
        self._frames.ravel()[: len(values)] = values

    def push(self, values: Mapping[str, Array]) -> None:
        layout = self._layout
        frame = np.concatenate([values[name] for name in layout.sources])[layout.pick]
        if self._clips:
            frame = np.minimum(np.maximum(frame, layout.low), layout.high)
        self._frames[:-1] = self._frames[1:]
        self._frames[0 if self._empty else -1 :] = frame * layout.scale
        self._empty = False

    def observation(self) -> Array:
        """(1, size)."""
        return self._frames.take(self._layout.gather)[None]
