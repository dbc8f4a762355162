"""Keeps the robot from walking into a wall, or off a drop, that is beyond its policy's limits."""

import math
from collections import deque
from typing import Any

import numpy as np

from surefoot.control.ramp import ACCELERATION
from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame, policy_intrinsics
from surefoot.policy.spec import PolicySpec
from surefoot.robots.kinematics import Kinematics, Layout
from surefoot.robots.state import TICK_S, RobotState

MARGIN_M = 0.1  # beyond a limit, for errors in depth and tilt
_LOOK_M, _LOOK_S = 0.6, 0.3  # how far ahead it looks: at rest, and for each m/s
_WALK_M_S = 1.0
_NEAR_M, _COARSER = 1.0, 0.3  # further off, rows lie further apart, and a few holes hide more
_LANES, _LANE_RAD = 3, 0.13
_FACE_M = 0.15  # ground that rises within this is one face, and not stairs
_NARROWEST_GAP_M = 0.3  # a narrower one cannot be told from holes in the image
_UNSEEN_M = 0.35  # ground this close is taken to be level with the feet
_LEG_M = 0.3  # how far a knee or a toe may be ahead of the middle of a sole
_KNEE_M = 0.42  # and how far ahead of the base
_CONFIRM_FRAMES = 4
_HOLD_S = 0.6


def look_ahead_m(forward_m_s: Any) -> Any:
    """Of a number, or of the trainer's tensor. Past a walk, braking takes more room than that."""
    braking_m = (forward_m_s**2 - _WALK_M_S**2) / (2 * ACCELERATION[0])
    return _LOOK_M + _LOOK_S * forward_m_s + braking_m * (braking_m > 0)


