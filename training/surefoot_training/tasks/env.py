"""The walking task: one tick of every robot, from action to reward and observation."""

import math
from collections.abc import Collection

import numpy as np
import torch
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot.geometry import GRAVITY
from surefoot.policy.bundle import Bundle
from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import TICK_S, within_torque
from surefoot.sim.conditions import SENSOR_NOISE
from surefoot_training.config import TaskConfig
from surefoot_training.simulators.base import Simulator
from surefoot_training.tasks.camera import BatchCamera
from surefoot_training.tasks.commands import BatchGait, Commands
from surefoot_training.tasks.ground import Ground
from surefoot_training.tasks.joints import Joints
from surefoot_training.tasks.mentor import Mentor
from surefoot_training.tasks.motion import Motion
from surefoot_training.tasks.observations import NOISY_GROUPS, TEACHER_SCALES, BatchHistory, Held, history_terms
from surefoot_training.tasks.odometry import BatchOdometry
from surefoot_training.tasks.penetration import EdgeCylinders
from surefoot_training.tasks.physique import PHYSIQUES
from surefoot_training.tasks.random import CRITIC_DYNAMICS, chance, describe_dynamics, draw_dynamics, spread, uniform
from surefoot_training.tasks.rewards import REWARDS
from surefoot_training.tasks.statistics import Statistics
from surefoot_training.tasks.step import Step
from surefoot_training.tasks.symmetry import Mirror, in_second_step
from surefoot_training.tasks.tiles import X_RANGE, Y_RANGE

STALL_S = 3.0
EXPLODED_RAD_S = 200.0  # physics that blows up may stay finite, and one such reward would wreck the critic
MEAN_VELOCITY_S = 0.25


