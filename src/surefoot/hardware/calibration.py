"""One robot's calibration file, which `calibrate` writes and the drivers apply."""

import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import Field

from surefoot.errors import SurefootError
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, RobotState
from surefoot.settings import Settings, read_yaml, unknown, validate

MAX_CAMERA_RAD = math.radians(7)  # beyond it, too much of a policy's view is outside the image
MAX_OFFSET_RAD = 0.15
MAX_BIAS_RAD_S = 0.1
_Angle = Annotated[float, Field(ge=-MAX_CAMERA_RAD, le=MAX_CAMERA_RAD)]
_Bias = Annotated[float, Field(ge=-MAX_BIAS_RAD_S, le=MAX_BIAS_RAD_S)]


class Calibration(Settings):
    """Each value is what the robot has or reports, less what it should."""

    format: Literal[1] = 1
    robot: str
    camera_rpy_error_rad: tuple[_Angle, _Angle, _Angle] = (0.0, 0.0, 0.0)
    camera_height_error_m: float = Field(0.0, ge=-0.1, le=0.1)
    gyro_bias_rad_s: dict[str, tuple[_Bias, _Bias, _Bias]] = Field(default_factory=dict)
    joint_offset_rad: dict[str, Annotated[float, Field(ge=-MAX_OFFSET_RAD, le=MAX_OFFSET_RAD)]] = Field(
        default_factory=dict
    )


class Corrector:
    """Between the robot's readings and true ones."""

    def __init__(self, calibration: Calibration, robot: Robot) -> None:
        self._offset = np.array([calibration.joint_offset_rad.get(name, 0.0) for name in robot.joint_names])
        self._bias = np.array([calibration.gyro_bias_rad_s.get(imu.name, (0, 0, 0)) for imu in robot.imus])

    def state(self, state: RobotState) -> RobotState:
        return replace(
            state,
            joint_position=state.joint_position - self._offset,
            angular_velocity=state.angular_velocity - self._bias,
        )

    def targets(self, targets: JointTargets) -> JointTargets:
        return replace(targets, position=targets.position + self._offset)


def calibration_path(name: str, robot: Robot) -> Path:
    home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return home / f"surefoot/{robot.name}.yaml" if name == "auto" else Path(name).expanduser()


def load_calibration(name: str, robot: Robot) -> Calibration:
    """A file, `none`, or `auto` for the robot's own file if it has one."""
    path = calibration_path(name, robot)
    if name.lower() == "none" or (name == "auto" and not path.exists()):
        return Calibration(robot=robot.name)
    calibration = validate(Calibration, read_yaml(path), path)
    if calibration.robot.lower() != robot.name:
        raise SurefootError(f"{path} calibrates a {calibration.robot}, and this robot is a {robot.name}")
    for what, used, known in (
        ("joint", calibration.joint_offset_rad, robot.joint_names),
        ("IMU", calibration.gyro_bias_rad_s, [imu.name for imu in robot.imus]),
    ):
        if strangers := [key for key in used if key not in known]:
            raise SurefootError(f"{path}: {unknown(what, strangers[0], known)}")
    return calibration


def save_calibration(calibration: Calibration, path: Path) -> None:
    """The file that it replaces is kept, as NAME.previous."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(yaml.safe_dump(calibration.model_dump(mode="json"), sort_keys=False, default_flow_style=None))
    if path.exists():
        path.with_name(f"{path.name}.previous").write_bytes(path.read_bytes())
    partial.replace(path)
