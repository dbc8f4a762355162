"""What the exports of Isaac Lab projects have in common."""

from pathlib import Path
from typing import Any

import yaml

from surefoot.errors import SurefootError
from surefoot.robots.state import TICK_S
from surefoot.settings import StrictLoader, read_yaml

TERMS = {
    "base_ang_vel": "angular_velocity",
    "base_lin_vel": "linear_velocity",
    "projected_gravity": "projected_gravity",
    "generated_commands": "command",
    "velocity_commands": "command",
    "joint_pos_rel": "joint_position",
    "joint_vel_rel": "joint_velocity",
    "last_action": "last_action",
}


class _TagLoader(StrictLoader):
    """Reads a Python tag's contents as plain data. Nothing is imported or called."""


def _plain(loader: _TagLoader, _tag: str, node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return loader.construct_sequence(node, deep=True)
    return loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else node.value


_TagLoader.add_multi_constructor("tag:yaml.org,2002:python/", _plain)


def read_config(path: Path) -> dict[str, Any]:
    return read_yaml(path, _TagLoader)


def check_period(path: Path, period_s: float) -> None:
    if abs(period_s - TICK_S) > 1e-6:
        raise SurefootError(
            f"{path}: the policy runs every {period_s:g} s, and Surefoot runs policies every {TICK_S} s"
        )


def convert_term(
    path: Path, name: str, function: str, config: dict[str, Any], history: int | None = None
) -> dict[str, Any]:
    if function not in TERMS:
        called = "" if function == name else f" ({function})"
        raise SurefootError(f"{path}: unknown observation term {name!r}{called}. Known: {', '.join(TERMS)}.")
    if config.get("modifiers"):
        raise SurefootError(f"{path}: the observation term {name!r} has modifiers, which cannot be imported")
    asset = (config.get("params") or {}).get("asset_cfg") or {}
    if asset.get("joint_names") not in (None, ".*", [".*"]) or asset.get("body_names"):
        raise SurefootError(
            f"{path}: the observation term {name!r} picks its own joints or bodies, which cannot be imported"
        )
    scale = config.get("scale")
    if isinstance(scale, list) and len(set(scale)) == 1:
        scale = scale[0]
    return {
        "term": TERMS[function],
        "scale": 1.0 if scale is None else scale,
        "clip": config.get("clip"),
        "history": history or config.get("history_length") or 1,
    }


def only_action(path: Path, actions: dict[str, Any]) -> dict[str, Any]:
    """The one action term, which must set the position of every joint."""
    name, action = next(iter(actions.items()))
    if len(actions) > 1 or not action.get("class_type", name).endswith("JointPositionAction"):
        raise SurefootError(f"{path}: only one JointPositionAction can be imported, and this has {', '.join(actions)}")
    if action.get("joint_names", [".*"]) != [".*"] or action.get("clip"):
        raise SurefootError(f"{path}: the action {name!r} picks or clips joints, which cannot be imported")
    return dict(action)
