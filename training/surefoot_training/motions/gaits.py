"""Steady gaits, as the paths of the base and the feet."""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.geometry import GRAVITY, Array
from surefoot.robots import Robot

_HALF_TRACK_M = 0.105
_PENDULUM_M = 0.7
_LEG_M = 0.758  # from the base to the sole, with the knee a little bent
_CLEARANCE_M = 0.07


class Plan(NamedTuple):
    position: Array  # of the base
    rotation: Rotation
    joints: Array  # with the legs at their defaults
    feet: list[tuple[Array, Rotation]]


@dataclass(frozen=True)
class Gait:
    speed_m_s: float
    period_s: float  # of a stride, which is two steps
    duty: float = 0.6  # the share of a stride that a foot is down; under a half is a run
    turn_rad_s: float = 0.0
    rise_m: float = 0.0  # of each step
    lift_m: float = _CLEARANCE_M

    def path(self, times: Array) -> tuple[Array, Array]:
        """The point between the feet, and its heading."""
        yaw = self.turn_rad_s * times
        chord = self.speed_m_s * times * np.sinc(yaw / math.tau)
        height = 2 * self.rise_m * times / self.period_s
        return np.stack([chord * np.cos(yaw / 2), chord * np.sin(yaw / 2), height], -1), yaw

    def step(self, times: Array, offset_m: tuple[float, float], is_second: bool) -> tuple[Array, Array, Array]:
        """A foot's place, heading, and share of its swing. It is in mid-stance at time zero, or half a stride later."""
        stride, phase = np.divmod(times / self.period_s + self.duty / 2 - is_second / 2, 1)
        swing = ((phase - self.duty) / (1 - self.duty)).clip(0, 1)
        ahead = _ease(swing)
        place, yaw = self.path((stride + is_second / 2 + ahead) * self.period_s)
        place += Rotation.from_euler("Z", yaw[:, None]).apply([*offset_m, 0])
        # Going up, the foot rises before it passes an edge; going down, it drops after.
        climbed = _ease(swing / 0.75) if self.rise_m > 0 else _ease((swing - 0.3) / 0.7)
        place[:, 2] += 2 * self.rise_m * (climbed - ahead) + self.lift_m * np.sin(math.pi * swing) ** 2
        return place, yaw, swing

    def plan(self, times: Array, robot: Robot, stance: Array) -> Plan:
        """`stance` is where the feet are from the base, at the default angles."""
        raise NotImplementedError