class WalkingEnv:
    """Builds the observation groups that it is asked for.

    `policy`, `depth` and `map` are for the policy; `teacher`, `dynamics`, `hidden` and `clean` for the teacher and
    the critics; `estimator` and `velocity` for the velocity network; `style` for the motion prior. `mentor` is a
    bundle's action, or NaN on `unmentored` kinds of terrain. `first` marks an episode's first tick.
    With an `estimator`, the velocity that the policy sees is the filter's.
    With `mirror_by_phase`, actors see and act in a mirror during every second step.
    """

    def __init__(
        self,
        spec: PolicySpec,
        config: TaskConfig,
        envs: int,
        groups: Collection[str],
        simulator: type[Simulator],
        seed: int,
        render_every: int = 1,
        mirror_by_phase: bool = False,
        mentor: Bundle | None = None,
        map_every: int = 1,
        estimator: nn.Module | None = None,
        unmentored: Collection[str] = (),
    ) -> None:
        self.spec, self.config, self.groups = spec, config, groups
        self.device = device = simulator.device
        self.mirror_by_phase = mirror_by_phase
        self.num_envs, self.num_actions = envs, len(spec.joints)
        rng = np.random.default_rng(seed)
        self.ground = Ground(config.terrain, envs, rng, device)
        robot, tiles = spec.description, self.ground.tiles
        dynamics = [draw_dynamics(config.randomisation, tile.min_friction, len(robot.joints), rng) for tile in tiles]
        self.simulator = simulator(spec, [tile.terrain for tile in tiles], dynamics, envs, config.body)
        self.joints, self._physique = Joints(spec, device), PHYSIQUES[robot.name]
        self._odometry = BatchOdometry(estimator, robot, envs, device) if estimator else None
        self.commands = Commands(config.commands, spec, self.ground)
        self.gait = BatchGait(spec.gait_clock, envs, device)
        terms = history_terms(spec)
        self.histories = {group: BatchHistory(spec, terms[group], envs, device) for group in terms if group in groups}
        self.camera = None
        if spec.camera and "depth" in groups:
            self.camera = BatchCamera(spec.camera, config.depth, render_every, self.ground, self.simulator)
        self._mentor = None
        if mentor:
            shared = spec.camera if self.camera else None
            self._mentor = Mentor(mentor, spec, shared, config.depth, self.ground, self.simulator, unmentored)
        self._edges = None
        if config.rewards.get("edge_penetration"):
            self._edges = EdgeCylinders(self.ground.edges(), robot.feet[0], device)

        zeros = torch.zeros(envs, device=device)
        self._mirror = Mirror(spec, device) if mirror_by_phase else None
        self._mirrored = zeros.bool()
        self._all = torch.arange(envs, device=device)
        self._tile_dynamics = zeros.new_tensor([describe_dynamics(drawn) for drawn in dynamics])
        self._imu_position = zeros.new_tensor(robot.imus[0].position_m)
        self._imu_velocity = zeros.new_zeros(envs, 3)
        self._actions = zeros.new_zeros(3, envs, self.num_actions)
        self._mean_velocity, self._scan_shift = zeros.new_zeros(envs, 3), zeros.new_zeros(envs, 2)
        self._age_s, self._stalled_s, self._delay_s, self._noise, self._nearest = (zeros.clone() for _ in range(5))
        self._unchanged_s = zeros.new_zeros(envs, len(robot.feet))
        self._map = Held(map_every, envs, device)
        self._statistics = Statistics([name for name, weight in config.rewards.items() if weight], self.ground)

    def reset(self) -> TensorDict:
        self._reset(self._all, 0 * self._all)
        self._age_s = uniform(self._all, 0, self.config.commands.episode_s / 2)
        self.commands.update(self.motion.state.position, self.motion.yaw)
        return self._observe(self._all)

    def _reset(self, ids: Tensor, level_change: Tensor) -> None:
        ground, random = self.ground, self.config.randomisation
        ground.advance(ids, level_change)
        tile = ground.tile[ids]
        x = uniform(ids, -0.4, 0.6) + 2.5 * ~ground.has_goals[ids]
        y = ground.half_width[tile] * spread(ids, 1)
        near = x.new_tensor(self._physique.footprint).T
        z = ground.height(x[:, None] + near[0], y[:, None] + near[1], tile).amax(1) + self._physique.spawn_height_m
        yaw = spread(ids, 1) * torch.where(chance(ids, 0.12), math.pi, 0.4)
        joints = self.joints.default + spread(self._actions[0, ids], random.reset_joint_rad)
        self.simulator.reset(ids, tile, torch.stack([x, y, z], 1), yaw, joints)
        self.commands.reset(ids)
        self.gait.reset(ids)
        self._actions[:, ids] = 0
        for values in (self._age_s, self._stalled_s, self._mean_velocity, self._imu_velocity, self._unchanged_s):
            values[ids] = 0
        if self.config.commands.flying_start:
            velocity = torch.stack([yaw.cos(), yaw.sin()], 1) * self.commands.value[ids, :1]
            self.simulator.push(torch.zeros_like(self._scan_shift).index_copy_(0, ids, velocity))
        self._nearest[ids] = math.inf
        self._delay_s[ids] = (
            spread(ids, 0.6).add(0.5).clamp(0, 1) * np.ptp(random.action_delay_s) + random.action_delay_s[0]
        )
        self._noise[ids] = random.sensor_noise * uniform(ids, 0, 1.5).clamp(max=1.1)
        self._scan_shift[ids] = spread(self._scan_shift[ids], random.scan_shift_m)
        self.motion = Motion(self.simulator.state(), ground, self._physique)

    def step(self, actions: Tensor) -> tuple[TensorDict, Tensor, Tensor, dict[str, Tensor]]:
        """Returns observations, rewards, dones, and which of the dones were time-outs."""
        if self._mirror:
            actions = self._mirror.flip_rows("action", actions, self._mirrored)
        actions = actions.nan_to_num().clamp(*self.spec.action_clip or (-math.inf, math.inf))
        self._actions = torch.cat([actions[None], self._actions[:2]])
        self._push()
        self.simulator.step(self._targets(actions), self._delay_s)
        before, now = self.motion, Motion(self.simulator.state(), self.ground, self._physique)
        self.motion = now
        turn_rate = (now.state.rotation[:, 2] * now.state.angular_velocity_body).sum(1, keepdim=True)
        self._mean_velocity.lerp_(torch.cat([now.velocity[:, :2], turn_rate], 1), TICK_S / MEAN_VELOCITY_S)

        self._unchanged_s = self._unchanged_s * (now.contact == before.contact) + TICK_S

        position, fell = now.state.position, now.has_fallen(self.config.falls)
        commands, gait = self.commands, self.gait
        step = Step(
            before,
            now,
            self.joints,
            commands,
            self._mean_velocity,
            gait.running,
            gait.phase,
            self._actions,
            fell,
            self._unchanged_s,
            self._edges,
        )
        weights = {name: weight for name, weight in self.config.rewards.items() if weight}
        terms = (
            torch.stack([REWARDS[name](step) for name in weights]) * position.new_tensor([*weights.values()])[:, None]
        )
        exploded = now.state.joint_velocity.abs().amax(1) > EXPLODED_RAD_S
        broken = exploded | ~(terms.sum(0) + position.sum(1)).isfinite()
        terms[:, broken] = 0
        self._statistics.add_tick(terms, broken)

        crossed = commands.update(position, now.yaw)
        if self.config.commands.handover:
            gait.reset(commands.stands)
        failed, expired = self._progress(position)
        done = fell | broken | crossed | failed | expired
        ids = done.nonzero()[:, 0]
        if len(ids):
            succeeded = (crossed | (expired & ~self.ground.has_goals)) & ~fell
            failed = (failed | fell | expired) & ~succeeded & ~commands.wanders
            self._statistics.add_episodes(ids, succeeded, failed & fell, failed & ~fell)
            if shares := self.config.terrain.by_distance:
                covered = position[:, 0] / self.ground.goal_x[self.ground.tile]
                succeeded, failed = succeeded | (failed & (covered > shares[1])), failed & (covered < shares[0])
            demoted = failed[ids] & chance(ids, self.config.terrain.demotion)
            self._reset(ids, succeeded[ids].long() - demoted.long())
        total = terms.sum(0).clamp(min=0) if self.config.clip_rewards else terms.sum(0)
        return self._observe(ids), total * TICK_S, done, {"time_outs": done & ~fell}

    def _targets(self, actions: Tensor) -> Tensor:
        joints, state = self.joints, self.motion.state
        targets = joints.default + joints.action_scale * actions
        if not self.config.supervised:
            return targets
        motors = joints.kp, joints.kd, joints.torque_limit
        return within_torque(targets, state.joint_position, state.joint_velocity, *motors)

    def _push(self) -> None:
        random = self.config.randomisation
        size = chance(self._all, TICK_S / random.push_every_s) * uniform(self._all, 0.1, 1) * random.push_m_s
        angle = spread(self._all, math.pi)
        self.simulator.push(size[:, None] * torch.stack([angle.cos(), angle.sin()], 1))

    def _progress(self, position: Tensor) -> tuple[Tensor, Tensor]:
        """Who has stalled on the way to a goal, and who has run out of time or of tile."""
        commands = self.commands
        pressing_on = ~commands.paused & ~commands.wanders & (commands.value[:, 0] > 0.2)
        nearer = commands.distance < self._nearest - 0.15
        self._nearest = torch.where(nearer, commands.distance, self._nearest)
        self._stalled_s = (self._stalled_s + TICK_S * pressing_on) * ~nearer
        self._age_s += TICK_S
        x, y, end_x = position[:, 0], position[:, 1], self.ground.end_x[self.ground.tile]
        outside = (x < X_RANGE[0] + 0.5) | (x > end_x - 0.5) | (y.abs() > Y_RANGE[1] - 0.5)
        # A robot that is still getting nearer is left to finish, however slow its command.
        expired = (self._age_s > self.config.commands.episode_s) & (commands.wanders | ~self.ground.has_goals)
        return self._stalled_s > STALL_S, expired | outside

    def _observe(self, fresh: Tensor) -> TensorDict:
        motion, state = self.motion, self.motion.state
        values = {
            "angular_velocity": state.angular_velocity_body,
            "projected_gravity": motion.gravity,
            "command": self.commands.value,
            "joint_position": state.joint_position - self.joints.default,
            "joint_velocity": state.joint_velocity,
            "last_action": self._actions[0],
            "linear_velocity": (state.velocity_world[..., None] * state.rotation).sum(1),
            **self.gait.advance(self.commands.value),
        }
        groups = {}
        if "teacher" in self.groups:
            feet = (motion.feet - motion.feet.new_tensor(self._physique.feet_m)).flatten(1)
            seen = values | {
                "contact": motion.contact.float() - 0.5,
                "feet": feet,
                "scan": motion.scan(self._scan_shift),
            }
            seen["projected_gravity"] = motion.gravity + feet.new_tensor([0, 0, 1])
            groups["teacher"] = torch.cat([seen[name] * scale for name, scale in TEACHER_SCALES.items()], 1)
        if "hidden" in self.groups:
            extra = [self._delay_s / TICK_S, self._mean_velocity[:, 0], self.commands.paused]
            groups["hidden"] = torch.column_stack([self._tile_dynamics[self.ground.tile][:, CRITIC_DYNAMICS], *extra])
        if "dynamics" in self.groups:
            groups["dynamics"] = torch.column_stack([self._tile_dynamics[self.ground.tile], self._delay_s / TICK_S])
        if "velocity" in self.groups:
            groups["velocity"] = values["linear_velocity"]
        if "first" in self.groups:
            groups["first"] = torch.zeros_like(self._mirrored).index_fill_(0, fresh, True)
        if self.camera:
            groups["depth"] = self.camera.update(fresh, self.commands, state.position)
            values["depth_age"] = self.camera.age_s[:, None]
        if self.histories:
            values["acceleration"] = self._accelerometer()
            noisy = values | {
                name: values[name] + spread(values[name], reach) * self._noise[:, None]
                for name, reach in SENSOR_NOISE.items()
            }
            if self._odometry:
                noisy["linear_velocity"] = self._odometry.velocity(fresh)  # a tick old, as on the robot
            for group, history in self.histories.items():
                groups[group] = history.push(noisy if group in NOISY_GROUPS else values, fresh)
            if self._odometry:
                self._odometry.update(noisy, groups["estimator"])
        if "map" in self.groups:
            groups["map"] = self._map.push(motion.scan(self._scan_shift), fresh)
        if self._mentor:
            groups["mentor"] = self._mentor.act(values, groups.get("depth"), fresh, self.commands, state.position)
        if self._mirror:
            self._mirrored = in_second_step(values["gait_sin"][:, 0], values["gait_cos"][:, 0])
            groups = {name: self._mirror.flip_rows(name, group, self._mirrored) for name, group in groups.items()}
        return TensorDict(groups, batch_size=[self.num_envs], device=self.device)

    def _accelerometer(self) -> Tensor:
        """The IMU's mean specific force over the last tick."""
        state = self.motion.state
        lever = torch.linalg.cross(state.angular_velocity_body, self._imu_position[None])
        velocity = state.velocity_world + (state.rotation * lever[:, None]).sum(2)
        force = (velocity - self._imu_velocity) / TICK_S + velocity.new_tensor([0, 0, GRAVITY])
        self._imu_velocity = velocity
        return (force[..., None] * state.rotation).sum(1)

    def report(self) -> dict[str, float]:
        """Statistics since the last report."""
        depth = {"episode/bad_depth": self.camera.take_bad_frames()} if self.camera else {}
        return self._statistics.report() | depth
