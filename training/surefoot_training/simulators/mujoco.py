"""The simulator interface on mujoco.batch, on the CPU."""

from collections.abc import Sequence
from typing import ClassVar

import mujoco
import torch
from mujoco.batch import Batch
from torch import Tensor

from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import TICK_S
from surefoot.terrain.geometry import Terrain
from surefoot_training.config import Body
from surefoot_training.simulators.base import BatchState, Dynamics, View
from surefoot_training.simulators.body import STATE_FIELDS, VIEW_FIELDS, BodyArrays
from surefoot_training.simulators.models import TileModels


class MujocoSimulator:
    """Each tile is a small model of its own, so a robot's step costs the same however many there are."""

    device: ClassVar = torch.device("cpu")

    def __init__(
        self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], envs: int, kind: Body
    ) -> None:
        self._tiles = TileModels(spec, terrains, dynamics, kind)
        self._body = BodyArrays(spec, self._tiles.models[0], self.device)
        model = self._tiles.models[0]
        self._assigned = [model] * envs
        self._batch = Batch(model, envs, torch.get_num_threads())
        self._data = self._bind((*STATE_FIELDS, "time"))
        self._targets = torch.zeros(envs, model.nu)
        self._diverged = torch.zeros(envs, dtype=torch.bool)

    def _bind(self, fields: Sequence[str]) -> dict[str, Tensor]:
        return {name: torch.from_dlpack(self._batch.bind(name)) for name in fields}

    def reset(self, ids: Tensor, tile: Tensor, position: Tensor, yaw: Tensor, joint_position: Tensor) -> None:
        for env, index in zip(ids.tolist(), tile.tolist(), strict=True):
            self._assigned[env] = self._tiles.models[index]
        self._batch.set_models(self._assigned)
        self._batch.reset(ids.numpy(), stage=mujoco.mjtStage.mjSTAGE_NONE)
        self._targets[ids] = joints = self._body.all_joints(joint_position)
        self._data["qpos"][ids] = self._body.pose(position, yaw, joints).double()
        self._diverged[ids] = False
        self._batch.forward(ids.numpy())

    def step(self, targets: Tensor, delay_s: Tensor) -> None:
        previous, self._targets = self._targets, self._body.all_joints(targets)
        before = self._data["time"].clone()
        controls = self._body.controls(previous, self._targets, delay_s)
        self._batch.rollout(self._body.substeps, controls.numpy(), record=())
        # MuJoCo restarts a simulation that diverges, which shows in its clock.
        self._diverged = (self._data["time"] - before - TICK_S).abs().ravel() > 1e-6

    def push(self, velocity_world: Tensor) -> None:
        self._data["qvel"][:, :2] += velocity_world

    def state(self) -> BatchState:
        return self._body.state(self._data, self._diverged)

    def view(self, ids: Tensor) -> View:
        if "geom_xpos" not in self._data:
            # Bound late: copying every shape's pose slows a task that has no camera.
            self._data |= self._bind(VIEW_FIELDS)
            self._batch.forward()
        return self._body.view(self._data, ids)
