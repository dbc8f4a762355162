"""Measures a calibration, from a robot that stands still with its feet flat on a level floor."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.errors import SurefootError
from surefoot.hardware.calibration import MAX_BIAS_RAD_S, MAX_CAMERA_RAD, MAX_OFFSET_RAD, Calibration
from surefoot.hardware.camera_check import CameraCheck
from surefoot.hardware.reading import Reading
from surefoot.hardware.survey import mean_state, plain_camera
from surefoot.perception.floor import MAX_HEIGHT_M
from surefoot.robots import Robot
from surefoot.robots.kinematics import Kinematics
from surefoot.robots.state import RobotState

_STILL_RAD = 0.02  # the standard deviation of any joint


def _ankle_offsets(robot: Robot, state: RobotState) -> dict[str, float]:
    """A sole that seems tilted on a level floor shows its ankle's offsets. No other joint's can be told apart."""
    offsets = {}
    for foot, sole in zip(robot.feet, Kinematics(robot)(state).sole_rotation, strict=True):
        side, up = foot.link.split("_")[0], sole[2]
        if f"{side}_ankle_pitch_joint" in robot.joint_names:
            offsets[f"{side}_ankle_pitch_joint"] = math.atan2(-up[0], up[2])
            offsets[f"{side}_ankle_roll_joint"] = math.atan2(up[1], up[2])
    return offsets


def calibrate(robot: Robot, readings: Sequence[Reading], camera: CameraCheck, known: Calibration) -> Calibration:
    """`camera` holds uncorrected images. Offsets in `known` that cannot be measured are applied, and kept."""
    if np.std([reading.state.joint_position for reading in readings], axis=0).max() > _STILL_RAD:
        raise SurefootError("the robot is moving. Let it stand still.")
    kept = {name: offset for name, offset in known.joint_offset_rad.items() if "ankle" not in name}
    state = mean_state(readings, robot, Calibration(robot=robot.name, joint_offset_rad=kept))
    if np.abs(state.angular_velocity).max() > MAX_BIAS_RAD_S:
        raise SurefootError("the robot is turning, or a gyroscope is faulty. Let it stand still.")
    error, offsets = camera.measure(state, plain_camera(robot)), _ankle_offsets(robot, state)
    if max(abs(error.roll_rad), abs(error.pitch_rad)) > MAX_CAMERA_RAD:
        raise SurefootError(f"the camera is off by {error}, which is too far to correct. Mount it again.")
    if abs(error.height_m) > MAX_HEIGHT_M or max(map(abs, offsets.values()), default=0) > MAX_OFFSET_RAD:
        raise SurefootError(
            f"the feet are not flat on the floor (the camera is off by {error}). Stand the robot on it."
        )
    return Calibration(
        robot=robot.name,
        camera_rpy_error_rad=(round(error.roll_rad, 4), round(error.pitch_rad, 4), known.camera_rpy_error_rad[2]),
        camera_height_error_m=round(error.height_m, 3),
        gyro_bias_rad_s={
            imu.name: tuple(bias)
            for imu, bias in zip(robot.imus, state.angular_velocity.round(4).tolist(), strict=True)
        },
        joint_offset_rad=kept | {name: round(offset, 4) for name, offset in offsets.items()},
    )
