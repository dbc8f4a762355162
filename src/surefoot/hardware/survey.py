"""Listens to a robot and its camera for a moment, without touching either."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from surefoot.errors import SurefootError
from surefoot.hardware.calibration import Calibration, Corrector
from surefoot.hardware.camera_check import CameraCheck
from surefoot.hardware.reading import Reading
from surefoot.hardware.realsense import Shot
from surefoot.hardware.unitree import StateReader
from surefoot.perception.depth import preparer_for
from surefoot.policy.spec import Camera
from surefoot.robots import Robot
from surefoot.robots.state import RobotState

CONNECT_S = 5.0


class Source(Protocol):
    def read(self, timeout_s: float) -> Shot: ...


def plain_camera(robot: Robot) -> Camera:
    """A view for measuring the floor that needs no policy."""
    wide, tall = robot.camera.fov_deg
    return Camera.model_validate(
        vars(robot.camera)
        | {"fov_deg": (0.6 * wide, 0.7 * tall), "width": 32, "height": 24, "range_m": (0, 3), "delay_s": (0, 0.08)}
    )


def listen(states: StateReader, seconds: float) -> list[Reading]:
    states.first(CONNECT_S)
    readings, until_s = [], time.monotonic() + seconds
    while (now_s := time.monotonic()) < until_s:
        readings.append(states.wait(now_s, 0.02))
    if len(heard := [reading for reading in readings if reading]) < 2:
        raise SurefootError("the robot's state has stopped, or its tick is frozen. Restart the robot.")
    return heard


def mean_state(readings: Sequence[Reading], robot: Robot, calibration: Calibration) -> RobotState:
    if silent := readings[-1].silent_imus:
        raise SurefootError(f"the {silent[0]} IMU is silent. Update the robot's firmware, or restart it.")
    states = [reading.state for reading in readings if reading.state.is_valid()]
    if not states:
        raise SurefootError("the robot's state holds NaN. Restart the robot.")
    mean = RobotState.from_flat(0.0, np.mean([state.flat() for state in states], axis=0), len(robot.joints))
    # A quaternion and its negative are the same rotation.
    turns = np.array([state.orientation for state in states])
    turns *= np.sign((turns * turns[0]).sum(axis=2, keepdims=True))
    return Corrector(calibration, robot).state(replace(mean, orientation=turns.mean(axis=0)))


def watch(source: Source, robot: Robot, camera: Camera, calibration: Calibration, seconds: float) -> CameraCheck:
    check = CameraCheck(robot, calibration.camera_height_error_m)
    source.read(CONNECT_S)
    until_s = time.monotonic() + seconds
    while time.monotonic() < until_s:
        shot, now_s = source.read(CONNECT_S), time.monotonic()
        prepare = preparer_for(camera, shot.intrinsics, calibration.camera_rpy_error_rad)
        check.add(now_s, prepare(now_s - shot.age_s, shot.image))
    return check
