"""Checks each IMU against itself: its gyroscope against its orientation, and that against its accelerometer."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.finding import Finding, in_windows
from surefoot.control.status import Mode
from surefoot.geometry import GRAVITY, Array, rotation
from surefoot.robots.state import TICK_S

GYRO_BIAS_RAD_S = 0.04
TILT_DEG = 2.0
_BLOCK = 25  # ticks
_LEAST_BLOCKS = 4
_STILL_RAD_S = 0.6
_SPEED_CHANGE_M_S = 1.0  # that a mean may hold, where no odometry tells


def _gyro_bias(orientation: Array, rate: Array, steps_s: Array) -> Array:
    """The least that the blocks agree on. An impact between two samples spoils a block, but not most of them."""
    turns = orientation[:-1].swapaxes(1, 2) @ orientation[1:]
    turned = (turns[:, [2, 0, 1], [1, 2, 0]] - turns[:, [1, 2, 0], [2, 0, 1]]) / 2
    errors = (rate[1:] + rate[:-1]) / 2 - turned / steps_s[:, None]
    errors = errors[steps_s < 1.5 * TICK_S]
    blocks = errors[: len(errors) // _BLOCK * _BLOCK].reshape(-1, _BLOCK, 3).mean(axis=1)
    if len(blocks) < _LEAST_BLOCKS:
        return np.zeros(3)
    low, middle, high = np.quantile(blocks, [0.2, 0.5, 0.8], axis=0)
    return middle * (np.maximum(low, -high) > GYRO_BIAS_RAD_S / 2)


def _tilt_rad(orientation: Array, force: Array) -> tuple[float, float]:
    """Roll and pitch, from the mean force in the level frame that turns with the robot."""
    world = (orientation @ force[..., None])[..., 0]
    heading = np.arctan2(orientation[:, 1, 0], orientation[:, 0, 0])
    level = (world[:, 0] + 1j * world[:, 1]) * np.exp(-1j * heading)
    return math.atan2(-level.imag.mean(), world[:, 2].mean()), math.atan2(level.real.mean(), world[:, 2].mean())


def _check(recording: Recording, index: int, all_rows: Array, window: Array) -> dict[str, str]:
    if len(rows := all_rows[window]) <= _LEAST_BLOCKS * _BLOCK:
        return {}
    quaternions, rate, force = (part[rows] for part in recording.imu(index))
    orientation, name, found = rotation(quaternions.T).transpose(2, 0, 1), recording.robot.imus[index].name, {}
    bias = _gyro_bias(orientation, rate, np.diff(recording.time_s[rows]))
    if np.abs(bias).max() > GYRO_BIAS_RAD_S:
        found[f"imu_bias gyroscope {name}"] = (
            f"The {name} IMU is biased: its gyroscope reads ({', '.join(f'{value:+.2f}' for value in bias)}) rad/s "
            "more than it turns. Restart the robot while it is still, and run `surefoot calibrate`."
        )
    # What speeding up and turning add to the mean is allowed for.
    velocity, yaw_rate = recording.velocity[rows], (orientation[:, 2] * rate).sum(axis=1)
    speed = np.nan_to_num(np.linalg.norm(velocity[:, :2], axis=1), nan=_SPEED_CHANGE_M_S)
    doubt = (speed[0] + speed[-1] + 0.3) / (len(rows) * TICK_S) + abs((speed * yaw_rate).mean())
    still = np.abs(np.hstack([rate, recording.speed[rows]])).max(axis=1) < _STILL_RAD_S
    if still.sum() > 2 * _BLOCK:  # then there is nothing to allow for
        orientation, force, doubt = orientation[still], force[still], 0.0
    roll, pitch = _tilt_rad(orientation, force)
    if math.hypot(roll, pitch) - doubt / GRAVITY > math.radians(TILT_DEG):
        found[f"imu_bias tilt {name}"] = (
            f"The {name} IMU is biased: its orientation and its accelerometer disagree by {math.degrees(pitch):+.1f} "
            f"degrees of pitch and {math.degrees(roll):+.1f} of roll. Calibrate it with the maker's app."
        )
    return found


def usable_rows(recording: Recording) -> Array:
    orientation = np.stack([recording.imu(index)[0] for index in range(len(recording.robot.imus))])
    is_whole = np.isfinite(recording.states).all(axis=1) & (np.square(orientation).sum(axis=2) > 0.5).all(axis=0)
    has_fallen = np.array([status.mode is Mode.DAMPING for status in recording.status])
    return np.flatnonzero(is_whole & ~has_fallen)


def check_imus(recording: Recording, rows: Array) -> Iterator[Finding]:
    for index in range(len(recording.robot.imus)):
        yield from in_windows(recording, partial(_check, recording, index, rows), rows)