class Walk(Gait):
    """A humanoid's walk or run."""

    def plan(self, times: Array, robot: Robot, stance: Array) -> Plan:
        position, rotation = self.base(times)
        if not self.lift_m:  # it stands
            position[:, 1] = 0
        return Plan(position, rotation, self.arms(times, robot), [self.foot(times, side) for side in (1, -1)])

    def foot(self, times: Array, side: int) -> tuple[Array, Rotation]:
        """The sole's centre. The left (+1) is first."""
        place, yaw, swing = self.step(times, (0, side * _HALF_TRACK_M), side < 0)
        # Toes down as it leaves, and up before it lands.
        pitch = min(0.5, 0.3 * self.speed_m_s) * np.sin(math.tau * swing) * np.sin(math.pi * swing) ** 2
        return place, Rotation.from_euler("ZY", np.stack([yaw, pitch], -1))

    def base(self, times: Array) -> tuple[Array, Rotation]:
        """As high as the legs allow."""
        place, yaw = self.path(times)
        angle, rate = math.tau * times / self.period_s, math.tau / self.period_s
        # The first harmonic of a linear inverted pendulum whose support changes sides.
        sway = 4 / math.pi * _HALF_TRACK_M / (1 + rate**2 * _PENDULUM_M / GRAVITY) * np.cos(angle)
        place[:, :2] += sway[:, None] * np.stack([-np.sin(yaw), np.cos(yaw)], -1)
        # A walker vaults over its foot. A runner sinks onto it, and is in free fall at the top.
        place[:, 2] += (0.015 * self.speed_m_s if self.duty >= 0.5 else -GRAVITY / (2 * rate) ** 2) * np.cos(2 * angle)
        feet = np.stack([self.foot(times, side)[0] for side in (1, -1)]) - place
        leg_m = _LEG_M - 0.025 * (self.duty < 0.5)  # a knee that is nearly straight would have to turn too fast
        place[:, 2] += (feet[..., 2] + np.sqrt(leg_m**2 - np.square(feet[..., :2]).sum(axis=-1))).min()
        twist = 0.05 * min(self.speed_m_s, 1.5) * np.sin(angle)
        lean = np.full_like(yaw, 0.03 * self.speed_m_s + 0.4 * max(self.rise_m, 0))
        return place, Rotation.from_euler("ZY", np.stack([yaw - twist, lean], -1))

    def arms(self, times: Array, robot: Robot) -> Array:
        """Every joint's angle, with the legs at their defaults. Each arm swings against the leg on its side."""
        swing = min(self.speed_m_s, 1.5) * np.sin(math.tau * times / self.period_s)
        joints = np.tile(robot.joint_values("default_rad"), (len(times), 1))
        for side, sign in (("left", -1), ("right", 1)):
            shoulder, elbow = robot.joint_indices(f"{side}_{name}_joint" for name in ("shoulder_pitch", "elbow"))
            joints[:, shoulder] += 0.35 * sign * swing
            joints[:, elbow] += 0.12 * sign * swing - 0.6 * (self.duty < 0.5)
        joints[:, robot.joint_names.index("waist_yaw_joint")] = 0.08 * swing
        return joints


class Trot(Gait):
    """Diagonal feet move together, under a level base."""

    def plan(self, times: Array, robot: Robot, stance: Array) -> Plan:
        position, yaw = self.path(times)
        position[:, 2] -= stance[:, 2].mean()
        rotation = Rotation.from_euler("Z", yaw[:, None])
        feet = [(self.step(times, (x, y), x * y < 0)[0], rotation) for x, y, _ in stance]
        return Plan(position, rotation, np.tile(robot.joint_values("default_rad"), (len(times), 1)), feet)


def _ease(share: Array) -> Array:
    share = share.clip(0, 1)
    return share * share * (3 - 2 * share)


_TURNS = (0.0, 0.4, 1.0)  # to the left only, as the motion prior mirrors them
_WALKS: dict[str, list[Gait]] = {
    "stand": [Walk(0.0, 0.8, lift_m=0.0)],
    "walk": [
        Walk(speed, period - 0.15 * speed, turn_rad_s=turn)
        for speed, period, turn in product((0.0, 0.25, 0.45, 0.65, 0.85, 1.0), (0.85, 0.95), _TURNS)
        if speed or turn
    ],
    "stairs": [
        Walk(2 * tread / period, period, rise_m=direction * rise, lift_m=0.09)
        for direction, rise, tread, period in product((1, -1), (0.08, 0.13, 0.18, 0.23), (0.26, 0.32), (0.8, 1.0))
    ],
    "run": [
        Walk(speed, period, min(0.42, 0.62 / speed / period), turn, lift_m=0.04 + 0.02 * speed)
        for speed, period, turn in product((1.6, 2.0, 2.35, 2.7, 3.05), (0.6, 0.66), _TURNS[:2])
    ],
}
_TROTS: dict[str, list[Gait]] = {
    "stand": [Trot(0.0, 0.5, lift_m=0.0)],
    "trot": [
        Trot(speed, period, 0.55, turn, lift_m=lift)
        for speed, period, turn, lift in product((0.0, 0.25, 0.4, 0.55), (0.46, 0.56), _TURNS, (0.07, 0.1))
        if speed or turn
    ],
}


def gaits_of(robot: Robot) -> dict[str, list[Gait]]:
    return _WALKS if robot.is_biped else _TROTS
