"""The robot that every simulator steps, and how to read its state from arrays laid out as MuJoCo's."""

from collections.abc import Mapping

import mujoco
import numpy as np
import torch
from torch import Tensor

from surefoot.geometry import Array
from surefoot.policy.spec import PolicySpec
from surefoot.robots.model import build_spec
from surefoot.robots.state import TICK_S
from surefoot_training.config import Body
from surefoot_training.simulators.base import BatchState, Dynamics, View, rotations

STATE_FIELDS = ("qpos", "qvel", "actuator_force", "sensordata", "site_xpos", "site_xquat")
VIEW_FIELDS = ("site_xpos", "site_xquat", "geom_xpos", "geom_xquat")
_CHEAP_STEP_S = 0.01


def build_body(spec: PolicySpec, kind: Body) -> mujoco.MjSpec:
    """Its sensors are the contacts of each foot, of the trunk, and of everything."""
    robot = spec.description
    held = [joint.name for joint in spec.held_joints]
    welded = {"driven": held, "waist": [name for name in held if "waist" not in name], "full": []}
    body = build_spec(robot, welded[kind])
    if kind != "full":
        body.option.timestep = _CHEAP_STEP_S
        body.option.iterations = 10  # with fewer, landings are left unsolved, and learning is slower
    for index, geom in enumerate(body.geoms):
        # The thin rods of a biped's soles lie under the foot's own capsule.
        if geom.parent.name != robot.camera.link and (geom.size[0] > 0.015 or not robot.is_biped):
            geom.name = f"limb{index}"
    body.body(robot.camera.link).add_site(name="trunk")
    contact, link = mujoco.mjtSensor.mjSENS_CONTACT, mujoco.mjtObj.mjOBJ_BODY
    found_and_force, net_force = 0b11, 3
    for name in (*(foot.link for foot in robot.feet), robot.camera.link):
        body.add_sensor(type=contact, objtype=link, objname=name, intprm=[found_and_force, net_force, 1])
    body.add_sensor(type=contact, intprm=[1, 0, 1])
    return body


def motor_gains(spec: PolicySpec, names: list[str], dynamics: Dynamics) -> tuple[Array, Array]:
    """kp and kd of these joints."""
    by_name, motors = {j.name: j for j in (*spec.joints, *spec.held_joints)}, spec.description.joint_indices(names)
    kp, kd = np.array([(by_name[name].kp, by_name[name].kd) for name in names]).T
    return kp * np.take(dynamics.kp_factor, motors), kd * np.take(dynamics.kd_factor, motors)


class BodyArrays:
    """Where things are in the arrays of a model that holds the body."""

    def __init__(self, spec: PolicySpec, model: mujoco.MjModel, device: torch.device) -> None:
        by_name = {joint.name: joint for joint in (*spec.joints, *spec.held_joints)}
        names = [model.actuator(index).name for index in range(model.nu)]
        limbs = [geom for geom in range(model.ngeom) if model.geom(geom).name.startswith("limb")]
        self.substeps = round(TICK_S / model.opt.timestep)
        self._default = torch.tensor([by_name[name].default for name in names], device=device)
        self._substep_ends = (torch.arange(self.substeps, device=device) + 0.5) * model.opt.timestep
        self._driven = torch.tensor([names.index(joint.name) for joint in spec.joints], device=device)
        self._feet = torch.tensor([model.site(foot.link).id for foot in spec.description.feet], device=device)
        self._camera, self._trunk = model.site("camera").id, model.site("trunk").id
        self._limbs = torch.tensor(limbs, device=device)
        self._limb_radius, self._limb_half_length = self._default.new_tensor(model.geom_size[limbs, :2]).unbind(1)

    def all_joints(self, driven: Tensor) -> Tensor:
        """Adds the held joints, at their defaults."""
        return self._default.repeat(len(driven), 1).index_copy_(1, self._driven, driven)

    def pose(self, position: Tensor, yaw: Tensor, joints: Tensor) -> Tensor:
        """Rows of qpos."""
        return torch.column_stack([position, (yaw / 2).cos(), 0 * yaw, 0 * yaw, (yaw / 2).sin(), joints])

    def controls(self, previous: Tensor, targets: Tensor, delay_s: Tensor) -> Tensor:
        """(envs, substeps, joints)."""
        waiting = delay_s[:, None] > self._substep_ends
        return torch.where(waiting[..., None], previous[:, None], targets[:, None])

    def state(self, data: Mapping[str, Tensor], diverged: Tensor) -> BatchState:
        """A copy, from the `STATE_FIELDS` of MuJoCo's data."""
        qpos, qvel, sensors = (data[name].to(torch.float32, copy=True) for name in ("qpos", "qvel", "sensordata"))
        feet, trunk = sensors[:, :-5].unflatten(1, (len(self._feet), 4)), sensors[:, -4:-1]
        return BatchState(
            position=qpos[:, :3].masked_fill(diverged[:, None], torch.nan),
            rotation=rotations(qpos[:, 3:7]),
            velocity_world=qvel[:, :3],
            angular_velocity_body=qvel[:, 3:6],
            joint_position=qpos[:, 7:].index_select(1, self._driven),
            joint_velocity=qvel[:, 6:].index_select(1, self._driven),
            joint_torque=data["actuator_force"].index_select(1, self._driven).float(),
            foot_position=data["site_xpos"].index_select(1, self._feet).float(),
            foot_rotation=rotations(data["site_xquat"].index_select(1, self._feet).float()),
            foot_force=-feet[..., 1:],
            trunk_rotation=rotations(data["site_xquat"][:, self._trunk].float()),
            trunk_force=-trunk,
            other_contacts=(sensors[:, -1] - feet[..., 0].sum(1)).clamp(min=0),
        )

    def view(self, data: Mapping[str, Tensor], ids: Tensor) -> View:
        """From the `VIEW_FIELDS`."""
        center = data["geom_xpos"][ids[:, None], self._limbs].float()
        axis = rotations(data["geom_xquat"][ids[:, None], self._limbs].float())[..., 2]
        half = axis * self._limb_half_length[:, None]
        return View(
            data["site_xpos"][ids, self._camera].float(),
            rotations(data["site_xquat"][ids, self._camera].float()),
            torch.stack([center - half, center + half], 2),
            self._limb_radius,
        )
