"""One simulated robot on a course: motors, sensors, a hoist, and the truth about where it is."""

import math
from collections import deque

import mujoco
import numpy as np
from numpy.random import Generator

from surefoot.geometry import GRAVITY, Array, from_rpy, multiply, rotation, tilt_of, yaw_of
from surefoot.perception.depth import Intrinsics
from surefoot.robots import Robot
from surefoot.robots.model import PHYSICS_STEP_S, build_spec, set_gains
from surefoot.robots.state import TICK_S, JointTargets, RobotState
from surefoot.sim.camera import DepthCamera
from surefoot.sim.conditions import SENSOR_NOISE, Condition
from surefoot.terrain.course import Course

SUBSTEPS = round(TICK_S / PHYSICS_STEP_S)
FALL_DEPTH_M = 0.25
_HOIST_CLEARANCE_M = 0.002
_HOIST_STEP_M = 0.02  # the most that it lifts at once


class World:
    """The robot starts on a hoist that holds its base level, with its lowest sole just off the ground."""

    def __init__(
        self,
        robot: Robot,
        course: Course,
        condition: Condition,
        rng: Generator,
        camera: Intrinsics | None,
        start: tuple[float, float, float],
    ) -> None:
        self.robot, self.course = robot, course
        self._condition, self._rng, self._hook, self._clearance_m = condition, rng, start[:2], _HOIST_CLEARANCE_M
        spec = build_spec(robot)
        spec.body(robot.camera.link).mass += rng.uniform(*condition.payload_kg)
        course.terrain.add_to(spec)
        hook = spec.worldbody.add_body(name="hoist", mocap=True)
        spec.add_equality(
            type=mujoco.mjtEq.mjEQ_WELD, objtype=mujoco.mjtObj.mjOBJ_BODY, name1=hook.name, name2=robot.base_link,
            solref=(2 * PHYSICS_STEP_S, 1), solimp=(0.999, 0.999, 0.001, 0.5, 2),
        )  # fmt: skip
        self.model = model = spec.compile()
        self.data = data = mujoco.MjData(model)
        model.geom_friction[:, 0] = rng.uniform(*condition.friction)
        self._gain_factors = rng.uniform(*condition.gain_factor, (2, model.nu))
        faults, self._wiring = condition.faults, np.arange(model.nu)
        weak, swapped = faults.motors(robot)
        self._gain_factors[:, weak] *= faults.strength
        self._wiring[swapped] = swapped[::-1]
        delay_steps = round((rng.uniform(*condition.action_delay_s) + faults.latency_s) / PHYSICS_STEP_S)
        self._on_the_wire: deque[JointTargets | None] = deque([None] * delay_steps)
        self._applied: JointTargets | None = None
        self.camera = DepthCamera(model, camera, condition, rng) if camera else None
        self._imus = [model.site(imu.name).id for imu in robot.imus]
        self._imu_bodies = model.site_bodyid[self._imus]
        self._feet = [model.site(foot.link).id for foot in robot.feet]
        self._soles = np.array([foot.points(5, 3) - foot.center_m for foot in robot.feet])
        self._imu_velocities = deque([(-TICK_S, np.zeros((len(self._imus), 3)))])
        self._substeps = 0
        self._next_push_s = math.inf

        data.qpos[:7] = *start[:2], 0, *from_rpy(0, 0, start[2])
        data.qpos[7:] = robot.joint_values("default_rad")
        data.mocap_quat[0] = data.qpos[3:7]
        mujoco.mj_kinematics(model, data)
        self._adjust_hoist(math.inf)
        data.qpos[:3] = data.mocap_pos[0]
        mujoco.mj_step1(model, data)

    @property
    def time_s(self) -> float:
        return self._substeps / SUBSTEPS * TICK_S

    @property
    def hoisted(self) -> bool:
        return bool(self.data.eq_active[0])

    def hoist(self, clearance_m: float) -> None:
        """Takes the robot up again, where it is."""
        self._hook, self._clearance_m = self.pose[:2], clearance_m + _HOIST_CLEARANCE_M
        self.data.mocap_quat[0], self.data.eq_active[0] = from_rpy(0, 0, self.pose[2]), True

    def release(self) -> None:
        if self.hoisted:
            self.data.eq_active[0] = False
            self._next_push_s = self.time_s + self._condition.push_every_s

    def sole_points(self) -> Array:
        """(feet, points, 3) in the world."""
        rotations = self.data.site_xmat[self._feet].reshape(-1, 3, 3)
        return self.data.site_xpos[self._feet, None] + self._soles @ rotations.transpose(0, 2, 1)

    def _adjust_hoist(self, most_m: float = _HOIST_STEP_M) -> None:
        soles = self.sole_points().reshape(-1, 3)
        ground = np.maximum(self.course.terrain.height_at(soles[:, :2]), self.course.lowest_z)
        lift = (ground - soles[:, 2]).max() + self._clearance_m
        self.data.mocap_pos[0] = *self._hook, self.data.qpos[2] + min(lift, most_m)

    def step(self, targets: JointTargets | None, substeps: int = SUBSTEPS) -> None:
        """One tick, or part of one. None switches the motors off."""
        model, data = self.model, self.data
        if self.hoisted:
            self._adjust_hoist()
        if self._condition.push_m_s and self.time_s >= self._next_push_s - 1e-9:
            angle = self._rng.uniform(0, math.tau)
            data.qvel[:2] += self._condition.push_m_s * np.array([math.cos(angle), math.sin(angle)])
            self._next_push_s += self._condition.push_every_s
        for substep in range(substeps):
            self._on_the_wire.append(targets)
            self._apply(self._on_the_wire.popleft())
            # In this order, positions and velocities are current between steps, for the sensors.
            mujoco.mj_step2(model, data)
            mujoco.mj_step1(model, data)
            if self.camera:
                self.camera.expose(self.time_s + (substep + 1) * PHYSICS_STEP_S, data)
        self._substeps += substeps

    def _apply(self, targets: JointTargets | None) -> None:
        if targets is self._applied:
            return
        before, self._applied = self._applied, targets
        if not (before and targets and before.kp is targets.kp and before.kd is targets.kd):
            kp, kd = self._gain_factors * ((targets.kp, targets.kd) if targets else 0.0)
            set_gains(self.model.actuator_gainprm, self.model.actuator_biasprm, kp, kd)
        self.data.ctrl[:] = targets.position if targets else 0.0

    def sense(self) -> RobotState:
        """The accelerometers give the last tick's mean, as a filtered IMU does."""
        data, faults, motion = self.data, self._condition.faults, np.zeros((len(self._imus), 6))
        for site, row in zip(self._imus, motion, strict=True):
            mujoco.mj_objectVelocity(self.model, data, mujoco.mjtObj.mjOBJ_SITE, site, row, 0)
        past = self._imu_velocities
        past.append((self.time_s, motion[:, 3:]))
        while past[1][0] < self.time_s - TICK_S + 1e-9:
            past.popleft()
        force = (motion[:, 3:] - past[0][1]) / (self.time_s - past[0][0]) + (0, 0, GRAVITY)
        rotations = data.site_xmat[self._imus].reshape(-1, 3, 3)
        readings = {
            "joint_position": data.qpos[7:][self._wiring],
            "joint_velocity": data.qvel[6:][self._wiring],
            "angular_velocity": (motion[:, None, :3] @ rotations)[:, 0] + faults.gyro_bias_rad_s,
            "acceleration": (force[:, None] @ rotations)[:, 0],
        }
        orientation = data.xquat[self._imu_bodies]
        if faults.imu_pitch_deg:
            orientation = np.array(
                [multiply(q, from_rpy(0, math.radians(faults.imu_pitch_deg), 0)) for q in orientation]
            )
        if level := self._condition.sensor_noise:
            for name, values in readings.items():
                values += level * SENSOR_NOISE[name] * self._rng.uniform(-1, 1, values.shape)
            errors = level * SENSOR_NOISE["projected_gravity"] * self._rng.uniform(-1, 1, (len(orientation), 2))
            orientation = np.array(
                [multiply(q, from_rpy(x, y, 0)) for q, (x, y) in zip(orientation, errors, strict=True)]
            )
        return RobotState(self.time_s, orientation=orientation, **readings)

    @property
    def torque(self) -> Array:
        """As the motors report it."""
        return self.data.actuator_force[self._wiring]

    @property
    def pose(self) -> tuple[float, float, float]:
        """x, y and yaw."""
        return self.data.qpos[0], self.data.qpos[1], yaw_of(self.data.qpos[3:7])

    @property
    def velocity_body(self) -> Array:
        return self.data.qvel[:3] @ rotation(self.data.qpos[3:7])

    def fall(self) -> str:
        """How the robot has fallen, or nothing."""
        base, feet_z = self.data.qpos[:3], self.data.site_xpos[self._feet, 2]
        if tilt_of(self.data.qpos[3:7]) > self.robot.max_tilt_rad:
            return "tipped over"
        if self.robot.is_biped and feet_z.min() < self.course.lowest_z - FALL_DEPTH_M:
            return "stepped into a gap"
        if base[2] < self.course.lowest_z:
            return "fell into a gap"
        return "collapsed" if base[2] - feet_z.min() < self.robot.collapsed_height_m else ""
