"""Reads recipes, and derives a policy's spec and each stage's task from one."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from surefoot.errors import SurefootError
from surefoot.policy.spec import FORMAT, PolicySpec
from surefoot.robots import get_robot
from surefoot.settings import Settings, parse_yaml, read_yaml, unknown, validate
from surefoot_training.config import Gains, Recipe, TaskConfig

RECIPES = Path(__file__).parent / "recipes"

# Gains from rotor inertia, as in the Hiking paper: a 10 Hz natural frequency and a damping ratio of 2.
_OMEGA = math.tau * 10

ESTIMATOR_FRAMES = 10
_ESTIMATOR_SCALES = {
    "angular_velocity": 0.5,
    "projected_gravity": 3.0,
    "acceleration": 0.15,
    "joint_position": 2.0,
    "joint_velocity": 0.25,
}


class _Ablations(Settings):
    ablations: dict[str, dict[str, dict[str, Any]]]


def merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def _read(name: str, folder: Path, parents: tuple[Path, ...]) -> dict[str, Any]:
    shipped = {path.stem: path for path in sorted(RECIPES.glob("*.yaml"))}
    path = shipped.get(name, folder / name).resolve()
    if not path.exists() and not Path(name).suffix:
        raise SurefootError(unknown("recipe", name, shipped))
    if path in parents:
        raise SurefootError(f"{path} extends itself")
    data = read_yaml(path)
    base = _read(str(data.pop("extends")), path.parent, (*parents, path)) if "extends" in data else {}
    return merge(base, {"name": path.stem, **data})


def load_recipe(
    name: str, overrides: Sequence[str] = (), every_stage: dict[str, int] | None = None, ablate: Sequence[str] = ()
) -> Recipe:
    """A shipped recipe or a file, with some of its ablations, and changes like `stages.walk.entropy=0.005`."""
    data = _read(name, Path(), ())
    ablations = validate(_Ablations, {"ablations": data.pop("ablations", {})}, f"recipe {name}").ablations
    for ablation in ablate:
        if ablation not in ablations:
            raise SurefootError(f"recipe {name}: {unknown('ablation', ablation, ablations)}")
        changes = dict(ablations[ablation])
        in_stages = changes.pop("every_stage", {})
        stages = {
            key: in_stages
            for key, stage in data.get("stages", {}).items()
            if stage and in_stages.keys() <= stage.keys()
        }
        data = merge(merge(data, {"name": f"{data['name']}-{ablation}", "stages": stages}), changes)
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals:
            raise SurefootError(f"--set takes KEY=VALUE, not {override!r}")
        change = parse_yaml(f"value: {text}".encode(), f"--set {key}")["value"]
        for part in reversed(key.split(".")):
            change = {part: change}
        data = merge(data, change)
    if isinstance(data.get("stages"), dict):
        stages = {key: stage for key, stage in data["stages"].items() if stage is not None}
        data["stages"] = {
            key: stage | (every_stage or {}) if isinstance(stage, dict) else stage for key, stage in stages.items()
        }
    return validate(Recipe, data, f"recipe {name}")


def stage_tasks(recipe: Recipe) -> dict[str, TaskConfig]:
    tasks, data = {}, recipe.task
    for name, stage in recipe.stages.items():
        data = merge(data, stage.task)
        tasks[name] = validate(TaskConfig, data, f"recipe {recipe.name}, task of stage {name}")
    return tasks


def _matches(pattern: str, name: str) -> bool:
    try:
        return re.search(pattern, name) is not None
    except re.error as error:
        raise SurefootError(f"{pattern!r} is not a regular expression: {error}") from None


def _gains(gains: Gains, joint: str) -> tuple[float, float] | None:
    return next((pair for pattern, pair in gains.items() if _matches(pattern, joint)), None)


def policy_spec(recipe: Recipe) -> PolicySpec:
    """The trainer builds its observations and actions from this, and exports it unchanged."""
    robot, policy = get_robot(recipe.robot), recipe.policy
    driven, held = [], []
    for joint in robot.joints:
        entry = {"name": joint.name, "default": joint.default_rad}
        if _matches(policy.driven, joint.name):
            kp, kd = joint.armature * _OMEGA**2, 4 * joint.armature * _OMEGA
            kp, kd = _gains(policy.driven_gains, joint.name) or (kp, kd)
            scale = policy.action_scale or 0.25 * joint.torque_limit_nm / max(kp, 1.0)
            driven.append(entry | {"kp": round(kp, 3), "kd": round(kd, 4), "action_scale": round(scale, 5)})
        elif gains := _gains(policy.held_gains, joint.name):
            held.append(entry | {"kp": gains[0], "kd": gains[1]})
    data: dict[str, Any] = {
        "format": FORMAT,
        "name": recipe.name,
        "robot": robot.name,
        "imu": robot.imus[0].name,
        "joints": driven,
        "held_joints": held,
        "action_clip": (-8.0, 8.0),
        "observations": policy.observations,
        "gait_clock": policy.gait_clock,
        "commands": policy.commands,
        "limits": policy.limits,
    }
    if camera := policy.camera:
        if camera.stride % camera.render_every:
            raise SurefootError(f"recipe {recipe.name}: policy.camera.render_every must divide the stride")
        if camera.hold not in (1, camera.render_every):
            raise SurefootError(f"recipe {recipe.name}: policy.camera.hold must be 1, or equal to render_every")
        data["camera"] = vars(robot.camera) | camera.model_dump(exclude={"render_every"})
    if (memory := policy.memory) and memory.backbone == "mamba":
        data["recurrent"] = [
            {"name": "memory", "shape": (1, memory.blocks, memory.state, memory.heads * memory.head_width)},
            {"name": "angle", "shape": (1, memory.state // 2)},
        ]
    if policy.symmetry == "phase" and not {"gait_sin", "gait_cos"} <= {term.term for term in policy.observations}:
        raise SurefootError(f"recipe {recipe.name}: `symmetry: phase` needs the observations gait_sin and gait_cos")
    if any(stage.learn == "estimator" for stage in recipe.stages.values()):
        frames = ESTIMATOR_FRAMES if policy.estimator == "resnet" else 1
        terms = [{"term": name, "scale": scale, "history": frames} for name, scale in _ESTIMATOR_SCALES.items()]
        data["estimator"] = {"observations": terms}
    return validate(PolicySpec, data, f"recipe {recipe.name}, policy")