class Guard:
    """Reads the policy's own pixels, as three lanes that run ahead from the robot."""

    def __init__(self, spec: PolicySpec) -> None:
        assert spec.camera is not None
        camera, self._kinematics = policy_intrinsics(spec.camera), Kinematics(spec.description)
        limits = spec.limits
        self._step_m, self._drop_m = (
            math.inf if limit is None else limit + MARGIN_M for limit in (limits.step_m, limits.drop_m)
        )
        self._gap_m = max(limits.gap_m or 0.0, _NARROWEST_GAP_M)
        width = max(1, min(round(_LANE_RAD * camera.fx), camera.width // _LANES))
        first = np.clip(round(camera.cx + 0.5 - _LANES * width / 2), 0, camera.width - _LANES * width)
        columns = first + np.arange(_LANES * width).reshape(_LANES, 1, width)
        self._pixels = columns + camera.width * np.arange(camera.height)[:, None]  # (lanes, rows, width)
        self._rays = camera.rays()[self._pixels.ravel()]
        self._firsts = np.arange(0, self._pixels.size, width).reshape(_LANES, -1)
        self._surveyed: tuple[float, bool] | None = None  # what the last frame's distances rest on
        self._distances = math.inf, math.inf
        self._states: deque[RobotState] = deque(maxlen=10)
        self._last: DepthFrame | None = None
        self._frame: DepthFrame | None = None  # the last, until it is inspected
        self._sightings, self._held_until_s = 0, -math.inf
        self._reason = ""

    def add(self, frame: DepthFrame) -> None:
        self._frame = self._last = frame
        self._surveyed = None

    def snapshot(self) -> Array:
        return np.array([self._sightings, self._held_until_s, self._frame is not None, len(self._states)])

    def restore(self, values: Array) -> bool:
        """False unless it has been given as many states."""
        sightings, self._held_until_s, has_frame, states = values.tolist()
        self._sightings, self._reason = int(sightings), self._reason or "an obstacle is ahead"
        self._frame = self._last if has_frame else None
        return len(self._states) >= states

    def objection(self, state: RobotState, forward_m_s: float) -> str:
        """Call it every tick, with the speed that is asked for. Returns why not to go forward, or nothing."""
        self._states.append(state)
        held = state.time_s < self._held_until_s
        if forward_m_s <= 0 and not held:
            self._sightings = 0
            return ""
        if (frame := self._frame) and frame.depth_m is not None:
            self._frame = None
            wall_m, drop_m = self._survey(frame, held)
            # Once it has stopped the robot it looks further, so that the robot does not creep on.
            look_m, found = look_ahead_m(max(forward_m_s, held)), ""
            if wall_m < look_m:
                found = f"a wall or a step of more than {self._step_m - MARGIN_M:g} m is ahead"
            elif drop_m < look_m:
                found = f"a drop of more than {self._drop_m - MARGIN_M:g} m is ahead"
            self._sightings = self._sightings + 1 if found else 0
            if found and (held or self._sightings >= _CONFIRM_FRAMES):
                self._reason, self._held_until_s = found, state.time_s + _HOLD_S
        return self._reason if forward_m_s > 0 and state.time_s < self._held_until_s else ""

    def anticipate(self) -> None:
        """Surveys a new frame before the tick that needs it."""
        if (frame := self._frame) and frame.depth_m is not None and self._states:
            self._survey(frame, self._states[-1].time_s + TICK_S < self._held_until_s)

    def _survey(self, frame: DepthFrame, held: bool) -> tuple[float, float]:
        """How far off the nearest wall and the nearest drop are."""
        state = min(self._states, key=lambda past: abs(past.time_s - frame.time_s))
        if (key := (state.time_s, held)) != self._surveyed:
            assert frame.depth_m is not None
            layout = self._kinematics(state)
            rays = (self._rays @ layout.camera_rotation[::2].T).T
            x, z = layout.camera_position[::2, None] + frame.depth_m.take(self._pixels.ravel()) * rays
            # A lane's median pixel in each row. Holes sort last, and a row of mostly holes stays NaN.
            width = self._pixels.shape[2]
            middle = self._firsts + z.reshape(self._pixels.shape).argsort(axis=2)[..., width // 2]
            x, z = x[middle], z[middle]
            wall_m = self._nearest_wall_m(x, z, layout.sole_position[:, 2].max())
            self._surveyed, self._distances = key, (wall_m, self._nearest_drop_m(x, z, layout, held))
        return self._distances

    def _nearest_wall_m(self, x: Array, z: Array, feet_z: float) -> float:
        """A point too high above all the ground that the robot could step to it from. x and z are (lanes, rows)."""
        before = x[..., None] - x[:, None]
        reached = (before > _FACE_M) & (before < self._gap_m + 2 * _FACE_M)
        ground = np.where(reached, z[:, None], -np.inf).max(axis=2)
        ground = np.where((x < _UNSEEN_M + self._gap_m) | ~reached.any(axis=2), np.maximum(ground, feet_z), ground)
        if not (high := z - ground > self._step_m).any():
            return math.inf
        high_x, knee = np.where(high, x, np.inf), (x < _KNEE_M) & (z < 0)
        # A raised knee never fills every lane.
        return float(min(high_x[~knee].min(initial=np.inf), high_x.min(axis=1).max()))

    def _nearest_drop_m(self, x: Array, z: Array, layout: Layout, held: bool) -> float:
        """An edge with no ground within a stride beyond it, though the view reaches that far."""
        camera, feet_z = layout.camera_position, layout.sole_position[:, 2].min()
        slopes = (z - camera[2]) / np.maximum(x - camera[0], 1e-3)
        lowest, highest = np.fmin.reduce(slopes, axis=1), np.fmax.reduce(slopes, axis=1)[:, None]
        leg = (x < layout.sole_position[:, 0].max() + _LEG_M) & (z > feet_z + MARGIN_M)
        # An edge may be under the robot, out of view. So may stairs, unless it stopped for that edge.
        too_steep = ~(z > feet_z - self._drop_m - np.fmin.reduce(x, axis=1)[:, None]).any(axis=1)
        is_near = (camera[2] + lowest * (_LOOK_M - camera[0]) < feet_z) & (too_steep | held)
        edge_x, edge_z = np.empty((2, _LANES, 1 + x.shape[1]))
        edge_x[:, 0], edge_x[:, 1:] = np.where(is_near, _UNSEEN_M, np.nan), np.where(leg, np.nan, x)
        edge_z[:, 0], edge_z[:, 1:] = feet_z, z
        beyond, stride_m = x[:, None] - edge_x[..., None], self._gap_m + _FACE_M
        lower = edge_z[..., None] - z[:, None]
        # An edge hides the foot of a step down, so the ground that comes next may be further than a stride.
        hidden_m = lower * ((edge_x - camera[0]) / np.maximum(camera[2] - edge_z, 1e-3))[..., None]
        reach_m = np.maximum(self._gap_m, hidden_m) + _FACE_M + _COARSER * np.maximum(edge_x - _NEAR_M, 0)[..., None]
        lands = ((beyond > 0) & (beyond < reach_m) & (lower < self._drop_m)).any(axis=2)
        in_view = camera[2] + highest * (edge_x + stride_m - camera[0]) > edge_z - self._drop_m
        # The top of a wall has no ground beyond it either, but nothing is seen past that.
        is_open = (beyond > _FACE_M).any(axis=2)
        return float(edge_x[~lands & in_view & is_open].min(initial=np.inf))
