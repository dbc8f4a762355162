"""The simulator interface on mujoco.batch, on the CPU."""

from collections.abc import Sequence

import mujoco
import numpy as np
import torch
from mujoco.batch import Batch
from torch import Tensor

from surefoot.geometry import Array
from surefoot.policy.spec import PolicySpec
from surefoot.robots.model import build_spec, set_gains
from surefoot.robots.state import TICK_S
from surefoot.terrain.geometry import Box, HeightField, Terrain
from surefoot_training.config import Body
from surefoot_training.simulators.base import BatchState, Dynamics, View

_CHEAP_STEP_S = 0.01
_AWAY = -50.0


def _tensor(array: Array) -> Tensor:
    return torch.from_numpy(array.astype(np.float32))


def _rotations(quaternion: Tensor) -> Tensor:
    w, x, y, z = quaternion.unbind(-1)
    rows = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    return 2 * torch.stack([value for row in rows for value in row], -1).unflatten(-1, (3, 3))


class MujocoSimulator:
    """Each tile is a small model of its own, so a robot's step costs the same however many there are."""

    device = torch.device("cpu")

    def __init__(
        self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], envs: int, kind: Body
    ) -> None:
        self._spec, self._robot = spec, spec.description
        body = self._body(kind)
        boxes = max(len(terrain.boxes) for terrain in terrains)
        self._models = [self._compile(body, *pair, boxes) for pair in zip(terrains, dynamics, strict=True)]
        model = self._models[0]
        self._assigned = [model] * envs
        self._batch = Batch(model, envs, torch.get_num_threads())
        self._substeps = round(TICK_S / model.opt.timestep)
        self._substep_ends = (np.arange(self._substeps) + 0.5) * model.opt.timestep

        names = [model.actuator(index).name for index in range(model.nu)]
        defaults = {joint.name: joint.default for joint in (*spec.joints, *spec.held_joints)}
        self._default = np.array([defaults[name] for name in names])
        self._driven = np.array([names.index(joint.name) for joint in spec.joints])
        self._targets = np.tile(self._default, (envs, 1))
        self._feet = [model.site(foot.link).id for foot in self._robot.feet]
        self._camera = model.site("camera").id
        self._limbs = [geom for geom in range(model.ngeom) if model.geom(geom).name.startswith("limb")]
        self._limb_radius, self._limb_half_length = _tensor(model.geom_size[self._limbs, :2]).unbind(1)
        bind = self._batch.bind
        self._qpos, self._qvel, self._time = bind("qpos"), bind("qvel"), bind("time")
        self._site_position, self._site_rotation = bind("site_xpos"), bind("site_xmat")
        self._torque, self._sensors = bind("actuator_force"), bind("sensordata")
        self._diverged = np.zeros(envs, bool)

    def _body(self, kind: Body) -> mujoco.MjSpec:
        robot = self._robot
        held = [joint.name for joint in self._spec.held_joints]
        welded = {"driven": held, "waist": [name for name in held if "waist" not in name], "full": []}
        body = build_spec(robot, welded[kind])
        if kind != "full":
            body.option.timestep = _CHEAP_STEP_S
            body.option.iterations = 4
        for index, geom in enumerate(body.geoms):
            # The thin rods of the soles lie under the foot's own capsule.
            if geom.parent.name != robot.camera.link and geom.size[0] > 0.015:
                geom.name = f"limb{index}"
        contact, link = mujoco.mjtSensor.mjSENS_CONTACT, mujoco.mjtObj.mjOBJ_BODY
        found_and_force, net_force = 0b11, 3
        for foot in robot.feet:
            body.add_sensor(type=contact, objtype=link, objname=foot.link, intprm=[found_and_force, net_force, 1])
        body.add_sensor(type=contact, intprm=[1, 0, 1])
        return body

    def _compile(self, body: mujoco.MjSpec, terrain: Terrain, dynamics: Dynamics, boxes: int) -> mujoco.MjModel:
        # The models of a batch must hold the same numbers of everything, so spare shapes are parked.
        spare = (Box((0, 0, _AWAY), (0.01, 0.01, 0.01)),) * (boxes - len(terrain.boxes))
        field = terrain.field or HeightField((_AWAY, _AWAY), 0.01, np.full((2, 2), _AWAY))
        spec = body.copy()
        trunk = spec.body(self._robot.camera.link)
        trunk.mass += dynamics.payload_kg
        trunk.ipos += dynamics.center_of_mass_shift_m
        Terrain((*terrain.boxes, *spare), field).add_to(spec)
        model = spec.compile()
        model.geom_friction[:, 0] = dynamics.friction
        joints = {joint.name: joint for joint in (*self._spec.joints, *self._spec.held_joints)}
        names = [model.actuator(index).name for index in range(model.nu)]
        motors = self._robot.joint_indices(names)
        kp = np.array([joints[name].kp for name in names]) * np.take(dynamics.kp_factor, motors)
        kd = np.array([joints[name].kd for name in names]) * np.take(dynamics.kd_factor, motors)
        set_gains(model.actuator_gainprm, model.actuator_biasprm, kp, kd)
        return model

    def reset(self, ids: Tensor, tile: Tensor, position: Tensor, yaw: Tensor, joint_position: Tensor) -> None:
        rows = ids.numpy()
        for env, index in zip(ids.tolist(), tile.tolist(), strict=True):
            self._assigned[env] = self._models[index]
        self._batch.set_models(self._assigned)
        self._batch.reset(rows, stage=mujoco.mjtStage.mjSTAGE_NONE)
        joints = np.tile(self._default, (len(rows), 1))
        joints[:, self._driven] = joint_position.numpy()
        half, zero = yaw.numpy() / 2, np.zeros(len(rows))
        self._qpos[rows] = np.column_stack([position.numpy(), np.cos(half), zero, zero, np.sin(half), joints])
        self._targets[rows] = joints
        self._diverged[rows] = False
        self._batch.forward(rows)

    def step(self, targets: Tensor, delay_s: Tensor) -> None:
        previous = self._targets.copy()
        self._targets[:, self._driven] = targets.numpy()
        waiting = delay_s.numpy()[:, None] > self._substep_ends
        control = np.where(waiting[..., None], previous[:, None], self._targets[:, None])
        before = self._time.copy()
        self._batch.rollout(self._substeps, control, record=())
        # MuJoCo restarts a simulation that diverges, which shows in its clock.
        self._diverged = ~np.isclose(self._time - before, TICK_S).ravel()

    def push(self, velocity_world: Tensor) -> None:
        self._qvel[:, :2] += velocity_world.numpy()

    def state(self) -> BatchState:
        qpos, qvel, sensors = _tensor(self._qpos), _tensor(self._qvel), _tensor(self._sensors)
        qpos[torch.from_numpy(self._diverged), :3] = torch.nan
        feet = sensors[:, :-1].unflatten(1, (len(self._feet), 4))
        return BatchState(
            position=qpos[:, :3],
            rotation=_rotations(qpos[:, 3:7]),
            velocity_world=qvel[:, :3],
            angular_velocity_body=qvel[:, 3:6],
            joint_position=_tensor(self._qpos[:, 7 + self._driven]),
            joint_velocity=_tensor(self._qvel[:, 6 + self._driven]),
            joint_torque=_tensor(self._torque[:, self._driven]),
            foot_position=_tensor(self._site_position[:, self._feet]),
            foot_rotation=_tensor(self._site_rotation[:, self._feet]).reshape(len(qpos), -1, 3, 3),
            foot_force=-feet[..., 1:],
            other_contacts=(sensors[:, -1] - feet[..., 0].sum(1)).clamp(min=0),
        )

    def view(self, ids: Tensor) -> View:
        rows = ids.numpy()
        limbs = np.ix_(rows, self._limbs)
        if not hasattr(self, "_geom_position"):
            # Bound late: copying every shape's pose slows a task that has no camera.
            self._geom_position, self._geom_rotation = (self._batch.bind("geom_xpos"), self._batch.bind("geom_xmat"))
            self._batch.forward()
        center = _tensor(self._geom_position[limbs])
        axis = _tensor(self._geom_rotation[limbs]).reshape(len(rows), -1, 3, 3)[..., 2]
        half = axis * self._limb_half_length[:, None]
        return View(
            _tensor(self._site_position[rows, self._camera]),
            _tensor(self._site_rotation[rows, self._camera]).reshape(-1, 3, 3),
            torch.stack([center - half, center + half], 2),
            self._limb_radius,
        )
