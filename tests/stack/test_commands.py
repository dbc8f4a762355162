import math

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

from geometry_msgs.msg import PoseStamped, Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image, Joy
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from surefoot.nodes.base import LATCHED
from surefoot.unpacking import get_planar_pose


def joy(forward, held=True):
    return Joy(axes=[0.0, forward, 0.0, 0.0], buttons=[0, 0, 0, 0, int(held)])


def goal(x, y, frame="odom"):
    message = PoseStamped()
    message.header.frame_id, message.pose.position.x, message.pose.position.y = frame, x, y
    return message


def test_joy_drives_and_silence_stops(launch):
    stack = launch().until_running()
    assert abs(stack.travel(1, lambda: stack.publish("joy", joy(0.7, held=False)))) < 0.1
    assert stack.travel(3, lambda: stack.publish("joy", joy(0.7))) > 1.2
    stack.pass_time(2)
    assert abs(stack.travel(1)) < 0.05

    def both():
        stack.publish("joy", joy(0.0))
        stack.publish("cmd_vel", Twist(linear=Vector3(x=0.6)))

    assert abs(stack.travel(1.5, both)) < 0.1
    stack.pass_time(1)
    assert stack.travel(2, lambda: stack.publish("cmd_vel", Twist(linear=Vector3(x=0.6)))) > 0.7
    assert stack.status["mode"] == "running"


def test_a_goal_is_reached_on_the_estimators_odometry(launch):
    stack = launch().until_running()
    stack.watch(Odometry, "odom")
    stack.publish("goal_pose", goal(2.0, 2.0, "map"))
    stack.wait(lambda: "odom or base_link" in stack.log, 3)
    stack.publish("goal_pose", goal(2.0, -2.0))
    stack.wait(lambda: stack.announced("commander/status")["goal_outcome"] == "reached", 12)
    stack.pass_time(1.5)
    assert math.dist(stack.pose[:2], (2, -2)) < 0.5
    assert math.dist(stack.pose[:2], get_planar_pose(stack.latest["odom"].pose.pose)[:2]) < 0.25


def test_services_and_topics_in_a_namespace(launch):
    stack = launch(namespace="left", arm=False)
    stack.watch(Image, "depth/policy_image")
    stack.watch(TFMessage, "tf")
    stack.watch(String, "robot_description", LATCHED)
    stack.wait(lambda: {"depth/policy_image", "tf", "robot_description"} <= set(stack.latest))
    assert stack.latest["tf"].transforms[0].child_frame_id == "base_link"
    assert "left_knee_joint" in stack.latest["robot_description"].data
    for node in ("simulator", "proprioception", "depth", "estimator", "commander", "policy"):
        stack.wait(lambda: node in stack.diagnostics and node in stack.node.get_node_names())  # noqa: B023
        topics = stack.node.get_publisher_names_and_types_by_node(node, "/left")
        topics += stack.node.get_subscriber_names_and_types_by_node(node, "/left")
        assert {name for name, _ in topics if not name.startswith("/left/")} <= {"/rosout", "/parameter_events"}

    stack.pass_time(1)
    assert stack.status["mode"] == "passive"
    assert stack.call("arm").success
    stack.until_running()
    assert stack.call("stop").message.startswith("stopping")
    assert abs(stack.travel(1.5, lambda: stack.publish("joy", joy(1.0)))) < 0.1
    assert stack.call("estop").message == "damping: emergency stop"
    stack.wait(lambda: stack.worst_tilt > 0.6, 10)
    assert "tilted" in stack.call("arm").message
