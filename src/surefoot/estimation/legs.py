"""The base's velocity from leg kinematics. It needs no foot force sensors, which the G1 lacks."""

import mujoco
import numpy as np

from surefoot.geometry import Array, rotation
from surefoot.robots import Robot
from surefoot.robots.model import bare_model
from surefoot.robots.state import RobotState

_NOISE_M_S = 0.08
_DOUBT = 1.0  # how much of its disagreement with the prediction counts as a measurement's error
_HEIGHT_COST = 1.0  # m/s of disagreement that a foot is forgiven for each metre that it is lower


class LegKinematics:
    """Takes one point of a sole to be at rest.

    The lowest foot will not do on stairs, where the swinging foot is often the lower one. So the point
    is the one whose rest agrees best with the filter's prediction, and height only breaks ties.
    """

    def __init__(self, robot: Robot) -> None:
        self._model = bare_model(robot)
        self._data = mujoco.MjData(self._model)
        self._feet = np.array([self._model.body(foot.link).id for foot in robot.feet])
        self._points = np.array([foot.points(3, 1) * [1, 0, 1] for foot in robot.feet])

    def measure(self, state: RobotState, predicted: Array) -> tuple[Array, Array]:
        """The velocity in the base's frame, and its variance."""
        model, data = self._model, self._data
        data.qpos[:7] = 0, 0, 0, 1, 0, 0, 0
        data.qpos[7:], data.qvel[3:6], data.qvel[6:] = (
            state.joint_position,
            state.angular_velocity[0],
            state.joint_velocity,
        )
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_comVel(model, data)
        points = data.xpos[self._feet, None] + self._points @ data.xmat[self._feet].reshape(-1, 3, 3).transpose(0, 2, 1)
        spin, drift = data.cvel[self._feet, None, :3], data.cvel[self._feet, None, 3:]
        arm = points - data.subtree_com[0]
        swing = spin[..., [1, 2, 0]] * arm[..., [2, 0, 1]] - spin[..., [2, 0, 1]] * arm[..., [1, 2, 0]]
        candidates = -(drift + swing).reshape(-1, 3)
        disagreement = np.sqrt(np.square(candidates - predicted).sum(axis=1))
        best = np.argmin(disagreement + _HEIGHT_COST * points.reshape(-1, 3) @ rotation(state.orientation[0])[2])
        return candidates[best], np.full(3, _NOISE_M_S**2 + (_DOUBT * disagreement[best]) ** 2)
