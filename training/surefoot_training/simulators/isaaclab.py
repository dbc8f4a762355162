"""The simulator interface on Isaac Lab, with its Newton backend. Without a GPU it still runs, slowly."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import mujoco
import numpy as np
import torch
import warp as wp
from isaaclab.actuators import ImplicitActuatorCfg
from isaaclab.assets import ArticulationCfg, AssetBaseCfg
from isaaclab.scene import InteractiveScene, InteractiveSceneCfg
from isaaclab.sensors import ContactSensorCfg
from isaaclab.sim import SimulationCfg, SimulationContext, UsdFileCfg
from isaaclab.utils.math import quat_apply, quat_mul
from isaaclab_newton.physics import MJWarpSolverCfg, NewtonCfg, NewtonCollisionPipelineCfg, NewtonShapeCfg
from newton import ModelFlags
from torch import Tensor

from surefoot.policy.spec import PolicySpec
from surefoot.robots.model import PHYSICS_STEP_S
from surefoot.terrain.geometry import Terrain, join_meshes
from surefoot_training.cluster import accelerator
from surefoot_training.config import Body
from surefoot_training.simulators.base import BatchState, Dynamics, View
from surefoot_training.simulators.body import BodyArrays, build_body, motor_gains
from surefoot_training.simulators.usd import write_ground, write_robot

_MARGIN_M = 1.0  # between tiles
_GROUND_FRICTION = 0.01  # a contact takes the greater of the two, and that must be the robot's
_TOUCH_N = 1.0
_WXYZ, _XYZW = [3, 0, 1, 2], [1, 2, 3, 0]  # Isaac Lab's quaternions end with w


def simulation_cfg(step_s: float = PHYSICS_STEP_S, envs: int = 4096) -> SimulationCfg:
    solver = MJWarpSolverCfg(njmax=384, nconmax=96, integrator="implicitfast", use_mujoco_contacts=False)
    physics = NewtonCfg(
        solver_cfg=solver,
        collision_cfg=NewtonCollisionPipelineCfg(max_triangle_pairs=max(600 * envs, 20_000)),
        default_shape_cfg=NewtonShapeCfg(),
    )
    return SimulationCfg(device=str(accelerator()), dt=step_s, physics=physics, save_logs_to_file=False)


def _scene_cfg(model: mujoco.MjModel, joints: list[str], folder: Path, envs: int) -> InteractiveSceneCfg:
    motors = ImplicitActuatorCfg(
        joint_names_expr=[".*"],
        stiffness=1.0,  # each reset sets these two
        damping=1.0,
        armature={name: model.joint(name).armature.item() for name in joints},
        joint_effort_limit={name: float(model.actuator(name).forcerange[1]) for name in joints},
    )
    within_limits = {name: float(model.joint(name).range.mean()) for name in joints}  # until the first reset
    scene = InteractiveSceneCfg(num_envs=envs, env_spacing=0.0)
    scene.ground = AssetBaseCfg(
        prim_path="/World/ground", spawn=UsdFileCfg(usd_path=str(folder / "ground.usdc")), collision_group=-1
    )
    scene.robot = ArticulationCfg(
        prim_path="{ENV_REGEX_NS}/robot",
        spawn=UsdFileCfg(usd_path=str(folder / "robot.usdc"), activate_contact_sensors=True),
        init_state=ArticulationCfg.InitialStateCfg(pos=(0, 0, 10), joint_pos=within_limits),
        joint_ordering=joints,
        actuators={"motors": motors},
    )
    scene.contacts = ContactSensorCfg(prim_path="{ENV_REGEX_NS}/robot/[^/]*")
    return scene


class IsaacLabSimulator:
    """The tiles lie side by side as one mesh. A process has only one scene, so a new simulator ends the last."""

    device: ClassVar = accelerator()

    def __init__(
        self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], envs: int, kind: Body
    ) -> None:
        body = build_body(spec, kind)
        model, names, robot = body.compile(), [actuator.name for actuator in body.actuators], spec.description
        self._body, self._step_s = BodyArrays(spec, model, self.device), model.opt.timestep
        meshes = [terrain.mesh() for terrain in terrains]
        side, pitch = math.ceil(math.sqrt(len(meshes))), 2 * max(np.abs(v[:, :2]).max() for v, _ in meshes) + _MARGIN_M
        origins = pitch * np.array([(*np.subtract(divmod(tile, side), side // 2), 0) for tile in range(len(meshes))])
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        write_robot(model, folder / "robot.usdc")
        write_ground(join_meshes(meshes, origins), _GROUND_FRICTION, folder / "ground.usdc")

        SimulationContext.clear_instance()
        self.sim = SimulationContext(simulation_cfg(self._step_s, envs))
        self.scene = InteractiveScene(_scene_cfg(model, names, folder, envs))
        self.sim.reset()
        self._robot, self._contacts = self.scene["robot"], self.scene["contacts"]

        links = [self._robot.body_names.index(model.body(index).name) for index in range(1, model.nbody)]
        self._sites, self._geoms = (
            ([links[body - 1] for body in bodies], self._tensor(positions), self._tensor(turns[:, _XYZW]))
            for bodies, positions, turns in (
                (model.site_bodyid, model.site_pos, model.site_quat),
                (model.geom_bodyid, model.geom_pos, model.geom_quat),
            )
        )
        self._sensed = [self._contacts.body_names.index(n) for n in (*(f.link for f in robot.feet), robot.camera.link)]
        trunk = model.body(robot.camera.link)
        self._trunk = [links[trunk.id - 1]]
        self._tables = {
            "origin": self._tensor(origins),
            "gains": self._tensor([motor_gains(spec, names, draw) for draw in dynamics]),
            "friction": self._tensor([[draw.friction] for draw in dynamics]),
            "mass": self._tensor([trunk.mass + draw.payload_kg for draw in dynamics]),
            "center": self._tensor([[trunk.ipos + draw.center_of_mass_shift_m] for draw in dynamics]),
        }
        manager = self.sim.physics_manager
        self._friction = wp.to_torch(
            self._robot.root_view.get_attribute("shape_material_mu", manager.get_model())[:, 0]
        )
        self._torque_limit = self._tensor(model.actuator_forcerange[:, 1])
        self._tile = torch.zeros(envs, dtype=torch.long, device=self.device)
        self._targets = self._torque_limit.new_zeros(envs, len(names))
        self._stepped = self._tile.bool()

    def _tensor(self, values: Any) -> Tensor:
        return torch.tensor(np.array(values), dtype=torch.float32, device=self.device)

    def reset(self, ids: Tensor, tile: Tensor, position: Tensor, yaw: Tensor, joint_position: Tensor) -> None:
        robot, rows = self._robot, {name: table[tile] for name, table in self._tables.items()}
        self._tile[ids], self._stepped[ids], self._friction[ids] = tile, False, rows["friction"]
        self.sim.physics_manager.add_model_change(ModelFlags.SHAPE_PROPERTIES)
        robot.set_masses_index(masses=rows["mass"], body_ids=self._trunk, env_ids=ids)
        robot.set_coms_index(coms=rows["center"], body_ids=self._trunk, env_ids=ids)
        robot.write_joint_stiffness_to_sim_index(stiffness=rows["gains"][:, 0].contiguous(), env_ids=ids)
        robot.write_joint_damping_to_sim_index(damping=rows["gains"][:, 1].contiguous(), env_ids=ids)
        self._targets[ids] = joints = self._body.all_joints(joint_position)
        pose = self._body.pose(position + rows["origin"], yaw, joints)[:, [0, 1, 2, 4, 5, 6, 3]]
        robot.write_root_link_pose_to_sim_index(root_pose=pose, env_ids=ids)
        robot.write_root_com_velocity_to_sim_index(root_velocity=pose.new_zeros(len(ids), 6), env_ids=ids)
        robot.write_joint_state_to_sim_index(position=joints, velocity=0 * joints, env_ids=ids)
        self.sim.forward()

    def step(self, targets: Tensor, delay_s: Tensor) -> None:
        previous, self._targets = self._targets, self._body.all_joints(targets)
        for control in self._body.controls(previous, self._targets, delay_s).unbind(1):
            self._robot.actuators.target_command.set_position_index(value=control.contiguous())
            self.scene.write_data_to_sim()
            self.sim.step(render=False)
            self.scene.update(self._step_s)
        self._stepped[:] = True

    def push(self, velocity_world: Tensor) -> None:
        ids = velocity_world.any(1).nonzero()[:, 0]
        if len(ids):
            velocity = self._robot.data.root_com_vel_w.torch[ids]
            velocity[:, :2] += velocity_world[ids]
            self._robot.write_root_com_velocity_to_sim_index(root_velocity=velocity, env_ids=ids)

    def _frames(self, prefix: str, frames: tuple[list[int], Tensor, Tensor]) -> dict[str, Tensor]:
        links, position, turn = frames
        poses = self._robot.data.body_link_pose_w.torch[:, links]
        place = poses[..., :3] - self._tables["origin"][self._tile, None]
        return {
            f"{prefix}_xpos": place + quat_apply(poses[..., 3:], position.expand_as(place)),
            f"{prefix}_xquat": quat_mul(poses[..., 3:], turn.expand_as(poses[..., 3:]))[..., _WXYZ],
        }

    def state(self) -> BatchState:
        data, stepped = self._robot.data, self._stepped[:, None]
        pose, angles, rates = data.root_link_pose_w.torch, data.joint_pos.torch, data.joint_vel.torch
        qpos = torch.cat([pose[:, :3] - self._tables["origin"][self._tile], pose[:, 3:][:, _WXYZ], angles], 1)
        kp, kd = self._tables["gains"][self._tile].unbind(1)
        forces = self._contacts.data.net_forces_w.torch * stepped[..., None]
        touches = (forces.norm(dim=-1, keepdim=True) > _TOUCH_N).float()
        arrays = {
            "qpos": qpos,
            "qvel": torch.cat([data.root_link_lin_vel_w.torch, data.root_link_ang_vel_b.torch, rates], 1),
            "actuator_force": (kp * (self._targets - angles) - kd * rates).clamp(
                -self._torque_limit, self._torque_limit
            ),
            "sensordata": torch.cat([torch.cat([touches, -forces], 2)[:, self._sensed].flatten(1), touches.sum(1)], 1),
        }
        return self._body.state(arrays | self._frames("site", self._sites), ~qpos.isfinite().all(1))

    def view(self, ids: Tensor) -> View:
        return self._body.view(self._frames("site", self._sites) | self._frames("geom", self._geoms), ids)
