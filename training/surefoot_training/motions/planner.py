"""Turns a gait into joint angles, by inverse kinematics."""

from functools import cache

import mujoco
import numpy as np

from surefoot.geometry import Array
from surefoot.robots import Robot, get_robot
from surefoot.robots.model import build_spec
from surefoot.robots.state import TICK_S
from surefoot_training.motions.clip import Clip
from surefoot_training.motions.gaits import Gait, gaits_of

STRIDES = 2


class Planner:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._model = robot, build_spec(robot).compile()
        self._data = mujoco.MjData(self._model)
        self._sites = [self._model.site(foot.link).id for foot in robot.feet]
        self._legs = np.flatnonzero(robot.joints_in("leg"))
        self._limits = [robot.joint_values(name)[self._legs] for name in ("lower_rad", "upper_rad")]
        # A straight knee is singular, and would stay so.
        self._limits[0][["knee" in robot.joint_names[joint] for joint in self._legs]] = 0.25
        self._weight = np.array([1.0, 0.04 * robot.is_biped])[:, None]  # a round foot may point anywhere
        self._data.qpos[:] = 0, 0, 0, 1, 0, 0, 0, *robot.joint_values("default_rad")
        mujoco.mj_kinematics(self._model, self._data)
        self._stance = self._data.site_xpos[self._sites]

    def plan(self, gait: Gait) -> Clip:
        times = np.arange(0, STRIDES * gait.period_s, TICK_S)
        position, rotation, joints, feet = gait.plan(times, self._robot, self._stance)
        soles = np.stack([np.hstack([place, turn.as_quat(scalar_first=True)]) for place, turn in feet], 1)
        self._data.qpos[7:] = joints[0]
        for frame, base in enumerate(np.hstack([position, rotation.as_quat(scalar_first=True)])):
            self._data.qpos[:7] = base
            joints[frame, self._legs] = self._reach(soles[frame])
        return Clip(position, rotation, joints)

    def _reach(self, soles: Array) -> Array:
        """Damped least squares from the last frame's angles. Where an ankle runs out of range, the heel lifts."""
        model, data, angles, weight = self._model, self._data, self._data.qpos[7:], self._weight
        jacobian, error, turn = np.zeros((len(soles), 2, 3, model.nv)), np.zeros((len(soles), 2, 3)), np.zeros(4)
        for _ in range(20):
            mujoco.mj_kinematics(model, data)
            mujoco.mj_comPos(model, data)
            for foot, (site, sole) in enumerate(zip(self._sites, soles, strict=True)):
                mujoco.mj_jacSite(model, data, *jacobian[foot], site)
                mujoco.mju_mat2Quat(turn, data.site_xmat[site])
                mujoco.mju_subQuat(error[foot, 1], sole[3:], turn)
                error[foot] = sole[:3] - data.site_xpos[site], data.site_xmat[site].reshape(3, 3) @ error[foot, 1]
            rows = (jacobian * weight[..., None]).reshape(-1, model.nv)[:, 6 + self._legs]
            wanted = (error * weight).ravel()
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
    return tuple(map(Planner(get_robot(robot)).plan, gaits_of(get_robot(robot))[gait]))
