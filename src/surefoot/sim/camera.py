"""A depth camera by ray casting. It sees the robot's limbs, and needs no OpenGL."""

import math
from collections.abc import Callable
from functools import partial

import cv2
import mujoco
import numpy as np
from numpy.random import Generator

from surefoot.geometry import Array, from_rpy, rotation
from surefoot.perception.depth import MAX_DEPTH_M, Intrinsics
from surefoot.sim.conditions import Condition

_BLOB_PIXELS = 3


class DepthCamera:
    """Gives planar depth in metres, with 0 for a hole, after the condition's delay."""

    def __init__(self, model: mujoco.MjModel, intrinsics: Intrinsics, condition: Condition, rng: Generator) -> None:
        self.intrinsics = intrinsics
        self.covered = False
        self._model, self._condition, self._rng = model, condition, rng
        self._site = model.site("camera").id
        self._own_body = int(model.site_bodyid[self._site])
        self.tilt(rng.uniform(*condition.camera_pitch_deg) + condition.faults.camera_pitch_deg)
        self._hits, self._distances = np.zeros(len(self._rays), np.int32), np.zeros(len(self._rays))
        self.delay_s = rng.uniform(*condition.depth_delay_s)
        self._frames = 0
        self._in_flight: list[tuple[float, Callable[[], Array]]] = []
        self._pose: Array | None = None
        self._posed = mujoco.MjData(model)
        self._block, self._block_second = (slice(0), slice(0)), -1

    def tilt(self, pitch_deg: float) -> None:
        self._rays = self.intrinsics.rays() @ rotation(from_rpy(0, math.radians(pitch_deg), 0)).T

    def render(self, data: mujoco.MjData) -> Array:
        """The ideal image (Hiking, equations 3 and 4)."""
        rays = self._rays @ data.site_xmat[self._site].reshape(3, 3).T
        mujoco.mj_multiRay(
            self._model, data, data.site_xpos[self._site], rays.ravel(), None, True, self._own_body,
            self._hits, self._distances, None, len(rays), mujoco.mjMAXVAL,
        )  # fmt: skip
        depth = np.where(self._hits < 0, MAX_DEPTH_M, np.minimum(self._distances, MAX_DEPTH_M))
        return depth.reshape(self.intrinsics.height, self.intrinsics.width).astype(np.float32)

    def expose(self, time_s: float, data: mujoco.MjData) -> None:
        """Captures a frame if one is due. Its rays are cast only when it is developed."""
        if time_s + self._model.opt.timestep / 2 < self._frames / self._condition.faults.camera_hz:
            return
        self._frames += 1
        if self.covered or self._rng.random() < self._condition.frame_drop:
            return
        if self._pose is None or not self._condition.frozen_depth:
            self._pose = data.qpos.copy()
        self._in_flight.append((time_s, partial(self._develop, self._pose, *self._flaws(time_s))))

    def deliver(self, now_s: float) -> list[tuple[float, Callable[[], Array]]]:
        """The frames that have arrived since the last call: when each was captured, and what develops it."""
        due = sum(time_s + self.delay_s <= now_s + 1e-9 for time_s, _ in self._in_flight)
        frames, self._in_flight = self._in_flight[:due], self._in_flight[due:]
        return frames

    def _develop(self, pose: Array, noise_m: Array | float, holes: Array) -> Array:
        self._posed.qpos[:] = pose
        mujoco.mj_kinematics(self._model, self._posed)
        depth = np.maximum(self.render(self._posed) + noise_m, 0)
        depth[holes] = 0
        return depth

    def _flaws(self, time_s: float) -> tuple[Array | float, Array]:
        """A frame's noise, and where it has holes."""
        condition, rng = self._condition, self._rng
        height, width = shape = self.intrinsics.height, self.intrinsics.width
        noise_m = condition.depth_noise_m and condition.depth_noise_m * rng.standard_normal(shape, np.float32)
        holes = np.zeros(shape, bool)
        if condition.hole_share:
            coarse = rng.random((height // _BLOB_PIXELS + 2, width // _BLOB_PIXELS + 2), np.float32)
            smooth = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC).ravel()
            count = round(condition.hole_share * smooth.size)
            holes.ravel()[np.argpartition(smooth, count)[:count]] = True
        if condition.occluded_share:
            if int(time_s) != self._block_second:
                rows = round(height * math.sqrt(condition.occluded_share))
                columns = round(condition.occluded_share * holes.size / rows)
                top, left = (int(rng.integers(room + 1)) for room in (height - rows, width - columns))
                self._block, self._block_second = ((slice(top, top + rows), slice(left, left + columns)), int(time_s))
            holes[self._block] = True
        return noise_m, holes
