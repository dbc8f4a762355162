"""Where a robot's camera and soles are, from its joints and its IMU."""

from dataclasses import dataclass

import mujoco
import numpy as np

from surefoot.geometry import Array, from_rpy, multiply, yaw_of
from surefoot.robots.description import Robot
from surefoot.robots.model import bare_model
from surefoot.robots.state import RobotState


@dataclass(frozen=True)
class Layout:
    """In the level frame at the base that faces where the base does."""

    camera_position: Array  # (3,)
    camera_rotation: Array  # (3, 3) with x forward and z up
    sole_position: Array  # (feet, 3)
    sole_rotation: Array  # (feet, 3, 3)
    center_of_mass: Array  # (3,)


class Kinematics:
    def __init__(self, robot: Robot) -> None:
        self._model = bare_model(robot)
        self._data = mujoco.MjData(self._model)
        self.mass_kg = float(self._model.body_mass.sum())
        self._sites = np.array([self._model.site(name).id for name in ("camera", *(foot.link for foot in robot.feet))])

    def __call__(self, state: RobotState) -> Layout:
        data, orientation = self._data, state.orientation[0]
        data.qpos[:3], data.qpos[7:] = 0, state.joint_position
        data.qpos[3:7] = multiply(from_rpy(0, 0, -yaw_of(orientation)), orientation)
        mujoco.mj_kinematics(self._model, data)
        mujoco.mj_comPos(self._model, data)
        positions, rotations = data.site_xpos[self._sites], data.site_xmat[self._sites].reshape(-1, 3, 3)
        return Layout(positions[0], rotations[0], positions[1:], rotations[1:], data.subtree_com[0].copy())

    def sway(self, state: RobotState) -> Array:
        """The centre of mass's velocity over the soles, in the frame of the last layout."""
        model, data = self._model, self._data
        center, sole = np.zeros((2, 3, model.nv))
        mujoco.mj_jacSubtreeCom(model, data, center, 0)
        for site in self._sites[1:]:
            mujoco.mj_jacSite(model, data, sole, None, site)
            center -= sole / (len(self._sites) - 1)
        return center[:, 3:] @ np.concatenate([state.angular_velocity[0], state.joint_velocity])
