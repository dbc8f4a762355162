import os
import shutil

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

from geometry_msgs.msg import Twist, Vector3

from tests.support import make_bundle


def walker(stack):
    return lambda: stack.publish("cmd_vel", Twist(linear=Vector3(x=0.5)))


def assert_walking(stack, policy):
    assert stack.travel(2.5, walker(stack)) > 0.7
    assert stack.diagnostics["policy"]["policy"] == policy
    assert stack.diagnostics["simulator"]["missed_ticks"] == "0"
    assert (stack.status["mode"], stack.status["on_fallback"]) == ("running", False)
    assert stack.worst_tilt < 0.6


def test_param_set_swaps_policies_while_walking(launch, hiking, unitree):
    stack = launch(policy=unitree.path).until_running()
    for policy, name in ((hiking.path, "hiking-stairs"), ("g1-hike", "g1-hike"), (unitree.path, unitree.spec.name)):
        assert "successful" in stack.set_parameter("/policy", "policy", policy, walker(stack))
        assert_walking(stack, name)


def test_bad_bundles_are_rejected_and_the_walk_goes_on(launch, holosoma, tmp_path):
    corrupt = shutil.copytree(holosoma.path, tmp_path / "corrupt")
    os.truncate(corrupt / "policy.onnx", 1000)
    wild = make_bundle(tmp_path / "wild", bias=100.0).path
    stack = launch().until_running()
    for policy, reason in ((corrupt, "policy.onnx is damaged"), (wild, "torque limit")):
        assert reason in stack.set_parameter("/policy", "policy", policy, walker(stack))
    assert_walking(stack, "g1-hike")
