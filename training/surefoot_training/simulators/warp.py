"""The simulator interface on MuJoCo Warp, for NVIDIA GPUs. Without one it still runs, slowly."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

import mujoco
import mujoco_warp
import numpy as np
import torch
import warp as wp
from torch import Tensor

from surefoot.policy.spec import PolicySpec
from surefoot.terrain.geometry import Terrain
from surefoot_training.cluster import accelerator
from surefoot_training.config import Body
from surefoot_training.simulators.base import BatchState, Dynamics, View
from surefoot_training.simulators.body import STATE_FIELDS, VIEW_FIELDS, BodyArrays
from surefoot_training.simulators.models import TileModels

# What differs from one tile's model to the next.
_MODEL_FIELDS = (
    *("geom_size", "geom_aabb", "geom_rbound", "geom_pos", "geom_quat", "geom_friction", "geom_dataid"),
    *("body_mass", "body_subtreemass", "body_ipos", "body_iquat", "body_inertia", "body_invweight0"),
    *("dof_invweight0", "actuator_gainprm", "actuator_biasprm"),
)
_ITERATIONS = 15  # of the solver. On a GPU they are cheap, so the coarse bodies get as many as the full one
_CONTACTS, _FIELD_CONTACTS = 48, 16  # room for each robot, on average
_CONSTRAINTS = 192  # room for any one
_OVERFLOW = mujoco_warp.OverflowType
_BROKEN = int(_OVERFLOW.BADQACC | _OVERFLOW.BROADPHASE | _OVERFLOW.NARROWPHASE | _OVERFLOW.CCD)


class WarpSimulator:
    """One model with a row of parameters for each robot. A reset writes its new tile's into that row."""

    device: ClassVar = accelerator()

    def __init__(
        self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], envs: int, kind: Body
    ) -> None:
        self._tiles = TileModels(spec, terrains, dynamics, kind)
        self._body = BodyArrays(spec, self._tiles.models[0], self.device)
        host = self._host_model(terrains[0])
        with wp.ScopedDevice(str(self.device)):
            model = mujoco_warp.put_model(host, batch_sizes=dict.fromkeys(_MODEL_FIELDS, envs))
            model.opt.warn_overflow = 0
            data = mujoco_warp.make_data(host, envs, _CONTACTS, _FIELD_CONTACTS, _CONSTRAINTS)
            self._step = self._graph(partial(mujoco_warp.step, model, data))
            self._kinematics = self._graph(partial(mujoco_warp.kinematics, model, data))
        names = (*STATE_FIELDS, *VIEW_FIELDS, "ctrl", "qacc_warmstart", "overflow")
        self._data = {name: wp.to_torch(getattr(data, name)) for name in names}
        self._rows = {name: wp.to_torch(getattr(model, name)) for name in _MODEL_FIELDS}
        self._tables = self._tile_tables()
        self._targets = torch.zeros_like(self._data["ctrl"])

    def _host_model(self, terrain: Terrain) -> mujoco.MjModel:
        """Holds every tile's height field, after one that it does not use."""
        spec = self._tiles.layout(terrain)
        spec.option.iterations = _ITERATIONS
        for index, tile in enumerate(self._tiles.models):
            (rows,), (columns,) = tile.hfield_nrow, tile.hfield_ncol
            spec.add_hfield(
                name=f"tile{index}", nrow=rows, ncol=columns, size=tile.hfield_size[0], userdata=tile.hfield_data
            )
        return spec.compile()

    def _tile_tables(self) -> dict[str, Tensor]:
        models = self._tiles.models
        arrays = {name: np.stack([getattr(model, name) for model in models]) for name in _MODEL_FIELDS}
        arrays["geom_dataid"][:, models[0].geom_type == mujoco.mjtGeom.mjGEOM_HFIELD] = 1 + np.c_[: len(models)]
        return {
            name: torch.as_tensor(arrays[name]).to(rows).reshape(len(models), *rows.shape[1:])
            for name, rows in self._rows.items()
        }

    def _graph(self, work: Callable[[], None]) -> Callable[[], None]:
        """Hundreds of small kernels become one launch. The closure keeps their arrays alive."""
        graph = None
        if self.device.type == "cuda":
            work()  # compiles
            with wp.ScopedCapture() as capture:
                work()
            graph = capture.graph
            wp.synchronize()

        def launch() -> None:
            if graph:
                wp.capture_launch(graph, wp.stream_from_torch(self.device))
            else:
                with wp.ScopedDevice("cpu"):
                    work()

        return launch

    def reset(self, ids: Tensor, tile: Tensor, position: Tensor, yaw: Tensor, joint_position: Tensor) -> None:
        data, tables = self._data, self._tables
        for name, rows in self._rows.items():
            rows[ids] = tables[name][tile]
        # Warp places static shapes only once. The robot's are placed again below.
        data["geom_xpos"][ids] = tables["geom_pos"][tile]
        data["geom_xquat"][ids] = tables["geom_quat"][tile]
        self._targets[ids] = joints = self._body.all_joints(joint_position)
        data["qpos"][ids] = self._body.pose(position, yaw, joints)
        for name in ("qvel", "qacc_warmstart", "actuator_force", "sensordata", "overflow"):
            data[name].index_fill_(0, ids, 0)
        self._kinematics()

    def step(self, targets: Tensor, delay_s: Tensor) -> None:
        previous, self._targets = self._targets, self._body.all_joints(targets)
        for control in self._body.controls(previous, self._targets, delay_s).unbind(1):
            self._data["ctrl"].copy_(control)
            self._step()
        self._kinematics()

    def push(self, velocity_world: Tensor) -> None:
        self._data["qvel"][:, :2] += velocity_world

    def state(self) -> BatchState:
        return self._body.state(self._data, self._data["overflow"] & _BROKEN != 0)

    def view(self, ids: Tensor) -> View:
        return self._body.view(self._data, ids)
