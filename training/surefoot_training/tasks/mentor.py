"""A bundle as the teacher. It keeps its own joints, histories, clock and camera, whatever the learner's are."""

from collections.abc import Collection, Mapping

import numpy as np
import torch
from torch import Tensor

from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle
from surefoot.policy.spec import Camera, PolicySpec
from surefoot_training.config import DepthNoise
from surefoot_training.simulators.base import Simulator
from surefoot_training.tasks.camera import BatchCamera
from surefoot_training.tasks.commands import BatchGait, Commands
from surefoot_training.tasks.ground import Ground
from surefoot_training.tasks.observations import BatchHistory

_RENDER_EVERY = 3


def check_mentor(teacher: PolicySpec, learner: PolicySpec) -> None:
    driven = {joint.name: joint for joint in learner.joints}
    problem = ""
    if (teacher.robot, teacher.imu) != (learner.robot, learner.imu) or teacher.recurrent:
        problem = f"it must be for the {learner.robot}, read the {learner.imu} IMU, and have no recurrent state"
    for joint in teacher.joints:
        own = driven.get(joint.name)
        if not own or not np.allclose((own.kp, own.kd), (joint.kp, joint.kd), rtol=0.02):
            problem = problem or f"the policy must also drive {joint.name}, with the gains [{joint.kp:g}, {joint.kd:g}]"
    if problem:
        raise SurefootError(f"{teacher.name} cannot teach {learner.name}: {problem}")


class Mentor:
    def __init__(
        self,
        bundle: Bundle,
        learner: PolicySpec,
        shared: Camera | None,
        noise: DepthNoise,
        ground: Ground,
        simulator: Simulator,
        except_on: Collection[str],
    ) -> None:
        """It is given the images of the `shared` camera, and renders its own if that is not the one that it needs."""
        self._network, spec, device, envs = bundle.policy, bundle.spec, simulator.device, len(ground.tile)
        self._history = BatchHistory(spec, spec.observations, envs, device)
        self._gait, self._camera = BatchGait(spec.gait_clock, envs, device), None
        self._pupils = ground.kind.new_tensor([kind not in except_on for kind in ground.kinds]).bool()[ground.kind]
        self._sees = spec.camera is not None
        if spec.camera and spec.camera != shared:
            every = max(ticks for ticks in range(1, _RENDER_EVERY + 1) if spec.camera.stride % ticks == 0)
            self._camera = BatchCamera(spec.camera, noise, every, ground, simulator)
        names, theirs = [joint.name for joint in learner.joints], {j.name: j for j in (*spec.joints, *spec.held_joints)}
        self._joints = torch.tensor([names.index(joint.name) for joint in spec.joints], device=device)
        self._sign, self._scale = torch.tensor([(j.sign, j.action_scale) for j in spec.joints], device=device).T
        self._offset, self._own_scale = torch.tensor(
            [(theirs[joint.name].default - joint.default, joint.action_scale) for joint in learner.joints],
            device=device,
        ).T
        self._clip = spec.action_clip or (-np.inf, np.inf)
        self._bounds = torch.tensor(spec.commands.bounds, dtype=torch.float32, device=device).T

    def act(
        self, values: Mapping[str, Tensor], depth: Tensor | None, fresh: Tensor, commands: Commands, position: Tensor
    ) -> Tensor:
        """Advances one tick on the learner's inputs, and returns what it would do, as the learner's actions."""

        def own(offsets: Tensor) -> Tensor:
            return offsets[:, self._joints] * self._sign

        self._gait.reset(fresh)
        command = values["command"].clamp(*self._bounds)
        terms = {
            **values,
            **self._gait.advance(command),
            "command": command,
            "joint_position": own(values["joint_position"] - self._offset),
            "joint_velocity": own(values["joint_velocity"]),
            "last_action": own(values["last_action"] * self._own_scale - self._offset) / self._scale,
        }
        if self._camera:
            depth, terms["depth_age"] = self._camera.update(fresh, commands, position), self._camera.age_s[:, None]
        inputs = {"observation": self._history.push(terms, fresh)}
        if self._sees and depth is not None:
            inputs["depth"] = depth
        # A bundle's network takes one sample at a time.
        rows = zip(*(batch[self._pupils].float().cpu().numpy()[:, None] for batch in inputs.values()), strict=True)
        actions = np.array([self._network(dict(zip(inputs, row, strict=True)))[0] for row in rows]).clip(*self._clip)
        offsets = command.new_tensor(actions).view(-1, len(self._joints)) * self._sign * self._scale
        advice = torch.full_like(values["last_action"], torch.nan)
        advice[self._pupils] = self._offset.repeat(len(offsets), 1).index_add_(1, self._joints, offsets)
        return advice / self._own_scale
