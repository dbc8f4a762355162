"""Helpers that tests share: small real bundles, states, and the command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from surefoot.geometry import GRAVITY, from_rpy, rotation
from surefoot.policy.bundle import interfaces, write_bundle
from surefoot.policy.spec import PolicySpec
from surefoot.robots import G1
from surefoot.robots.state import RobotState

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared/reference"
STILL = np.zeros(3)
CAMERA = vars(G1.camera) | {
    "width": 32,
    "height": 18,
    "crop": {"top": 6, "left": 8, "right": 8},
    "range_m": (0.0, 2.5),
    "frames": 3,
    "stride": 5,
    "delay_s": (0.0, 0.04),
}


def all_inputs(runner, now_s):
    return runner.inputs() | ({"depth": runner.depth.stack(now_s)} if runner.depth else {})


def without_ros():
    sourced = ("PYTHONPATH", "LD_LIBRARY_PATH", "AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH", "RMW_IMPLEMENTATION")
    return {key: value for key, value in os.environ.items() if key not in sourced and not key.startswith("ROS_")}


def surefoot(*args, env=None, cwd=None):
    command = [sys.executable, "-m", "surefoot", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, env=env or without_ros(), cwd=cwd)


def figures(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def assert_short_error(result, *words):
    assert result.returncode != 0
    assert not result.stdout
    assert 1 <= len(result.stderr.strip().splitlines()) <= 2, result.stderr
    for word in words:
        assert word in result.stderr


def depth_width(page):
    """Of the depth image on show. It is replaced many times a second, so it is found and read in one call."""
    return page.evaluate("() => document.querySelector('img[src^=blob]')?.naturalWidth ?? 0")


def field(page, label):
    shown = "self::input[not(@type='hidden')] or self::textarea"
    return page.locator(f"xpath=//label[normalize-space()='{label}']/following::*[{shown}][1]")


def make_spec(**changes):
    joints = [
        {
            "name": joint.name,
            "default": joint.default_rad,
            "kp": 20.0 + index,
            "kd": 1 + index / 50,
            "action_scale": 0.25,
        }
        for index, joint in enumerate(G1.joints)
    ]
    data = {
        "format": 1,
        "name": "small",
        "robot": "g1",
        "imu": "pelvis",
        "joints": joints,
        "observations": [{"term": "command"}, {"term": "projected_gravity"}, {"term": "joint_position", "history": 2}],
        "commands": {"forward": (0, 1), "lateral": (-0.3, 0.3), "yaw": (-1, 1)},
    }
    return PolicySpec.model_validate(data | changes)


def linear_network(inputs, outputs, weights, bias=0.0):
    """action = observation @ weights + bias. Each recurrent state counts its steps."""
    constants = {"weights": weights, "bias": bias, "one": 1.0}
    nodes = [
        helper.make_node("MatMul", ["observation", "weights"], ["product"]),
        helper.make_node("Add", ["product", "bias"], ["action"]),
        *(helper.make_node("Add", [name[5:], "one"], [name]) for name in outputs if name.startswith("next_")),
    ]
    ports = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in side.items()]
        for side in (inputs, outputs)
    ]
    tensors = [numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "linear", *ports, tensors)
    return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)]).SerializeToString()


def make_bundle(folder, bias=0.0, weights=None, **changes):
    spec = make_spec(**changes)
    if weights is None:
        weights = np.random.default_rng(0).normal(0, 0.05, (spec.size(spec.observations), len(spec.joints)))
    return write_bundle(folder, spec, {"policy": linear_network(*interfaces(spec)["policy"], weights, bias)})


def make_state(time_s=0.0, rpy=(0, 0, 0), robot=G1, **changes):
    orientation, imus = from_rpy(*rpy), len(robot.imus)
    values = {
        "joint_position": robot.joint_values("default_rad"),
        "joint_velocity": np.zeros(len(robot.joints)),
        "orientation": np.tile(orientation, (imus, 1)),
        "angular_velocity": np.zeros((imus, 3)),
        "acceleration": np.tile(GRAVITY * rotation(orientation)[2], (imus, 1)),
    }
    return RobotState(time_s, **values | changes)
