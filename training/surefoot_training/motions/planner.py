"""Plans a humanoid's steady gaits: footsteps and the base's path first, then the joints by inverse kinematics."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import product

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.geometry import GRAVITY, Array
from surefoot.robots import Robot, get_robot
from surefoot.robots.model import build_spec
from surefoot.robots.state import TICK_S
from surefoot_training.motions.clip import Clip

STRIDES = 2
_HALF_TRACK_M = 0.105
_PENDULUM_M = 0.7
_LEG_M = 0.758  # from the base to the sole, with the knee a little bent
_CLEARANCE_M = 0.07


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

    def foot(self, times: Array, side: int) -> tuple[Array, Rotation]:
        """The sole's centre. The left (+1) is in mid-stance at time zero, and the right half a stride later."""
        stride, phase = np.divmod(times / self.period_s + self.duty / 2 - (side < 0) / 2, 1)
        swing = ((phase - self.duty) / (1 - self.duty)).clip(0, 1)
        ahead = _ease(swing)
        place, yaw = self.path((stride + (side < 0) / 2 + ahead) * self.period_s)
        place[:, :2] += side * _HALF_TRACK_M * np.stack([-np.sin(yaw), np.cos(yaw)], -1)
        # Going up, the foot rises before it passes an edge; going down, it drops after.
        climbed = _ease(swing / 0.75) if self.rise_m > 0 else _ease((swing - 0.3) / 0.7)
        place[:, 2] += 2 * self.rise_m * (climbed - ahead) + self.lift_m * np.sin(math.pi * swing) ** 2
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


def _ease(share: Array) -> Array:
    share = share.clip(0, 1)
    return share * share * (3 - 2 * share)


_TURNS = (0.0, 0.4, 1.0)  # to the left only, as the motion prior mirrors them
GAITS = {
    "stand": [Gait(0.0, 0.8, lift_m=0.0)],
    "walk": [
        Gait(speed, period - 0.15 * speed, turn_rad_s=turn)
        for speed, period, turn in product((0.0, 0.25, 0.45, 0.65, 0.85, 1.0), (0.85, 0.95), _TURNS)
        if speed or turn
    ],
    "stairs": [
        Gait(2 * tread / period, period, rise_m=direction * rise, lift_m=0.09)
        for direction, rise, tread, period in product((1, -1), (0.08, 0.13, 0.18, 0.23), (0.26, 0.32), (0.8, 1.0))
    ],
    "run": [
        Gait(speed, period, min(0.42, 0.62 / speed / period), turn, lift_m=0.04 + 0.02 * speed)
        for speed, period, turn in product((1.6, 2.0, 2.35, 2.7, 3.05), (0.6, 0.66), _TURNS[:2])
    ],
}


class Planner:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._model = robot, build_spec(robot).compile()
        self._data = mujoco.MjData(self._model)
        self._sites = [self._model.site(foot.link).id for foot in robot.feet]
        self._legs = np.flatnonzero(robot.joints_in("leg"))
        self._limits = [robot.joint_values(name)[self._legs] for name in ("lower_rad", "upper_rad")]
        # A straight knee is singular, and would stay so.
        self._limits[0][["knee" in robot.joint_names[joint] for joint in self._legs]] = 0.25

    def plan(self, gait: Gait) -> Clip:
        times = np.arange(0, STRIDES * gait.period_s, TICK_S)
        (position, rotation), joints = gait.base(times), gait.arms(times, self._robot)
        if not gait.lift_m:  # it stands
            position[:, 1] = 0
        feet = [gait.foot(times, side) for side in (1, -1)]
        soles = np.stack([np.hstack([place, turn.as_quat(scalar_first=True)]) for place, turn in feet], 1)
        self._data.qpos[7:] = joints[0]
        for frame, base in enumerate(np.hstack([position, rotation.as_quat(scalar_first=True)])):
            self._data.qpos[:7] = base
            joints[frame, self._legs] = self._reach(soles[frame])
        return Clip(position, rotation, joints)

    def _reach(self, soles: Array) -> Array:
        """Damped least squares from the last frame's angles. Where an ankle runs out of range, the heel lifts."""
        model, data, angles = self._model, self._data, self._data.qpos[7:]
        jacobian, error, turn = np.zeros((2, 2, 3, model.nv)), np.zeros((2, 2, 3)), np.zeros(4)
        weight = np.array([1.0, 0.04])[:, None]
        for _ in range(20):
            mujoco.mj_kinematics(model, data)
            mujoco.mj_comPos(model, data)
            for foot, (site, sole) in enumerate(zip(self._sites, soles, strict=True)):
                mujoco.mj_jacSite(model, data, *jacobian[foot], site)
                mujoco.mju_mat2Quat(turn, data.site_xmat[site])
                mujoco.mju_subQuat(error[foot, 1], sole[3:], turn)
                error[foot] = sole[:3] - data.site_xpos[site], data.site_xmat[site].reshape(3, 3) @ error[foot, 1]
            rows, wanted = (jacobian * weight[..., None]).reshape(12, -1)[:, 6 + self._legs], (error * weight).ravel()
            pull, legs = rows.T @ wanted, angles[self._legs]
            rows[:, ((legs <= self._limits[0]) & (pull < 0)) | ((legs >= self._limits[1]) & (pull > 0))] = 0
            step = np.linalg.solve(rows.T @ rows + 3e-5 * np.eye(len(legs)), rows.T @ wanted)
            angles[self._legs] = (legs + step.clip(-0.3, 0.3)).clip(*self._limits)
            if np.abs(step).max() < 1e-3:
                break
        return angles[self._legs]


@cache
def planned(robot: str, gait: str) -> tuple[Clip, ...]:
    """Kept, as the recipe's check and every stage ask for them."""
    return tuple(map(Planner(get_robot(robot)).plan, GAITS[gait]))
