"""unitree_rl_lab: params/deploy.yaml and exported/policy.onnx."""

from pathlib import Path
from typing import Any

from surefoot.errors import SurefootError
from surefoot.policy.importers import graphs, isaac
from surefoot.robots import G1


def convert(folder: Path) -> tuple[dict[str, Any], bytes]:
    path = folder / "params/deploy.yaml"
    config = isaac.read_config(path)
    isaac.check_period(path, config["step_dt"])
    motors = config["joint_ids_map"]
    if sorted(motors) != list(range(len(G1.joints))):
        raise SurefootError(f"{path}: joint_ids_map must list each of the G1's 29 motors once, and lists {len(motors)}")
    action = isaac.only_action(path, config["actions"])
    if action["offset"] != config["default_joint_pos"]:
        raise SurefootError(f"{path}: the action's offset differs from default_joint_pos, which cannot be imported")

    data: dict[str, Any] = {"imu": "pelvis", "observations": []}
    # Gains are listed in motor order, and all else in the policy's.
    data["joints"] = [
        {
            "name": G1.joint_names[motor],
            "default": default,
            "kp": config["stiffness"][motor],
            "kd": config["damping"][motor],
            "action_scale": scale,
        }
        for motor, default, scale in zip(motors, config["default_joint_pos"], action["scale"], strict=True)
    ]
    for name, term in config["observations"].items():
        data["observations"].append(isaac.convert_term(path, name, name, term))
    ranges = config["commands"]["base_velocity"]["ranges"]
    data["commands"] = {"forward": ranges["lin_vel_x"], "lateral": ranges["lin_vel_y"], "yaw": ranges["ang_vel_z"]}
    return data, graphs.plain_policy(graphs.read_model(folder / "exported/policy.onnx"))
