"""InstinctLab, the Hiking paper's code: params/env.yaml, exported/actor.onnx and a depth encoder."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import rotation, yaw_of
from surefoot.policy.importers import graphs, isaac
from surefoot.robots import G1
from surefoot.robots.state import TICK_S

# The export does not say: its G1 is rooted at the torso, so its joints come in this order, the waist
# turns the other way, and "base" is the torso.
_MOTORS = (15, 22, 14, 16, 23, 13, 17, 24, 12, 18, 25, 0, 6, 19, 26, 1, 7, 20, 27, 2, 8, 21, 28, 3, 9, 4, 10, 5, 11)
# Nor does it hold its commands. These are the paper's for walking (Table VI).
_COMMANDS = {"forward": (0.0, 1.0), "lateral": (0.0, 0.0), "yaw": (-1.0, 1.0)}
# Steps that only add noise in training, and so have no part on the robot.
_NOISE_STEPS = ("depth_artifact_noise", "range_based_gaussian_noise", "random_gaussian_noise", "depth_stero_noise")


def _for_joint(setting: Any, name: str, default: float | None = None) -> Any:
    """A setting is one value, or values by regular expression."""
    if not isinstance(setting, dict):
        return setting
    return next((value for pattern, value in setting.items() if _names([pattern], name)), default)


def _names(patterns: list[str], name: str) -> bool:
    try:
        return any(re.fullmatch(pattern, name) for pattern in patterns)
    except re.error as error:
        raise ValueError(f"{error.pattern!r} is not a regular expression") from None


def _joints(path: Path, config: dict[str, Any]) -> list[dict[str, Any]]:
    robot, action = config["scene"]["robot"], isaac.only_action(path, config["actions"])
    if not action["use_default_offset"]:
        raise SurefootError(f"{path}: actions that are not offset by the default pose cannot be imported")
    joints = []
    for name in (G1.joint_names[motor] for motor in _MOTORS):
        actuators = [group for group in robot["actuators"].values() if _names(group["joint_names_expr"], name)]
        if not actuators:
            raise SurefootError(f"{path}: no actuator drives {name}. Only the G1 with 29 joints can be imported.")
        sign = -1 if name.startswith("waist") else 1
        joints.append(
            {
                "name": name,
                "sign": sign,
                "default": sign * _for_joint(robot["init_state"]["joint_pos"], name, 0.0) + 0.0,
                "kp": _for_joint(actuators[0]["stiffness"], name),
                "kd": _for_joint(actuators[0]["damping"], name),
                "action_scale": _for_joint(action["scale"], name, 1.0),
            }
        )
    return joints


def _camera(path: Path, sensor: dict[str, Any], params: dict[str, Any]) -> dict[str, Any]:
    offset, pattern = sensor["offset"], sensor["pattern_cfg"]
    expected = {"convention": "world", "data_types": ["distance_to_image_plane"], "update_period": TICK_S}
    for key, value in expected.items():
        if (found := (sensor | offset)[key]) != value:
            raise SurefootError(f"{path}: the camera's {key} is {found!r}, and only {value!r} can be imported")
    if (
        sensor.get("attach_yaw_only")
        or pattern.get("horizontal_aperture_offset")
        or pattern.get("vertical_aperture_offset")
    ):
        raise SurefootError(f"{path}: a camera that stays level or looks off-centre cannot be imported")
    quaternion = np.array(offset["rot"], float)
    up = rotation(quaternion)[2]
    camera = {
        "link": sensor["prim_path"].rpartition("/")[2],
        "position_m": offset["pos"],
        "rpy_rad": (math.atan2(up[1], up[2]), -math.asin(up[0]), yaw_of(quaternion)),
        "fov_deg": [
            math.degrees(2 * math.atan(pattern[f"{axis}_aperture"] / 2 / pattern["focal_length"]))
            for axis in ("horizontal", "vertical")
        ],
        "width": pattern["width"],
        "height": pattern["height"],
        "frames": params["num_output_frames"],
        "stride": params["history_skip_frames"],
        "delay_s": [frames * TICK_S for frames in params["delayed_frame_ranges"]],
    }
    allowed = ["crop_and_resize", "gaussian_blur_noise", "depth_normalization"]
    for name, step in sensor["noise_pipeline"].items():
        function = step["func"].rpartition(":")[2]
        if function in _NOISE_STEPS:
            continue
        if function not in allowed or step.get("resize_shape") or step.get("normalize") is False:
            raise SurefootError(
                f"{path}: the depth step {name!r} cannot be imported. Known: crop, blur, then normalise."
            )
        del allowed[: allowed.index(function) + 1]
        if function == "crop_and_resize":
            camera["crop"] = dict(zip(("top", "bottom", "left", "right"), step["crop_region"], strict=True))
        elif function == "gaussian_blur_noise":
            camera |= {"blur_size": step["kernel_size"], "blur_sigma": step["sigma"]}
        else:
            camera |= {"range_m": step["depth_range"], "output_range": step["output_range"]}
    return camera


def convert(folder: Path) -> tuple[dict[str, Any], bytes]:
    path = folder / "params/env.yaml"
    config = isaac.read_config(path)
    if "decimation" in config:
        isaac.check_period(path, config["decimation"] * config["sim"]["dt"])
    # The order above holds only for the model that is rooted at the torso.
    if "torsobase" not in (urdf := config["scene"]["robot"].get("spawn", {}).get("asset_path", "torsobase")).lower():
        raise SurefootError(
            f"{path}: the robot is {Path(urdf).name}, and only the G1 rooted at its torso can be imported"
        )
    if (folder / "exported/policy_normalizer.npz").exists():
        raise SurefootError(f"{folder}: a policy with a separate observation normaliser cannot be imported")

    data: dict[str, Any] = {"imu": "torso", "joints": _joints(path, config), "commands": _COMMANDS, "observations": []}
    group = config["observations"]["policy"]
    for name, term in group.items():
        if not isinstance(term, dict):
            continue
        function = term["func"].rpartition(":")[2]
        if function == "delayed_visualizable_image" and "camera" not in data:
            if term.get("scale") or term.get("clip") or term.get("history_length"):
                raise SurefootError(f"{path}: {name!r} is scaled, clipped or stacked again, which cannot be imported")
            data["camera"] = _camera(path, config["scene"][term["params"]["sensor_cfg"]["name"]], term["params"])
        elif function == "base_lin_vel":
            raise SurefootError(
                f"{path}: the observation term {name!r} is the torso's true velocity, which no robot has"
            )
        else:
            data["observations"].append(isaac.convert_term(path, name, function, term, group.get("history_length")))

    actor = graphs.read_model(folder / "exported/actor.onnx")
    if "camera" not in data:
        return data, graphs.plain_policy(actor)
    return data, graphs.depth_policy(graphs.read_model(folder / "exported/0-depth_encoder.onnx"), actor)
