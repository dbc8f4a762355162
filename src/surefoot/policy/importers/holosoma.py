"""holosoma: one ONNX file, with joints, gains and command ranges in its metadata."""

import json
from pathlib import Path
from typing import Any

from surefoot.errors import SurefootError
from surefoot.policy.importers import graphs
from surefoot.robots import G1

# Its walking task. Terms come in the alphabetical order of their names.
_TERMS: dict[str, dict[str, Any]] = {
    "actions": {"term": "last_action"},
    "base_ang_vel": {"term": "angular_velocity", "scale": 0.25},
    "command_ang_vel": {"term": "command", "select": [2]},
    "command_lin_vel": {"term": "command", "select": [0, 1]},
    "cos_phase": {"term": "gait_cos"},
    "dof_pos": {"term": "joint_position"},
    "dof_vel": {"term": "joint_velocity", "scale": 0.05},
    "projected_gravity": {"term": "projected_gravity"},
    "sin_phase": {"term": "gait_sin"},
}
_SIZE = 100
_ACTION_SCALE = 0.25
_CLOCK = {"period_s": 1.0, "offsets": (0.0, 0.5), "stops": "at_once", "standing": (0.0, -1.0)}


def _terms(path: Path, metadata: dict[str, str]) -> list[dict[str, Any]]:
    """Newer files carry their training settings. Older ones have only the standard task."""
    if "experiment_config" not in metadata:
        return list(_TERMS.values())
    group = json.loads(metadata["experiment_config"])["observation"]["groups"]["actor_obs"]
    if strangers := sorted(set(group["terms"]) - set(_TERMS)):
        raise SurefootError(f"{path}: unknown observation term {strangers[0]!r}. Known: {', '.join(_TERMS)}.")
    return [_TERMS[name] | {"scale": group["terms"][name]["scale"]} for name in sorted(group["terms"])]


def convert(path: Path) -> tuple[dict[str, Any], bytes]:
    model = graphs.read_model(path)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    if "dof_names" not in metadata:
        raise SurefootError(
            f"{path} has none of holosoma's metadata. For another project's export, give the folder that holds params/."
        )
    names, kp, kd, ranges = (json.loads(metadata[key]) for key in ("dof_names", "kp", "kd", "command_ranges"))
    if strangers := [name for name in names if name not in G1.joint_names]:
        raise SurefootError(f"{path} is not for the G1: it has the joint {strangers[0]}")
    terms = _terms(path, metadata)
    if graphs.input_size(model) != _SIZE:
        raise SurefootError(
            f"{path} takes {graphs.input_size(model)} values, so it has other observation terms than the "
            f"{_SIZE} of holosoma's walking task: {', '.join(_TERMS)}"
        )
    defaults = {joint.name: joint.default_rad for joint in G1.joints}
    scale = json.loads(metadata["action_scale"]) if "action_scale" in metadata else _ACTION_SCALE
    scales = scale if isinstance(scale, list) else [scale] * len(names)
    data = {
        "imu": "pelvis",
        "joints": [
            {"name": name, "default": defaults[name], "kp": p, "kd": d, "action_scale": s}
            for name, p, d, s in zip(names, kp, kd, scales, strict=True)
        ],
        "action_clip": (-100, 100),
        "observations": terms,
        "gait_clock": _CLOCK,
        "commands": {"forward": ranges["lin_vel_x"], "lateral": ranges["lin_vel_y"], "yaw": ranges["ang_vel_yaw"]},
    }
    del model.metadata_props[:]
    return data, graphs.plain_policy(model)
